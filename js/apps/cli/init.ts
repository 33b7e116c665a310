import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { parseArgs } from "node:util";
import { AdjudgeError, rethrow } from "../../host/error.js";
import { catalog, downloadSize, megabytes } from "../../host/models/catalog.js";
import { type InitOptions, type InitPlan, runCore } from "../../host/wasm/run.js";

const USAGE = `Usage: adjudge init [--runner NAME] [--no-install]

Finds your test runner, adds the reporter and a first test, and says what to run next. It overwrites
nothing. In a project with no runner, it installs Vitest.

  --runner NAME   Sets up this one: vitest, playwright, jest, node or deno
  --no-install    Prints the command that installs a missing runner, and does not run it`;

const NOT_SOURCE = /^(\..*|node_modules|dist|build|out|coverage|target|vendor)$/;
const MAX_FOLDERS = 2000;
/** Those of the first test's matcher. */
const ROLES = ["embedding", "entailment"];

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function list(): string[] {
  const [folders, paths] = [[""], [] as string[]];
  for (const folder of folders) {
    const entries = unlessUnreadable(() => readdirSync(`./${folder}`, { withFileTypes: true }));
    for (const entry of entries ?? []) {
      if (!entry.isDirectory()) paths.push(folder + entry.name);
      else if (!NOT_SOURCE.test(entry.name) && folders.length < MAX_FOLDERS)
        folders.push(`${folder}${entry.name}/`);
    }
  }
  return paths;
}

function read(path: string): string | undefined {
  const bytes = unlessUnreadable(() => readFileSync(path));
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

function planFor(runner: string | undefined, install: boolean): InitPlan {
  const needed = [...catalog].filter(([role]) => ROLES.includes(role));
  const bytes = needed.reduce((sum, [, { repository }]) => sum + downloadSize(repository), 0);
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  const exists = (path: string): boolean => Boolean(unlessUnreadable(() => lstatSync(path)));
  try {
    return runCore().planInit(
      { list, exists, read },
      {
        runner: runner as InitOptions["runner"],
        install,
        node: [major, minor],
        userAgent: process.env.npm_config_user_agent ?? "",
        download: megabytes(bytes),
      },
    );
  } catch (thrown) {
    return rethrow(thrown);
  }
}

function install(command: string): void {
  console.log(`Downloading a test runner, with \`${command}\`.`);
  // On Windows, package managers are scripts that only a shell can start.
  if (spawnSync(command, { shell: true, stdio: "inherit" }).status === 0) return console.log();
  const problem = `\`${command}\` failed, so nothing was set up.`;
  throw new AdjudgeError("invalid_argument", `${problem} Mend that, or add --no-install.`);
}

export function init(args: string[]): number {
  const { values } = parseArgs({
    args,
    options: {
      runner: { type: "string" },
      "no-install": { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const plan = planFor(values.runner, !values["no-install"]);
  if (plan.install) install(plan.install);
  for (const { path, text, isNew } of plan.writes) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: isNew ? "wx" : "w" });
  }
  console.log(plan.text);
  return 0;
}
