// Plain `adjudge` finds the running test in any runner, and loads that runner's adapter only there.
import { type Adapter, isRegistered, register } from "../../assert/scope.js";
import { unreadyTest } from "../../assert/unowned.js";
import { deno } from "../../host/deno.js";
import { denoAdapter, hookIntoDeno } from "../../runners/deno.js";
import { isPlaywrightCommand, isPlaywrightWorker, isVitestWorker } from "../../runners/detect.js";
import { hookIntoJest, isJest, jestAdapter } from "../../runners/jest.js";

/** At once where Node allows it. Until a later one arrives, a forgotten `await` fails the run. */
function loadAdapter(runner: string, later: () => Promise<unknown>): void {
  if (isRegistered(runner)) return;
  try {
    // In a sandbox, `require` would register it with the wrong globals.
    if (process.getBuiltinModule("node:vm").runInThisContext("globalThis") === globalThis) {
      process.getBuiltinModule("node:module").createRequire(import.meta.url)(
        `./${runner}-adapter.js`,
      );
      if (isRegistered(runner)) return;
    }
  } catch {
    // A browser has no `require`, and a user's bundle has no such file.
  }
  const currentTest: Adapter["currentTest"] = () =>
    isRegistered(runner) ? undefined : unreadyTest;
  register({ runner: `unready ${runner}`, currentTest });
  void later();
}

if (isVitestWorker()) loadAdapter("vitest", () => import("./vitest-adapter.js"));
if (isPlaywrightWorker() || isPlaywrightCommand()) {
  loadAdapter("playwright", () => import("./playwright-adapter.js"));
}

// These two have no entry of their own, and their hooks cannot be added later.
if (isJest()) {
  hookIntoJest();
  register(jestAdapter);
}
if (deno && !isRegistered("deno")) {
  hookIntoDeno();
  register(denoAdapter);
}
