// Compiles the crates of crates/modules, and writes each one's bindings and bytes to pkg/wasm.
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { announce, outputOf, root, run } from "../setup/commands.mjs";
import { WASM_TARGET } from "../setup/rust.mjs";
import { whenChanged } from "../setup/stamps.mjs";

export const MODULES = ["core", "judge", "run", "inference", "schema", "dataset"];
/** Crates in one build share their libraries' features, and the core must stay small. */
const BUILDS = [["core", "judge"], ["run"], ["inference"], ["schema"], ["dataset"]];
/** These libraries take long to build, so the quick and the released package share one build. */
const profileOf = (name, profile) => (["schema", "dataset"].includes(name) ? "schema" : profile);
/** The schema module seeds its own hash tables. */
const OWN_SEED = `--config=target.${WASM_TARGET}.rustflags=['--cfg=getrandom_backend="custom"']`;

const folder = join(root, "pkg/wasm");

export const packageFlags = (names) => names.map((name) => `--package=adjudge-${name}-module`);

/** As text in a module, wasm loads with no file access, bundler plugin or `await`. */
function writeInlined(name, bytes) {
  const base64 = bytes.toString("base64");
  writeFileSync(join(folder, `${name}-bytes.js`), `export const base64 = "${base64}";\n`);
  writeFileSync(join(folder, `${name}-bytes.d.ts`), "export const base64: string;\n");
}

function writeBytes(name) {
  const module = join(folder, `${name}_bg.wasm`);
  const bytes = readFileSync(module);
  // Where there is a dataset to read, there is file access and Brotli, which browsers lack.
  if (name === "dataset") writeFileSync(join(folder, "dataset.wasm.br"), brotliCompressSync(bytes));
  // Every import needs the core, and it takes longer to decompress than to read.
  else writeInlined(name, name === "core" ? bytes : gzipSync(bytes, { level: 9 }));
  for (const file of [module, `${module}.d.ts`]) rmSync(file);
}

export async function buildWasm(profile) {
  for (const names of BUILDS) {
    const [name] = names;
    const flags = ["--locked", `--profile=${profileOf(name, profile)}`, `--target=${WASM_TARGET}`];
    if (name === "schema") flags.push(OWN_SEED);
    run("cargo", ["build", ...flags, ...packageFlags(names)]);
  }
  const metadata = JSON.parse(outputOf("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  for (const name of MODULES) {
    const module = join(
      metadata.target_directory,
      WASM_TARGET,
      profileOf(name, profile),
      `adjudge_${name}_module.wasm`,
    );
    const inputs = [module, "crates/modules/bindgen", import.meta.filename];
    await whenChanged(`pkg/wasm/.${name}.stamp`, inputs, () => {
      announce(`generating the bindings of the ${name} module`);
      run("cargo", ["run", "--locked", "-q", "-p", "adjudge-bindgen", "--", module, folder, name]);
      writeBytes(name);
    });
  }
}
