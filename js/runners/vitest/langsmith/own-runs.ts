// Runs that `traceable` sends for itself, since no step of ours is their parent: those outside any
// test, in a test that we don't run, or started with `ROOT` or `tracingEnabled`.
//
// `traceable` makes each run the current one before it sends it. At that moment the run is given a
// client that redacts, which its children inherit.
import { Privacy } from "../../../assert/privacy.js";
import { shared } from "../../../host/shared.js";
import { Snapshots } from "../../../record/snapshot.js";
import { inTime } from "../../../uploads/langsmith/api.js";
import { type Client, keysOf } from "../../../uploads/langsmith/client.js";
import { CONTENT, parentRuns } from "../../../uploads/langsmith/trace.js";
import { currentAttempt } from "../attempt.js";
import { outsideTests } from "../file-end.js";

type Fields = Record<string, unknown>;

interface Sender {
  client?: object;
}

interface RunTree extends Sender {
  postRun?: unknown;
  replicas?: Sender[];
}

const redacting = shared("langsmith.redacting", () => new WeakSet<object>());

/** Which argument of each method is the run. */
const SENDS: Record<string | symbol, number | undefined> = { createRun: 0, updateRun: 1 };

function redactingClient(client: object, privacy: Privacy): object {
  privacy.learn({ keys: keysOf(client) });
  const send = (method: (...args: unknown[]) => unknown, args: unknown[], at: number): unknown => {
    const run = args[at] as Fields;
    const names = [...CONTENT, "serialized"].filter((name) => run[name] !== undefined);
    // Copied now, since the caller may change its values before the test ends.
    const snapshots = new Snapshots();
    const content = names.map((name) => snapshots.take(run[name]));
    const sendNow = async (): Promise<unknown> => {
      const hidden = privacy.data(content).map((value, index) => [names[index], value]);
      const safe = { ...run, ...(Object.fromEntries(hidden) as Fields), attachments: undefined };
      return await method.apply(client, args.with(at, safe));
    };
    if (!privacy.isHolding) return sendNow();
    // The test can no longer wait for the client's queue, so its file does.
    const flush = (): Promise<unknown> => (client as Client).awaitPendingTraceBatches();
    privacy.afterChecks(() => {
      void outsideTests.watch(inTime(() => sendNow().then(flush)).catch(() => {}));
    });
    return Promise.resolve();
  };
  const proxy = new Proxy(client, {
    get(target, name) {
      const value: unknown = Reflect.get(target, name);
      if (typeof value !== "function" || name === "constructor") return value;
      const [method, at] = [value as (...args: unknown[]) => unknown, SENDS[name]];
      return typeof at === "number"
        ? (...args: unknown[]) => send(method, args, at)
        : method.bind(target);
    },
  });
  redacting.add(proxy);
  return proxy;
}

function guard(run: RunTree): void {
  let privacy: Privacy | undefined;
  const guarded = ({ client }: Sender): object | undefined => {
    if (!client || "collectsSteps" in client || redacting.has(client)) return client;
    privacy ??= currentAttempt()?.recorder.privacy ?? new Privacy();
    return redactingClient(client, privacy);
  };
  run.client = guarded(run);
  run.replicas &&= run.replicas.map((replica) => ({ ...replica, client: guarded(replica) }));
}

export function redactOwnRuns(): void {
  const storage = parentRuns();
  if (!storage || redacting.has(storage)) return;
  redacting.add(storage);
  const run = storage.run.bind(storage) as (...args: unknown[]) => unknown;
  storage.run = (store: RunTree | undefined, ...rest: unknown[]) => {
    if (typeof store?.postRun === "function") guard(store);
    return run(store, ...rest);
  };
}
