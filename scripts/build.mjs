// Builds pkg/ from a fresh clone, redoing only the steps whose inputs changed.
import { appendFileSync, chmodSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { announce, npm, outputOf, root, run } from "./setup/commands.mjs";
import { setUpRust, WASM_TARGET } from "./setup/rust.mjs";
import { whenChanged } from "./setup/stamps.mjs";

const wasmFolder = join(root, "pkg/wasm");

function installDependencies() {
  whenChanged("node_modules/.stamp", ["package-lock.json"], () => {
    // Called as `prepare`, this script may follow an install that has just done the job.
    if (["install", "ci"].includes(process.env.npm_command)) return;
    announce("installing dependencies");
    npm(["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
  });
}

function buildWasm(crate, name) {
  // Chosen here, since Cargo turns LTO off for a crate that declares both an rlib and a cdylib.
  const library = ["--package", crate, "--lib", "--crate-type", "cdylib"];
  run("cargo", ["rustc", "--locked", "--release", "--target", WASM_TARGET, ...library]);
  const metadata = JSON.parse(outputOf("cargo", ["metadata", "--no-deps", "--format-version=1"]));
  const file = `${crate.replaceAll("-", "_")}.wasm`;
  const module = join(metadata.target_directory, WASM_TARGET, "release", file);
  whenChanged(`pkg/wasm/.${name}.stamp`, [module, "crates/bindgen", "scripts/build.mjs"], () => {
    announce(`generating the bindings of ${crate}`);
    run("cargo", [
      "run",
      "--locked",
      "-q",
      "-p",
      "adjudge-bindgen",
      "--",
      module,
      wasmFolder,
      name,
    ]);
    rmSync(join(wasmFolder, `${name}_bg.wasm.d.ts`));
    inline(name);
    shieldFromFakeTimers(name);
  });
}

/** As text in a module, wasm loads with no file access, bundler plugin or `await`. */
function inline(name) {
  const module = join(wasmFolder, `${name}_bg.wasm`);
  const bytes = readFileSync(module);
  // Every import needs the core, and it takes longer to decompress than to read.
  const base64 = (name === "core" ? bytes : gzipSync(bytes, { level: 9 })).toString("base64");
  writeFileSync(join(wasmFolder, `${name}-bytes.js`), `export const base64 = "${base64}";\n`);
  writeFileSync(join(wasmFolder, `${name}-bytes.d.ts`), "export const base64: string;\n");
  rmSync(module);
}

/** The bindings resume Rust's futures with `queueMicrotask`, which Jest's fake timers stop. */
function shieldFromFakeTimers(name) {
  const shadow = "const queueMicrotask = (callback) => void Promise.resolve().then(callback);\n";
  appendFileSync(join(wasmFolder, `${name}.js`), shadow);
}

function compileTypeScript() {
  const inputs = [
    "js",
    "scripts",
    "tsconfig.json",
    "package.json",
    "package-lock.json",
    "pkg/wasm",
  ];
  whenChanged("pkg/js/.stamp", inputs, () => {
    announce("compiling TypeScript");
    rmSync(join(root, "pkg/js"), { recursive: true, force: true });
    run(process.execPath, ["node_modules/typescript/bin/tsc"]);
    run(process.execPath, ["scripts/bundle.mjs"]);
    chmodSync(join(root, "pkg/js/cli/main.js"), 0o755);
    run(process.execPath, ["scripts/pages.mjs"]);
  });
}

setUpRust();
installDependencies();
buildWasm("adjudge-core-module", "core");
buildWasm("adjudge-judge-module", "judge");
buildWasm("adjudge-run", "run");
buildWasm("adjudge-offline", "offline");
compileTypeScript();
