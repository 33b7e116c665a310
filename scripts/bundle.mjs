// Bundles pkg/js for the loaders that cannot take it as it is. The wasm modules' bytes are most
// of the package, so every bundle uses the one copy in pkg/wasm.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import { build } from "rolldown";
import { mergeEntry } from "./merge-entry.mjs";
import { root } from "./setup/commands.mjs";

const inPackage = (path) => join(root, "pkg", path);
const BYTES = /^#wasm\/(.+-bytes)$/;

function licenceOf(name) {
  const folder = join(root, "node_modules", name);
  const file = readdirSync(folder).find((each) => each.startsWith("LICENSE"));
  return `Holds ${name}. ${readFileSync(join(folder, file), "utf8")}`;
}

/** Puts the libraries that a module imports inside it. */
function bundleInPlace(path, held) {
  const file = inPackage(path);
  const postBanner = `/*! ${held.map(licenceOf).join("\n")} */`;
  return build({ input: file, platform: "browser", output: { file, minify: true, postBanner } });
}

/** The Web Worker, as text for js/offline/browser/index.ts to start. */
async function bundleWorker() {
  const folder = inPackage("js/offline/browser");

  const { output } = await build({
    input: join(folder, "worker.js"),
    platform: "browser",
    plugins: [
      {
        name: "browser-platform",
        resolveId: (id) => (id === "#offline/platform" ? join(folder, "platform.js") : null),
      },
    ],
    write: false,
    output: { format: "iife", minify: true, postBanner: `/* ${licenceOf("@noble/hashes")} */` },
  });
  const module = `export const source = ${JSON.stringify(output[0].code)};\n`;
  writeFileSync(join(folder, "worker-source.js"), module);
  for (const name of ["worker", "platform", "folders"]) {
    for (const extension of ["js", "d.ts"]) rmSync(join(folder, `${name}.${extension}`));
  }
}

/** For a plain `<script type="module">`, which cannot resolve the `#` imports of package.json. */
function bundleForPages() {
  return build({
    input: { adjudge: inPackage("js/index.js") },
    platform: "browser",
    external: BYTES,
    preserveEntrySignatures: "allow-extension",
    output: {
      dir: inPackage("browser"),
      cleanDir: true,
      chunkFileNames: "offline-[hash].js",
      paths: (id) => id.replace(BYTES, "../wasm/$1.js"),
    },
  });
}

/** Jest's jsdom hides these, and its fake timers may be on before any import. */
const OUTER_GLOBALS = "fetch Response AbortController setTimeout clearTimeout setImmediate".split(
  " ",
);

/** For Jest, whose `require` cannot load an ES module. Node's own never gets this one. */
async function bundleForJest() {
  const { output } = await build({
    input: inPackage("js/index.js"),
    platform: "node",
    transform: {
      define: Object.fromEntries(
        OUTER_GLOBALS.map((name) => [`globalThis.${name}`, `outer.${name}`]),
      ),
    },
    plugins: [
      {
        name: "shared-bytes",
        resolveId: (id) => (BYTES.test(id) ? id : null),
        load: (id) =>
          BYTES.test(id)
            ? `export const base64 = outer.process.getBuiltinModule("node:fs")
                .readFileSync(__dirname + "${id.replace(BYTES, "/../wasm/$1.js")}", "utf8")
                .split('"')[1];`
            : null,
      },
    ],
    output: {
      dir: inPackage("commonjs"),
      cleanDir: true,
      format: "cjs",
      entryFileNames: "index.cjs",
      chunkFileNames: "[name]-[hash].cjs",
      intro: `const outer = require("node:vm").runInThisContext("globalThis");
const { TextDecoder, TextEncoder, crypto, performance } = outer;`,
    },
  });
  writeFileSync(inPackage("commonjs/index.d.cts"), typesForRequire(output[0].exports));
}

/** A CommonJS declaration file may import only types from an ES module. */
function typesForRequire(names) {
  const from = 'from "../js/index.js" with { "resolution-mode": "import" };';
  const classes = names.filter((name) => /^[A-Z]/.test(name));
  return [
    `import type * as api ${from}`,
    `export type * ${from}`,
    ...names.map((name) => `export declare const ${name}: typeof api.${name};`),
    ...classes.map((name) => `export type ${name} = api.${name};`),
  ].join("\n");
}

/** As dependencies these would install 1.9 MB, nearly all of it builds for other loaders. */
async function bundleParsers() {
  const entries = { "csv-parse": "lib/sync.js", "jsonc-parser": "lib/esm/main.js" };
  for (const [name, entry] of Object.entries(entries)) {
    await build({
      input: join(root, "node_modules", name, entry),
      platform: "node",
      output: {
        file: inPackage(`js/datasets/${name}.cjs`),
        format: "cjs",
        postBanner: `/*! ${licenceOf(name)} */`,
      },
    });
  }
}

/** TypeScript's `node10` resolution, common in Jest projects, would take `#` imports as `any`. */
function makeTypeImportsRelative() {
  const files = readdirSync(inPackage("js"), { recursive: true });
  for (const file of files.filter((name) => name.endsWith(".d.ts"))) {
    const path = join(inPackage("js"), file);
    const up = "../".repeat(file.split(sep).length);
    writeFileSync(path, readFileSync(path, "utf8").replace(/"#(wasm\/[\w-]+)"/g, `"${up}$1.js"`));
  }
}

makeTypeImportsRelative();
await bundleInPlace("js/core/ajv.js", [
  "ajv",
  "ajv-formats",
  "fast-deep-equal",
  "fast-uri",
  "json-schema-traverse",
]);
await bundleInPlace("js/core/portable/gunzip.js", ["fflate"]);
await bundleWorker();
await bundleForPages();
await bundleForJest();
await bundleParsers();
await mergeEntry();
