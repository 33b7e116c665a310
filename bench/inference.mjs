// Times each offline model's load and passes in one process, then prints its resident memory.
// Run `npx adjudge models pull` first, so that loading reads the prepared form.
import { catalog } from "../pkg/js/offline/catalog.js";
import { infer } from "../pkg/js/offline/index.js";

const RUNS = 15;

let spaces = 0;

/** Trailing spaces add no token, and keep the answer from being a remembered one. */
const words = (count) => "the ".repeat(count) + " ".repeat(spaces++);

/** A request of so many tokens, counting the two or three that frame it. */
const requests = {
  embedding: (tokens) => ({ task: "embed", texts: [words(tokens - 2)] }),
  entailment: (tokens) => ({ task: "classify", inputs: [[words(tokens - 7), words(4)]] }),
  names: (tokens) => ({ task: "tag", text: words(tokens - 2) }),
};

async function time(role, tokens) {
  const start = performance.now();
  await infer({ role, ...requests[role](tokens) });
  return performance.now() - start;
}

async function median(role, tokens) {
  const times = [];
  while (times.length < RUNS) times.push(await time(role, tokens));
  return times.sort((a, b) => a - b)[RUNS >> 1];
}

const rows = {};
for (const role of Object.keys(requests)) {
  rows[catalog.get(role).repository.name] = {
    "load and first pass, ms": Math.round(await time(role, 11)),
    "11 tokens, ms": Number((await median(role, 11)).toFixed(1)),
    "128 tokens, ms": Math.round(await median(role, 128)),
  };
}
console.table(rows);
console.log(`Peak resident memory: ${Math.round(process.resourceUsage().maxRSS / 1000)} MB`);
