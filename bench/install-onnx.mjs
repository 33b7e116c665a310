// Fetches the inference peers and their model on first use. They are too large to be
// development dependencies. They go beside the project, which is made anew for each run.
import { createWriteStream, existsSync, mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { announce, npm, stop } from "../scripts/setup/commands.mjs";

const RUNTIMES = ["onnxruntime-web", "onnxruntime-node"];
const VERSION = "1.31.1";
const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";
const MODEL = `${HUB}/Xenova/all-MiniLM-L6-v2/resolve/main`;

export async function installOnnx(folder) {
  if (!RUNTIMES.every((name) => existsSync(join(folder, "node_modules", name)))) {
    const packages = RUNTIMES.map((name) => `${name}@${VERSION}`);
    announce(`installing ${packages.join(" and ")}`);
    npm(["install", "--ignore-scripts", "--silent", "--prefix", folder, ...packages]);
  }

  mkdirSync(join(folder, "onnx"), { recursive: true });
  for (const name of ["tokenizer.json", "onnx/model.onnx", "onnx/model_quantized.onnx"]) {
    const file = join(folder, name);
    if (existsSync(file)) continue;
    announce(`downloading ${name}`);
    const response = await fetch(`${MODEL}/${name}`);
    if (!response.ok) stop(`downloading ${name} failed with status ${response.status}.`);
    await pipeline(response.body, createWriteStream(`${file}.part`));
    renameSync(`${file}.part`, file);
  }
}
