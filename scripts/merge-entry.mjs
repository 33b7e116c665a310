// Merges the modules that `adjudge` and `adjudge/vitest` load into three, since Node takes longer
// to find and link them than to run them. Each leaves a file of re-exports, so nothing is in the
// package twice.
import { join, relative } from "node:path";
import { build } from "rolldown";
import { root } from "./setup/commands.mjs";

const folder = join(root, "pkg/js");
const mainEntry = join(folder, "index.js");
const vitestEntry = join(folder, "runners/vitest/index.js");
const isPackage = (id) => /^(#|node:|[\w@][^:]*$)/.test(id);

/** Each module's imports, and whether it must stay where it is. */
async function readGraph() {
  const graph = new Map();
  function moduleParsed({ id, importedIds: imports, dynamicallyImportedIds: later, code }) {
    graph.set(id, { imports, later, knowsItsPlace: code.includes("import.meta") });
  }
  const plugins = [{ name: "imports", moduleParsed }];
  await build({ input: vitestEntry, external: isPackage, plugins, write: false });
  return graph;
}

/** `starts` and all that they import statically, packages included. */
function loadedBy(graph, ...starts) {
  const found = new Set(starts);
  for (const id of found) for (const each of graph.get(id)?.imports ?? []) found.add(each);
  return found;
}

export async function mergeEntry() {
  const graph = await readGraph();
  const main = loadedBy(graph, mainEntry);
  // In a group, one of these would bring all of it along to a user of `adjudge` alone.
  const later = loadedBy(graph, ...[...main].flatMap((id) => graph.get(id)?.later ?? []));
  const staysOut = (id) =>
    id === vitestEntry || graph.get(id).knowsItsPlace || (later.has(id) && !main.has(id));
  const merged = [...loadedBy(graph, vitestEntry)].filter((id) => !isPackage(id) && !staysOut(id));
  // Reporters, commands and other runners use the second group, and must not import Vitest.
  const groups = [
    { name: "merged", test: (id) => main.has(id) },
    { name: "merged-evals", test: (id) => !loadedBy(graph, id).has("vitest") },
    { name: "merged-vitest" },
  ];
  const nameOf = (file) => relative(folder, file).replace(/\.js$/, "");
  const input = Object.fromEntries(merged.map((file) => [nameOf(file), file]));
  await build({
    input,
    external: (id, _, isResolved) => (isResolved ? !merged.includes(id) : isPackage(id)),
    platform: "neutral",
    output: {
      dir: folder,
      chunkFileNames: "[name].js",
      minifyInternalExports: false,
      codeSplitting: { groups },
    },
  });
  // On its own, so that it imports the three and not each file of re-exports.
  await build({
    input: vitestEntry,
    external: (id, _, isResolved) => (isResolved ? /merged[\w-]*\.js$/.test(id) : isPackage(id)),
    platform: "neutral",
    output: { file: vitestEntry },
  });
}
