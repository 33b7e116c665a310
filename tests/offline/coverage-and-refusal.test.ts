import { readFileSync } from "node:fs";
import { check, expect as assert } from "adjudge";
import { describe, expect, test } from "vitest";
import { checkout } from "../support/project.ts";

describe("toCoverFacts", () => {
  const facts = ["Returns are accepted within 30 days.", "There is no restocking fee."];

  test("passes an output that says more", async () => {
    const output =
      "You can return it within thirty days, and we don't charge a restocking fee. Shipping is $5.";
    for (const wanted of [facts, facts.join(" ")])
      expect((await check(output).toCoverFacts(wanted)).parts.map((part) => part.pass)).toEqual([
        true,
        true,
      ]);
  });

  test.each([
    ["missing", "You can return it within 30 days.", facts[1]],
    ["contradicted", "Returns are accepted within 60 days. There is no restocking fee.", facts[0]],
    ["not retrieved", ["Shipping is $5.", "There is no restocking fee."], facts[0]],
  ])("names a fact that is %s", async (_, output, fact) => {
    const error = await assert(output)
      .toCoverFacts(facts)
      .catch((thrown) => thrown);
    expect(error.message).toContain("covers 1 of 2 facts");
    expect(error.verdict.findings.map(({ quote }) => quote)).toEqual([fact]);
  });

  test("a reason speaks of the output, and leaves what it quotes alone", async () => {
    const fact = "You can open The Context Store or the context menu.";
    const { findings } = await check("You can open the door.").toCoverFacts([fact]);
    expect(findings[0].reason).toBe('The output doesn\'t mention "Context Store".');
    const cached = await check("It has a door.").toCoverFacts(["It has a cache context."]);
    expect(cached.findings[0].reason).toBe(
      'The output doesn\'t appear to imply "a cache context".',
    );
  });

  test("nothing retrieved covers nothing", async () => {
    expect((await check([]).toCoverFacts(facts)).findings).toHaveLength(2);
  });

  test.each([[[]], [""], ["Hello! How can I help?"]])(
    "%j holds no facts, which is an error",
    async (none) => {
      await expect(check("It is free.").toCoverFacts(none)).rejects.toMatchObject({
        code: "invalid_argument",
      });
    },
  );
});

test.each([["coverage", ({ output, facts }) => check(output).toCoverFacts(facts), 0.9]])(
  "the everyday %s cases get the right verdict",
  async (set, judge, share) => {
    const lines = readFileSync(`${checkout}/bench/everyday/${set}.jsonl`, "utf8")
      .trim()
      .split("\n");
    const wrong = [];
    for (const row of lines.map((line) => JSON.parse(line))) {
      if ((await judge(row)).pass !== row.label) wrong.push(row.id);
    }
    expect(wrong.length, wrong.join()).toBeLessThanOrEqual(lines.length * (1 - share));
  },
  120_000,
);
