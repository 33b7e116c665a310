// The scope of assertions whose runner tells us of no test or run: node:test, Jest, Deno or a plain
// script. Each of those gives a test file its own process, or its own copy of this state.
import { deno } from "../host/deno.js";
import { readEnv } from "../host/env.js";
import { clock } from "../host/natives.js";
import { shared } from "../host/shared.js";
import { warn } from "../host/warn.js";
import { type Tally, core } from "../host/wasm/core.js";
import { outagesIn } from "./outages.js";
import { Privacy } from "./privacy.js";
import type { Scope, Witness } from "./scope.js";

/** A server may check outputs for ever, so what was found is forgotten after this many checks. */
const CHECKS_REMEMBERED = 1000;
/** A shorter time in line explains no timeout. */
const NOTABLE_WAIT_MS = 100;

const state = shared("process", () => ({
  tally: undefined as Tally | undefined,
  closesAtExit: false,
  privacy: new Privacy(),
  checks: 0,
  isTestFile: false,
  /** How many requests are in line for a judge, since when, and for how long any were before. */
  line: { waiting: 0, sinceMs: 0, earlierMs: 0 },
}));

/** Says that this scope will end soon, so what is to be printed can wait for all of its checks. */
export function openTestFile(): void {
  state.isTestFile = true;
}

const isNodeTest = (): boolean => !deno && Boolean(readEnv("NODE_TEST_CONTEXT"));

function inLine(isWaiting: boolean): void {
  const [{ line }, now] = [state, clock.now()];
  if (line.waiting > 0) line.earlierMs += now - line.sinceMs;
  line.sinceMs = now;
  line.waiting += isWaiting ? 1 : -1;
  if (line.earlierMs >= NOTABLE_WAIT_MS && isNodeTest()) closeAtExit();
}

/** For a runner whose timeouts cannot be paused. The count then starts again. */
export function explainTimeInLine(hasFailed: boolean): void {
  const [{ line }, now] = [state, clock.now()];
  const ms = line.earlierMs + (line.waiting > 0 ? now - line.sinceMs : 0);
  Object.assign(line, { sinceMs: now, earlierMs: 0 });
  if (!hasFailed || ms < NOTABLE_WAIT_MS) return;
  warn(
    `adjudge: assertions waited ${(ms / 1000).toFixed(1)} s in line for a busy judge, and this ` +
      "runner counts that against a test's `timeout`. If a test timed out, raise or remove its timeout.",
  );
}

/** Prints what was held back and the line about inconclusive checks, or returns that as an error. */
export function closeScope(place: string): Error | undefined {
  state.privacy.release();
  const outages = outagesIn(place, state.tally);
  state.tally = undefined;
  if (outages?.fails) return new Error(outages.line);
  if (outages) warn(`adjudge: ${outages.line}`);
  return undefined;
}

function closeAtExit(): void {
  if (state.closesAtExit) return;
  state.closesAtExit = true;
  if (deno) {
    return addEventListener("unload", () => {
      const error = closeScope("this file");
      if (error) throw error;
    });
  }
  globalThis.process?.on?.("exit", () => {
    explainTimeInLine(isNodeTest() && Boolean(process.exitCode));
    const error = closeScope(isNodeTest() ? "this file" : "this run");
    if (!error) return;
    warn(`adjudge: ${error.message}`);
    process.exitCode ||= 1;
  });
}

function witness(): Witness {
  let layers: unknown[] = [];
  return {
    asked: (_check, configs) => void (layers = configs),
    answered({ private: found, tally }) {
      if (found.length > 0) state.privacy.learn({ found });
      if (!tally || ++state.checks % CHECKS_REMEMBERED > 0) return;
      state.privacy.release();
      state.privacy = new Privacy();
    },
    failed() {},
    show(text) {
      if (state.isTestFile || isNodeTest()) {
        state.privacy.hold();
        closeAtExit();
      }
      state.privacy.print(text, layers);
    },
  };
}

export const processScope = {
  count(tally) {
    state.tally = core().sumTallies([tally, state.tally ?? {}]);
    if (tally.inconclusive) closeAtExit();
  },
  // With no test to share them, a verdict keeps its own numbers.
  log: { witness },
  adaptHost: (host) => ({ ...state.privacy.guard(host), inLine }),
} satisfies Scope;
