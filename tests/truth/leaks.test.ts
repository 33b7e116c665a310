import { beforeAll, describe, expect, test } from "vitest";
import { DASHBOARD_KEY, dashboard } from "../support/dashboard-server.ts";
import { PLAYWRIGHT, playwrightProject } from "../support/playwright-project.ts";
import { runVitest, surprises, VITEST, vitestProject } from "../support/vitest-project.ts";
import { jsonFiles } from "./support.ts";

describe(`what ${VITEST} prints and stores`, () => {
  const KEY = "unusual-key-5519";
  let project, run, record;
  beforeAll(async () => {
    project = await vitestProject();
    project.copy("tests/truth/fixtures/vitest");
    const reporters = ["junit", "adjudge/vitest/reporter"].map((name) => `--reporter=${name}`);
    const args = ["leaks", ...reporters, "--outputFile.junit=junit.xml"];
    run = await runVitest(project, args, { OPENAI_API_KEY: KEY, CI: "" });
    [record] = jsonFiles(project, ".adjudge/runs");
  });
  const caseOf = (start) => JSON.parse(record).cases.find(({ name }) => name.startsWith(start));

  test("every fixture ends as its title says", () => expect(surprises(run)).toEqual([]));

  test("holds no key that an evaluator threw, and still shows where it threw", () => {
    expect(run.output + project.read("junit.xml") + record).not.toContain(KEY);
    expect(run.output).toMatch(/Caused by: Error: 401 for \[API_KEY_1\]\n.*leaky leaks.test.ts/);
  });

  test.each(["cache", "recordings"])("has no name in the %s that the test found", (folder) => {
    const reasons = jsonFiles(project, folder).map((text) => JSON.parse(text).reasoning);
    expect(reasons).toEqual(["It greets [NAME_1].", "It greets [NAME_1]."]);
  });

  test("has no part of a value that Vitest cut short", () => {
    expect(record.match(/.{20}(4242|ana\.|Ottilie).{20}/g)).toBeNull();
    expect(caseOf("a card").errors[0].message).toMatch(/card \[CARD_1\] ?…/);
    for (const title of ["an email", "half an email", "with nothing"]) {
      expect(caseOf(title).errors[0].message).toContain("x [EMAIL_1]…");
    }
    expect(caseOf("row").name).toContain("x [EMAIL_1]…");
  });

  test("has no value that was printed in pieces, or as bytes", () => {
    for (const title of ["in a list", "in chunks", "in a Buffer", "in bytes"]) {
      const [error] = caseOf(title).errors;
      expect(error.actual).toContain("[EMAIL_1]");
      expect(JSON.stringify(error)).not.toMatch(/uill|122\D+101\D+100/);
    }
  });

  test("has no value that is cut across a mock's calls, events, a context or a title", () => {
    for (const title of ["in calls", "in events", "in a context", 'titled ["']) {
      const recorded = JSON.stringify(caseOf(title));
      expect(recorded).toContain("[EMAIL_1]");
      expect(recorded).not.toMatch(/zed\.q|uill/);
    }
  });

  test("shows no piece of a value in a prompt, a reply or the title under them", () => {
    const exchanges = run.output.match(/adjudge: \w+ asked[^]*?\n {2}in .*/g).join("\n");
    expect(exchanges.match(/ {2}in leaks.test.ts > titled/g)).toHaveLength(5);
    expect(exchanges).toMatch(/<passage-3-\w+>\s+\[EMAIL_1\]/);
    expect(exchanges.match(/.*(zed\.q|uill|unusual-|4242 ).*/g)).toBeNull();
  });

  test("shows no name in a prompt that a later check finds", () => {
    expect(run.output).toMatch(/Prompt[^]*Bye \[NAME_1\]/);
    expect(run.output).not.toContain("Bye Ottilie");
  });

  test("keeps a count that has the digits of a phone number", () => {
    const { output } = caseOf("a count").samples[0];
    expect(output).toEqual({ tel: "[PHONE_1]", usage: { total_tokens: 1234567 } });
  });

  test("changes no other value beside one that it hides", () => {
    const { to, floats, odd } = caseOf("other values").samples[0].output;
    expect([to, JSON.stringify(odd)]).toEqual(["[EMAIL_1]", '{"__proto__":[null,1e+30]}']);
    expect(floats).toEqual(floats.map((_, index) => 1 / (index + 3)));
  });

  test("places a finding in the redacted output", () => {
    const [{ output, verdict }] = caseOf("positions").samples[0].assertions;
    expect(output.slice(verdict.findings[0].start, verdict.findings[0].end)).toBe("[EMAIL_1]");
  });
});

test(`${PLAYWRIGHT}'s JSON report and the cache hold no key or name`, async () => {
  const [project, server] = await Promise.all([playwrightProject(), dashboard()]);
  project.copy("tests/truth/fixtures/playwright");
  const reporter = [["json"], ["adjudge/playwright/reporter", server.options]];
  project.write("playwright.config.js", `export default ${JSON.stringify({ reporter })}`);
  const { stdout, output, code } = await project.exec("playwright", ["test", "leaks"]);
  expect(code).toBe(0);
  expect(server.evaluations()).toHaveLength(4);
  expect([output.includes("Bye [NAME_1]"), output.includes("Ottilie")]).toEqual([true, false]);
  expect(stdout).not.toContain(DASHBOARD_KEY);
  const { attachments } = JSON.parse(stdout).suites[0].specs[0].tests[0].results[0];
  const texts = [...attachments.map(({ body }) => atob(body)), ...jsonFiles(project, "cache")];
  expect(texts.map((text) => /It greets [^.]*/.exec(text)?.[0])).toEqual([
    "It greets [NAME_1]",
    undefined,
    "It greets [NAME_1]",
    "It greets [NAME_1]",
  ]);
});

test(`${PLAYWRIGHT}'s record holds no value that was printed in pieces`, async () => {
  const project = await playwrightProject();
  project.copy("tests/truth/fixtures/playwright");
  const args = ["test", "pieces", "--reporter=adjudge/playwright/reporter"];
  await project.exec("playwright", args, { OPENAI_API_KEY: `sk-proj-${"Zq8Xw".repeat(8)}` });
  const { cases } = JSON.parse(jsonFiles(project, ".adjudge/runs")[0]);
  expect(cases.map(({ errors }) => errors[0].message)).toEqual([
    ...Array(2).fill(expect.stringContaining("[EMAIL_1]")),
    ...Array(3).fill(expect.stringContaining("adjudge left out the items")),
  ]);
  expect(JSON.stringify(cases)).not.toMatch(/uill|Zq8|8Xw|122\D+101\D+100/);
});

test(`${PLAYWRIGHT}'s record hides a name found later, and an earlier test's secret`, async () => {
  const project = await playwrightProject();
  project.copy("tests/truth/fixtures/playwright");
  const args = ["test", "found-later", "--reporter=adjudge/playwright/reporter"];
  await project.exec("playwright", args);
  const [record] = jsonFiles(project, ".adjudge/runs");
  const outputs = JSON.parse(record).cases.map(({ samples }) => samples[0].assertions[0].output);
  expect(outputs).toEqual(["Bye [NAME_1]", "No.", expect.stringContaining("[SECRET]")]);
  expect(record.match(/.{0,40}(Ottilie|Zephyr)/g)).toBeNull();
});
