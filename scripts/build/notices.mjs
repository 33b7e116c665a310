// Gathers the licences of the libraries in the bundles and of the crates in the wasm modules.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { outputOf, root, stop } from "../setup/commands.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";
import { MODULES, packageFlags } from "./wasm.mjs";

const HEADING =
  "adjudge's bundles and WebAssembly modules hold code from the projects below.\n" +
  "The packages that it lists as dependencies bring their own licences.";

const MIT = readFileSync(join(root, "LICENSE"), "utf8").replace(/^[^]*?(?=Permission)/, "");

const APACHE = /Apache License\s+Version 2\.0, January 2004[^]*?END OF TERMS AND CONDITIONS/;

/** The MIT licence alone where it is one of a choice, else every licence file. */
function licenceText(folder, { name, license, authors }) {
  // Some keep them in a folder, LICENSES.
  const filesOf = (file) =>
    statSync(join(folder, file)).isDirectory()
      ? readdirSync(join(folder, file)).map((inner) => join(file, inner))
      : file;
  const all = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying)/i.test(file))
    .flatMap(filesOf);
  const isChoice = /\bMIT\b/.test(license) && !license.includes("AND") && license.includes(" OR ");
  const mit = all.filter((file) => isChoice && /mit/i.test(file));
  const texts = (mit.length > 0 ? mit : all).map((file) =>
    readFileSync(join(folder, file), "utf8"),
  );
  if (texts.length > 0) return texts.map((text) => text.trim()).join("\n\n");
  if (!/\bMIT\b/.test(license)) stop(`${name} has no licence file for the notices.`);
  return `Copyright ${authors?.join(", ") || `the authors of ${name}`}\n\n${MIT.trim()}`;
}

function notice(folder, manifest) {
  const { name, version, license } = manifest;
  return `${name} ${version} (${license})\n\n${licenceText(folder, manifest)}`;
}

/** One for each package that any of the modules at these paths belongs to. */
export function libraryNotices(modules) {
  const folders = modules.flatMap((id) => /.*node_modules.(@[^/\\]+.)?[^/\\]+/.exec(id)?.[0] ?? []);
  return [...new Set(folders)]
    .sort()
    .map((folder) =>
      notice(folder, JSON.parse(readFileSync(join(folder, "package.json"), "utf8"))),
    );
}

function crateNotices() {
  const tree = ["tree", "--locked", `--target=${WASM_TARGET}`, "--edges=normal,no-proc-macro"];
  const lines = outputOf("cargo", [...tree, "--prefix=none", ...packageFlags(MODULES)]).split("\n");
  const linked = new Set(lines.map((line) => line.split(" ", 2).join(" ")));
  const flags = ["--locked", "--format-version=1", `--filter-platform=${WASM_TARGET}`];
  const { packages } = JSON.parse(outputOf("cargo", ["metadata", ...flags]));
  const crates = packages
    .filter(({ name, version, source }) => source && linked.has(`${name} v${version}`))
    .map((crate) => notice(dirname(crate.manifest_path), crate));
  const standard =
    "The Rust standard library, with dlmalloc, hashbrown and compiler-builtins (MIT OR Apache-2.0)\n\n" +
    `Copyright The Rust Project Contributors, Alex Crichton and Amanieu d'Antras\n\n${MIT.trim()}`;
  return [standard, ...crates];
}

/** Many projects have the very same text, which is then given once, under all of their names. */
function withSharedTexts(notices) {
  const byText = new Map();
  for (const notice of notices) {
    const [, name, text] = /^(.*)\n\n([^]*)/.exec(notice);
    const key = text.replace(/\s+/g, " ");
    byText.set(key, { names: [...(byText.get(key)?.names ?? []), name], text });
  }
  return [...byText.values()].map(({ names, text }) => `${names.join("\n")}\n\n${text}`);
}

/** The MIT licence's terms, however their lines are broken. Each project keeps its copyright line. */
const MIT_TERMS = new RegExp(MIT.trim().replace(/[.()]/g, "\\$&").replace(/\s+/g, "\\s+"), "g");

export function writeNotices(bundledModules) {
  const sections = [
    HEADING,
    ...withSharedTexts([...libraryNotices(bundledModules), ...crateNotices()]),
  ];
  const [terms] = APACHE.exec(sections.join("\n")) ?? [];
  const short = sections.map((each) =>
    each
      .replace(APACHE, "(The Apache License 2.0 is at the end of this file.)")
      .replace(MIT_TERMS, "(The MIT License's permission notice is at the end of this file.)"),
  );
  const mit = `The MIT License's permission notice\n\n${MIT.trim()}`;
  const text = `${[...short, mit, terms ?? []].flat().join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
  writeFileSync(join(root, "pkg/THIRD-PARTY-NOTICES.txt"), text);
}
