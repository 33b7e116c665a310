import { check, configure } from "adjudge";

configure({ recordings: "every-kind", cache: false });
const reply = "Ask Marta Kowalczyk. You can return it within 30 days.";
const chat = [{ role: "user", content: "Can I return it?" }, { role: "assistant", content: reply }];
const long = Array.from({ length: 23 }, (_, at) => `Size ${at + 1} can be returned.`);
const passages = ["Returns are free.", "Every size can be returned."];
const examples = [{ output: "No.", pass: false, reason: "curt" }];

for (const ask of [
  () => check(reply).toAnswer("Can I return it?"),
  () => check(reply).toBeRefusal(),
  () => check(reply).toBePreferredOver("No.", "is helpful"),
  () => check(reply).toSatisfyRubric("is kind", { examples }),
  () => check(reply).toBeFreeOfPII({ allow: ["help@example.com"] }),
  () => check(reply).toMatchTone("calm", { config: { votes: 3, primaryModel: "other" } }),
  () => check(chat).toMatchTone("calm"),
  () => check(chat).toBeGroundedIn(passages),
  () => check(long.join(" ")).toBeGroundedIn(passages),
  () => check("Sie können z. B. bis zum 15. Januar zurücksenden.").toBeGroundedIn(passages),
  () => check(passages[1]).toCoverFacts(long),
  () => check(passages[1]).toCoverFacts("Size 1 can be returned. Size 2 can too."),
]) {
  const { score, judge, parts } = await ask();
  console.log(JSON.stringify([score, judge, parts.map((part) => [part.start, part.end, part.score])]));
}
