import { afterAll, beforeAll, expect, test } from "vitest";
import { LAST, QUESTION, startProvider } from "../sdks/provider.mjs";
import { checkout, run } from "../support/project.ts";
import { newFolder, storedIn } from "./support.ts";

const KEY = "the-apps-own-key-1";
const allow = ["@example.org", "@example.net", "@example.com"];
let provider, recordings, original;

async function runApp(key, question, options, env = { CI: "" }) {
  const args = [
    `${checkout}/tests/sdks/recorded-app.mjs`,
    provider.url,
    key,
    question,
    JSON.stringify(options),
  ];
  const { stdout, output } = await run("node", args, { env });
  return { results: JSON.parse(stdout), output };
}

beforeAll(async () => {
  [provider, recordings] = [await startProvider(), newFolder()];
  original = (await runApp(KEY, QUESTION, { allow, config: { recordings } })).results;
});
afterAll(() => provider.close());

test("each client gets in CI, with no key and no request, just what it got from the model", async () => {
  expect(JSON.stringify(original)).not.toContain("thrown");
  expect(original["AI SDK"].at(-1)).toBe(LAST.text);
  expect(original["OpenAI chat stream"].length).toBeGreaterThan(10);
  expect(storedIn(recordings)).toHaveLength(14);
  expect(storedIn(recordings).join()).not.toContain(KEY);
  const { results } = await runApp("none", QUESTION, { config: { recordings } }, { CI: "1" });
  expect(results).toEqual(original);
  expect(provider.requests).toHaveLength(14);
});

test("each client's error shows how a request that CI lacks differs from the nearest", async () => {
  const changed = QUESTION.replace("Oslo", "Bergen");
  const { results } = await runApp("none", changed, { config: { recordings } }, { CI: "1" });
  expect(Object.keys(results)).toHaveLength(12);
  for (const { thrown } of Object.values(results)) {
    expect(thrown).toMatch(/has no recording[^]*Recorded .*«Oslo»[^]*Now .*«Bergen»/);
    expect(thrown.match(/Recorded /g)).toHaveLength(1);
  }
  expect(provider.requests).toHaveLength(14);
});

test("an address keeps a reply off the disk, in whatever pieces it came", async () => {
  const folder = newFolder();
  const options = { allow: ["@example.org"], config: { recordings: folder } };
  const { results, output } = await runApp(KEY, QUESTION, options);
  expect(results).toEqual(original);
  expect(output.match(/is not stored, because it holds an email address in `/g)).toHaveLength(14);
  expect(storedIn(folder)).toEqual([]);
});
