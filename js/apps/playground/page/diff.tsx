// Where two texts differ: by words, and by characters inside words that are nearly the same.
import { diffChars, diffWordsWithSpace } from "diff";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { similarity } from "../../../assert/distance.js";
import { Labelled } from "../../ui/blocks.js";
import { type Mark, MarkedText } from "../../ui/marked-text.js";

/** The diff runs on every keystroke, so it gives up on texts that would make typing lag. */
const TIMEOUT_MS = 250;
const LONGEST_WORD = 200;

type Change = { value: string; added: boolean; removed: boolean };

function areAlike(a: string, b: string): boolean {
  return Math.max(a.length, b.length) <= LONGEST_WORD && similarity(a, b) >= 0.5;
}

function changesOf(output: string, expected: string): Change[] | undefined {
  const words = diffWordsWithSpace(output, expected, { timeout: TIMEOUT_MS });
  if (!words) return undefined;
  const changes: Change[] = [];
  for (const change of words) {
    const before = changes.at(-1);
    if (change.added && before?.removed && areAlike(before.value, change.value)) {
      changes.splice(-1, 1, ...diffChars(before.value, change.value));
    } else changes.push(change);
  }
  return changes;
}

/** The ranges that only one side has. */
function marksOf(changes: Change[], side: "removed" | "added"): Mark[] {
  const marks: Mark[] = [];
  let end = 0;
  for (const change of changes) {
    if (change[side === "added" ? "removed" : "added"]) continue;
    const start = end;
    end += change.value.length;
    if (change[side]) marks.push({ start, end, tone: side === "added" ? "pass" : "fail" });
  }
  return marks;
}

export function Diff(props: { output: string; expected: string }): VNode {
  // The matchers count edits after this same step.
  const [output, expected] = [props.output.normalize(), props.expected.normalize()];
  const changes = useMemo(() => changesOf(output, expected), [output, expected]);
  if (!changes) return <p class="muted">The texts differ in too many places to mark.</p>;
  return (
    <div class="stack tight diff">
      <Labelled label="Output">
        <MarkedText text={output} marks={marksOf(changes, "removed")} />
      </Labelled>
      <Labelled label="Expected">
        <MarkedText text={expected} marks={marksOf(changes, "added")} />
      </Labelled>
    </div>
  );
}
