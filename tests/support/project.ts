// A user's project: an empty folder outside the checkout with the packed package installed.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { inject } from "vitest";

export const checkout = join(import.meta.dirname, "../..");

/** The environment of a user's shell: without what our own npm and Vitest have added. */
function userEnvironment() {
  const ours = /^(VITEST|NODE_ENV$|TEST$|npm_(package|lifecycle|command|config_local_prefix))/;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !ours.test(name)));
}

/** Resolves, whatever the exit code, to that code and all that the command printed. */
export function run(command, args, { cwd = checkout, env = {} } = {}) {
  const options = { cwd, env: { ...userEnvironment(), ...env }, maxBuffer: 2 ** 28 };
  return new Promise((resolve) => {
    execFile(command, args, options, (error, stdout, stderr) => {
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

export function projectAt(folder) {
  const project = {
    folder,
    run: (command, args, env) => run(command, args, { cwd: folder, env }),
    /** Runs a program from the project's own node_modules. */
    exec: (name, args, env) => project.run(join(folder, "node_modules/.bin", name), args, env),
    read: (name) => readFileSync(join(folder, name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    },
    /** Copies a file or folder of the checkout. */
    copy: (from, to = ".") => cpSync(join(checkout, from), join(folder, to), { recursive: true }),
  };
  return project;
}

export async function createProject(
  dependencies = [],
  folder = mkdtempSync(join(inject("scratch"), "project-")),
) {
  const project = projectAt(folder);
  project.write("package.json", '{ "type": "module" }');
  const flags = ["--prefer-offline", "--no-audit", "--no-fund"];
  const install = await project.run("npm", [
    "install",
    ...flags,
    inject("tarball"),
    ...dependencies,
  ]);
  if (install.code !== 0) throw new Error(install.output);
  return project;
}
