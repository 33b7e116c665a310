// The scope of assertions whose runner tells us of no test or run: node:test, Jest, Deno or a plain
// script. Each of those gives a test file its own process, or its own copy of this state.
import { deno } from "../host/deno.js";
import { shared } from "../host/shared.js";
import { warn } from "../host/warn.js";
import { type Tally, core } from "../host/wasm/core.js";
import { outagesIn } from "./outages.js";
import { Privacy } from "./privacy.js";
import type { Scope } from "./scope.js";

/** A server may check outputs for ever, so what was found is forgotten after this many checks. */
const CHECKS_REMEMBERED = 1000;

const state = shared("process", () => ({
  tally: undefined as Tally | undefined,
  reportsAtExit: false,
  privacy: new Privacy(),
  checks: 0,
}));

/** Prints the line about inconclusive checks or, if there were too many, returns it as an error. */
export function reportOutages(place: string): Error | undefined {
  const outages = outagesIn(place, state.tally);
  state.tally = undefined;
  if (outages?.fails) return new Error(outages.line);
  if (outages) warn(`adjudge: ${outages.line}`);
  return undefined;
}

function reportAtExit(): void {
  if (deno) {
    return addEventListener("unload", () => {
      const error = reportOutages("this file");
      if (error) throw error;
    });
  }
  globalThis.process?.on?.("exit", () => {
    const error = reportOutages(process.env.NODE_TEST_CONTEXT ? "this file" : "this run");
    if (!error) return;
    warn(`adjudge: ${error.message}`);
    process.exitCode ||= 1;
  });
}

export const processScope: Scope = {
  count(tally) {
    state.tally = core().sumTallies([tally, state.tally ?? {}]);
    if (!tally.inconclusive || state.reportsAtExit) return;
    state.reportsAtExit = true;
    reportAtExit();
  },
  // Only stored answers are guarded: with no test to share them, a verdict keeps its own numbers.
  log: {
    witness: () => ({
      asked() {},
      answered({ private: found, tally }) {
        if (found.length > 0) state.privacy.learn({ found });
        if (tally && ++state.checks % CHECKS_REMEMBERED === 0) state.privacy = new Privacy();
      },
      failed() {},
    }),
  },
  adaptHost: (host) => state.privacy.guard(host),
};
