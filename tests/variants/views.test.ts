// Two real runs with two prompts, as the summary, the commands and the pages show them.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect as eventually } from "@playwright/test";
import { readRun } from "adjudge/run";
import { expect, test } from "vitest";
import { sharedBrowser } from "../dashboard/support/browser.ts";
import { sharedDashboard } from "../dashboard/support/fixture.ts";
import { adjudge } from "../support/cli.ts";
import { vitestProject } from "../support/vitest-project.ts";

// In the head run, "long" loses in billing all that it gains in the other topics.
const SUITE = `
import { describe, logFeedback, test } from "adjudge/vitest";
const topics = ["billing", "returns", "shipping"];
const rows = Array.from({ length: 30 }, (_, n) => ({ input: "ask " + n, topic: topics[n % 3], n }));
const prompts = {
  short: { score: () => 0.9, ms: 2000, usd: 0.00004 },
  long: {
    score: (topic) => (process.env.RUN === "base" ? 0.2 : topic === "billing" ? 0 : 0.3),
    ms: 800,
    usd: 0.00012,
  },
};
describe.variants(prompts)("support", { minScores: { good: 0.5 } }, ({ score, ms, usd }) => {
  test.each(rows)("$input", ({ input, topic }) => {
    logFeedback({ key: "good", score: score(topic) });
    logFeedback({ key: "latencyMs", score: ms, lowerIsBetter: true });
    logFeedback({ key: "costUsd", score: usd, lowerIsBetter: true });
    return input + " in " + ms;
  });
  if (ms < 1000) test("extra", { input: "hi" }, () => "hello");
});`;

const open = sharedBrowser();
const runs = {};
let server, page, project, shop;

sharedDashboard(async (started) => {
  [server, project] = [started, await vitestProject()];
  project.write("support.test.js", SUITE);
  project.write(
    "vitest.config.js",
    `export default { test: { reporters: [["adjudge/vitest/reporter", { runsDir: process.env.RUN }]] } };`,
  );
  shop = await server.project("shop");
  for (const RUN of ["base", "head"]) {
    const { output } = await project.exec("vitest", ["run"], { RUN });
    const folder = join(project.folder, RUN);
    runs[RUN] = { output, folder, record: await readRun(folder) };
    await shop.send(runs[RUN].record);
  }
  page = await open(server);
});

const lines = (text) => text.split("\n").map((line) => line.trim().replace(/ {2,}/g, " | "));
const compare = (...args) => adjudge(["compare", runs.base.folder, runs.head.folder, ...args]);

test("the summary has a column for each variant, and its paired differences", () => {
  expect(lines(runs.base.output)).toEqual(
    expect.arrayContaining([
      "support | short | long",
      "good | 0.900 | 0.200 (n=30)",
      "latencyMs | 2,000 | 800 (n=30) | lower is better",
      "costUsd | 0.000040 | 0.000120 (n=30) | lower is better",
      "long | good | -0.700 | -0.700 to -0.700 | 30 | worse",
      "long | latencyMs | -1,200 | -1,200 to -1,200 | 30 | better",
      "long | costUsd | +0.000080 | +0.000080 to +0.000080 | 30 | worse",
    ]),
  );
  expect(runs.base.output).not.toContain("0.550");
});

test("compare pairs each variant with itself, and finds a loss in one slice", async () => {
  const whole = await compare("--format=json");
  const good = JSON.parse(whole.stdout).keys.filter(({ key }) => key === "good");
  expect(good.map(({ variant, pairs, shown }) => [variant, pairs, shown.head])).toEqual([
    ["short", 30, "0.900"],
    ["long", 30, "0.200"],
  ]);
  const sliced = await compare("--by", "Topic");
  expect([whole.code, sliced.code]).toEqual([0, 1]);
  expect(lines(sliced.stdout)).toEqual(
    expect.arrayContaining([
      "By topic: 1 of 4 slices got worse beyond noise",
      "billing | good [long] | 0.200 | 0.000 | -0.200 | -0.200 to -0.200 | 10 | REGRESSION",
    ]),
  );
  expect((await compare("--by", "n")).code).toBe(0);
});

test("a gate that another variant misses too is a new failure", async () => {
  const errors = runs.head.record.errors.flatMap((error) => [
    error,
    { ...error, variant: "short" },
  ]);
  expect(errors[0]).toMatchObject({
    variant: "long",
    missed: [{ option: "minScores", key: "good" }],
  });
  project.write("both.json", JSON.stringify({ ...runs.head.record, errors }));
  const both = join(project.folder, "both.json");
  const { code, stdout } = await adjudge(["compare", runs.head.folder, both, "--fail-on=any"]);
  expect([code, stdout]).toEqual([1, expect.stringContaining('minScores of good in "short".')]);
});

test("a report finds a column in another letter case", async () => {
  const { code, stdout } = await adjudge(["report", runs.head.folder, "--by", "TOPIC"]);
  expect([code, stdout]).toEqual([0, expect.stringContaining("billing")]);
});

test("an unknown name is an error that lists the known ones", async () => {
  const report = adjudge(["report", runs.head.folder, "--by", "topc"]);
  for (const { code, stderr } of await Promise.all([report, compare("--by", "topc")])) {
    expect(code).toBe(2);
    expect(stderr).toContain('Did you mean "topic"? The names are: n, topic.');
  }
});

test.each(["report", "dashboard"])("the %s has variants side by side, and slices", async (name) => {
  if (name === "report") {
    const file = join(project.folder, "report.html");
    const { stdout } = await adjudge(["report", runs.head.folder, "--by=topic", "-o", file]);
    expect(lines(stdout)).toContain("billing | long | 10 | 100.0% | 0.000 | 0.000120 | 800");
    await page.goto(pathToFileURL(file).href);
  } else {
    await page.goto(`${server.url}/projects/shop/runs/${runs.head.record.id}`);
    await page.getByLabel("Slice by").selectOption("topic");
  }
  const variants = page.getByRole("region", { name: "Scores by variant" });
  await eventually(variants.getByRole("row", { name: /^good/ })).toContainText(
    /0\.900.*0\.200.*-0\.700 worse/,
  );
  await eventually(page.getByLabel("Scores", { exact: true })).toContainText("good [short]0.90");

  await page.getByRole("button", { name: "billing" }).click();
  await eventually(page.locator(".test")).toHaveCount(10);
  await eventually(page.locator(".test").first().locator(".variant")).toContainText([
    "ask 0 in 2000",
    "ask 0 in 800",
  ]);
  await page.getByRole("button", { name: "(no value)" }).click();
  await eventually(page.locator(".variant")).toContainText(["It has no such test", "hello"]);

  await page.getByLabel("Slice by").selectOption("n");
  await eventually(page.locator("button.slice")).toHaveCount(22);
  await page.getByRole("button", { name: "Show as a list" }).click();
  await page.getByLabel("Variant", { exact: true }).selectOption("long");
  await eventually(page.locator(".test")).toHaveCount(31);
});

test("the dashboard compares by slice as the command does, and pools no variants", async () => {
  const { comparison } = await shop.view("/compare?by=topic");
  expect(comparison.sliced).toEqual(
    JSON.parse((await compare("--by=topic", "--format=json")).stdout).sliced,
  );
  await page.goto(`${server.url}/projects/shop/compare`);
  await page.getByLabel("Slice by").selectOption("topic");
  const rows = page.getByRole("region", { name: "Changes by slice" }).getByRole("row");
  await eventually(rows.nth(1)).toContainText("billinggood [long]regression");

  for (const query of ["", "?by=day"]) {
    const { trend, total } = await shop.view(query);
    const means = trend.series.map(({ name, total }) => [name, total.mean?.toFixed(2)]);
    expect(means.filter(([name]) => !name.startsWith("cost"))).toEqual([
      ["good [long]", "0.20"],
      ["good [short]", "0.90"],
      ["latencyMs [long]", "800.00"],
      ["latencyMs [short]", "2000.00"],
    ]);
    expect(total).toMatchObject({ mean: null, omitsVariants: true });
  }
  await page.goto(`${server.url}/projects/shop`);
  await eventually(page.locator(".panel", { hasText: "Mean latencyMs" })).toContainText(
    /latencyMs \[long\] 800\s*latencyMs \[short\] 2,000/,
  );
});
