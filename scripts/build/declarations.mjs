// Checks the types of js/, and keeps the declarations that the package's exports lead to.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { root, run } from "../setup/commands.mjs";
import { manifest } from "./source.mjs";

const folder = join(root, "pkg/types");
const RELATIVE = /"(\.\.?\/[^"]+)\.js"/g;

function reachable() {
  const entries = JSON.stringify(manifest.exports).match(/pkg\/types\/[^"]+/g);
  const files = new Set(entries.map((entry) => join(root, entry)));
  for (const file of files) {
    const code = readFileSync(file, "utf8").replace(/\/\*[^]*?\*\//g, "");
    for (const [, path] of code.matchAll(RELATIVE)) files.add(join(dirname(file), `${path}.d.ts`));
  }
  return files;
}

export function writeDeclarations() {
  rmSync(folder, { recursive: true, force: true });
  run(process.execPath, ["node_modules/typescript/bin/tsc"]);
  const kept = reachable();
  for (const name of readdirSync(folder, { recursive: true })) {
    if (name.endsWith(".d.ts") && !kept.has(join(folder, name))) rmSync(join(folder, name));
  }
}
