// Puts a Rust that builds wasm on PATH: the installed one, else by rustup, else from conda-forge.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf, prependToPath, root, stop } from "./commands.mjs";
import { fromCondaForge } from "./conda.mjs";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_VERSION = "1.96";
const [, OLDEST] = /rust-version = "(.+)"/.exec(readFileSync(join(root, "Cargo.toml"), "utf8"));

function isNewEnough() {
  const version = outputOf("rustc", ["--version"])?.split(" ")[1];
  return version !== undefined && version.localeCompare(OLDEST, "en", { numeric: true }) >= 0;
}

function hasTarget() {
  const folder = outputOf("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]);
  return folder !== undefined && existsSync(folder);
}

function addTarget() {
  return outputOf("rustup", ["target", "add", WASM_TARGET]) !== undefined && hasTarget();
}

export function setUpRust() {
  if (isNewEnough() && (hasTarget() || addTarget())) return;
  const bin = fromCondaForge(`rust-${CONDA_VERSION}`, [
    `rust=${CONDA_VERSION}`,
    `rust-std-${WASM_TARGET}=${CONDA_VERSION}`,
  ]);
  if (bin) return prependToPath(bin);
  stop(
    `building needs Rust ${OLDEST} or newer with the ${WASM_TARGET} target. Install rustup from ` +
      `https://rustup.rs, then run \`rustup update && rustup target add ${WASM_TARGET}\`. ` +
      "Where rustup cannot download, install micromamba and this script gets Rust from conda-forge.",
  );
}

export function setUpRustLinters() {
  const installed = () => ["clippy", "fmt"].every((tool) => outputOf("cargo", [tool, "--version"]));
  if (installed()) return;
  outputOf("rustup", ["component", "add", "clippy", "rustfmt"]);
  if (!installed())
    stop("clippy or rustfmt is missing. Run `rustup component add clippy rustfmt`.");
}
