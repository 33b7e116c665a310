// Keeps a Jest test open until its assertions have settled. Jest itself then charges a forgotten
// failure, as an unhandled rejection, to the test that made it.
import { nextTurn } from "../core/natives.js";
import { shared } from "../core/shared.js";

type Handler = (event: { name: string }, state: unknown) => unknown;

interface JestGlobals {
  afterEach?: (hook: () => Promise<void>, timeoutMs: number) => void;
  [key: symbol]: unknown;
}

const globals = globalThis as unknown as JestGlobals;
const ENDINGS = /^(test_fn|hook)_(success|failure)$/;
/** Every request to a judge has a time limit of its own. */
const NO_TIME_LIMIT = 2 ** 31 - 1;

const state = shared("jest", () => ({ hooked: false, running: new Set<Promise<unknown>>() }));

async function drain(): Promise<void> {
  while (state.running.size > 0) {
    await Promise.allSettled(state.running);
    // Node reports unhandled rejections between turns.
    await nextTurn();
  }
}

/** Jest 30 shares its event handlers, which can be joined at any time, with or without globals. */
function joinHandlers(): void {
  const handlers = globals[Symbol.for("EVENT_HANDLERS")] as Handler[] | undefined;
  const first = handlers?.[0];
  if (state.hooked || !first) return;
  state.hooked = true;
  // First, because a later handler collects the test's unhandled rejections.
  handlers[0] = (event, runState) =>
    ENDINGS.test(event.name) ? drain().then(() => first(event, runState)) : first(event, runState);
}

/** Jest 29 has only hooks, which must be added before its tests start. */
export function hookIntoJest(): void {
  joinHandlers();
  const jest = globals[Symbol.for("$$jest-matchers-object")] as
    { state?: { testPath?: string; currentTestName?: string } } | undefined;
  // Vitest shares that object, but keeps its state elsewhere.
  const isCollecting = jest?.state && jest.state.currentTestName === undefined;
  if (state.hooked || !isCollecting || !globals.afterEach) return;
  state.hooked = true;
  globals.afterEach(drain, NO_TIME_LIMIT);
}

/** Says whether Jest will wait for `assertion`. */
export function holdJestFor(assertion: Promise<unknown>): boolean {
  joinHandlers();
  if (!state.hooked) return false;
  state.running.add(assertion);
  const forget = (): unknown => nextTurn().then(() => state.running.delete(assertion));
  assertion.then(forget, forget);
  return true;
}
