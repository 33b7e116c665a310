// The size of each wasm module, and of the installed package.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { atMost, megabytes, table } from "./measure.mjs";

const print = table("Size", ["Part", "Size", "Target"]);
const kilobytes = (bytes) => `${Math.round(bytes / 1e3)} kB`;

for (const name of ["core", "judge", "run", "inference", "schema"]) {
  const { base64 } = await import(`./node_modules/adjudge/pkg/wasm/${name}-bytes.js`);
  const stored = Buffer.from(base64, "base64");
  const { length } = name === "core" ? gzipSync(stored) : stored;
  const goal = name === "core" ? atMost(length, 200e3, kilobytes) : "";
  print(`The ${name} module, gzipped`, kilobytes(length), goal);
}
const dataset = statSync("node_modules/adjudge/pkg/wasm/dataset.wasm.br");
print("The dataset module, in Brotli", kilobytes(dataset.size), "");

const installed = readdirSync("node_modules", { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
print("Installed, with dependencies", megabytes(installed), atMost(installed, 12e6, megabytes));
