// npx jest
const { matchers } = require("adjudge");

expect.extend(matchers);
// Jest's default of 5 seconds leaves little for a judge, or for a model's first download.
jest.setTimeout(120_000);

const reply = "Your parcel is on the way.";

test("the wording stays close", () => {
  expect(reply).toBeRelativeCloseTo("Your parcel is on its way.");
});

test("the subject stays the same", async () => {
  await expect(reply).toBeSemanticCloseTo("Your parcel is on its way.");
  await expect(reply).not.toBeSemanticCloseTo("Your password has been reset.");
});
