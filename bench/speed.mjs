// Installs the packed package in a project of its own, and runs each section of bench/speed there.
// The tables go to stdout as Markdown, for docs/performance.md.
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { npm, root, run, stop } from "../scripts/setup/commands.mjs";
import { installOnnx } from "./install-onnx.mjs";

const SECTIONS = [
  "distance",
  "limits",
  "matchers",
  "record",
  "startup",
  "size",
  "inference",
  "grounding",
  "rerun",
  "threads",
  "workers",
  "load",
  "replay",
];
const NEED_MODELS = ["inference", "grounding", "rerun", "threads", "workers"];

/** Inside the checkout, so that the peers among its development dependencies resolve. */
const project = join(root, "target/bench/project");

function install() {
  rmSync(project, { recursive: true, force: true });
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  const { name, version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const flags = ["--ignore-scripts", "--silent", "--prefer-offline"];
  npm(["pack", ...flags, "--pack-destination", project]);
  npm(["install", ...flags, "--prefix", project, join(project, `${name}-${version}.tgz`)]);
  cpSync(join(root, "bench/speed"), project, { recursive: true });
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string" }, answers: { type: "string" } },
});
if (positionals.some((name) => !SECTIONS.includes(name))) {
  stop(`Usage: npm run bench -- [${SECTIONS.join(" ")}] [--only ROW] [--answers FILE.jsonl]`);
}
const chosen = positionals.length > 0 ? positionals : SECTIONS;
const answers = values.answers
  ? resolve(process.env.INIT_CWD ?? ".", values.answers)
  : join(root, "bench/everyday/grounded.jsonl");

// A key in the shell would swap the offline judge for a paid one.
const hosted =
  /^(OPENAI|ANTHROPIC|LANGSMITH|LANGCHAIN|LLMASSERT|ADJUDGE_DASHBOARD)_|^ADJUDGE_(JUDGE|DEBUG|THREADS)$/;
const inherited = Object.entries(process.env).filter(([name]) => !hosted.test(name));
const env = { ...Object.fromEntries(inherited), ONLY: values.only, ANSWERS: answers };
const node = (args, output) =>
  run(process.execPath, args, { cwd: project, env, stdio: ["ignore", output, 2] });

install();
if (chosen.some((name) => NEED_MODELS.includes(name))) {
  node(["node_modules/adjudge/pkg/js/cli.js", "models", "pull"], 2);
  await installOnnx(join(project, ".."));
}
console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}.`);
for (const name of chosen) node([`${name}.mjs`], 1);
