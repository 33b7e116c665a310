import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

const USAGE = `Usage: adjudge record [--refresh] [--prune DIR] -- COMMAND...

Runs your test command so that it writes the recordings that are missing, in CI too.

  --refresh     Ask the judge again for every recording that the tests use
  --prune DIR   If the tests pass, delete the recordings in DIR that they did not use`;

const RECORDING = /^[0-9a-f]{32}\.json(\.[0-9a-f-]+\.part)?$/;

/** A test run rewrites each recording that it uses, which changes this stamp. */
function stamps(folder: string): Map<string, string> {
  const names = existsSync(folder)
    ? readdirSync(folder).filter((name) => RECORDING.test(name))
    : [];
  return new Map(
    names.map((name) => {
      const { ino, mtimeMs } = statSync(join(folder, name));
      return [name, `${ino} ${mtimeMs}`];
    }),
  );
}

function prune(folder: string, before: Map<string, string>): number {
  const after = stamps(folder);
  const unused = [...after.keys()].filter((name) => after.get(name) === before.get(name));
  if (unused.length === after.size) {
    console.error(`adjudge: the tests used no recording in ${folder}, so nothing was pruned.`);
    return 1;
  }
  for (const name of unused) rmSync(join(folder, name));
  console.log(`Kept ${after.size - unused.length} recordings and pruned ${unused.length}.`);
  return 0;
}

export function record(args: string[]): number {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      refresh: { type: "boolean" },
      prune: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  const [command, ...rest] = positionals;
  if (values.help || command === undefined) {
    console.log(USAGE);
    return values.help ? 0 : 2;
  }
  const before = values.prune === undefined ? undefined : stamps(values.prune);
  const env = { ...process.env, ADJUDGE_RECORD: values.refresh ? "all" : "missing" };
  // On Windows, npm and npx are scripts that only a shell can start.
  const shell = process.platform === "win32";
  const { status, error } = spawnSync(command, rest, { env, shell, stdio: "inherit" });
  if (error) throw error;
  if (values.prune === undefined || before === undefined) return status ?? 1;
  if (status === 0) return prune(values.prune, before);
  console.error("adjudge: the tests failed and may have stopped early, so nothing was pruned.");
  return status ?? 1;
}
