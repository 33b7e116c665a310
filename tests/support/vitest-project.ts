import { createProject, pinned, usesOldest } from "./project.ts";

export const VITEST = usesOldest ? "vitest@4.1" : pinned("vitest");

/** One list for all test files, so that they share one install. */
const TOOLS = ["jsdom@27", ...["typescript", "@types/node", "autoevals", "langsmith"].map(pinned)];

export const vitestProject = () => createProject([VITEST, ...TOOLS]);

let runs = 0;

/** Runs Vitest in `project`, and adds each test's result to what `run` gives. */
export async function runVitest(project, args, env) {
  const file = `results-${runs++}.json`;
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  const result = await project.exec("vitest", ["run", ...reporters, ...args], env);
  const files = JSON.parse(project.read(file)).testResults;
  return { ...result, tests: files.flatMap((each) => each.assertionResults) };
}

/**
 * Fixture tests state their own outcome: a title that ends in `[fails: a & b]` must fail with
 * exactly those errors, each containing its words. Any other test must pass.
 */
export function surprises({ tests, output }) {
  const wrong = tests.filter(({ title, status, failureMessages }) => {
    const expected = /\[fails: (.*)\]$/.exec(title)?.[1].split(" & ");
    if (!expected) return status !== "passed";
    const matches = expected.every((words, index) => failureMessages[index]?.includes(words));
    return status !== "failed" || failureMessages.length !== expected.length || !matches;
  });
  const broken = tests.length === 0 || /Unhandled|Failed Suites/.test(output) ? [output] : [];
  return [...wrong.map(({ title, failureMessages }) => ({ title, failureMessages })), ...broken];
}
