// What a Vitest run of the matchers that the wire format has no type for looks like once replayed.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { judge, scores } from "../support/judge-server.ts";
import { newFile } from "./support/fixture.ts";
import { startDashboard } from "./support/server.mjs";
import { vitestProject } from "../support/vitest-project.ts";

const RUNS = ".adjudge/runs";
const CALLS = [{ name: "track", args: { id: 7 } }];

test("a replayed file's page shows what each output was held against", async () => {
  const project = await vitestProject();
  const server = await startDashboard(newFile());
  onTestFinished(() => server.stop());
  await server.signIn();
  const apiKey = await server.createKey("shop");
  const upload = { projectSlug: "shop", outputFile: "checks.json" };
  const config = { test: { reporters: [["adjudge/vitest/reporter", upload]] } };
  project.write("vitest.config.js", `export default ${JSON.stringify(config)};`);
  project.write(
    "bot.test.js",
    `import { expect, test } from "adjudge/vitest";
    const chat = [
      { role: "user", content: "Hello" },
      { role: "assistant", content: "On Friday." },
    ];
    test("a", () => expect(chat).toAnswer("When?"));
    test("b", () => expect(chat).toSatisfyRubric(["is brief", "names a day"]));
    test("c", () => expect(chat).toBePreferredOver("Soon.", "specific"));
    test("d", () => expect(chat).toCoverFacts(["It comes on Friday."]));
    test("e", () => expect(chat).toHaveToolCalls(${JSON.stringify(CALLS)}));
    test("h", () => expect("Soon [x1].").not.toCiteSources([{ id: "a1", text: "Friday." }]));
    test("i", () => expect([{ id: 1, text: "Friday." }, "Cats."]).toBeRelevantTo("When?"));
    test("j", () => expect("Friday.").toBeCorrect("Friday", { question: "When?" }));
    test("f", { input: "Peru", evaluators: [() => false] }, () => "Lima");
    test("g", () => expect(1).toBe(2));`,
  );
  const { url } = await judge(scores(0.8));
  const { output } = await project.exec("vitest", ["run"], { OPENAI_BASE_URL: `${url}/v1` });

  await server.ingest(apiKey, project.read("checks.json"));
  const { runs } = await server.view("/projects/shop/runs");
  expect(runs, output).toHaveLength(1);
  const { entries, totals } = await server.view(`/projects/shop/runs/${runs[0].id}`);
  expect(totals).toMatchObject({ low: 1, errors: 1 });
  const checks = entries.flatMap((it) => it.test.samples[0].assertions);
  const byMatcher = Object.fromEntries(checks.map((it) => [it.matcher, it]));
  expect(byMatcher).toMatchObject({
    toAnswer: { output: "On Friday.", arguments: { question: "When?" } },
    toSatisfyRubric: { arguments: { criteria: "is brief\n\nnames a day" } },
    toBePreferredOver: { arguments: { other: "Soon." } },
    toCiteSources: { arguments: { context: "Friday." } },
    toBeRelevantTo: { output: "Friday.\n\nCats.", arguments: { question: "When?" } },
    toBeCorrect: { arguments: { reference: "Friday" } },
    toCoverFacts: { arguments: { facts: "It comes on Friday." } },
  });
  expect(JSON.parse(byMatcher.toHaveToolCalls.arguments.calls)).toEqual(CALLS);

  const [record] = readdirSync(join(project.folder, RUNS)).filter((it) => it.endsWith(".json"));
  const covered = JSON.parse(project.read(`${RUNS}/${record}`)).cases.find((it) => it.name === "d");
  expect(covered.samples[0].assertions[0].arguments).toEqual({ facts: ["It comes on Friday."] });
});
