// Packs the build once a run, into a folder outside the checkout that tests install it from.
import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withoutShell } from "../../scripts/setup/commands.mjs";

export default function pack(project) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "adjudge-tests-")));
  const flags = ["--ignore-scripts", "--silent", "--pack-destination", scratch];
  const name = execFileSync(...withoutShell("npm", ["pack", ...flags]), {
    encoding: "utf8",
  }).trim();
  project.provide("scratch", scratch);
  project.provide("tarball", join(scratch, name));
  // Blocking for this long would make Vitest think that a worker had failed to stop.
  return () => rm(scratch, { recursive: true, force: true });
}
