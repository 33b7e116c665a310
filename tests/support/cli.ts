// Runs the built command in a process of its own, without blocking this one's mock servers.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";

/** A folder that lasts for the current test. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "adjudge-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function scratchFile(name, content) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, content);
  return file;
}

/** `script` is relative to the repository. It runs in an empty folder. */
export function node([script, ...args], env = {}) {
  const options = { cwd: scratchFolder(), env: { ...process.env, ...env } };
  const path = resolve(import.meta.dirname, "../..", script);
  return new Promise((done) => {
    execFile(process.execPath, [path, ...args], options, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export const adjudge = (args, env) => node(["pkg/js/cli.js", ...args], env);
