// Follows each eval test, and uploads a file's tests when the last of them has ended. By then
// every outcome is final, and no request can meet a test's timeout, mocks or fake timers.
import { type RunnerTestCase, type RunnerTestFile, TestRunner, vi } from "vitest";
import { rethrow } from "../../../host/error.js";
import { nextTurn } from "../../../host/natives.js";
import { shared } from "../../../host/shared.js";
import { runCore, type Switches } from "../../../host/wasm/run.js";
import { type Attempt, currentAttempt } from "../attempt.js";
import { declarationOf } from "../declarations.js";
import { redactFailedAgain } from "../failed-tests.js";
import { afterFile } from "../internals.js";
import type { Observer } from "../observers.js";
import { type Client, keysOf } from "../../../uploads/langsmith/client.js";
import { Destination } from "../../../uploads/langsmith/destination.js";
import { currentSession, reporterSettings } from "./session.js";
import { environment } from "../../../uploads/langsmith/settings.js";
import { type SyncOptions, TrackedTest } from "./tracked.js";
import { hasSteps, type LooseSteps, uploadLoose } from "./loose-steps.js";
import { Step } from "../../../uploads/langsmith/trace.js";
import { Snapshots } from "../../../record/snapshot.js";
import { upload } from "../../../uploads/langsmith/upload.js";

interface Group {
  destination: Destination;
  tests: TrackedTest[];
  loose: LooseSteps[];
}

interface TrackedFile {
  /** By client. */
  destinations: Map<unknown, Group>;
  loose: { steps: LooseSteps; switches: Switches }[];
  /** Null for a test that is not uploaded. */
  tests: Map<RunnerTestCase, TrackedTest | null>;
}

const files = shared("langsmith.files", () => new WeakMap<RunnerTestFile, TrackedFile>());

function groupOf({ destinations }: TrackedFile, client: unknown, switches: Switches): Group {
  const group = destinations.get(client) ?? {
    destination: new Destination(client as Client | undefined, switches, currentSession()),
    tests: [],
    loose: [],
  };
  destinations.set(client, group);
  return group;
}

async function uploadFile(file: RunnerTestFile, tracked: TrackedFile): Promise<void> {
  files.delete(file);
  if (tracked.destinations.size === 0 && tracked.loose.length === 0) return;
  await redactFailedAgain();
  // A `Client` waits on the global timers.
  if (vi.isFakeTimers()) vi.useRealTimers();
  // `traceable` ends a step a moment after the step returns.
  await nextTurn();
  for (const { steps, switches } of tracked.loose) {
    if (hasSteps(steps))
      groupOf(tracked, steps.root.client.asked.client, switches).loose.push(steps);
  }
  for (const { destination, tests, loose } of tracked.destinations.values()) {
    const ran = tests.filter(({ task }) => /^(pass|fail)$/.test(task.result?.state ?? ""));
    await upload(destination, ran);
    await destination.each(loose, (steps) => uploadLoose(destination, steps));
    if (loose.length > 0) await destination.attempt(() => destination.api.flush());
  }
}

function trackFile(file: RunnerTestFile): TrackedFile {
  const tracked: TrackedFile = { destinations: new Map(), loose: [], tests: new Map() };
  files.set(file, tracked);
  afterFile(TestRunner, file, () => uploadFile(file, tracked));
  return tracked;
}

function switchesOf({ client, enableTestTracking }: SyncOptions): Switches {
  const { langsmith, projectName, datasetPrefix } = reporterSettings() ?? {};
  const own = { hasClient: Boolean(client), enableTestTracking };
  return { env: environment(), langsmith, projectName, datasetPrefix, ...own };
}

function isUploaded(switches: Switches): boolean {
  try {
    return runCore().langsmithUploads(switches);
  } catch (thrown) {
    rethrow(thrown);
  }
}

function trackTest(task: RunnerTestCase, file: TrackedFile): TrackedTest | null {
  const options: SyncOptions = declarationOf(task).options;
  const switches = switchesOf(options);
  if (!isUploaded(switches)) return null;
  const group = groupOf(file, options.client, switches);
  const { recorder } = currentAttempt(task) as Attempt;
  const test = new TrackedTest(task, options, group.destination, recorder);
  group.tests.push(test);
  return test;
}

/** Undefined unless `task` is an eval test that is to be uploaded. Call it from inside the test. */
export function tracking(task: RunnerTestCase): TrackedTest | undefined {
  if (!declarationOf(task).hasInput) return undefined;
  const file = files.get(task.file) ?? trackFile(task.file);
  if (!file.tests.has(task)) file.tests.set(task, trackTest(task, file));
  return file.tests.get(task) ?? undefined;
}

/** Where uploads are turned off, the steps are collected and dropped. */
async function collectingLooseSteps(task: RunnerTestCase, run: () => Promise<void>): Promise<void> {
  const env = environment();
  // Most runs have no such variable, and need not load the module that reads them.
  const isNamed = Object.keys(env).some((name) => name.includes("TRACING"));
  if (!isNamed || !runCore().langsmithTraces({ env })) return run();
  const { options } = declarationOf(task);
  const [root, switches] = [new Step({ name: task.name }), switchesOf(options)];
  if (isUploaded(switches)) {
    const { privacy } = (currentAttempt(task) as Attempt).recorder;
    const steps = { root, privacy, input: new Snapshots().take(options.input) };
    (files.get(task.file) ?? trackFile(task.file)).loose.push({ steps, switches });
  }
  await root.around(run).finally(() => void root.end());
}

export const langsmithObserver: Observer = {
  keys: ({ client }) => keysOf(client),
  aroundAttempt: collectingLooseSteps,
  aroundSample({ task, index }, run) {
    const root = tracking(task)?.root(index);
    return root ? root.around(run).finally(() => void root.end()) : run();
  },
  afterAttempt({ task, record }) {
    if (record) tracking(task)?.endAttempt(record);
  },
};
