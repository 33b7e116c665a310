// All that a record holds about one test.
import type { VNode } from "preact";
import type { Case, Feedback, Problem, Sample } from "../../host/wasm/run.js";
import { Capped, Disclosure, Labelled } from "./blocks.js";
import { measure } from "./format.js";
import { MarkedText, Value } from "./marked-text.js";
import { Badge, StatusIcon } from "./status.js";
import { Text } from "./text.js";
import { VerdictCard } from "./verdict-card.js";

const TONES = { passed: "pass", failed: "fail", inconclusive: "inconclusive" } as const;

function Values({ values }: { values: Record<string, unknown> }): VNode | null {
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

/** A failed check's card says it better, so the runner's messages then start closed. */
function Errors({ errors, samples }: { errors: Problem[]; samples: Sample[] }): VNode | null {
  if (errors.length === 0) return null;
  const checks = samples.flatMap(({ assertions }) => assertions);
  const told = checks.filter(({ verdict }) => !verdict?.pass).map(({ matcher }) => matcher);
  const isTold = ({ message }: Problem): boolean => told.some((name) => message.includes(name));
  const label = errors.length > 1 ? `${errors.length} failure messages` : "Failure message";
  return (
    <Disclosure
      class="thrown"
      summary={<span class="label">{label}</span>}
      open={samples.length > 1 ? !errors.some(isTold) : !errors.every(isTold)}
    >
      <Capped items={errors} limit={5}>
        {({ message }) => <MarkedText text={message} mono />}
      </Capped>
    </Disclosure>
  );
}

function FeedbackCard({ feedback, output }: { feedback: Feedback; output: unknown }): VNode {
  const { key, score, value, comment, correction, details, verdict } = feedback;
  if (verdict) {
    const text = typeof output === "string" ? output : undefined;
    return <VerdictCard name={key} verdict={verdict} output={text} />;
  }
  return (
    <div class="feedback stack tight">
      <div class="row">
        <code class="grow">
          <Text>{key}</Text>
        </code>
        <Badge>feedback</Badge>
        {score !== undefined && <b>{typeof score === "number" ? measure(score) : `${score}`}</b>}
      </div>
      {comment && <MarkedText text={comment} />}
      <Values values={{ value, correction, details }} />
    </div>
  );
}

function SampleDetail({ sample }: { sample: Sample }): VNode {
  const { outputs, output, feedback } = sample;
  const urgency = ({ verdict }: Sample["assertions"][number]): number =>
    ["fail", "inconclusive", "pass"].indexOf(verdict?.outcome ?? "fail");
  const assertions = sample.assertions.toSorted((a, b) => urgency(a) - urgency(b));
  const onACard = assertions.some((each) => each.output === output && !each.verdict?.pass);
  const logged = outputs.some((each) => JSON.stringify(each) !== JSON.stringify(output));
  return (
    <>
      <Values
        values={{
          output: onACard ? undefined : output,
          "logged outputs": logged ? outputs : undefined,
        }}
      />
      <Capped items={assertions} limit={10}>
        {({ matcher, negated, arguments: given, ...rest }) => (
          <VerdictCard name={negated ? `not.${matcher}` : matcher} given={given} {...rest} />
        )}
      </Capped>
      <Capped items={feedback} limit={10}>
        {(each) => <FeedbackCard feedback={each} output={output} />}
      </Capped>
    </>
  );
}

function Repetitions({ samples }: { samples: Sample[] }): VNode {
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
              <StatusIcon tone={TONES[sample.status]} label={sample.status} />
              Sample {index + 1} of {samples.length}
            </>
          }
        >
          <div class="stack tight">
            <SampleDetail sample={sample} />
            <Errors errors={sample.error ? [sample.error] : []} samples={[sample]} />
          </div>
        </Disclosure>
      )}
    </Capped>
  );
}

export function CaseDetail({ test }: { test: Case }): VNode {
  const { input, expected, metadata, samples, errors } = test;
  const [first] = samples;
  return (
    <div class="stack tight">
      <Values values={{ input, expected, metadata }} />
      {samples.length > 1 ? (
        <Repetitions samples={samples} />
      ) : (
        first && <SampleDetail sample={first} />
      )}
      <Errors errors={errors} samples={samples} />
      {!first && errors.length === 0 && (
        <p class="muted">
          {test.status === "skipped" ? "This test did not run." : "This test recorded no checks."}
        </p>
      )}
    </div>
  );
}
