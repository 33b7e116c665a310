// Copies tests from the page and runs them, against the packed package, in each runner.
import { beforeAll, expect, test } from "vitest";
import { judge, scores } from "../support/judge-server.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { eventually, usePlayground } from "./support.ts";

const open = usePlayground();

let project;
beforeAll(async () => void (project = await runtimesProject()));

const KEY = "visitor-key-7f3a9c1e5b2d8a40";

// Joined, so that this file's own runner doesn't obey them.
const DIRECTIVES = [
  ["// @vitest", "-environment nowhere"],
  ["//# sourceMapping", "URL=data:application/json;base64,!"],
  ["import.", "meta.env.X import.", "meta.vitest"],
].map((parts) => parts.join(""));

const AWKWARD = [
  `"double" 'single' \`back\` \${throwIt()} $& $1 \\ \\n \\u0041 \\"); throw 1; // */ </script>`,
  "\u2028 \u2029 \u202e \u0085 \ufeff \u0001 \t é 😀 \u{e0041}",
  ',"__proto__": process.env.NODE_ENV vi.mock("x")',
  ...DIRECTIVES,
  "ends in a backslash \\",
].join("\n");

test.each(["Vitest", "Playwright", "Deno"])("%s runs what is copied", async (runner) => {
  const server = await judge(scores(0.6));
  const { page, outcome, button, choose, copy, fill, useServer } = await open();
  const folder = `playground-${runner}`;

  await choose("Tone");
  await fill("Output", AWKWARD);
  await fill("Tone", 'dry, "wry" \\');
  await useServer(`${new URL(server.url).origin}/v1`, KEY);
  await fill("Model", `${runner}"\`model`);
  await button("Ask the judge").click();
  await fill("Threshold", "0.5");
  await eventually(outcome).toHaveText("Passes");
  project.write(`${folder}/passes.test.ts`, await copy(runner));

  await choose("Edit count");
  await fill("Output", AWKWARD);
  await fill("Expected", `${AWKWARD}${"`"}\\`);
  await page.getByRole("checkbox").check();
  await eventually(outcome).toHaveText("Fails");
  project.write(`${folder}/fails.test.ts`, await copy(runner));

  const shown = await page.getByText(/^(npx|deno) /).textContent();
  const [program, ...args] = shown.replace("npx ", "").split(" ").with(-1, `${folder}/`);
  const env = { OPENAI_API_KEY: KEY };
  const { code, output } = await (program === "deno"
    ? project.deno(args, env)
    : project.exec(program, args, env));
  expect(output).toMatch(/\b1 passed/);
  expect(output).toMatch(/\b1 failed/);
  expect(output).toContain("only 2 edits apart");
  expect(code).toBe(1);

  const [fromPage, fromTest] = server.requests;
  expect(fromPage.prompt).toContain(AWKWARD);
  expect(fromTest.body).toEqual(fromPage.body);
  expect(fromTest.headers.authorization).toBe(`Bearer ${KEY}`);
});
