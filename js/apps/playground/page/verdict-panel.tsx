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
import { isUnnamed, type Judge, missingSetting, UNNAMED_MODEL } from "./judges.js";
import { ModelOffer, Progress } from "./model-offer.js";
import { allow } from "./models.js";
import { Threshold } from "./threshold.js";
import type { LiveDecision } from "./use-decision.js";
import { Waiting } from "./waiting.js";
import { aboutJudge } from "./wording.js";

const OUTCOMES = { pass: "Passes", fail: "Fails", inconclusive: "Inconclusive" };

interface VerdictPanelProps extends LiveDecision {
  form: Form;
  draft: Draft;
  judge: Judge;
  onChange: (draft: Draft) => void;
}

function Decided({ form, draft, judge, decision, onChange }: VerdictPanelProps): VNode | null {
  if (!decision?.evaluation || !decision.assertion) return null;
  const { verdict, message } = decision.evaluation;
  // The texts as they were judged, which the findings' positions refer to.
  const [output, expected] = Object.values(decision.assertion.values);
  const text = typeof output === "string" ? output : undefined;
  const unnamed = isUnnamed(judge) && verdict.judge === UNNAMED_MODEL;
  const shown = {
    ...verdict,
    judge: unnamed ? "your server" : verdict.judge,
    reasoning: verdict.score === null ? aboutJudge(judge, verdict.reasoning) : verdict.reasoning,
    cached: decision.replayed ?? false,
  };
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
        verdict={shown}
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

function Problem({ code, message, judge }: Decision["error"] & { judge: Judge }): VNode {
  if (code === "needs_hosted_judge") {
    return (
      <EmptyState title="This check needs a larger model">
        <MarkedText text={message} />
      </EmptyState>
    );
  }
  return (
    <Notice tone="fail" title="No verdict">
      <MarkedText text={aboutJudge(judge, message, code)} />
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
  const { evaluation, error, wanted, unasked, cancelled } = decision;
  const body = useRef<HTMLDivElement>(null);
  const again = (ask: boolean): void => {
    // The button is about to go, and would take the keyboard's place with it.
    body.current?.focus({ preventScroll: true });
    props.again(ask);
  };
  const cancel = (): void => {
    body.current?.focus({ preventScroll: true });
    props.cancel();
  };
  const askButton = (label: string): VNode => (
    <button
      type="button"
      class={unasked || cancelled ? "primary" : undefined}
      disabled={busy}
      onClick={() => again(judge.kind !== "offline")}
    >
      {label}
    </button>
  );

  const missing = missingSetting(judge);
  const answered = evaluation ?? (error && error.code !== "invalid_argument");
  const isEmpty = draft.texts.every((text) => text === "");
  const content = (
    <>
      {!props.decision && loading.length === 0 && <Waiting judge={judge} />}
      <Decided key={form.name} {...props} />
      {error && <Problem {...error} judge={judge} />}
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
      {cancelled && (
        <EmptyState title="Cancelled">
          These texts have no verdict.
          {askButton(judge.kind === "offline" ? "Check again" : "Ask the judge")}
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
        {(loading.length > 0 || (!props.decision && !isEmpty)) && (
          <div class="waiting">
            <button type="button" onClick={cancel}>
              Cancel
            </button>
          </div>
        )}
      </div>
    </Panel>
  );
}
