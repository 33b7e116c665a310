// The offline judge's version: a hash of all that its verdicts rest on. Every stored score is keyed
// by it. It reads sources and not the wasm, which differs between machines and build profiles.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

/** Too much costs users one fresh run after an upgrade. Too little would replay a stale verdict. */
export const JUDGE_SOURCES = [
  ".cargo",
  "Cargo.lock",
  "Cargo.toml",
  "crates/distance",
  "crates/inference",
  "crates/modules/bridge",
  "crates/modules/inference",
  "crates/modules/judge",
  "crates/verdict",
  "js/assert/allowed.ts",
  "js/host/models",
  "src",
];

/** What editors, merges and file managers leave behind. */
const STRAY = /^[.#]|(~|\.orig|\.rej|\.bak|\.bk|\.swp|\.tmp)$|^(Thumbs\.db|desktop\.ini)$/;

function filesIn(root, path) {
  if (!statSync(join(root, path)).isDirectory()) return [path];
  const names = readdirSync(join(root, path)).filter((name) => !STRAY.test(name));
  return names.sort().flatMap((name) => filesIn(root, `${path}/${name}`));
}

export function judgeVersion(root) {
  const hash = createHash("sha256");
  for (const path of JUDGE_SOURCES.flatMap((source) => filesIn(root, source))) {
    const bytes = readFileSync(join(root, path), "latin1");
    const content = path.endsWith(".bin") ? bytes : bytes.replaceAll("\r\n", "\n");
    hash.update(`${path}\0${content.length}\0${content}`, "latin1");
  }
  return hash.digest("hex").slice(0, 32);
}
