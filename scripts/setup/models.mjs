// The offline judge's models, in both of the forms that the tests need.
import { join } from "node:path";
import { run } from "./commands.mjs";
import { toolsFolder } from "./conda.mjs";

/** The user's cache keeps no published files, so the tests' mirrors serve these. */
export const publishedModels = join(toolsFolder, "models");

export function setUpModels() {
  const pull = (...args) => run("node", ["pkg/js/cli.js", "models", "pull", ...args]);
  pull();
  pull("multilingual");
  pull("--dir", publishedModels);
}
