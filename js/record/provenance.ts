import { spawnSync } from "node:child_process";
import { type Run, runCore } from "../host/wasm/run.js";

const GIT_TIMEOUT_MS = 5000;

/** Nothing if git is missing or slow, or `cwd` is in no repository. */
function git(cwd: string, ...args: string[]): string | undefined {
  const options = { cwd, encoding: "utf8", timeout: GIT_TIMEOUT_MS, maxBuffer: 2 ** 26 } as const;
  // Without optional locks, `status` cannot get in the way of the user's own git commands.
  const { status, stdout } = spawnSync("git", ["--no-optional-locks", ...args], options);
  return status === 0 ? stdout : undefined;
}

export function provenance(root: string): Pick<Run, "ci" | "git" | "group"> {
  const [ci, checkout, group] = runCore().provenance({
    env: { ...process.env },
    gitStatus: git(root, "status", "--porcelain=v2", "--branch", "--untracked-files=no"),
    gitRemote: git(root, "config", "--get", "remote.origin.url"),
  });
  return { ci: ci ?? undefined, git: checkout ?? undefined, group: group ?? undefined };
}
