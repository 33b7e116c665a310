// What the reporter tells the workers, and the environment that both read.
import { readFile } from "../../host/files.js";
import type { Switches } from "../../host/wasm/run.js";

export const PROVIDED = "adjudge.langsmith";

export interface Settings extends Pick<Switches, "langsmith" | "projectName" | "datasetPrefix"> {
  runId: string;
  metadata?: Record<string, unknown>;
}

export function environment(): NonNullable<Switches["env"]> {
  const names = Object.keys(globalThis.process?.env ?? {});
  const ours = names.filter((name) => /^LANG(SMITH|CHAIN)_/.test(name));
  return Object.fromEntries(ours.map((name) => [name, process.env[name]]));
}

/** The text of the file that holds LangSmith's profiles, if there is one. */
export function configFile(): string | undefined {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  if (!os) return undefined;
  try {
    return readFile(process.env.LANGSMITH_CONFIG_FILE || `${os.homedir()}/.langsmith/config.json`);
  } catch {
    // It is there, and may name another region. This is no JSON, so nothing goes to the default.
    return "";
  }
}
