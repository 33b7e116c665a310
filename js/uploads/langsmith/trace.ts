// Collects the steps that a test takes in LangSmith's `traceable`.
//
// `traceable` finds its parent run in a global AsyncLocalStorage, and asks that parent for a child.
// Ours looks like LangSmith's `RunTree` but sends nothing, so steps are redacted and uploaded with
// their test, and those of a retried attempt are dropped.
import type { AsyncLocalStorage } from "node:async_hooks";
import { isThenable } from "../../assert/values.js";
import { clock } from "../../host/natives.js";
import { Snapshots } from "../../record/snapshot.js";
import { runCore } from "../../host/wasm/run.js";

type Fields = Record<string, unknown>;

/** The fields of a run that hold the user's data. */
export const CONTENT = ["name", "inputs", "outputs", "error", "extra", "tags", "events"];
const POSITION = [
  ...["id", "trace_id", "parent_run_id", "dotted_order"],
  ...["run_type", "start_time", "end_time"],
];

/** The runs of one sample, by id. LangChain's tracer takes it for a `Client`, and adds its own. */
class Trace {
  /** Tells it from a `Client`, also for another copy of adjudge. */
  readonly collectsSteps = true;
  readonly runs = new Map<unknown, Fields>();
  /** The first that a step names as its own. */
  readonly asked: Pick<StepConfig, "client" | "project_name"> = {};
  readonly #snapshots = new Snapshots();

  createRun(run: object): Promise<void> {
    return this.updateRun((run as Fields).id, run);
  }

  /** Copies at once, since callers go on to change their lists of messages. */
  updateRun(id: unknown, update: object): Promise<void> {
    const run = this.runs.get(id) ?? {};
    this.runs.set(id, run);
    for (const name of [...POSITION, ...CONTENT]) {
      const value = (update as Fields)[name];
      if (value !== undefined) run[name] = this.#snapshots.take(value);
    }
    return Promise.resolve();
  }

  async awaitPendingTraceBatches(): Promise<void> {}

  /** `input` goes along, since it may hold the cue to a value that a step has bare. */
  redacted(privacy: { data<T>(data: T): T }, input?: unknown): Fields[] {
    const runs = [...this.runs.values()];
    const contents = runs.map((run) => CONTENT.map((name) => run[name]));
    const [, hidden] = privacy.data([input, contents] as const);
    return runs.map((run, index) => {
      const content = CONTENT.map((name, at) => [name, hidden[index]?.[at]] as const);
      return { ...run, ...Object.fromEntries(content) };
    });
  }
}

export interface StepConfig {
  name?: string;
  run_type?: string;
  tags?: string[];
  metadata?: Fields;
  extra?: Fields & { metadata?: Fields };
  inputs?: unknown;
  client?: object;
  project_name?: string;
  tracingEnabled?: boolean;
}

export class Step {
  readonly tracingEnabled: boolean;
  /** LangChain copies a step into a real `RunTree`, which numbers its children from these. */
  execution_order = 1;
  child_execution_order = 1;
  readonly id: string;
  readonly trace_id: string;
  readonly parent_run_id: string | undefined;
  readonly dotted_order: string;
  readonly start_time: string;
  readonly child_runs: Step[] = [];
  readonly client: Trace;
  name: string | undefined;
  run_type: string;
  tags: string[] | undefined;
  extra: Fields & { metadata?: Fields };
  inputs: unknown;
  outputs: unknown;
  error: unknown;
  events: unknown[] | undefined;
  end_time: number | undefined;

  constructor(
    config: StepConfig,
    readonly parent_run?: Step,
  ) {
    const [at, random] = [clock.sinceEpoch(), crypto.getRandomValues(new Uint8Array(10))];
    const iso = new Date(at).toISOString();
    const start = runCore().langsmithRunStart(at, iso, random, parent_run?.dotted_order);
    ({ id: this.id, startTime: this.start_time, dottedOrder: this.dotted_order } = start);
    this.trace_id = parent_run?.trace_id ?? this.id;
    this.parent_run_id = parent_run?.id;
    this.client = parent_run?.client ?? new Trace();
    this.client.asked.client ??= config.client;
    this.client.asked.project_name ??= config.project_name;
    this.tracingEnabled = !parent_run || config.tracingEnabled !== false;
    ({ name: this.name, tags: this.tags, inputs: this.inputs } = config);
    this.run_type = config.run_type ?? "chain";
    const metadata = { ...parent_run?.metadata, ...config.metadata, ...config.extra?.metadata };
    this.extra = { ...config.extra, metadata };
  }

  get metadata(): Fields | undefined {
    return this.extra.metadata;
  }

  set metadata(added: Fields) {
    this.extra = { ...this.extra, metadata: { ...this.extra.metadata, ...added } };
  }

  createChild(config: StepConfig): Step {
    return new Step(config, this);
  }

  addEvent(event: string | Fields): void {
    const fields = typeof event === "string" ? { name: "event", message: event } : event;
    (this.events ??= []).push({ time: new Date(clock.sinceEpoch()).toISOString(), ...fields });
  }

  end(outputs?: unknown, error?: unknown): Promise<void> {
    this.outputs ??= outputs;
    this.error ??= error;
    this.end_time ??= Math.ceil(clock.sinceEpoch());
    return Promise.resolve();
  }

  async postRun(): Promise<void> {
    // An asynchronous `processInputs` leaves a promise here.
    if (isThenable(this.inputs)) this.inputs = await this.inputs;
    return this.client.createRun(this);
  }

  patchRun(): Promise<void> {
    const posted = this.client.runs.has(this.id);
    return this.client.updateRun(this.id, posted ? { ...this, inputs: undefined } : this);
  }

  toHeaders(headers?: { set(name: string, value: string): void }): Record<string, string> {
    headers?.set("langsmith-trace", this.dotted_order);
    return { "langsmith-trace": this.dotted_order };
  }

  /** Runs `work` with this as the parent of its steps, even if it has yet to import `langsmith`. */
  around<T>(work: () => T): T {
    const storage = parentRuns();
    return storage ? storage.run(this, work) : work();
  }
}

/** Where `traceable` keeps the current run. A browser has no such place. */
export function parentRuns(): AsyncLocalStorage<unknown> | undefined {
  const hooks = globalThis.process?.getBuiltinModule?.("node:async_hooks");
  const holder = globalThis as Record<symbol, AsyncLocalStorage<unknown> | undefined>;
  const key = Symbol.for("ls:tracing_async_local_storage");
  return hooks && (holder[key] ??= new hooks.AsyncLocalStorage());
}
