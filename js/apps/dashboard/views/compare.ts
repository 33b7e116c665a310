import { toError } from "../../../host/error.js";
import { type Comparison, type RunRecord, runCore } from "../../../host/wasm/run.js";
import { recordOf } from "../store/records.js";
import { recentRuns, type RunRow, type RunSummary, summaryOf } from "../store/runs.js";
import { chosenRun, type Scope } from "./scope.js";

const RUN_CHOICES = 50;

export interface CompareView {
  page: "compare";
  choices: RunSummary[];
  head?: RunSummary;
  /** Absent if none was chosen, and no run is older than the head. */
  base?: RunSummary;
  comparison?: Comparison;
  /** What `adjudge compare` says instead, as of a key that neither run has. */
  refusal?: string;
}

/** The last whole run before it on its branch, or else on any. Failing that, an incomplete one. */
function runBefore({ db, project }: Scope, head: RunRow): RunRow | undefined {
  const earlier = [{ id: head.branch }, undefined].flatMap((branch) =>
    recentRuns(db, project, { branch, before: head, limit: RUN_CHOICES }),
  );
  return earlier.find((run) => summaryOf(db, run).result !== "incomplete") ?? earlier[0];
}

function compare({ db, given }: Scope, ...runs: [RunRow, RunRow]): Partial<CompareView> {
  const keys = (name: string): string[] =>
    (given[name] ?? "").split(",").flatMap((key) => key.trim() || []);
  const options = {
    failOn: keys("fail-on"),
    lowerIsBetter: keys("lower-is-better"),
    ignore: keys("ignore"),
    by: given.by || undefined,
  };
  let base: RunRecord | undefined, head: RunRecord | undefined;
  try {
    base = recordOf(db, runs[0]);
    head = recordOf(db, runs[1]);
    return { comparison: runCore().compareRuns(base, head, options) };
  } catch (thrown) {
    if (thrown instanceof Error) throw thrown;
    return { refusal: (toError(thrown) as Error).message };
  } finally {
    base?.free();
    head?.free();
  }
}

export function compareView(scope: Scope): CompareView {
  const { db, project } = scope;
  const recent = recentRuns(db, project, { limit: RUN_CHOICES });
  const head = chosenRun(scope, "head") ?? recent[0];
  if (!head) return { page: "compare", choices: [] };
  const base = chosenRun(scope, "base") ?? runBefore(scope, head);
  const runs = new Map([...recent, head, base ?? head].map((run) => [run.id, run]));
  const choices = new Map([...runs].map(([id, run]) => [id, summaryOf(db, run)]));
  return {
    page: "compare",
    choices: [...choices.values()],
    head: choices.get(head.id),
    ...(base && { base: choices.get(base.id), ...compare(scope, base, head) }),
  };
}
