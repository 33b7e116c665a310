// All that a record holds about one test.
import type { VNode } from "preact";
import type { Case, Entry, Problem, Sample } from "../../host/wasm/run.js";
import { Capped, Disclosure, Facts } from "./blocks.js";
import { Failure } from "./failure.js";
import { FeedbackCard } from "./feedback-card.js";
import { Values } from "./marked-text.js";
import { Output } from "./reply.js";
import { StatusIcon } from "./status.js";
import { Text } from "./text.js";
import { VerdictCard } from "./verdict-card.js";

const TONES = { passed: "pass", failed: "fail", inconclusive: "inconclusive" } as const;

/** A failed check's card says it better, so the runner's messages then start closed. */
function Errors({ errors, samples }: { errors: Problem[]; samples: Sample[] }): VNode | null {
  if (errors.length === 0) return null;
  const checks = samples.flatMap(({ assertions }) => assertions);
  const told = checks.filter(({ verdict }) => !verdict?.pass).map(({ matcher }) => matcher);
  const feedback = samples.flatMap((sample) => sample.feedback);
  if (feedback.some(({ expectation }) => expectation?.pass === false)) told.push("evaluatedBy(");
  const isTold = ({ message }: Problem): boolean => told.some((name) => message.includes(name));
  const label = errors.length > 1 ? `${errors.length} failure messages` : "Failure message";
  const [place] = errors[0]?.stack ?? [];
  return (
    <Disclosure
      class="thrown"
      summary={
        <>
          <span class="label">{label}</span>
          {place && (
            <span class="while-shut muted small">
              <Text>{`${place.file}:${place.line}`}</Text>
            </span>
          )}
        </>
      }
      open={samples.length > 1 ? !errors.some(isTold) : !errors.every(isTold)}
    >
      <Capped items={errors} limit={5}>
        {(problem) => <Failure problem={problem} />}
      </Capped>
    </Disclosure>
  );
}

/** `low` are the indices of its low scores. */
function SampleDetail({ sample, low }: { sample: Sample; low: number[] }): VNode {
  const { outputs, output, reply } = sample;
  const need = ([index, { expectation }]: [number, Sample["feedback"][number]]): number =>
    expectation?.pass === false ? 0 : low.includes(index) ? 1 : 2;
  const feedback = [...sample.feedback.entries()].sort((a, b) => need(a) - need(b));
  const urgency = ({ verdict }: Sample["assertions"][number]): number =>
    ["fail", "inconclusive", "pass"].indexOf(verdict?.outcome ?? "fail");
  const assertions = sample.assertions.toSorted((a, b) => urgency(a) - urgency(b));
  const isOwn = (steps: unknown): boolean => JSON.stringify(steps) !== JSON.stringify(reply);
  const onACard =
    !reply && assertions.some((each) => each.output === output && !each.verdict?.pass);
  const logged = outputs.some((each) => JSON.stringify(each) !== JSON.stringify(output));
  return (
    <>
      <Output value={onACard ? undefined : output} reply={reply} />
      <Values values={{ "logged outputs": logged ? outputs : undefined }} />
      <Capped items={assertions} limit={10}>
        {({ matcher, negated, arguments: given, ...rest }) => (
          <VerdictCard
            name={negated ? `not.${matcher}` : matcher}
            given={given}
            {...rest}
            reply={isOwn(rest.reply) ? rest.reply : undefined}
          />
        )}
      </Capped>
      <Capped items={feedback} limit={10}>
        {([index, each]) => (
          <FeedbackCard feedback={each} output={output} isLow={low.includes(index)} />
        )}
      </Capped>
    </>
  );
}

const lowIn = (low: Entry["low"], sample: number): number[] =>
  low.flatMap(([at, index]) => (at === sample ? index : []));

function Repetitions({ samples, low }: { samples: Sample[]; low: Entry["low"] }): VNode {
  const urgency = ({ status }: Sample): number =>
    ["failed", "inconclusive", "passed"].indexOf(status);
  const ordered = [...samples.entries()].sort(([, a], [, b]) => urgency(a) - urgency(b));
  return (
    <Capped items={ordered} limit={10}>
      {([index, sample], place) => (
        <Disclosure
          class="sample"
          open={place === 0 && sample.status !== "passed"}
          summary={
            <>
              <StatusIcon
                tone={
                  sample.status === "passed" && lowIn(low, index).length > 0
                    ? "low"
                    : TONES[sample.status]
                }
                label={sample.status}
              />
              Sample {index + 1} of {samples.length}
            </>
          }
        >
          <div class="stack tight">
            <SampleDetail sample={sample} low={lowIn(low, index)} />
            <Errors errors={sample.error ? [sample.error] : []} samples={[sample]} />
          </div>
        </Disclosure>
      )}
    </Capped>
  );
}

const MAX_FACT = 80;

/** What a test was given. Short metadata takes one line. */
export function Example({
  input,
  expected,
  metadata,
}: Pick<Case, "input" | "expected" | "metadata">): VNode {
  const facts = Object.entries(metadata ?? {}).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  const isShort = typeof metadata === "object" && facts.every(({ length }) => length <= MAX_FACT);
  return (
    <>
      <Values values={{ input, expected, metadata: isShort ? undefined : metadata }} />
      {isShort && (
        <Facts
          items={facts.map((fact) => (
            <Text>{fact}</Text>
          ))}
        />
      )}
    </>
  );
}

type CaseProps = { test: Case; low?: Entry["low"] };

/** What came of it. */
export function CaseResults({ test, low = [] }: CaseProps): VNode {
  const { samples, errors } = test;
  const [first] = samples;
  return (
    <>
      {samples.length > 1 ? (
        <Repetitions samples={samples} low={low} />
      ) : (
        first && <SampleDetail sample={first} low={lowIn(low, 0)} />
      )}
      <Errors errors={errors} samples={samples} />
      {!first && errors.length === 0 && (
        <p class="muted">
          {test.status === "skipped" ? "This test did not run." : "This test recorded no checks."}
        </p>
      )}
    </>
  );
}

export function CaseDetail(props: CaseProps): VNode {
  return (
    <div class="stack tight">
      <Example {...props.test} />
      <CaseResults {...props} />
    </div>
  );
}
