// For tests and benchmarks that run modules of js/ which the package does not export.
import { basename, join } from "node:path";
import { build } from "rolldown";
import { root } from "../setup/commands.mjs";
import { aliasesFor, define } from "./source.mjs";

/** Resolves to the path of one file that Node can run. */
export async function compile(input) {
  const file = join(root, "target/compiled", `${basename(input)}.mjs`);
  await build({
    input,
    platform: "node",
    tsconfig: false,
    resolve: { alias: { ...aliasesFor("node"), "#wasm": join(root, "pkg/wasm") } },
    transform: { define },
    output: { file, codeSplitting: false },
  });
  return file;
}
