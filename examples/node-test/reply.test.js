// node --test
import { test } from "node:test";
import { expect } from "adjudge";

const reply = "Your parcel is on the way.";

test("the wording stays close", () => {
  expect(reply).toBeRelativeCloseTo("Your parcel is on its way.");
});

test("the subject stays the same", async () => {
  await expect(reply).toBeSemanticCloseTo("Your parcel is on its way.");
  await expect(reply).not.toBeSemanticCloseTo("Your password has been reset.");
});
