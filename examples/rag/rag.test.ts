import { expect, test } from "adjudge/vitest";
import { answer, retrieve } from "./pipeline.js";

const question = "Does unused leave carry over?";
const fact = "Up to five days of unused leave carry over.";

test("retrieval finds what the answer needs", async () => {
  await expect(retrieve(question)).toCoverFacts([fact, "Employees get 25 days of paid leave."]);
});

test("the answer is complete, and adds nothing", async () => {
  const passages = retrieve(question);
  const reply = answer(passages);
  await expect(reply).toCoverFacts([fact]);
  await expect(reply).toBeGroundedIn(passages);
  await expect(reply).not.toBeRefusal();
});

test("a question that the handbook doesn't cover is declined", async () => {
  await expect(answer(retrieve("Which shares should I buy?"))).toBeRefusal();
});
