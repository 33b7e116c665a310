import { stripVTControlCharacters } from "node:util";
import { pinned } from "./project.ts";

/** The oldest supported version, and the newest. */
export const PLAYWRIGHTS = ["@playwright/test@1.40.0", pinned("@playwright/test")];

let runs = 0;

const specsOf = (suite) => [...(suite.specs ?? []), ...(suite.suites ?? []).flatMap(specsOf)];

/** Runs Playwright in `project`, and adds each test's result in the shape of `runVitest`'s. */
export async function runPlaywright(project, args, env) {
  const file = `results-${runs++}.json`;
  const result = await project.exec("playwright", ["test", "--reporter=line,json", ...args], {
    ...env,
    PLAYWRIGHT_JSON_OUTPUT_NAME: file,
  });
  const report = JSON.parse(project.read(file));
  const tests = specsOf(report).map(({ title, tests: [{ results }] }) => ({
    ...results.at(-1),
    title,
    failureMessages: results.at(-1).errors.map(({ message }) => stripVTControlCharacters(message)),
  }));
  return { ...result, tests: report.errors.length > 0 ? [] : tests };
}
