import { onTestFinished } from "vitest";
import { vitestProject } from "../support/vitest-project.ts";
import { startLangSmith } from "./server.ts";

export async function langsmithProject() {
  const project = await vitestProject();
  project.copy("tests/langsmith/fixtures");
  return project;
}

/** A server that lasts as long as the test. */
export async function serve(interfere) {
  const server = await startLangSmith(interfere);
  onTestFinished(server.close);
  return server;
}

let configs = 0;

/** Runs Vitest with one of our reporters in its configuration. */
export function runReported(project, options, args, env, entry = "vitest") {
  const name = `reported-${configs++}.config.js`;
  const reporters = [[`adjudge/${entry}/reporter`, options]];
  project.write(name, `export default ${JSON.stringify({ test: { reporters } })};`);
  return project.exec("vitest", ["run", `--config=${name}`, ...args], env);
}
