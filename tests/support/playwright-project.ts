import { stripVTControlCharacters } from "node:util";
import { createProject, pinned, usesOldest } from "./project.ts";

export const PLAYWRIGHT = usesOldest ? "@playwright/test@1.40.0" : pinned("@playwright/test");

export const playwrightProject = () => createProject([PLAYWRIGHT]);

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
