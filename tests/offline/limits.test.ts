import { check } from "adjudge";
import { expect, test } from "vitest";

const [blob, otherBlob] = ["xq", "zk"].map((letters) => letters.repeat(25_000));

test.each([
  ["toMatchTone", "angry"],
  ["toBeGroundedIn", otherBlob],
  ["toSemanticMatch", otherBlob],
  ["toBeSemanticCloseTo", otherBlob],
])("%s refuses a 50 kB word", async (matcher, argument) => {
  await expect(check(blob)[matcher](argument)).rejects.toMatchObject({
    code: "input_too_large",
    message: expect.stringContaining("50000 bytes without a space"),
  });
});

test("a blob in the context is no obstacle", async () => {
  const verdict = await check("It opens at nine.").toBeGroundedIn([blob, "It opens at 9."]);
  expect(verdict.outcome).toBe("pass");
});

test("a text past the engine's own limit is too large, not a missing model", async () => {
  const config = { maxInputChars: 2_000_000 };
  const text = `${"!".repeat(1_000)} `.repeat(1_100);
  await expect(check(text).toBeSemanticCloseTo("Hello.", { config })).rejects.toMatchObject({
    code: "input_too_large",
    message: expect.stringContaining("the limit is 4000"),
  });
});
