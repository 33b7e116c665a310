// Follows each eval test, and uploads a file's tests when the last of them has ended. By then
// every outcome is final, and no request can meet a test's timeout, mocks or fake timers.
import { type RunnerTestCase, type RunnerTestFile, TestRunner, vi } from "vitest";
import { rethrow } from "../../../host/error.js";
import { nextTurn } from "../../../host/natives.js";
import { shared } from "../../../host/shared.js";
import { runCore } from "../../../host/wasm/run.js";
import { type Attempt, currentAttempt } from "../attempt.js";
import { declarationOf } from "../declarations.js";
import { afterFile } from "../internals.js";
import type { Observer } from "../observers.js";
import { type Client, keysOf } from "../../../uploads/langsmith/client.js";
import { Destination } from "../../../uploads/langsmith/destination.js";
import { currentSession, reporterSettings } from "./session.js";
import { environment } from "../../../uploads/langsmith/settings.js";
import { type SyncOptions, TrackedTest } from "./tracked.js";
import { upload } from "../../../uploads/langsmith/upload.js";

interface TrackedFile {
  /** By client. */
  destinations: Map<unknown, { destination: Destination; tests: TrackedTest[] }>;
  /** Null for a test that is not uploaded. */
  tests: Map<RunnerTestCase, TrackedTest | null>;
}

const files = shared("langsmith.files", () => new WeakMap<RunnerTestFile, TrackedFile>());

async function uploadFile(file: RunnerTestFile, { destinations }: TrackedFile): Promise<void> {
  files.delete(file);
  if (destinations.size === 0) return;
  // A `Client` waits on the global timers.
  if (vi.isFakeTimers()) vi.useRealTimers();
  // `traceable` ends a step a moment after the step returns.
  await nextTurn();
  for (const { destination, tests } of destinations.values()) {
    const ran = tests.filter(({ task }) => /^(pass|fail)$/.test(task.result?.state ?? ""));
    await upload(destination, ran);
  }
}

function trackFile(file: RunnerTestFile): TrackedFile {
  const tracked: TrackedFile = { destinations: new Map(), tests: new Map() };
  files.set(file, tracked);
  afterFile(TestRunner, file, () => uploadFile(file, tracked));
  return tracked;
}

function trackTest(task: RunnerTestCase, { destinations }: TrackedFile): TrackedTest | null {
  const options: SyncOptions = declarationOf(task).options;
  const { client, enableTestTracking } = options;
  const { langsmith, projectName, datasetPrefix } = reporterSettings() ?? {};
  const own = { hasClient: Boolean(client), enableTestTracking };
  const switches = { env: environment(), langsmith, projectName, datasetPrefix, ...own };
  try {
    if (!runCore().langsmithUploads(switches)) return null;
  } catch (thrown) {
    rethrow(thrown);
  }
  const group = destinations.get(client) ?? {
    destination: new Destination(client as Client | undefined, switches, currentSession()),
    tests: [],
  };
  destinations.set(client, group);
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

export const langsmithObserver: Observer = {
  keys: ({ client }) => keysOf(client),
  aroundSample({ task, index }, run) {
    const root = tracking(task)?.root(index);
    return root ? root.around(run).finally(() => void root.end()) : run();
  },
  afterAttempt({ task, record }) {
    if (record) tracking(task)?.endAttempt(record);
  },
};
