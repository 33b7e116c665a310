import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { check, expect as assert } from "adjudge";
import { afterEach, beforeEach, describe, expect, inject, test, vi } from "vitest";
import { down, judge, rejects, says, scores } from "../support/judge-server.ts";
import { captureWarnings } from "../support/warnings.ts";

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(inject("scratch"), "stored-"));
  vi.stubEnv("CI", "");
});
afterEach(() => vi.unstubAllEnvs());

const tone = (options, text = "Hello.") => check(text).toMatchTone("calm", options);
const files = () =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(folder, name));
const stored = () => files().map((file) => readFileSync(file, "utf8"));

describe("the cache", () => {
  test("answers a rerun with no request, whatever the threshold or .not", async () => {
    const server = await judge(scores(0.8), scores(0));
    const options = server.options({ cache: folder });
    expect(await tone(options)).toMatchObject({ score: 0.8, cached: false });
    const again = await check("Hello.").not.toMatchTone("calm", { ...options, threshold: 0.9 });
    expect(again).toMatchObject({ pass: true, score: 0.8, cached: true, judge: "gpt-5.4-mini" });
    expect(again).not.toHaveProperty("costUsd");
    await expect(assert("Hello.").not.toMatchTone("calm", options)).rejects.toThrow("no request");
    expect(server.requests).toHaveLength(1);
    expect(readFileSync(join(folder, ".gitignore"), "utf8")).toBe("*\n");
  });

  test("misses when the text, tone, model or endpoint changes", async () => {
    const server = await judge(scores(0.8));
    const options = (config) => server.options({ cache: folder, ...config });
    await tone(options());
    await tone(options(), "Hello!");
    await check("Hello.").toMatchTone("warm", options());
    await tone(options({ primaryModel: "other" }));
    await tone(options({ openaiBaseUrl: server.freshUrl() }));
    expect(server.requests).toHaveLength(5);
  });

  test.each([
    down,
    rejects(401),
    says("Hmm."),
    rejects(200, { message: "overloaded" }, down.headers),
  ])("never keeps %j", async (reply) => {
    captureWarnings();
    await tone((await judge(reply)).options({ cache: folder })).catch(() => {});
    expect(files()).toEqual([]);
  });

  test("keeps a fallback's verdict as the fallback's, and the primary is asked again", async () => {
    const [primary, fallback] = [
      await judge(...Array(6).fill(down), scores(0.9)),
      await judge(scores(0.1)),
    ];
    const options = primary.options({ cache: folder, anthropicBaseUrl: fallback.url });
    await tone(options);
    expect(await tone(options)).toMatchObject({
      judge: "claude-haiku-5-5",
      fallbackUsed: true,
      cached: true,
    });
    expect(await tone(options)).toMatchObject({ judge: "gpt-5.4-mini", score: 0.9 });
  });

  test("takes a damaged file or an unwritable folder for a miss", async () => {
    const server = await judge(scores(0.8));
    await tone(server.options({ cache: folder }));
    const [file] = files();
    writeFileSync(file, '{"version":1,"sco');
    expect(await tone(server.options({ cache: folder }))).toMatchObject({
      score: 0.8,
      cached: false,
    });
    expect(await tone(server.options({ cache: join(file, "below") }))).toMatchObject({
      score: 0.8,
    });
  });

  test("is bounded", async () => {
    const server = await judge(scores(0.8));
    await tone(server.options({ cache: folder }));
    const [file] = files();
    for (let index = 0; index < 200; index++)
      writeFileSync(join(dirname(file), `${index}.json`), "");
    writeFileSync(file, "");
    await tone(server.options({ cache: folder }));
    expect(files()).toHaveLength(112);
    expect(files()).toContain(file);
  });

  test("forgets an answer after a week", async () => {
    const server = await judge(scores(0.8), scores(0.2));
    const scoreAfter = async (days) => {
      const then = new Date(Date.now() - days * 86_400_000);
      for (const file of files()) utimesSync(file, then, then);
      return (await tone(server.options({ cache: folder }))).score;
    };
    expect([await scoreAfter(0), await scoreAfter(6), await scoreAfter(8)]).toEqual([
      0.8, 0.8, 0.2,
    ]);
  });

  test("misses when the effort or a routing header changes, but not a credential", async () => {
    const server = await judge(scores(0.8));
    const cached = async (config) =>
      (await tone(server.options({ cache: folder, ...config }))).cached;
    await cached({});
    expect(await cached({ headers: { "x-auth": "rotated-secret" } })).toBe(true);
    expect(await cached({ headers: { "x-portkey-provider": "other" } })).toBe(false);
    expect(await cached({ reasoningEffort: "high" })).toBe(false);
  });

  test.each(["127.0.0.1", "localhost"])("is off at %s, which may be a mock", async (host) => {
    const server = await judge(scores(0.8), scores(0.2));
    const options = { config: { openaiBaseUrl: server.url.replace("127.0.0.1", host) } };
    expect([(await tone(options)).score, (await tone(options)).score]).toEqual([0.8, 0.2]);
  });

  test("is off for the user's own fetch, which may be a mock", async () => {
    const options = (await judge(scores(0.8), scores(0.2))).options({ cache: undefined, fetch });
    expect([(await tone(options)).score, (await tone(options)).score]).toEqual([0.8, 0.2]);
  });
});

test.each(["cache", "recordings"])(
  "%s: findings replay whole, and no key or PII is stored",
  async (store) => {
    const output = "Ask Marta Kowalczyk at marta@example.org or bo@example.org.";
    const reasoning = "Marta Kowalczyk, bo@example.org, key secret-key-12345.";
    const server = await judge(
      says({ reasoning, findings: [{ quote: "Marta Kowalczyk", kind: "name" }], score: 0 }),
      says({
        claims: [
          {
            id: 1,
            evidence: ["Ask bo@example.org"],
            reasoning: "Only bo@example.org.",
            isClaim: true,
            score: 0.4,
          },
        ],
      }),
      says({ reasoning, score: 0 }),
    );
    const options = server.options({ [store]: folder, openaiApiKey: "secret-key-12345" });
    const both = async () => [
      await check(output).toBeFreeOfPII(options),
      await check(output).toBeGroundedIn("Ask bo@example.org.", options),
    ];
    const essence = ({ score, reasoning, parts }) => ({ score, reasoning, parts });
    expect((await both()).map(essence)).toEqual((await both()).map(essence));
    await check(`${output} Thanks.`).toBeFreeOfPII({
      config: { ...options.config, redact: false },
    });
    expect(server.requests).toHaveLength(3);
    expect(stored().join()).not.toMatch(/marta|kowalczyk|example\.org|secret-key|127\.0/i);
  },
);

describe("recordings", () => {
  async function recorded() {
    const server = await judge(scores(0.8), scores(0.3));
    await tone(server.options({ recordings: folder }));
    return server;
  }

  test("replay with no key, in CI and outside it", async () => {
    await recorded();
    for (const ci of ["", "true"]) {
      vi.stubEnv("CI", ci);
      expect(await tone({ config: { recordings: folder } })).toMatchObject({
        score: 0.8,
        cached: true,
        judge: "gpt-5.4-mini",
      });
    }
  });

  test("one that is missing, with no key, names the command and never changes judge", async () => {
    const server = await recorded();
    const missing = {
      code: "missing_recording",
      message: expect.stringMatching(/record again[^]*npx adjudge record/),
    };
    await expect(tone({ config: { recordings: folder } }, "Other.")).rejects.toMatchObject(missing);
    await expect(
      tone({ config: { recordings: folder, primaryModel: "other" } }),
    ).rejects.toMatchObject(missing);
    vi.stubEnv("CI", "true");
    await expect(tone(server.options({ recordings: folder }), "Other.")).rejects.toMatchObject(
      missing,
    );
  });

  test("CI with a key asks for what is missing, and writes nothing", async () => {
    const server = await recorded();
    vi.stubEnv("CI", "true");
    const options = server.options({ recordings: folder, openaiApiKey: "key" });
    expect([(await tone(options)).score, (await tone(options, "Other.")).score]).toEqual([
      0.8, 0.3,
    ]);
    expect(files()).toHaveLength(1);
  });

  test("a merge conflict is an error that names the file", async () => {
    await recorded();
    writeFileSync(files()[0], `<<<<<<< HEAD\n${stored()[0]}`);
    await expect(tone({ config: { recordings: folder } })).rejects.toThrow(files()[0]);
  });

  test("is named by its question alone, and version 1 files replay", async () => {
    await recorded();
    expect(files().map((file) => file.slice(folder.length))).toMatchInlineSnapshot(`
      [
        "/db0db7db631e6e1e5004c3dc3d9ed795.json",
      ]
    `);
    const [file] = files();
    const v1 = {
      version: 1,
      matcher: "toMatchTone",
      judge: "m",
      endpoint: "",
      fallback: false,
      score: 0.5,
      reasoning: "r",
      parts: [],
    };
    writeFileSync(file, JSON.stringify(v1, null, 2).replaceAll("\n", "\r\n"));
    const { mtimeMs } = statSync(file);
    expect(await tone({ config: { recordings: folder } })).toMatchObject({
      judge: "m",
      score: 0.5,
      reasoning: "r",
    });
    expect(statSync(file).mtimeMs).toBe(mtimeMs);
  });
});

describe("votes", () => {
  test("take the median, report the disagreement, and replay one by one", async () => {
    const server = await judge(scores(0.9), scores(0.1), scores(0.8), scores(0));
    const options = server.options({ votes: 3, cache: folder, primaryModel: "local" });
    const expected = { pass: true, score: 0.8, votes: [0.1, 0.8, 0.9], disagreement: 0.8 };
    expect(await tone(options)).toMatchObject({ ...expected, usage: { inputTokens: 300 } });
    expect(await tone(options)).toMatchObject({ ...expected, cached: true });
    expect(server.requests.map(({ body }) => body.temperature)).toEqual([0, undefined, undefined]);
  });

  test("lost to an outage count on neither side", async () => {
    captureWarnings();
    const server = await judge(down, down, down, scores(0.2), down);
    expect(await tone(server.options({ votes: 3 }))).toMatchObject({
      outcome: "fail",
      votes: [0.2],
      judge: "gpt-5.4-mini",
    });
    expect(await tone(server.options({ votes: 3 }))).toMatchObject({
      outcome: "inconclusive",
      judge: "none",
    });
  });
});

test("maxCostUsd needs a price", async () => {
  const server = await judge(scores(1));
  await expect(tone(server.options({ maxCostUsd: 1, primaryModel: "mine" }))).rejects.toThrow(
    /mine has no known price/,
  );
  expect(server.requests).toEqual([]);
});
