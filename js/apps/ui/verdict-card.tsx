// One check: its result first, then the reason, the marked output and who judged.
import type { VNode } from "preact";
import type { Problem, ReplyStep, Verdict } from "../../host/wasm/run.js";
import { Capped, Disclosure, Facts, Labelled } from "./blocks.js";
import { Findings } from "./findings.js";
import { count, counted, dollars, duration, figure, words } from "./format.js";
import { MarkedText, Value } from "./marked-text.js";
import { isOnlyText, Reply } from "./reply.js";
import { ScoreBar } from "./score-bar.js";
import { Badge, StatusIcon, type Tone } from "./status.js";
import { Text } from "./text.js";

export interface VerdictCardProps {
  /** The matcher or feedback key. */
  name: string;
  /** Its findings' positions must be positions in `output`. */
  verdict?: Verdict;
  /** Why there is no verdict. */
  error?: Problem;
  output?: string;
  /** What `output` was read from. */
  reply?: ReplyStep[];
  /** In place of the verdict's own, as for an evaluator's low score. */
  tone?: Tone;
  /** The check's other arguments, by name. */
  given?: Record<string, unknown>;
  /** Whether it starts open. Default: unless it passed. */
  open?: boolean;
}

function Score({ verdict, tone }: { verdict: Verdict; tone: Tone }): VNode {
  const { score, threshold, edits, negated } = verdict;
  if (score === null) return <Badge tone="inconclusive">inconclusive</Badge>;
  // A whole number beside a count of edits may be a count too, which has no place on the bar.
  const onScale = edits === undefined || !Number.isInteger(threshold);
  const limit = onScale ? `needs ${negated ? "<" : "≥"} ${threshold}` : `threshold ${threshold}`;
  return (
    <span class="row">
      <span class="limit muted small">
        {edits !== undefined && `${counted(edits, "edit")}, `}
        {limit}
      </span>
      <ScoreBar score={score} threshold={onScale ? threshold : undefined} tone={tone} />
    </span>
  );
}

function Provenance({ verdict }: { verdict: Verdict }): VNode {
  const { judge, usage, costUsd, cached, failureReason, votes } = verdict;
  const items = [
    verdict.outcome !== "inconclusive" && <Text>{`Judge: ${judge}`}</Text>,
    verdict.fallbackUsed && "fallback",
    failureReason && <Text>{words(failureReason)}</Text>,
    <Text>{`${verdict.thresholdSource} threshold`}</Text>,
    votes && `votes ${votes.map(figure).join(", ")}`,
    verdict.inputTruncated && <Badge tone="inconclusive">input truncated</Badge>,
    cached ? "replayed with no request" : duration(verdict.latencyMs),
    !cached && usage && `${count(usage.inputTokens + usage.outputTokens)} tokens`,
    !cached && usage && (costUsd === undefined ? "price unknown" : dollars(costUsd)),
  ];
  return <Facts items={items} />;
}

/** A short argument is shown at once, and a long one or a list on request. */
function Argument({ name, value }: { name: string; value: unknown }): VNode {
  const label = <Text>{words(name)}</Text>;
  if (!Array.isArray(value) && JSON.stringify(value).length < 300) {
    return (
      <Labelled label={label}>
        <Value value={value} />
      </Labelled>
    );
  }
  const items: unknown[] = [value].flat();
  return (
    <Disclosure class="argument" summary={<span class="label">{label}</span>}>
      <div class="stack tight">
        <Capped items={items} limit={10}>
          {(item, index) => (
            <Labelled label={items.length > 1 && index + 1}>
              <Value value={item} />
            </Labelled>
          )}
        </Capped>
      </div>
    </Disclosure>
  );
}

/** The longest come first, which puts texts before switches. */
function Arguments({ given }: { given: Record<string, unknown> }): VNode | null {
  const size = ([, value]: [string, unknown]): number => JSON.stringify(value)?.length ?? 0;
  const shown = Object.entries(given).filter(size);
  if (shown.length === 0) return null;
  return (
    <div class="stack tight">
      {shown
        .sort((a, b) => size(b) - size(a))
        .map(([name, value]) => (
          <Argument key={name} name={name} value={value} />
        ))}
    </div>
  );
}

export function VerdictCard(props: VerdictCardProps): VNode {
  const { name, verdict, error, output, reply, given = {} } = props;
  const tone = props.tone ?? verdict?.outcome ?? "fail";
  const summary = (
    <>
      <StatusIcon tone={tone} label={verdict?.outcome ?? "error"} />
      <code class="grow">
        <Text>{name}</Text>
      </code>
      {tone === "low" && <Badge tone="low">low score</Badge>}
      {verdict && <Score verdict={verdict} tone={tone} />}
      {error && (
        <Badge tone="fail">
          <Text>{`no verdict: ${words(error.code ?? "error")}`}</Text>
        </Badge>
      )}
    </>
  );
  const reason = verdict?.reasoning ?? error?.message;
  return (
    <Disclosure class={`verdict ${tone}`} summary={summary} open={props.open ?? tone !== "pass"}>
      <div class="stack">
        {reason && (
          <div class="reasoning">
            <MarkedText text={reason} />
          </div>
        )}
        {verdict ? (
          <Findings verdict={verdict} output={output} isLow={tone === "low"}>
            <Arguments given={given} />
          </Findings>
        ) : (
          <Arguments given={reply ? given : { output, ...given }} />
        )}
        {reply && !(verdict && isOnlyText(reply)) && (
          <Labelled label="Reply">
            <Reply steps={reply} />
          </Labelled>
        )}
        {verdict && <Provenance verdict={verdict} />}
      </div>
    </Disclosure>
  );
}
