// The file through which the workers of one run share what they have spent.
import { deno } from "./deno.js";
import { readEnv } from "./env.js";
import { fileSystem } from "./files.js";
import { runnerProcess } from "./runner-process.js";

let path: string | undefined;
let offset = 0;

function ledgerPath(): string {
  const run = readEnv("ADJUDGE_RUN_ID") || runnerProcess();
  const name = `adjudge-spend-${process.getuid?.() ?? ""}-${encodeURIComponent(run)}`;
  return `${process.getBuiltinModule("node:os").tmpdir()}/${name}`;
}

/** Appends `line`, and returns all whole lines that this worker has not seen yet. */
export function shareLedger(line: string): string {
  // A browser page or a Deno test file keeps its own count, with no file and no permission.
  if (deno || !globalThis.process?.getBuiltinModule) return line;
  const fs = fileSystem();
  const file = fs.openSync((path ??= ledgerPath()), "a+", 0o600);
  try {
    fs.writeSync(file, line);
    const bytes = new Uint8Array(Math.max(0, fs.fstatSync(file).size - offset));
    fs.readSync(file, bytes, 0, bytes.length, offset);
    const whole = bytes.subarray(0, bytes.lastIndexOf(10) + 1);
    offset += whole.length;
    return new TextDecoder().decode(whole);
  } finally {
    fs.closeSync(file);
  }
}
