// A user's project: an empty folder outside the checkout with the packed package installed.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { inject } from "vitest";
import { withoutShell } from "../../scripts/setup/commands.mjs";

export const checkout = join(import.meta.dirname, "../..");

/** The environment of a user's shell: without what our own npm and Vitest have added. */
export function userEnvironment() {
  const ours = /^(VITEST|NODE_ENV$|TEST$|npm_(package|lifecycle|command|config_local_prefix))/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
}

/** Resolves, whatever the exit code, to that code and all that the command printed. */
export function run(command, args, { cwd = process.cwd(), env = {} } = {}) {
  const options = { cwd, env: { ...userEnvironment(), ...env }, maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    execFile(...withoutShell(command, args), options, (error, stdout, stderr) => {
      const output = stripVTControlCharacters(stdout + stderr);
      resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, output });
    });
  });
}

/** `name@version` of a development dependency, as the lockfile pins it. */
export function pinned(name) {
  const { packages } = JSON.parse(readFileSync(join(checkout, "package-lock.json"), "utf8"));
  return `${name}@${packages[`node_modules/${name}`].version}`;
}

/** The programs whose package has another name. */
const PACKAGES = {
  attw: "@arethetypeswrong/cli",
  playwright: "@playwright/test",
  tsc: "typescript",
};

export function projectAt(folder) {
  const project = {
    folder,
    /** A program's own script, since what is in `.bin` needs a shell on Windows. */
    scriptOf(name) {
      const home = `node_modules/${PACKAGES[name] ?? name}`;
      const { bin } = JSON.parse(project.read(`${home}/package.json`));
      return join(folder, home, bin[name] ?? bin);
    },
    run: (command, args, env) => run(command, args, { cwd: folder, env }),
    /** Runs a program from the project's own node_modules. */
    exec: (name, args, env) => project.run("node", [project.scriptOf(name), ...args], env),
    read: (name) => readFileSync(join(folder, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    },
    /** Moves what one of its folders holds into another, which may hold more. */
    move(from, to) {
      cpSync(join(folder, from), join(folder, to), { recursive: true });
      rmSync(join(folder, from), { recursive: true });
    },
    /** Copies a file or folder of the checkout. */
    copy: (from, to = ".") => cpSync(join(checkout, from), join(folder, to), { recursive: true }),
  };
  return project;
}

/** `npm run test:release` sets this, and `npm test` uses the newest version of each runner. */
export const usesOldest = process.env.ADJUDGE_TEST_RUNNERS === "oldest";

/** Installs `dependencies` once a run, in the first test file that asks. The others wait. */
export async function sharedProject(dependencies) {
  const name = createHash("sha256").update(dependencies.join()).digest("hex").slice(0, 12);
  const project = projectAt(join(inject("scratch"), `install-${name}`));
  const result = join(project.folder, "result.json");
  if (mkdirSync(project.folder, { recursive: true })) {
    project.write("package.json", '{ "type": "module" }');
    const flags = ["--prefer-offline", "--no-audit", "--no-fund"];
    const run = await project.run("npm", ["install", ...flags, inject("tarball"), ...dependencies]);
    writeFileSync(`${result}.part`, JSON.stringify(run));
    renameSync(`${result}.part`, result);
  }
  while (!existsSync(result)) await sleep(50);
  const { code, output } = JSON.parse(readFileSync(result, "utf8"));
  if (code !== 0) throw new Error(output);
  return { ...project, installOutput: output };
}

/** An empty project of its own, whose node_modules it shares with those of the same dependencies. */
export async function createProject(dependencies = []) {
  const install = await sharedProject(dependencies);
  const project = projectAt(mkdtempSync(join(inject("scratch"), "project-")));
  for (const name of ["package.json", "package-lock.json"]) project.write(name, install.read(name));
  symlinkSync(
    join(install.folder, "node_modules"),
    join(project.folder, "node_modules"),
    "junction",
  );
  return { ...project, installOutput: install.installOutput };
}
