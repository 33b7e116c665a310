// Tools from conda-forge, for machines that cannot get them the usual way.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { announce, outputOf, run } from "./commands.mjs";

/** Outside the checkout, so that every clone and git install shares one copy. */
export const toolsFolder = join(
  process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
  "adjudge-build",
);

/** Returns the `bin` folder holding `packages`, or undefined if there is no micromamba. */
export function fromCondaForge(name, packages) {
  const prefix = join(toolsFolder, name);
  const complete = join(prefix, ".complete");
  if (!existsSync(complete)) {
    // On Windows, conda-forge lays its packages out in another way.
    if (process.platform === "win32" || !outputOf("micromamba", ["--version"])) return undefined;
    announce(`installing ${packages.join(", ")} from conda-forge`);
    rmSync(prefix, { recursive: true, force: true });
    const channel = ["--override-channels", "--channel", "conda-forge"];
    run("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages]);
    writeFileSync(complete, "");
  }
  return join(prefix, "bin");
}
