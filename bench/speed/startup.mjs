// What a test file pays for adjudge: importing it, and 1,000 edit assertions in Vitest.
import { atMost, duration, inNewProcess, leastOf, median, table, times } from "./measure.mjs";
import { suiteOf } from "./run-vitest.mjs";

const print = table("Start-up", ["Case", "adjudge", "Against", "Time ratio", "Target"]);

function compare(name, ms, other, otherMs, ratio, goal) {
  const against = `${duration(otherMs)} (${other})`;
  print(name, duration(ms), against, times(ratio), goal ? atMost(ratio, goal) : "");
}

const cold = (code) => () =>
  inNewProcess(`
    import { cpuMsOf } from "./measure.mjs";
    console.log(await cpuMsOf(async () => { ${code} }));`);

const [first, langsmith] = await leastOf(7, [
  cold('(await import("adjudge")).expect("kitten").toBeAbsoluteCloseTo("sitting");'),
  cold('await import("langsmith/vitest");'),
]);
const rival = "importing `langsmith/vitest`";
compare("Import and a first assertion", first, rival, langsmith, first / langsmith, 0.25);

const ROUNDS = 41;
const LOOP = "for (let i = 0; i < 1000; i++)";
const TEXT = '"Your parcel " + i + " is on its way and arrives on Friday."';
const SHAPES = {
  "1,000 tests": (assertion) => `${LOOP} test("case " + i, () => { ${assertion} });`,
  "One test of 1,000 assertions": (assertion) => `test("all", () => { ${LOOP} ${assertion} });`,
};

for (const [name, shape] of Object.entries(SHAPES)) {
  const suite = (from, assertion) =>
    suiteOf([`import { expect, test } from "${from}"; ${shape(`expect(${TEXT}).${assertion};`)}`]);
  const suites = [
    suite("adjudge/vitest", `toBeRelativeCloseTo(${TEXT.replace("its", "it's")})`),
    suite("adjudge/vitest", `toBe(${TEXT})`),
    suite("vitest", `toBe(${TEXT})`),
  ];
  const rounds = Array.from({ length: ROUNDS }, () => suites.map((run) => run()));
  // One command's time varies by more than the difference, but runs of one round vary together.
  const against = (other, at, goal) => {
    const [ms, otherMs] = [0, at].map((column) => median(rounds.map((round) => round[column])));
    compare(name, ms, other, otherMs, median(rounds.map((round) => round[0] / round[at])), goal);
  };
  against("the same file with `toBe`", 1, 1.2);
  against("`toBe`, and no adjudge at all", 2);
}
