import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { userEnvironment } from "../support/project.ts";
import { vitestProject } from "../support/vitest-project.ts";

const suite = (path) => `import { describe, loadDataset, test } from "adjudge/vitest";
const show = ({ output, expected }) => (console.log("scored " + output + "=" + expected), true);
describe("rows", { evaluators: [show] }, () =>
  test.each(loadDataset("${path}"))("$input", ({ input }) => input));`;

test("watch mode reruns the file whose dataset changed, with no configuration", async () => {
  const project = await vitestProject();
  project.write("app/rows.csv", "Input,Expected\na,1");
  project.write("outside.yaml", "- { input: b, expected: 1 }");
  project.write("app/inside.test.js", suite("rows.csv"));
  project.write("app/outside.test.js", suite("../outside.yaml"));
  const vitest = join(project.folder, "node_modules/vitest/vitest.mjs");
  const options = {
    cwd: join(project.folder, "app"),
    env: { ...userEnvironment(), NO_COLOR: "1" },
  };
  const child = spawn(process.execPath, [vitest, "--watch", "--reporter=default"], options);
  onTestFinished(async () => void (child.kill("SIGKILL") && (await once(child, "exit"))));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const rerun = async () => {
    await vi.waitFor(() => expect(output).toMatch(/for file changes/), 30_000);
    return [output, (output = "")][0];
  };

  expect(await rerun()).toContain("scored a=1");
  project.write("app/rows.csv", "input,expected\na");
  expect(await rerun()).toContain("rows.csv:2: the number of cells is 1");
  for (const expected of [2, 3]) {
    project.write("app/rows.csv", `input,expected\na,${expected}`);
    expect((await rerun()).match(/scored .*/g)).toEqual([`scored a=${expected}`]);
  }
  project.write("outside.yaml", "- { input: b, expected: 2 }");
  expect(await rerun()).toContain("scored b=2");
});
