import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { EmptyState, Panel } from "../../ui/blocks.js";
import { Segmented } from "../../ui/filters.js";
import { type Draft, toAssertion } from "./assertion.js";
import type { Form } from "./forms.js";
import type { Judge } from "./judges.js";
import { type Runner, RUNNERS, testCode } from "./test-code.js";

const CHOICES = Object.entries(RUNNERS).map(([value, { label }]) => ({
  value: value as Runner,
  label,
}));

/** Longer code is shown in one colour. */
const MAX_COLOURED = 20_000;

function coloured(code: string): (VNode | string)[] {
  if (code.length > MAX_COLOURED) return [code];
  const pieces = code.split(/("(?:[^"\\]|\\.)*"|^\/\/.*|\b(?:import|from|const|async|await)\b)/m);
  const kindOf = ([first]: string): string =>
    first === '"' ? "string" : first === "/" ? "muted" : "keyword";
  return pieces.map((piece, index) =>
    index % 2 ? <span class={kindOf(piece)}>{piece}</span> : piece,
  );
}

interface CodePanelProps {
  form: Form;
  draft: Draft;
  judge: Judge;
}

export function CodePanel({ form, draft, judge }: CodePanelProps): VNode {
  const [runner, setRunner] = useState<Runner>("vitest");
  const [copied, setCopied] = useState<{ code: string; result: string }>();
  const block = useRef<HTMLPreElement>(null);
  let code: string;
  try {
    code = testCode(toAssertion(form, draft), judge, runner);
  } catch {
    return (
      <Panel title="Test">
        <EmptyState title="No test yet">It appears once the JSON is valid.</EmptyState>
      </Panel>
    );
  }

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(code);
      setCopied({ code, result: "Copied" });
    } catch {
      // Plain http has no clipboard, and a browser may refuse it.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setCopied({ code, result: "Selected: press Ctrl+C or ⌘C" });
    }
  }

  const runners = (
    <Segmented label="Runner" value={runner} choices={CHOICES} onChange={setRunner} />
  );
  return (
    <Panel title="Test" aside={runners}>
      <pre class="code" ref={block} tabIndex={0} role="region" aria-label="Test code" dir="ltr">
        {coloured(code)}
      </pre>
      <div class="row">
        <button type="button" onClick={() => void copy()}>
          Copy as test
        </button>
        <span class="grow muted small" role="status">
          {copied?.code === code && copied.result}
        </span>
        <code class="muted small">{RUNNERS[runner].command}</code>
      </div>
    </Panel>
  );
}
