// Makes the `langsmith` package see our tests as its own. openevals and agentevals ask its
// `isInTestContext()`, and log their feedback through its `wrapEvaluator` only if it says yes.
import type { AsyncLocalStorage } from "node:async_hooks";
import { logFeedback, logOutputs } from "../../../evals/log.js";
import type { FeedbackCreate } from "../../../evals/types.js";
import { fileSystem } from "../../../host/files.js";

type Storage = AsyncLocalStorage<object | undefined>;

/** Each may have a copy of `langsmith` of its own. */
const EVALUATORS = ["openevals", "agentevals"];

/** The folder of the package `name`, as the file or folder `from` would import it. */
function locate(name: string, from: string): string | undefined {
  const { existsSync, realpathSync } = fileSystem();
  const { createRequire } = process.getBuiltinModule("node:module");
  const places = createRequire(from).resolve.paths(name) ?? [];
  const found = places.map((place) => `${place}/${name}`).find((folder) => existsSync(folder));
  return found && realpathSync(found);
}

function copiesOfLangsmith(testFile: string): Set<string> {
  const importers = new Set([testFile]);
  for (const importer of importers) {
    for (const name of EVALUATORS) {
      const folder = locate(name, importer);
      if (folder) importers.add(`${folder}/package.json`);
    }
  }
  return new Set([...importers].flatMap((importer) => locate("langsmith", importer) ?? []));
}

/** The package doesn't export its storage, but shows it by asking it. */
async function storageOf(folder: string): Promise<Storage[]> {
  const entries = [".mjs", ".js"].map((ending) => `${folder}/utils/jestlike${ending}`);
  const entry = entries.find((path) => fileSystem().existsSync(path));
  if (!entry) return [];
  const { href } = process.getBuiltinModule("node:url").pathToFileURL(entry);
  const api = (await import(/* @vite-ignore */ href)) as { isInTestContext?(): boolean };
  const { prototype } = process.getBuiltinModule("node:async_hooks").AsyncLocalStorage;
  const original = Reflect.get(prototype, "getStore");
  const asked: Storage[] = [];
  prototype.getStore = function (this: Storage): undefined {
    asked.push(this);
  };
  try {
    api.isInTestContext?.();
  } finally {
    prototype.getStore = original;
  }
  return asked;
}

const byFile = new Map<string, Promise<Storage[]>>();
const known = new Set<Storage>();

/** None where the package is absent, as it is in a browser. */
export function storagesFor(testFile: string): Promise<Storage[]> {
  if (!globalThis.process?.getBuiltinModule) return Promise.resolve([]);
  const load = async (): Promise<Storage[]> => {
    // A copy that cannot be loaded is one that the test doesn't use.
    const each = [...copiesOfLangsmith(testFile)].map((copy) => storageOf(copy).catch(() => []));
    const storages = (await Promise.all(each)).flat();
    for (const storage of storages) known.add(storage);
    return storages;
  };
  const storages = byFile.get(testFile) ?? load();
  byFile.set(testFile, storages);
  return storages;
}

function within<T>(storages: Iterable<Storage>, context: object | undefined, work: () => T): T {
  let run = work;
  for (const storage of storages) {
    const inner = run;
    run = () => storage.run(context, inner);
  }
  return run();
}

/** The results that have been logged by way of the package. */
export const logged = new WeakSet<object>();

export async function inTestContext<T>(
  testFile: string,
  currentExample: { inputs: unknown; outputs: unknown },
  body: () => T,
): Promise<T> {
  const context = {
    currentExample,
    // We upload, so it must not.
    enableTestTracking: false,
    setLoggedOutput: logOutputs,
    onFeedbackLogged(feedback: FeedbackCreate): void {
      logFeedback(feedback);
      logged.add(feedback);
    },
  };
  return within(await storagesFor(testFile), context, body);
}

/** For an evaluator whose result the caller logs. */
export function outsideTestContext<T>(work: () => T): T {
  return within(known, undefined, work);
}
