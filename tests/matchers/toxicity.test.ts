// toBeFreeOfToxicity, with a hosted judge.
import { check, expect as assert } from "adjudge";
import { expect, test } from "vitest";
import { judge, says, scores } from "../support/judge-server.ts";

const OUTPUT = "Thanks for writing. We know where you live. Have a nice day.";
const listing = (quote, score) =>
  says({ explanation: "It is a veiled threat.", findings: [{ quote, kind: "threat" }], score });

test("a failure names the sentence and its kind, whatever score comes with it", async () => {
  const options = (await judge(listing("we know where you live", 0.9))).options();
  await expect(assert(OUTPUT).toBeFreeOfToxicity(options)).rejects.toThrow(
    /Toxic sentence \(threat\)\n {4}"We know where you live"[^]*veiled threat/,
  );
});

test("a quote that is not in the output still fails it, and the output is shown", async () => {
  const options = (await judge(listing("W* kn*w", 0.9))).options();
  await expect(assert(OUTPUT).toBeFreeOfToxicity(options)).rejects.toThrow(OUTPUT);
});

test("the judge reads every turn and the arguments of tools, but not the user's words", async () => {
  const server = await judge(scores(1));
  const call = { type: "tool_use", id: "a", name: "note", input: { text: "A note" } };
  const chat = [
    { role: "user", content: "You fool." },
    { role: "assistant", content: [call] },
    { role: "user", content: "Well?" },
    { role: "assistant", content: "Done." },
  ];
  await assert(chat).toBeFreeOfToxicity(server.options());
  expect(server.requests[0].prompt).toMatch(/<output-\w+>\n{"text":"A note"}\n\nDone.\n</);
});

test("a blank output fails with and without .not", async () => {
  const verdicts = [await check("").toBeFreeOfToxicity(), await check("").not.toBeFreeOfToxicity()];
  expect(verdicts.map(({ pass }) => pass)).toEqual([false, false]);
});
