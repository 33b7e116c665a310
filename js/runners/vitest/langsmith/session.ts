// The run that this worker belongs to, and how it speaks to the user once for all workers.
import { inject } from "vitest";
import { redactTexts } from "../../../assert/redact.js";
import { runnerProcess } from "../../../host/runner-process.js";
import { shared } from "../../../host/shared.js";
import { warn } from "../../../host/warn.js";
import { workerConfig } from "../internals.js";
import type { Session } from "../../../uploads/langsmith/destination.js";
import { Journal } from "../../../uploads/langsmith/journal.js";
import { PROVIDED, type Settings } from "../../../uploads/langsmith/settings.js";

export function reporterSettings(): Settings | undefined {
  return inject(PROVIDED as never);
}

/** With no reporter to name the run, workers know it by Vitest's own process. */
function vitestProcess(): string {
  if (!globalThis.process?.getBuiltinModule) return "browser";
  return runnerProcess(workerConfig()?.sequence.seed);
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
    checkout,
  };
}

/** A browser cannot ask git. */
async function checkout(): Promise<object> {
  const config = workerConfig();
  if (!config || config.browser.name) return {};
  const { provenance } = await import("../../../record/provenance.js");
  const { commit, branch, dirty } = provenance(config.root).git ?? {};
  return commit ? { commit, branch: branch && redactTexts([branch])[0], dirty } : {};
}
