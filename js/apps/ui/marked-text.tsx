// Untrusted text with some ranges marked. Long unmarked stretches fold, so the marks stay in view.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { Labelled } from "./blocks.js";
import { count } from "./format.js";
import type { Tone } from "./status.js";
import { Span } from "./text.js";

/** `text.slice(start, end)`. An empty range marks nothing. */
export interface Mark {
  start: number;
  end: number;
  tone: Tone;
  /** Shown after the marked words, to tie them to a note. */
  number?: number;
}

/** Characters kept on each side of a fold. */
const MARGIN = 300;
const MAX_MARKS_FOLDED = 100;

interface Piece {
  text: string;
  mark?: Mark;
}

/** Where marks overlap, the later one starts where the earlier ends. */
function cut(text: string, marks: Mark[]): Piece[] {
  const pieces: Piece[] = [];
  let at = 0;
  for (const mark of marks.toSorted((a, b) => a.start - b.start)) {
    const start = Math.max(mark.start, at);
    if (start >= mark.end || mark.end > text.length) continue;
    pieces.push({ text: text.slice(at, start) }, { text: text.slice(start, mark.end), mark });
    at = mark.end;
  }
  return [...pieces, { text: text.slice(at) }];
}

function Folded({ text, unfold }: { text: string; unfold: () => void }): VNode {
  if (text.length < 3 * MARGIN) return <Span>{text}</Span>;
  return (
    <>
      <Span>{text.slice(0, MARGIN).replace(/\p{Cs}$/u, "")}</Span>
      <button type="button" class="fold" onClick={unfold}>
        … {count(text.length - 2 * MARGIN)} more characters …
      </button>
      <Span>{text.slice(-MARGIN).replace(/^\p{Cs}/u, "")}</Span>
    </>
  );
}

interface MarkedTextProps {
  text: string;
  marks?: Mark[];
  mono?: boolean;
}

export function MarkedText({ text, marks = [], mono }: MarkedTextProps): VNode {
  const [whole, setWhole] = useState(false);
  const block = useRef<HTMLDivElement>(null);
  const unfold = (): void => {
    // The button is about to go, and would take the keyboard's place with it.
    block.current?.focus({ preventScroll: true });
    setWhole(true);
  };
  const show = ({ text, mark }: Piece): VNode => {
    const words = whole ? <Span>{text}</Span> : <Folded text={text} unfold={unfold} />;
    if (!mark) return words;
    return (
      <mark class={mark.tone} data-number={mark.number}>
        {words}
      </mark>
    );
  };
  const shown = whole ? marks : marks.slice(0, MAX_MARKS_FOLDED);
  return (
    <div class={mono ? "text mono" : "text"} dir={mono ? "ltr" : "auto"} tabIndex={-1} ref={block}>
      {text.trim() === "" ? <i class="muted">blank</i> : cut(text, shown).map(show)}
      {shown.length < marks.length && (
        <button type="button" class="fold" onClick={unfold}>
          Show all {count(marks.length)} marks
        </button>
      )}
    </div>
  );
}

/** Any JSON value: a string as it is, the rest indented. */
export function Value({ value }: { value: unknown }): VNode {
  if (typeof value === "string") return <MarkedText text={value} />;
  return <MarkedText text={JSON.stringify(value, null, 2) ?? "undefined"} mono />;
}

/** Labelled values side by side. Absent ones are left out. */
export function Values({ values }: { values: Record<string, unknown> }): VNode | null {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  if (given.length === 0) return null;
  return (
    <div class="values">
      {given.map(([label, value]) => (
        <Labelled key={label} label={label}>
          <Value value={value} />
        </Labelled>
      ))}
    </div>
  );
}
