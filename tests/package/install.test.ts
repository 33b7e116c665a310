import { beforeAll, describe, expect, test } from "vitest";
import { judge, rejects, scores } from "../support/judge-server.ts";
import { createProject } from "../support/project.ts";

let project;
beforeAll(async () => {
  project = await createProject();
});

const node = process.env.ADJUDGE_SYSTEM_NODE ?? process.execPath;

test("has no install script, and doesn't pull in a runner", () => {
  const { packages } = JSON.parse(project.read("package-lock.json"));
  expect(Object.values(packages).filter((entry) => entry.hasInstallScript)).toEqual([]);
  expect(Object.keys(packages)).not.toContain("node_modules/vitest");
});

test("is required and imported as one instance, on the machine's own Node", async () => {
  const script = `
    const { check } = require("adjudge");
    import("adjudge").then(async (imported) => {
      const verdict = await check("The shop opens at nine.").toSemanticMatch("The shop opens at ten.");
      console.log(imported.check === check, verdict.outcome, imported.editDistance("go 🚀", "go x"));
    });`;
  project.write("use.cjs", script);
  expect(await project.run(node, ["use.cjs"])).toMatchObject({ code: 0, stdout: "true fail 1\n" });
});

test("a forgotten await fails a plain script", async () => {
  const server = await judge(scores(0.1));
  project.write(
    "forget.js",
    'import { expect } from "adjudge"; expect("No.").toMatchTone("warm");',
  );
  const run = await project.run(node, ["forget.js"], { OPENAI_BASE_URL: server.url });
  expect(run).toMatchObject({ code: 1, output: expect.stringContaining("toMatchTone(tone)") });
});

describe("adjudge doctor", () => {
  test("names the offline judge and tries it", async () => {
    const { code, output } = await project.exec("adjudge", ["doctor"]);
    expect(output).toMatch(/Judge +offline.*\nWhy +No key.*\nTrial +offline \(.*answered/);
    expect(code).toBe(0);
  });

  test("names a hosted judge, what goes unused, and makes one call", async () => {
    const server = await judge(scores(0.9));
    const env = { OPENAI_BASE_URL: server.url, ANTHROPIC_API_KEY: "unused-key-0001" };
    const { code, output } = await project.exec(
      "adjudge",
      ["doctor", "--primary-model", "mine"],
      env,
    );
    expect(output).toContain(`mine at ${server.origin}`);
    expect(output).toMatch(
      /OPENAI_BASE_URL is set with no key[^]*Anthropic is not a fallback[^]*mine answered/,
    );
    expect([code, server.requests.length]).toEqual([0, 1]);
  });

  test("fails on a bad key, without showing it", async () => {
    const server = await judge(rejects(401, { message: "Bad key wrong-key-0001" }));
    const env = { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "wrong-key-0001" };
    const { code, output } = await project.exec("adjudge", ["doctor"], env);
    expect(output).toMatch(/rejected the API key.*\[API_KEY_1\].*Check OPENAI_API_KEY/);
    expect(code).toBe(1);
  });
});
