// Helper threads change how long the offline judge takes, and nothing else.
import { join } from "node:path";
import { check } from "adjudge";
import { beforeAll, expect, test } from "vitest";
import { run } from "../support/project.ts";

const script = join(import.meta.dirname, "fixtures/threads.js");

/** It resolves only if the process ends by itself. */
async function judge(threads, env = {}, flags = []) {
  const options = { env: { ADJUDGE_THREADS: String(threads), ...env } };
  const { code, stdout, output } = await run("node", [...flags, script], options);
  expect(code, output).toBe(0);
  return { ...JSON.parse(stdout), output };
}

let alone;
beforeAll(async () => {
  alone = await judge(1);
});

test("one thread starts no helper", () => {
  expect(alone.helpers).toBe(0);
  expect(alone.verdicts.map(({ outcome }) => outcome)).toEqual(["fail", "pass"]);
  expect(alone.verdicts[0].parts).toHaveLength(13);
});

test("three threads give the same verdicts, to the last digit", async () => {
  const { helpers, helped, verdicts } = await judge(3, { WAITS: "1" });
  expect([helpers >= 2, helped > 0]).toEqual([true, true]);
  expect(verdicts).toEqual(alone.verdicts);
});

test("a helper never keeps the process alive, since it may never get a task", async () => {
  const { helpers, holding } = await judge(2);
  expect({ helpers, holding }).toEqual({ helpers: 1, holding: 0 });
});

test("what a helper had when it died is judged after all", async () => {
  const { helpers, verdicts } = await judge(2, { WAITS: "1", KILLS: "1" });
  expect(helpers).toBeGreaterThan(1);
  expect(verdicts).toEqual(alone.verdicts);
});

test("where threads are forbidden, one does the work", async () => {
  const permission = ["--permission", "--experimental-permission"].find((flag) =>
    process.allowedNodeEnvironmentFlags.has(flag),
  );
  const { helpers, verdicts } = await judge(2, {}, [permission, "--allow-fs-read=*"]);
  expect(helpers).toBe(0);
  expect(verdicts).toEqual(alone.verdicts);
});

test.each(["0", "two", "1.5", "1000"])("ADJUDGE_THREADS=%s is an error", async (value) => {
  const { code, output } = await run("node", [script], { env: { ADJUDGE_THREADS: value } });
  expect([code, output]).toEqual([1, expect.stringContaining("invalid_argument")]);
  expect(output).toContain(`ADJUDGE_THREADS must be a whole number from 1 to 64, got "${value}"`);
});

test("a long check says how far it has got", async () => {
  const { output } = await judge(1, { HASTE: "1" });
  expect(output).toMatch(
    /^adjudge: an offline check is still running after \d+ s: \d+ of 12 claims$/m,
  );
});

test("a name is found wherever a long text is cut into parts", async () => {
  const sentence = "The parcel was sent to Maria van der Berg, who then signed for it. ";
  const { parts } = await check(sentence.repeat(130)).toBeFreeOfPII({ config: { redact: false } });
  expect(parts.map(({ quote }) => quote)).toEqual(Array(130).fill("Maria van der Berg"));
});
