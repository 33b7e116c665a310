// An output with its findings marked, and beside it each finding's evidence and reason.
import type { ComponentChildren, VNode } from "preact";
import type { Citation, Finding, Verdict } from "../../host/wasm/run.js";
import { Capped, Disclosure, Labelled } from "./blocks.js";
import { counted, figure, words } from "./format.js";
import { MarkedText } from "./marked-text.js";
import type { Tone } from "./status.js";
import { Text } from "./text.js";

interface NoteProps {
  finding: Finding;
  tone: Tone;
  number?: number;
}

/** An uploaded finding has no line. */
const placeOf = ({ passage, line }: Citation): string =>
  line ? `: passage ${passage + 1}, line ${line}` : "";

function Note({ finding, tone, number }: NoteProps): VNode {
  const { kind, quote, score, evidence, reason, turn } = finding;
  return (
    <div class={`finding ${tone}`}>
      <div class="label">
        {number && <span class="number">{number}</span>}
        <Text>{turn ? `${words(kind)}, turn ${turn}` : words(kind)}</Text>
        <span class="finding-score">{figure(score)}</span>
      </div>
      {quote && (
        <div class="finding-quote">
          <MarkedText text={quote} />
        </div>
      )}
      {evidence && (
        <div class="evidence">
          <Labelled label={`Evidence${placeOf(evidence)}`}>
            <MarkedText text={evidence.quote} />
          </Labelled>
        </div>
      )}
      {reason && <MarkedText text={reason} />}
    </div>
  );
}

interface FindingsProps {
  verdict: Verdict;
  output?: string;
  /** Whether falling short fails nothing. */
  isLow?: boolean;
  /** Goes under the output, or beside it if there are no findings. */
  children?: ComponentChildren;
}

export function Findings({ verdict, output, isLow, children }: FindingsProps): VNode {
  // Under `.not`, or where the whole passes anyway, a part that falls short is no failure.
  const tone: Tone = verdict.pass || verdict.negated ? "neutral" : isLow ? "low" : "fail";
  const { findings, reasoning } = verdict;
  const met = verdict.parts.filter((part) => part.pass);
  const marks = findings.map(({ start, end }, index) => ({ start, end, tone, number: index + 1 }));
  const unsaid = (finding: Finding): Finding =>
    finding.reason === reasoning ? { ...finding, reason: "" } : finding;
  return (
    <div class="findings">
      {output !== undefined && (
        <Labelled label="Output">
          <MarkedText text={output} marks={marks} />
        </Labelled>
      )}
      {findings.length + met.length > 0 && (
        <div class="notes stack tight">
          <Capped items={findings} limit={5}>
            {(finding, index) => <Note finding={unsaid(finding)} tone={tone} number={index + 1} />}
          </Capped>
          {met.length > 0 && (
            <Disclosure
              summary={`${counted(met.length, "part")} met the threshold`}
              open={!findings.length}
            >
              <div class="stack tight">
                <Capped items={met} limit={5}>
                  {(part) => <Note finding={part} tone={verdict.negated ? "neutral" : "pass"} />}
                </Capped>
              </div>
            </Disclosure>
          )}
        </div>
      )}
      {children}
    </div>
  );
}
