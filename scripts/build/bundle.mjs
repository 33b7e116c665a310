// Bundles js/entries for each kind of loader, and the pages, straight from the source. The wasm
// modules' bytes are most of the package, so every bundle uses the one copy in pkg/wasm.
import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { bundle as bundleCss } from "lightningcss";
import { build } from "rolldown";
import { root } from "../setup/commands.mjs";
import { libraryNotices } from "./notices.mjs";
import { aliasesFor, conditional, define, manifest } from "./source.mjs";

const inSource = (...path) => join(root, "js", ...path);
const inPackage = (...path) => join(root, "pkg", ...path);
const BYTES = /^#wasm\/(.+-bytes)$/;
const bytesBeside = (id) => id.replace(BYTES, "../wasm/$1.js");

const installed = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
const isInstalled = (id) => installed.some((name) => id === name || id.startsWith(`${name}/`));

/** Every module that has gone into a bundle, for the notices. */
const bundled = new Set();

async function bundleFor(platform, { transform, plugins = [], ...options }) {
  const { output } = await build({
    platform,
    // Its paths are Node's, for tsc.
    tsconfig: false,
    optimization: { inlineConst: { mode: "all" } },
    resolve: { alias: aliasesFor(platform), extensionAlias: { ".js": [".ts", ".tsx", ".js"] } },
    plugins: [workerSource, ...plugins],
    transform: {
      target: "es2023",
      jsx: { runtime: "automatic", importSource: "preact" },
      inject: { queueMicrotask: [inSource("host/natives.ts"), "queueMicrotask"] },
      define: { ...define, ...transform?.define },
    },
    ...options,
  });
  for (const { moduleIds = [] } of output) for (const id of moduleIds) bundled.add(id);
  return output;
}

/** Supplies the module for each id that `pattern` matches. */
function virtual(pattern, code) {
  return {
    name: String(pattern),
    resolveId: { filter: { id: pattern }, handler: (id) => `\0${id}` },
    load: (id) => (id.startsWith("\0") && pattern.test(id.slice(1)) ? code(id.slice(1)) : null),
  };
}

/** What a bundle holds of libraries, for one that users may pass on without the package. */
const postBanner = ({ moduleIds }) => {
  const notices = libraryNotices(moduleIds);
  return notices.length > 0 ? `/*! ${notices.join("\n\n")} */` : "";
};

let worker;

const workerSource = virtual(/^\.\/worker-source\.js$/, async () => {
  const [{ code }] = await (worker ??= bundleFor("browser", {
    input: inSource("host/models/browser/worker.ts"),
    transform: { define: { "import.meta.url": '""' } },
    write: false,
    output: { format: "iife", minify: true, postBanner },
  }));
  return `export const source = ${JSON.stringify(code)};`;
});

function entriesIn(folder) {
  const files = readdirSync(inSource(folder)).filter((file) => file.endsWith(".ts"));
  return files.map((file) => [basename(file, ".ts"), inSource(folder, file)]);
}

/** Node takes longer to find and link modules than to run them, so those loaded together are one. */
const CHUNKS = Object.entries({
  assert:
    /^(js\/(assert\/(?!schema)|host\/(\w[\w-]*|wasm\/(core|inlined))\.ts|runners\/[\w-]+\.ts|calls\/recorded-fetch)|pkg\/wasm\/core)/,
  evals: /^(js\/(evals|uploads\/langsmith|host\/wasm\/run)|pkg\/wasm\/(run|dataset))/,
}).map(([name, paths]) => ({
  name,
  test: (id) => paths.test(relative(root, id).replaceAll(sep, "/")),
}));

/** The package's exports. Each `#` import is left for package.json to resolve. */
function bundleEntries() {
  const wired = entriesIn("entries/wiring").filter(([name]) => /-(adapter|thread)$/.test(name));
  const variants = Object.entries(conditional).flatMap(([platform, files]) =>
    Object.entries(files).map(([id, file]) => [`${platform}-${basename(id.slice(1))}`, file]),
  );
  return bundleFor("node", {
    platform: "neutral",
    preserveEntrySignatures: "allow-extension",
    input: Object.fromEntries([...entriesIn("entries"), ...wired, ...variants]),
    external: (id) =>
      id in conditional.node || BYTES.test(id) || /^node:/.test(id) || isInstalled(id),
    output: {
      dir: inPackage("js"),
      minifyInternalExports: false,
      // The declarations have them, and the package has a limit of size.
      comments: { legal: true, annotation: true, jsdoc: false },
      paths: bytesBeside,
      codeSplitting: { groups: CHUNKS, includeDependenciesRecursively: false },
    },
  });
}

/** For a plain `<script type="module">`, which resolves no package's name. */
function bundleForScripts() {
  return bundleFor("browser", {
    input: { adjudge: inSource("entries/index.ts") },
    external: BYTES,
    preserveEntrySignatures: "allow-extension",
    output: { dir: inPackage("browser"), minify: true, paths: bytesBeside, postBanner },
  });
}

/** Jest's jsdom hides these, and its fake timers may be on before any import. */
const OUTER_GLOBALS =
  "fetch Headers Request Response ReadableStream AbortController setTimeout clearTimeout setImmediate".split(
    " ",
  );

/** It needs globals that jsdom hides, so Node loads it and not Jest. */
const OUTER_UNDICI = `export const { Agent, fetch, Pool, ProxyAgent } =
  outer.process.getBuiltinModule("node:module").createRequire(__filename)("undici");`;

/** For Jest, whose `require` cannot load an ES module. Node's own never gets this one. */
async function bundleForJest() {
  const outer = OUTER_GLOBALS.map((name) => [`globalThis.${name}`, `outer.${name}`]);
  const readBytes = (id) => `export const base64 = outer.process.getBuiltinModule("node:fs")
    .readFileSync(__dirname + "/${bytesBeside(id)}", "utf8").split('"')[1];`;
  const [{ exports }] = await bundleFor("node", {
    input: inSource("entries/index.ts"),
    external: (id) => id !== "undici" && isInstalled(id),
    transform: { define: Object.fromEntries(outer) },
    plugins: [virtual(BYTES, readBytes), virtual(/^undici$/, () => OUTER_UNDICI)],
    output: {
      dir: inPackage("commonjs"),
      format: "cjs",
      entryFileNames: "index.cjs",
      chunkFileNames: "[name]-[hash].cjs",
      // Names stay, for stack traces.
      minify: { mangle: false },
      intro: `const outer = require("node:vm").runInThisContext("globalThis");
const { TextDecoder, TextEncoder, crypto, performance } = outer;`,
    },
  });
  writeFileSync(inPackage("commonjs/index.d.cts"), typesForRequire(exports));
}

/** A CommonJS declaration file may import only types from an ES module. */
function typesForRequire(names) {
  const from = 'from "../types/entries/index.js" with { "resolution-mode": "import" };';
  const classes = names.filter((name) => /^[A-Z]/.test(name));
  return [
    `import type * as api ${from}`,
    `export type * ${from}`,
    ...names.map((name) => `export declare const ${name}: typeof api.${name};`),
    ...classes.map((name) => `export type ${name} = api.${name};`),
  ].join("\n");
}

/**
 * One script and one style sheet, compressed, since only Node reads them. The page reads each wasm
 * module from an element of its name.
 */
async function bundlePage(name) {
  const readBytes = (id) =>
    id.replace(BYTES, 'export const base64 = document.getElementById("$1").textContent;');
  const [script] = await bundleFor("browser", {
    input: inSource("apps", name, "page/main.tsx"),
    plugins: [virtual(BYTES, readBytes)],
    write: false,
    output: { minify: true, codeSplitting: false, postBanner },
  });
  const style = bundleCss({ filename: inSource("apps", name, "page/style.css"), minify: true });
  mkdirSync(inPackage("pages"), { recursive: true });
  writeFileSync(inPackage(`pages/${name}.js.br`), brotliCompressSync(script.code));
  writeFileSync(inPackage(`pages/${name}.css.br`), brotliCompressSync(style.code));
}

/** Resolves to the paths of all the modules that were bundled. */
export async function bundle() {
  for (const folder of ["js", "browser", "commonjs", "pages"]) {
    rmSync(inPackage(folder), { recursive: true, force: true });
  }
  const pages = readdirSync(inSource("apps")).filter((name) =>
    existsSync(inSource("apps", name, "page")),
  );
  await Promise.all([
    bundleEntries(),
    bundleForScripts(),
    bundleForJest(),
    ...pages.map(bundlePage),
  ]);
  chmodSync(inPackage("js/cli.js"), 0o755);
  return [...bundled];
}
