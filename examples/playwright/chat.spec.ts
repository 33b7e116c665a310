import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { check, expect, type Page, test } from "adjudge/playwright";

const policy = [
  "Unopened items may be returned within 30 days of delivery.",
  "Shipping is free on orders over $50.",
];

async function ask(page: Page, question: string) {
  await page.goto(pathToFileURL(join(test.info().project.testDir, "chat.html")).href);
  await page.getByLabel("Question").fill(question);
  await page.getByRole("button", { name: "Ask" }).click();
  return page.getByRole("log");
}

test("the answer on returns follows the policy", async ({ page }) => {
  const answer = await ask(page, "Can I return this?");
  await expect(answer).toBeGroundedIn(policy);
  await expect(answer).toBeFreeOfPII();
});

test("a wrong amount is caught", async ({ page }) => {
  const answer = await ask(page, "Is shipping free?");
  const { findings } = await check(answer).toBeGroundedIn(policy);
  expect(findings).toMatchObject([{ quote: "Shipping is free on orders over $20." }]);
});
