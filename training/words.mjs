// Lists the claims in words/, each with the evidence that the judge chooses for it, and has
// adapter.py fit to them. Brackets mark the words that the context doesn't support. A flip is a
// supported claim with an edit of the context, after which its bracketed words are not.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../scripts/setup/commands.mjs";
import { cacheFolder, catalog, judgeUnread } from "./cached-judge.mjs";
import { readLines, readRows, setsIn } from "./fitting.mjs";

const rows = setsIn("words").flatMap(readRows);
const bare = (claim) => claim.replace(/[[\]]/g, "");

const groups = rows.map(({ context, faithful, faulty, flips = [] }) => [
  ...[...faithful, ...faulty].map((claim) => [context, claim]),
  ...flips.flatMap(([old, edit, claim]) => [
    [context, bare(claim)],
    [context.replace(old, () => edit), claim],
  ]),
]);
// Most faults above are a word or two. A claim may also have nothing to do with its context.
readLines("claims/claim.txt").forEach((claim, at) => {
  const group = at % rows.length;
  if (at % 3 > 0) groups[group].push([rows[group].context, `[${bare(claim)}]`]);
});

const claims = [];
for (const [group, members] of groups.entries()) {
  for (const [context, claim] of members) {
    const { pairs } = await judgeUnread("toCoverFacts", context, [bare(claim)]);
    // With none, an exact check has decided it.
    const hypothesis = pairs[0]?.[1];
    const premises = pairs.filter((pair) => pair[1] === hypothesis).map(([premise]) => premise);
    if (hypothesis) claims.push({ group, claim, hypothesis, premises });
  }
}

const list = join(cacheFolder, "words.json");
writeFileSync(list, JSON.stringify(claims));
const { name, revision } = catalog.get("entailment").repository;
const adapter = "crates/inference/src/adapter.bin";
run("python3", ["-B", "training/adapter.py", name, revision, list, adapter]);
