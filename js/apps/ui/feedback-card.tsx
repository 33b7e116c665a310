// An evaluator's result. It is red only if an assertion failed on it.
import type { VNode } from "preact";
import type { Feedback } from "../../host/wasm/run.js";
import { measure } from "./format.js";
import { MarkedText, Values } from "./marked-text.js";
import { Output } from "./reply.js";
import { Badge, StatusIcon, type Tone } from "./status.js";
import { Text } from "./text.js";
import { VerdictCard } from "./verdict-card.js";

interface FeedbackCardProps {
  feedback: Feedback;
  /** The sample's own output. */
  output: unknown;
  isLow: boolean;
}

export function FeedbackCard({ feedback, output, isLow }: FeedbackCardProps): VNode {
  const { key, score, value, comment, correction, details, verdict, reply, expectation } = feedback;
  const asserted: Tone | undefined = expectation && (expectation.pass ? "pass" : "fail");
  const tone = isLow ? "low" : asserted;
  if (verdict) {
    const judged = feedback.output ?? output;
    const text = typeof judged === "string" ? judged : undefined;
    return <VerdictCard name={key} output={text} {...{ verdict, reply, tone }} />;
  }
  const source = expectation ? `${expectation.negated ? "not." : ""}evaluatedBy` : "feedback";
  return (
    <div class="feedback stack tight">
      <div class="row">
        {tone && <StatusIcon tone={tone} label={isLow ? undefined : tone} />}
        <code class="grow">
          <Text>{key}</Text>
        </code>
        {expectation?.threshold !== undefined && (
          <span class="muted small">
            needs {(feedback.lowerIsBetter ? "≤>" : "≥<")[Number(expectation.negated)]}{" "}
            {expectation.threshold}
          </span>
        )}
        {isLow ? (
          <Badge tone="low">{feedback.lowerIsBetter ? "high" : "low"} score</Badge>
        ) : (
          <Badge>{source}</Badge>
        )}
        {score !== undefined && <b>{typeof score === "number" ? measure(score) : `${score}`}</b>}
      </div>
      {comment && <MarkedText text={comment} />}
      <Output value={feedback.output} reply={reply} />
      <Values values={{ value, correction, details }} />
    </div>
  );
}
