// What anything that compiles js/ must know: the bundler, and the tests that import a module.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../setup/commands.mjs";
import { judgeVersion } from "./judge-version.mjs";

export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

export const define = {
  ADJUDGE_VERSION: JSON.stringify(manifest.version),
  ADJUDGE_JUDGE_VERSION: JSON.stringify(judgeVersion(root)),
};

const inSource = (paths) =>
  Object.fromEntries(Object.entries(paths).map(([id, path]) => [id, join(root, "js", path)]));

/** The source behind each `#` import, in Node and in a browser. */
export const conditional = {
  node: inSource({
    "#models": "host/models/index.ts",
    "#runtime/decode": "host/node/decode.ts",
    "#runtime/gunzip": "host/node/gunzip.ts",
    "#runtime/proxy": "host/node/proxy.ts",
  }),
  browser: inSource({
    "#models": "host/models/browser/index.ts",
    "#runtime/decode": "host/portable/decode.ts",
    "#runtime/gunzip": "host/portable/gunzip.ts",
    "#runtime/proxy": "host/portable/proxy.ts",
  }),
};

/** Aliases that fix every `#` import to one platform's source. */
export function aliasesFor(platform) {
  return {
    ...conditional[platform],
    ...inSource({ "#platform": `host/models/${platform}/platform.ts` }),
    "../../../wasm": join(root, "pkg/wasm"),
  };
}
