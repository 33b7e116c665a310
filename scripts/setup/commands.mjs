// Runs the build's commands. Their output goes to stderr, because `npm pack` owns stdout.
import { spawnSync } from "node:child_process";
import { delimiter, dirname, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");

/** Ends the script with one message and no stack trace. */
export function stop(message) {
  console.error(`\nadjudge: ${message}`);
  process.exit(1);
}

export function announce(step) {
  console.error(`adjudge: ${step}`);
}

/** Runs a command in the checkout, and says whether it succeeded. */
export function attempt(command, args, options = {}) {
  return spawnSync(command, args, { cwd: root, stdio: ["ignore", 2, 2], ...options }).status === 0;
}

export function run(command, args, options) {
  if (!attempt(command, args, options)) stop(`\`${command} ${args.join(" ")}\` failed.`);
}

/** A command's output, or undefined if it is missing or fails. */
export function outputOf(command, args) {
  const result = spawnSync(command, args, { cwd: root, encoding: "utf8", maxBuffer: 2 ** 26 });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

export function prependToPath(folder) {
  process.env.PATH = `${folder}${delimiter}${process.env.PATH}`;
}

/** A program and its arguments. On Windows, npm and npx are scripts that only a shell can start. */
export function withoutShell(command, args) {
  if (!["npm", "npx"].includes(command)) return [command, args];
  const { npm_execpath: own } = process.env;
  const bundled = process.platform === "win32" && join(process.execPath, "../node_modules/npm/bin");
  const folder = own?.endsWith("npm-cli.js") ? dirname(own) : bundled;
  return folder
    ? [process.execPath, [join(folder, `${command}-cli.js`), ...args]]
    : [command, args];
}

/** Runs npm, undoing the settings of an outer `npm pack --dry-run` or `npm install -g`. */
export function npm(args) {
  const flags = [...args, "--dry-run=false", "--global=false", "--no-audit", "--no-fund"];
  run(...withoutShell("npm", flags));
}
