// The end of a run, for any runner: write the record, print the summary, then upload.
import { relative, resolve } from "node:path";
import { describeError, rethrow } from "../host/error.js";
import { warn } from "../host/warn.js";
import { redactData } from "../assert/redact.js";
import { Snapshots } from "./snapshot.js";
import { RUNS_DIR, saveRecord } from "./store.js";
import {
  type MergedShard,
  type Run,
  type RunRecord,
  type RunResult,
  runCore,
} from "../host/wasm/run.js";
import { type Redact, redactProblem, type TestReport, toCase } from "./cases.js";
import { identify } from "./ids.js";
import type { ReporterOptions } from "./options.js";
import { provenance } from "./provenance.js";

/** A further line of the summary. */
export type Note = [label: string, text: string];

/** The runner's view of a run. Not redacted. */
export interface RunReport extends Pick<
  Run,
  "id" | "startedAt" | "runner" | "shard" | "interrupted" | "errors"
> {
  tests: Iterable<TestReport>;
  /** Whether the runner itself fails the run. */
  failed: boolean;
  /** The shards that the runner has merged. */
  merged: MergedShard[];
}

export type Upload = (record: RunRecord, redact: Redact, print: Finish["print"]) => Promise<void>;

export interface Finish {
  /** The runner's root folder. */
  root: string;
  options: ReporterOptions;
  print: (text: string) => void;
  notes?: Note[];
  /** Each starts once the record is on disk, so one that fails loses nothing. */
  uploads?: Upload[];
  /** Asked at the process's exit. A runner may fail a run after its reporters, as in a teardown. */
  hasFailedSince?: () => boolean;
  /** Given the corrected record if it has. The process is exiting, so no promise will settle. */
  onAmended?: (record: RunRecord) => void;
}

function redactor(keepPii: boolean): Redact {
  const configs = [[{ redact: !keepPii }]];
  return <T>(value: T, hints: string[] = []) =>
    redactData(new Snapshots().take(value), { configs, hints }) as T;
}

/** The core refuses half a surrogate pair, which a file's or a project's name may hold. */
function wellFormed(json: string): string {
  return json.replace(/\\\\|\\ud[89a-f]../g, (escape) => (escape.length > 2 ? "\ufffd" : escape));
}

function build(report: RunReport, { root, options }: Finish): RunRecord {
  const { id, startedAt, runner, shard, interrupted, errors, tests } = report;
  const redact = redactor(options.redact === false);
  // A commit or a job's number may look like a card, so only keys are looked for in those.
  const { ci, git, group } = redactor(true)(provenance(root));
  const record = new (runCore().RunRecord)({
    ...{ id, startedAt, runner, shard, interrupted },
    version: runCore().formatVersion(),
    finishedAt: new Date().toISOString(),
    ci,
    group: shard && group,
    git: git && { ...git, branch: redact(git.branch) },
    metadata: redact(options.metadata ?? {}),
    errors: errors.map(({ file, suite = [], ...problem }) => ({
      file,
      ...redactProblem({ suite, ...problem }, redact),
    })),
    cases: [],
  });
  for (const [test, ids] of identify([...tests])) {
    record.add(wellFormed(JSON.stringify(toCase(ids, test, redact, root))));
  }
  return record;
}

/** A full or read-only disk must not hide the summary. */
function save(record: RunRecord, { root, options }: Finish): string {
  try {
    const folder = resolve(root, options.runsDir ?? RUNS_DIR);
    return relative(process.cwd(), saveRecord(record, folder, options.keepRuns));
  } catch (error) {
    return `NOT SAVED: ${describeError(error)}. Set the reporter's \`runsDir\` to a writable folder.`;
  }
}

function amendment(record: RunRecord, finish: Finish): () => void {
  return () => {
    if (!finish.hasFailedSince?.()) return;
    record.close([], true);
    warn(
      `adjudge: the run failed after its summary. Its record now says so: ${save(record, finish)}`,
    );
    finish.onAmended?.(record);
  };
}

export async function finishRun(report: RunReport, finish: Finish): Promise<RunResult> {
  const { print, notes = [], uploads = [] } = finish;
  let record: RunRecord | undefined;
  try {
    record = build(report, finish);
    const result = record.close(report.merged, report.failed);
    print(`${record.summary([["Record", save(record, finish)], ...notes])}\n`);
    const redact = redactor(finish.options.redact === false);
    for (const upload of uploads) await upload(record, redact, print);
    if (result === "passed" && finish.hasFailedSince) {
      process.once("exit", amendment(record, finish));
      record = undefined;
    }
    return result;
  } catch (thrown) {
    return rethrow(thrown);
  } finally {
    record?.free();
  }
}
