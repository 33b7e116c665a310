// Merges the modules that `import "adjudge"` loads into one, since Node takes longer to find and
// link them than to run them. Each leaves a file of re-exports, so nothing is in the package twice.
import { join, relative } from "node:path";
import { build } from "rolldown";
import { root } from "./setup/commands.mjs";

const folder = join(root, "pkg/js");
const entry = join(folder, "index.js");
const isPackage = (id) => /^(#|node:|[\w@][^:]*$)/.test(id);

/** The entry and all that it imports statically. */
async function loadedAtOnce() {
  const found = new Set([entry]);
  function buildEnd() {
    for (const id of found) {
      for (const each of this.getModuleInfo(id).importedIds) if (!isPackage(each)) found.add(each);
    }
  }
  const plugins = [{ name: "static-imports", buildEnd }];
  await build({ input: entry, external: isPackage, plugins, write: false });
  return found;
}

export async function mergeEntry() {
  const merged = await loadedAtOnce();
  const nameOf = (file) => relative(folder, file).replace(/\.js$/, "");
  await build({
    input: Object.fromEntries([...merged].map((file) => [nameOf(file), file])),
    external: (id, _, isResolved) => (isResolved ? !merged.has(id) : isPackage(id)),
    platform: "neutral",
    output: {
      dir: folder,
      chunkFileNames: "[name].js",
      minifyInternalExports: false,
      codeSplitting: { groups: [{ name: "merged" }] },
    },
  });
}
