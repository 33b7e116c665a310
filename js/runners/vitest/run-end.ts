// Adds up the files' inconclusive checks in Vitest's main process, for the plugin and the reporter.
import type { Reporter, TestModule, Vitest } from "vitest/node";
import { outagesIn, Tallies } from "../../assert/outages.js";
import { shared } from "../../host/shared.js";
import type { Outages } from "../../host/wasm/core.js";
import { warn } from "../../host/warn.js";
import { isOurs } from "./faults.js";
import { teardownErrors } from "./internals.js";
import { COUNTS_THE_RUN, type FileMeta } from "./file-end.js";

/** By Vitest's config, the one of our reporters that prints the line. */
const tellers = shared("vitest.tellers", () => new WeakMap<object, object>());

export function outagesOf(modules: readonly TestModule[]): Outages | undefined {
  const tallies = new Tallies();
  for (const module of modules) {
    for (const tally of (module.meta() as FileMeta).adjudgeChecks ?? []) tallies.add(tally);
  }
  return outagesIn("this run", tallies.take());
}

function failOnLateAssertions(vitest: Vitest): void {
  if (process.exitCode) return;
  for (const error of teardownErrors(vitest).filter(isOurs)) {
    warn(`adjudge: in the teardown of a worker's fixture: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}

export class OutageReporter implements Reporter {
  #vitest!: Vitest;

  /** The full reporter passes `isLast`, since its summary must come before the line. */
  constructor(private readonly isLast = false) {}

  onInit(vitest: Vitest): void {
    this.#vitest = vitest;
    if (!tellers.has(vitest.config)) process.once("exit", () => failOnLateAssertions(vitest));
    if (this.isLast || !tellers.has(vitest.config)) tellers.set(vitest.config, this);
    vitest.provide(COUNTS_THE_RUN as never, true as never);
  }

  onTestRunEnd(modules: readonly TestModule[]): void {
    const outages = tellers.get(this.#vitest.config) === this ? outagesOf(modules) : undefined;
    if (!outages) return;
    this.#vitest.logger.error(`adjudge: ${outages.line}`);
    if (outages.fails) process.exitCode = 1;
  }
}
