// deno test --allow-env --allow-read --allow-write --allow-net
import { expect } from "adjudge";

const reply = "Your parcel is on the way.";

Deno.test("the wording stays close, which needs no permission", () => {
  expect(reply).toBeRelativeCloseTo("Your parcel is on its way.");
});

Deno.test("the reply is helpful", async () => {
  await expect(`Thanks for waiting! ${reply} You can track it from your account.`).toMatchTone(
    "helpful",
  );
});
