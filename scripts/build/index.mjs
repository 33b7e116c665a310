// Builds pkg/ from a fresh clone, redoing only the steps whose inputs changed.
import { announce, npm } from "../setup/commands.mjs";
import { setUpRust } from "../setup/rust.mjs";
import { whenChanged } from "../setup/stamps.mjs";
import { writeDeclarations } from "./declarations.mjs";
import { JUDGE_SOURCES } from "./judge-version.mjs";
import { writeNotices } from "./notices.mjs";
import { buildWasm, MODULES } from "./wasm.mjs";

function installDependencies() {
  return whenChanged("node_modules/.stamp", ["package-lock.json"], () => {
    // This script may follow an install that has just done the job.
    if (["install", "ci"].includes(process.env.npm_command)) return;
    announce("installing dependencies");
    npm(["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
  });
}

const SOURCES = ["js", "tsconfig.json", "package.json", "package-lock.json"];
const bindings = (extension) => MODULES.map((name) => `pkg/wasm/${name}.${extension}`);

function checkTypes() {
  return whenChanged("pkg/types/.stamp", [...SOURCES, ...bindings("d.ts")], () => {
    announce("checking types, and writing the declarations");
    writeDeclarations();
  });
}

function writeBundles() {
  const inputs = [...SOURCES, ...JUDGE_SOURCES, "scripts/build", ...bindings("js")];
  return whenChanged("pkg/js/.stamp", inputs, async () => {
    announce("bundling");
    // The bundler may only just have been installed.
    const { bundle } = await import("./bundle.mjs");
    writeNotices(await bundle());
  });
}

/** `profile` is one of Cargo.toml's. */
export async function build(profile) {
  setUpRust();
  await installDependencies();
  await buildWasm(profile);
  await checkTypes();
  await writeBundles();
}
