// Skips a build step whose inputs are as they were when it last succeeded.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { root } from "./commands.mjs";

function addToHash(hash, path) {
  if (!statSync(path).isDirectory()) return void hash.update(readFileSync(path));
  for (const name of readdirSync(path).sort()) addToHash(hash.update(name), join(path, name));
}

/** Keep `stamp` beside the step's output, so that deleting the output runs the step again. */
export async function whenChanged(stamp, inputs, step) {
  const hash = createHash("sha256");
  for (const input of inputs) addToHash(hash, resolve(root, input));
  const digest = hash.digest("hex");
  const file = resolve(root, stamp);
  if (existsSync(file) && readFileSync(file, "utf8") === digest) return;
  rmSync(file, { force: true });
  await step();
  writeFileSync(file, digest);
}
