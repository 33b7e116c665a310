// Has the core decide an assertion, on every change, through a host that spends nothing unasked:
// a hosted judge's answers are replayed, and a model is loaded only with the visitor's leave.
import type {
  Evaluation,
  Fetched,
  Host,
  HttpRequest,
  Inferred,
  ModelProgress,
} from "../../../host/wasm/core.js";
import { AdjudgeError, describeError } from "../../../host/error.js";
import { evaluate } from "../../../assert/evaluate.js";
import type { Assertion } from "./assertion.js";
import { configOf, type Judge } from "./judges.js";
import { disallow, mayLoad, type Model, modelFor, stillWanted } from "./models.js";
import { forVisitor } from "./wording.js";

export interface Decision {
  assertion?: Assertion;
  evaluation?: Evaluation;
  error?: { code?: AdjudgeError["code"]; message: string };
  /** The hosted judge's answers are those that it gave before. */
  replayed?: boolean;
  /** The hosted judge has not seen these texts. */
  unasked?: boolean;
  cancelled?: boolean;
  /** Models that were needed and are not loaded. There may be a verdict even so, from rules. */
  wanted?: Model[];
  /** Why `wanted` could not be loaded, if that was tried. */
  modelFailure?: string;
}

export interface Circumstances {
  judge: Judge;
  /** Whether requests go to the hosted judge. */
  ask: boolean;
  signal: AbortSignal;
  /** Without `progress` once the loading is over, however it ended. */
  onLoading: (model: string, progress: ModelProgress | undefined) => void;
}

/** The last answer to each request. It holds keys, and lives only as long as the page. */
const answers = new Map<string, Promise<Fetched>>();

/** What the models said of the present texts, so that the slider need not wait for them again. */
const inferences = new Map<string, Inferred>();

export const forgetInferences = (): void => inferences.clear();

const keyOf = ({ url, headers, body }: HttpRequest): string => JSON.stringify([url, headers, body]);

export function failure(error: unknown): Decision {
  const code = error instanceof AdjudgeError ? error.code : undefined;
  return { error: { code, message: forVisitor(describeError(error), code) } };
}

export async function decide(
  assertion: Assertion,
  { judge, ask, signal, onLoading }: Circumstances,
): Promise<Decision> {
  const decision: Decision = { assertion };
  const unasked = new AbortController();

  const adaptHost = (host: Host): Host => ({
    ...host,
    // Replayed answers say nothing of the judge, and each press of the button is a fresh try.
    transport: undefined,
    sleep: (ms) => (ask ? host.sleep(ms) : Promise.resolve()),
    async fetch(request) {
      const key = keyOf(request);
      if (ask) {
        const answer = host.fetch(request);
        await answer.catch(() => {});
        if (!signal.aborted) answers.set(key, answer);
        return answer;
      }
      decision.replayed = true;
      if (!answers.has(key)) unasked.abort();
      return answers.get(key) ?? "timedOut";
    },
    async infer(request) {
      const model = modelFor(request.role);
      const key = JSON.stringify(request);
      try {
        if (await mayLoad(model)) {
          const inferred = inferences.get(key) ?? (await host.infer(request, model.url));
          inferences.set(key, inferred);
          return inferred;
        }
      } catch (error) {
        if (signal.aborted) throw error;
        disallow(model);
        decision.modelFailure = forVisitor(describeError(error), "model_unavailable");
      } finally {
        onLoading(model.name, undefined);
      }
      decision.wanted = await stillWanted([request.role, ...(assertion.form.roles ?? [])]);
      // The core takes a rejection to be a description.
      // eslint-disable-next-line @typescript-eslint/only-throw-error
      throw "the model is not loaded yet.";
    },
  });

  const { form, negated, values, options } = assertion;
  const [received, ...args] = Object.values(values);
  const { name, matcher } = form;
  const call = { name, matcher, received, args: [...args, options], negated };
  const onProgress = (progress: ModelProgress): void =>
    onLoading(progress.model, progress.stage === "ready" ? undefined : progress);
  const scope = {
    configs: [{ ...configOf(judge), onProgress }],
    signal: AbortSignal.any([signal, unasked.signal]),
    adaptHost,
  };
  try {
    decision.evaluation = await evaluate(call, scope, (evaluation) => evaluation);
  } catch (error) {
    if (!decision.wanted) decision.error = failure(error).error;
  }
  return unasked.signal.aborted ? { unasked: true } : decision;
}
