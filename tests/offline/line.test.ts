// The order of the offline judge's tasks, which no verdict shows.
import { expect, test } from "vitest";
import { joinLine, rankOf, takeBatch } from "../../js/host/models/line.ts";
import { seeded } from "../support/seeded.ts";

function waiting(kind, length, name = "model") {
  const task = { kind, first: "a".repeat(length) };
  return { name, task, rank: rankOf(task) };
}

function lineOf(...all) {
  const line = [];
  for (const one of all) joinLine(line, one);
  return line;
}

const shown = (some) => some.map(({ task }) => `${task.kind} ${task.first.length}`);
const all = () => true;

test("embeddings go first, and then the longest", () => {
  const line = lineOf(waiting("mark", 100), waiting("mark", 1_200), waiting("embed", 5));
  expect(shown(line)).toEqual(["embed 5", "mark 1200", "mark 100"]);
});

test("nothing passes a task that has waited for a second", () => {
  const old = waiting("mark", 1);
  old.rank -= 1_000;
  expect(lineOf(old, waiting("embed", 5), waiting("mark", 1e6))[0]).toBe(old);
});

test("a batch leaves the other threads their part", () => {
  const four = () => lineOf(...Array.from({ length: 4 }, () => waiting("mark", 100)));
  expect([1, 2, 8].map((threads) => takeBatch(four(), threads, all).length)).toEqual([4, 2, 1]);
});

test("threads run each task once, in batches of one kind and model", () => {
  const draw = seeded(19);
  for (let round = 0; round < 200; round++) {
    const one = () => waiting(["embed", "mark"][draw(2)], draw(1_000), `model ${draw(2)}`);
    const tasks = Array.from({ length: 1 + draw(30) }, one);
    const lines = Array.from({ length: 1 + draw(4) }, () => lineOf(...tasks));
    const [open, run] = [new Set(tasks), []];
    while (lines.some((line) => line.length > 0)) {
      const batch = takeBatch(lines[draw(lines.length)], lines.length, (it) => open.delete(it));
      expect(new Set(batch.map(({ name, task }) => name + task.kind)).size).toBeLessThan(2);
      run.push(...batch);
    }
    expect([run.length, new Set(run).size]).toEqual([tasks.length, tasks.length]);
  }
});
