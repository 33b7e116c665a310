// What was thrown: its message, the diff or the values compared, the user's line and the cause.
import type { VNode } from "preact";
import type { Frame, Problem } from "../../host/wasm/run.js";
import { Capped, Disclosure, Labelled } from "./blocks.js";
import { type Mark, MarkedText } from "./marked-text.js";
import { Text } from "./text.js";

/** Vitest and Playwright both head a diff so. */
const DIFF_HEAD = /^- Expected.*\n\+ Received/m;

/** Marks each run of expected or received lines. */
function diffMarks(text: string): Mark[] {
  const from = text.search(DIFF_HEAD);
  if (from < 0) return [];
  const runs = text.slice(from).matchAll(/^([-+])(?: .*)?(?:\n\1(?: .*)?$)*$/gm);
  return Array.from(runs, ({ 0: lines, 1: sign, index }) => ({
    start: from + index,
    end: from + index + lines.length,
    tone: sign === "-" ? "pass" : "fail",
  }));
}

function Printed({ text }: { text: string }): VNode {
  return <MarkedText text={text} marks={diffMarks(text)} mono />;
}

function Compared({ expected, actual, diff }: Problem): VNode | null {
  const given = Object.entries({ Expected: expected, Received: actual });
  const values = given.flatMap(([label, text]) =>
    text === undefined ? (
      []
    ) : (
      <Labelled label={label}>
        <MarkedText text={text} mono />
      </Labelled>
    ),
  );
  const both = values.length > 0 ? <div class="values">{values}</div> : null;
  if (!diff) return both;
  return (
    <>
      <Printed text={diff} />
      {both && <Disclosure summary={<span class="label">Whole values</span>}>{both}</Disclosure>}
    </>
  );
}

function Place({ file, line, column, source }: Frame): VNode {
  return (
    <div class="frame">
      <span class="muted">
        <Text>{`at ${file}:${line}:${column}`}</Text>
      </span>
      {source && <Text>{source}</Text>}
    </div>
  );
}

export function Failure({ problem }: { problem: Problem }): VNode {
  const { name, message, stack = [], cause } = problem;
  return (
    <div class="failure stack tight">
      <Printed text={name ? `${name}: ${message}` : message} />
      <Compared {...problem} />
      {stack.length > 0 && (
        <div>
          <Capped items={stack} limit={4}>
            {(frame) => <Place {...frame} />}
          </Capped>
        </div>
      )}
      {cause && (
        <div class="cause">
          <Labelled label="Caused by">
            <Failure problem={cause} />
          </Labelled>
        </div>
      )}
    </div>
  );
}
