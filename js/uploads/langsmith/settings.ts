// What the reporter tells the workers, and the environment that both read.
import type { Switches } from "../../host/wasm/run.js";

export const PROVIDED = "adjudge.langsmith";

export interface Settings extends Pick<Switches, "langsmith" | "projectName" | "datasetPrefix"> {
  runId: string;
  metadata?: Record<string, unknown>;
}

export function environment(): Switches["env"] {
  const names = Object.keys(globalThis.process?.env ?? {});
  const ours = names.filter((name) => /^LANG(SMITH|CHAIN)_/.test(name));
  return Object.fromEntries(ours.map((name) => [name, process.env[name]]));
}
