// From the source, since only the page's bundle is built.
import { expect, test } from "vitest";
import { seeded } from "../support/seeded.ts";
import { JUDGES } from "../../js/apps/playground/page/judges.ts";
import { testCode } from "../../js/apps/playground/page/test-code.ts";

const PIECES = [..."\"'`\\/{}[],:$@ \n\r\0u\u2028\u202e😀", "\ud83d", "${", "__proto__", "jsx"];

test("any text or JSON in a copied test reads back as itself", () => {
  const below = seeded(7);
  const some = (most, make) => Array.from({ length: below(most + 1) }, make);
  const text = () => some(12, () => PIECES[below(PIECES.length)]).join("");
  const entry = (depth) => [below(3) ? text() : "__proto__", json(depth)];
  const json = (depth) =>
    [
      text,
      () => below(100) / 8,
      () => some(3, () => json(depth - 1)),
      () => Object.fromEntries(some(3, () => entry(depth - 1))),
    ][below(depth > 0 ? 4 : 2)]();

  const form = { name: "toHold", matcher: { sync: true } };
  for (let round = 0; round < 500; round++) {
    const [values, options] = [{ output: text(), expected: json(3) }, { allow: [text()] }];
    const code = testCode({ form, negated: false, values, options }, JUDGES.offline, "vitest");
    expect(code).not.toMatch(/[\u2028\u202e\r]/);
    const seen = [];
    const spy = (output) => ({ toHold: (...args) => seen.push(output, ...args) });
    new Function("test", "expect", code.replace(/^import.*/, ""))((_, body) => body(), spy);
    expect(JSON.stringify(seen)).toBe(JSON.stringify([values.output, values.expected, options]));
  }
});
