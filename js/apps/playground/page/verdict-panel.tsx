// The verdict, or else the one thing that the visitor must do to get one.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { Disclosure, EmptyState, Notice, Panel } from "../../ui/blocks.js";
import { MarkedText } from "../../ui/marked-text.js";
import { StatusIcon } from "../../ui/status.js";
import { VerdictCard } from "../../ui/verdict-card.js";
import type { Draft } from "./assertion.js";
import type { Decision } from "./decide.js";
import { Diff } from "./diff.js";
import type { Form } from "./forms.js";
import { type Judge, missingSetting } from "./judges.js";
import { ModelOffer, Progress } from "./model-offer.js";
import { allow } from "./models.js";
import { Threshold } from "./threshold.js";
import type { LiveDecision } from "./use-decision.js";

const OUTCOMES = { pass: "Passes", fail: "Fails", inconclusive: "Inconclusive" };

interface VerdictPanelProps extends LiveDecision {
  form: Form;
  draft: Draft;
  judge: Judge;
  onChange: (draft: Draft) => void;
}

function Decided({ form, draft, decision, onChange }: VerdictPanelProps): VNode | null {
  if (!decision?.evaluation || !decision.assertion) return null;
  const { verdict, message } = decision.evaluation;
  // The texts as they were judged, which the findings' positions refer to.
  const [output, expected] = Object.values(decision.assertion.values);
  const text = typeof output === "string" ? output : undefined;
  return (
    <>
      {verdict.score !== null && (
        <Threshold
          verdict={verdict}
          countsEdits={form.distance === "edits"}
          chosen={draft.threshold}
          onChange={(threshold) => onChange({ ...draft, threshold })}
        />
      )}
      <VerdictCard
        name={`${verdict.negated ? "not." : ""}${form.name}`}
        verdict={{ ...verdict, cached: decision.replayed ?? false }}
        output={form.distance || verdict.parts.length === 0 ? undefined : text}
        open
      />
      {form.distance && <Diff output={String(output)} expected={String(expected)} />}
      {verdict.outcome === "fail" && (
        <Disclosure class="message" summary="What the failing test prints">
          <pre class="code">
            <MarkedText text={message} mono />
          </pre>
        </Disclosure>
      )}
    </>
  );
}

function Problem({ code, message }: NonNullable<Decision["error"]>): VNode {
  if (code === "needs_hosted_judge") {
    return (
      <EmptyState title="This check needs a larger model">
        Under Judge, choose OpenAI, Anthropic or your own server.
      </EmptyState>
    );
  }
  return (
    <Notice tone="fail" title="No verdict">
      <MarkedText text={message} />
    </Notice>
  );
}

function Status({ decision, busy }: LiveDecision): VNode {
  const outcome = decision?.evaluation?.verdict.outcome;
  return (
    <span class={`outcome ${outcome ?? "neutral"}`} role="status" aria-label="Outcome">
      {outcome && <StatusIcon tone={outcome} />}
      {outcome ? OUTCOMES[outcome] : busy ? "Checking…" : "No verdict"}
    </span>
  );
}

export function VerdictPanel(props: VerdictPanelProps): VNode {
  const { form, draft, judge, decision = {}, busy, loading } = props;
  const { evaluation, error, wanted, unasked } = decision;
  const body = useRef<HTMLDivElement>(null);
  const again = (ask: boolean): void => {
    // The button is about to go, and would take the keyboard's place with it.
    body.current?.focus({ preventScroll: true });
    props.again(ask);
  };
  const askButton = (label: string): VNode => (
    <button
      type="button"
      class={unasked ? "primary" : undefined}
      disabled={busy}
      onClick={() => again(true)}
    >
      {label}
    </button>
  );

  const missing = missingSetting(judge);
  const answered = evaluation ?? (error && error.code !== "invalid_argument");
  const isEmpty = draft.texts.every((text) => text === "");
  const content = (
    <>
      {!props.decision && loading.length === 0 && <p class="waiting">Waiting for the judge…</p>}
      <Decided key={form.name} {...props} />
      {error && <Problem {...error} />}
      {wanted && (
        <ModelOffer
          models={wanted}
          partial={evaluation !== undefined}
          failure={decision.modelFailure}
          onAccept={() => {
            allow(...wanted);
            again(false);
          }}
        />
      )}
      {missing && <EmptyState title="Nearly there">Under Judge, enter {missing}.</EmptyState>}
      {unasked && (
        <EmptyState title="The judge has not seen these texts">
          Nothing is sent until you ask.
          {askButton("Ask the judge")}
        </EmptyState>
      )}
      {judge.kind !== "offline" && answered && <div>{askButton("Ask again")}</div>}
    </>
  );
  return (
    <Panel title="Verdict" aside={!isEmpty && <Status {...props} />}>
      <div class="stack result" ref={body} tabIndex={-1} aria-busy={busy}>
        {isEmpty ? (
          <EmptyState title="Nothing to check yet">Paste what your model wrote.</EmptyState>
        ) : (
          content
        )}
        {loading.map((progress) => (
          <Progress key={progress.model} progress={progress} />
        ))}
      </div>
    </Panel>
  );
}
