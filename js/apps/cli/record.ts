import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";

const USAGE = `Usage: adjudge record [--refresh] [--prune DIR] -- COMMAND...

Runs your test command so that it writes the recordings that are missing, in CI too. It also
rewrites those of adjudge 0.1.0. It fails if a question or a call could not be recorded.

  --refresh     Ask again for every recording that the tests use
  --prune DIR   If the tests pass, delete the recordings in DIR that they did not use`;

const RECORDING = /^(call-|offline-)?[0-9a-f]{32}\.json(\.[0-9a-f-]+\.part)?$/;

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
  let unused = [...after.keys()].filter((name) => after.get(name) === before.get(name));
  if (unused.length === after.size) {
    console.error(`adjudge: the tests used no recording in ${folder}, so nothing was pruned.`);
    return 1;
  }
  // A run that was switched to the offline judge cannot tell which hosted recordings are in use.
  if (process.env.ADJUDGE_JUDGE) unused = unused.filter((name) => /^(call|offline)-/.test(name));
  for (const name of unused) rmSync(join(folder, name));
  console.log(`Kept ${after.size - unused.length} recordings and pruned ${unused.length}.`);
  return 0;
}

/** Keeps a word whole, such as the title in `-t "a | b"`. */
function quotedForCmd(word: string): string {
  if (/^[\w@+=:,./\\-]+$/.test(word)) return word;
  return `"${word.replace(/(?<!\\)\\+(?="|$)/g, "$&$&").replaceAll('"', '""')}"`;
}

/** An inconclusive assertion passes, so the tests leave a file for each question that they missed. */
function runTests(
  command: string,
  args: string[],
  mode: string,
): { status: number; missed: number } {
  const folder = mkdtempSync(join(tmpdir(), "adjudge-record-"));
  try {
    const env = { ...process.env, ADJUDGE_RECORD: mode, ADJUDGE_RECORD_MISSED: folder };
    const options = { env, stdio: "inherit" } as const;
    // On Windows, npm and npx are scripts that only a shell can start.
    const { status, error } =
      process.platform === "win32"
        ? spawnSync([command, ...args].map(quotedForCmd).join(" "), { ...options, shell: true })
        : spawnSync(command, args, options);
    if (error) throw error;
    return {
      status: status ?? 1,
      missed: readdirSync(folder).filter((name) => name !== "done").length,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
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
  const { status, missed } = runTests(command, rest, values.refresh ? "all" : "missing");
  if (missed > 0) {
    const questions = missed === 1 ? "1 question or call" : `${missed} questions or calls`;
    const outcome = before ? "nothing was pruned" : "the recordings are not complete";
    console.error(
      `adjudge: ${questions} could not be recorded, so ${outcome}. See why above, and run it again.`,
    );
    return status || 1;
  }
  if (values.prune === undefined || before === undefined) return status;
  if (status === 0) return prune(values.prune, before);
  console.error("adjudge: the tests failed and may have stopped early, so nothing was pruned.");
  return status;
}
