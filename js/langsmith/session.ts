// The run that this worker belongs to, and how it speaks to the user once for all workers.
import { inject } from "vitest";
import { redactTexts } from "../core/redact.js";
import { runnerProcess } from "../core/runner-process.js";
import { shared } from "../core/shared.js";
import { warn } from "../core/warn.js";
import { vitestWorker } from "../runners/vitest/worker.js";
import { Journal } from "./journal.js";
import { PROVIDED, type Settings } from "./settings.js";

export interface Session {
  runId: string;
  /** Prints the first line that any worker gives on `topic`. */
  say(topic: string, line: string): void;
  wasSaid(topic: string): boolean;
}

export function reporterSettings(): Settings | undefined {
  return inject(PROVIDED as never);
}

/** With no reporter to name the run, workers know it by Vitest's own process. */
function vitestProcess(): string {
  if (!globalThis.process?.getBuiltinModule) return "browser";
  return runnerProcess(vitestWorker()?.config.sequence.seed);
}

const journals = shared("langsmith.journals", () => new Map<string, Journal>());

export function currentSession(): Session {
  const reported = reporterSettings()?.runId;
  const name = reported ?? vitestProcess();
  const journal = journals.get(name) ?? new Journal(name);
  journals.set(name, journal);
  if (!reported) journal.claim("run", crypto.randomUUID());
  return {
    runId: reported ?? (journal.read().get("run") as string),
    say(topic, line) {
      // A reporter prints the journal under its summary.
      if (journal.claim(topic, line) && !(reported && journal.isShared)) warn(`LangSmith: ${line}`);
    },
    wasSaid: (topic) => journal.read().has(topic),
  };
}

/** The commit under test, under the names that LangSmith shows. A browser cannot ask git. */
export async function checkout(): Promise<object> {
  const config = vitestWorker()?.config;
  if (!config || config.browser.name) return {};
  const { provenance } = await import("../reporters/surroundings.js");
  const { commit, branch, dirty } = provenance(config.root).git ?? {};
  return commit ? { commit, branch: branch && redactTexts([branch])[0], dirty } : {};
}
