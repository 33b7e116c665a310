import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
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

const isHosted = (name: string): boolean => !/^(call|offline)-/.test(name);

/** Whether a run that used these recordings would have used `name`, if any test needed it. */
function wouldHaveUsed(folder: string, used: string[]): (name: string) => boolean {
  const wasHosted = used.some(isHosted);
  const matcherOf = (name: string): string | undefined =>
    /"matcher": *"([^"]*)"/.exec(readFileSync(join(folder, name), "utf8"))?.[1];
  // Beside a hosted judge, the offline one answers only some matchers.
  const offline = new Set(used.filter((name) => name.startsWith("offline-")).map(matcherOf));
  return (name) => {
    if (name.startsWith("call-") || name.endsWith(".part")) return true;
    if (isHosted(name)) return wasHosted && !process.env.ADJUDGE_JUDGE;
    return wasHosted ? offline.has(matcherOf(name)) : offline.size > 0;
  };
}

function prune(folder: string, before: Map<string, string>): number {
  const after = stamps(folder);
  const isUsed = (name: string): boolean => after.get(name) !== before.get(name);
  const all = [...after.keys()];
  if (!all.some(isUsed)) {
    console.error(`adjudge: the tests used no recording in ${folder}, so nothing was pruned.`);
    return 1;
  }
  const unused = all.filter((name) => !isUsed(name));
  const pruned = unused.filter(wouldHaveUsed(folder, all.filter(isUsed)));
  for (const name of pruned) rmSync(join(folder, name));
  console.log(`Kept ${all.length - pruned.length} recordings and pruned ${pruned.length}.`);
  if (unused.length > pruned.length) {
    const count = unused.length - pruned.length;
    console.log(`Of those kept, ${count} went unused, but this run did not ask their judge.`);
  }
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
