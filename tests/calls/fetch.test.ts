// Each script is a process of its own, as each run of a suite is.
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { checkout, run } from "../support/project.ts";
import { completion, event, newFolder, startModel, storedIn } from "./support.ts";

const EVENTS = { "content-type": "text/event-stream" };

async function setUp(handle) {
  const [model, folder] = [await startModel(handle), newFolder()];
  onTestFinished(model.close);
  const recordings = join(folder, "recordings");
  let scripts = 0;
  /** Runs `code`, which may `print` values, under `adjudge record` if `flags` are given. */
  async function script(code, { env, config = { recordings }, options = "{}", flags } = {}) {
    const file = join(folder, `${scripts++}.mjs`);
    writeFileSync(
      file,
      `import { check, configure, recordedFetch } from ${JSON.stringify(pathToFileURL(join(checkout, "pkg/js/index.js")))};
      configure(${JSON.stringify(config)});
      const [url, recorded] = [${JSON.stringify(model.url)}, recordedFetch(${options})];
      const post = (prompt, init) =>
        recorded(url, { method: "POST", body: JSON.stringify({ model: "small", prompt }), ...init });
      const ask = async (...args) => (await (await post(...args)).json()).choices[0].message.content;
      const print = (value) => console.log(">" + JSON.stringify(value));
      ${code}`,
    );
    const record = flags ? [join(checkout, "pkg/js/cli.js"), "record", ...flags, "--", "node"] : [];
    const result = await run("node", [...record, file], { cwd: folder, env: { CI: "", ...env } });
    const lines = result.stdout.split("\n").filter((line) => line.startsWith(">"));
    return { ...result, printed: lines.map((line) => JSON.parse(line.slice(1))) };
  }
  return { model, folder, recordings, script };
}

const inCi = { env: { CI: "true" } };

test("a replay has the original's bytes, status and type, and no other header", async () => {
  const body = '\ufeff{ "a": "é\\u00e9 😀",\r\n  "n": 1.10 }\n';
  const headers = { "content-type": "application/json; charset=utf-8", "x-request-id": "crumb" };
  const { script, recordings, model } = await setUp((response) =>
    response.writeHead(201, headers).end(body),
  );
  const code = `const r = await post("Hi", { headers: { "x-trace": "crumb" } });
    print([r.status, r.url, r.headers.get("content-type"), Buffer.from(await r.arrayBuffer()).toString("hex")]);`;
  const original = [201, model.url, headers["content-type"], Buffer.from(body).toString("hex")];
  expect((await script(code)).printed).toEqual([original]);
  expect((await script(code, inCi)).printed).toEqual([original]);
  expect(model.requests).toHaveLength(1);
  expect(storedIn(recordings).join()).not.toContain("crumb");
});

test("a live stream is passed on as it comes, and replays event by event", async () => {
  let proceed;
  const { script } = await setUp(async (response, count) => {
    if (count > 1) return (proceed(), {});
    response.writeHead(200, EVENTS).write(event("One"));
    await new Promise((resolve) => (proceed = resolve));
    response.end(event("Two", "stop"));
  });
  const code = (onChunk) => `for await (const chunk of (await post("Hi")).body) {
    print(Buffer.from(chunk).toString()); ${onChunk} }`;
  const events = [event("One"), event("Two", "stop")];
  expect((await script(code("await fetch(url);"))).printed).toEqual(events);
  expect((await script(code(""), inCi)).printed).toEqual(events);
});

test("the same request made again gets a reply of its own", async () => {
  const { script, model } = await setUp();
  const code = `print([await ask("Hi"), ...(await Promise.all([ask("Hi"), ask("Hi")]))]);`;
  const { printed } = await script(code);
  expect(new Set(printed[0]).size).toBe(3);
  expect((await script(code, inCi)).printed).toEqual(printed);
  expect((await script(`${code} await ask("Hi");`, inCi)).output).toContain("has now made 4 times");
  expect(model.requests).toHaveLength(3);
});

test.each([
  ["a 429", (response) => response.writeHead(429).end("{}")],
  ["a dropped connection", (response) => response.destroy()],
  ["an error under 200", () => ({ error: { message: "No credit" } })],
  ["a stream that stops short", (response) => response.writeHead(200, EVENTS).end(event("Hal"))],
  [
    "a stream that ends in an error",
    (response) => response.writeHead(200, EVENTS).end(`${event("Hal")}data: {"error":{}}\n\n`),
  ],
])("%s is not stored, and the retry is stored in its place", async (_, fail) => {
  const { script, recordings } = await setUp((response, count) =>
    count > 1 ? completion("Whole") : fail(response),
  );
  const code = `print(await ask("Hi").catch(() => ask("Hi")));`;
  expect(await script(code, { flags: [] })).toMatchObject({ code: 0, printed: ["Whole"] });
  expect(storedIn(recordings)).toHaveLength(1);
  expect((await script(`print(await ask("Hi"));`, inCi)).printed).toEqual(["Whole"]);
});

test("a stream that the app leaves is stored only if it had ended", async () => {
  const { script, recordings } = await setUp((response, count) => {
    response
      .writeHead(200, EVENTS)
      .write(count === 1 ? event("One") : `${event("One", "stop")}data: [DONE]\n\n`);
  });
  const code = `for await (const chunk of (await post("Hi")).body) break;`;
  expect((await script(code)).output).toContain("not stored, because it was not read to its end");
  expect(storedIn(recordings)).toEqual([]);
  await script(code);
  expect(storedIn(recordings)).toHaveLength(1);
});

test("private values keep a reply off the disk unless allowed, and are redacted from a request", async () => {
  const { script, recordings } = await setUp(() => completion("Write to ana@example.org."));
  const code = `print(await ask("My card is 4242 4242 4242 4242"));`;
  const refused = await script(code, { flags: [], config: { recordings, redact: false } });
  expect(refused.printed).toEqual(["Write to ana@example.org."]);
  expect(refused.output).toMatch(
    /holds an email address in `choices.message.content`[^]*1 question or call could not be recorded/,
  );
  expect([refused.code, storedIn(recordings)]).toEqual([1, []]);
  await script(code, { options: "{ allow: [/^ana@/] }" });
  expect(storedIn(recordings).join()).toMatch(/My card is \[CARD_1\][^]*ana@example.org/);
  const other = await script(`await ask("My card is 5555 5555 5555 4444");`, inCi);
  expect(other.output).toContain("differs only in a redacted value");
});

test("a value that is named as a secret is left out of a recorded request, in every form", async () => {
  const { script, recordings } = await setUp();
  const code = (pin) => `const form = new FormData();
    form.set("pin", "${pin}");
    form.set("note", "kept");
    const called = { arguments: JSON.stringify({ cardPin: "${pin}", note: "kept" }) };
    await ask({ pin: ${pin}, otp: ["${pin}"], stripe_api_key: "${pin}", note: "kept" });
    await ask(called);
    await recorded(url + "?pin=${pin}&note=kept");
    await recorded(url, { method: "POST", body: new URLSearchParams(form) });
    await recorded(url, { method: "POST", body: form });`;
  await script(code(48219));
  const requests = storedIn(recordings).map((text) => JSON.stringify(JSON.parse(text).request));
  expect(requests).toEqual(Array(5).fill(expect.stringMatching(/^(?!.*48219).*kept/)));
  expect((await script(code(48219), inCi)).code).toBe(0);
  expect((await script(code(11111), inCi)).output).toContain("differs only in a redacted value");
});

test("a call follows the configuration of its moment", async () => {
  const { script, folder } = await setUp();
  await script(`await ask("Hi"); configure({ recordings: "other" }); await ask("Bye");`);
  expect(storedIn(join(folder, "other"))).toEqual([expect.stringContaining("Bye")]);
});

test("a reply that repeats the request's key is never stored", async () => {
  const { script, recordings } = await setUp(() => completion("You sent hunter-two-2."));
  const code = `await ask("Hi", { headers: { Authorization: "Bearer hunter-two-2" } });`;
  const { output } = await script(code, { options: "{ allow: [/./] }" });
  expect(output).toContain("holds one of your keys");
  expect(storedIn(recordings)).toEqual([]);
});

test("a reply that is not text reaches the app, and is not stored", async () => {
  const { script } = await setUp((response) => response.writeHead(200).end(Buffer.from([255, 0])));
  const { printed, output } = await script(
    `print([...new Uint8Array(await (await post("Hi")).arrayBuffer())]);`,
  );
  expect(printed).toEqual([[255, 0]]);
  expect(output).toContain("because it is not text");
});

test("every form of request is sent whole, and replayed", async () => {
  const { script, model } = await setUp();
  const code = `const form = new FormData();
    form.set("file", new Blob(["sound"]), "a.wav");
    for (const args of [
      [new URL(url)],
      [new Request(url, { method: "POST", body: "first" })],
      [url, { method: "POST", body: new Blob(["second"]).stream(), duplex: "half" }],
      [url, { method: "POST", body: new URLSearchParams({ q: "third" }) }],
      [url, { method: "POST", body: form }],
    ]) print(await (await recorded(...args)).json());`;
  const { printed } = await script(code);
  expect(model.requests).toEqual([
    "",
    "first",
    "second",
    "q=third",
    expect.stringContaining("sound"),
  ]);
  expect((await script(code, inCi)).printed).toEqual(printed);
});

test("it can be the global fetch, and an aborted call is not replayed", async () => {
  const { script, model } = await setUp();
  const code = `globalThis.fetch = (...args) => recorded(...args);
    print((await (await fetch(url)).json()).choices[0].message.content);
    print(await fetch(url, { signal: AbortSignal.abort() }).catch(({ name }) => name));`;
  expect((await script(code)).printed).toEqual(["Reply 1", "AbortError"]);
  expect((await script(code)).printed).toEqual(["Reply 1", "AbortError"]);
  expect(model.requests).toHaveLength(1);
});

test("the cache is off on loopback unless it is asked for, and holds no request", async () => {
  const { script, folder } = await setUp();
  const ask = async (config) =>
    (await script(`print(await ask("Secret plan"));`, { config })).printed[0];
  const replies = [];
  for (const config of [{}, {}, { cache: true }, { cache: true }, { cache: false }])
    replies.push(await ask(config));
  expect(replies).toEqual([1, 2, 3, 3, 4].map((count) => `Reply ${count}`));
  expect(storedIn(join(folder, ".adjudge/cache"))).toEqual([expect.not.stringContaining("Secret")]);
});

test("workers that make one request at once all go on from the one reply that is stored", async () => {
  const { script, model } = await setUp(
    async (_, count) => (await sleep(500), completion(`Reply ${count}`)),
  );
  const runs = await Promise.all([1, 2, 3].map(() => script(`print(await ask(await ask("Hi")));`)));
  expect(runs.map(({ printed }) => printed[0])).toEqual(["Reply 2", "Reply 2", "Reply 2"]);
  expect(model.requests).toHaveLength(2);
});

test("`adjudge record` adds in CI, refreshes each call once, and prunes", async () => {
  const { script, recordings } = await setUp();
  const added = await script(`await ask("Old"); print(await ask("Hi"));`, { ...inCi, flags: [] });
  expect(added).toMatchObject({ code: 0, printed: ["Reply 2"] });
  const pruned = await script(`print(await ask("Hi"));`, { flags: ["--prune", recordings] });
  expect(pruned.output).toMatch(/Reply 2[^]*Kept 1 recordings and pruned 1/);
  const again = `const second = recordedFetch(), body = JSON.stringify({ model: "small", prompt: "Hi" });
    print(await ask("Hi"));
    print((await (await second(url, { method: "POST", body })).json()).choices[0].message.content);`;
  expect((await script(again, { flags: ["--refresh"] })).printed).toEqual(["Reply 3", "Reply 3"]);
});

test("a damaged recording and a wrong option are errors", async () => {
  const { script, recordings, model } = await setUp();
  await script(`await ask("Hi");`);
  writeFileSync(join(recordings, readdirSync(recordings)[0]), "<<<<<<< HEAD");
  expect((await script(`await ask("Hi");`)).output).toContain(
    "is damaged, or from a newer adjudge",
  );
  for (const [options, words] of [
    ["{ alow: [] }", /alow[^]*`allow`/],
    ["{ allow: ['emial'] }", /Did you mean "email"/],
    ["{ allow: 'email' }", /allow/],
    ["{ config: { recording: 'x' } }", /recordings/],
  ]) {
    const result = await script(`await ask("Other");`, { options });
    expect(result).toMatchObject({ code: 1, output: expect.stringMatching(words) });
  }
  expect(model.requests).toHaveLength(1);
});

test("a header that may change the reply has a reply of its own, and a miss names it", async () => {
  const { script, recordings } = await setUp();
  const as = (...all) => all.map((it) => `print(await ask("Hi", { headers: ${it} }));`).join("");
  const [a, b] = [`{ "x-tenant": "acme", accept: "*/*" }`, `{ "x-tenant": "bolt", accept: "*/*" }`];
  expect((await script(as(a))).printed).toEqual(["Reply 1"]);
  expect((await script(as(b, "{}"))).printed).toEqual(["Reply 2", "Reply 3"]);
  const respelt = `[["Accept", "*/*"], ["X-Tenant", " acme"]]`;
  const { printed } = await script(as(`new Headers(${b})`, respelt), inCi);
  expect(printed).toEqual(["Reply 2", "Reply 1"]);
  expect(storedIn(recordings).join()).not.toMatch(/tenant|acme|bolt/i);
  const { output } = await script(as(`{ "x-tenant": "core" }`), inCi);
  expect(output).toMatch(/has no recording[^]*A header differs.*: x-tenant\./);
});

test("headers that differ between machines and tries are no part of a call's name", async () => {
  const { script, model } = await setUp();
  const names = `authorization x-api-key x-goog-api-key cookie openai-organization user-agent
    x-stainless-os x-stainless-retry-count ai-o11y-region traceparent sentry-trace x-request-id
    x-amzn-trace-id idempotency-key amz-sdk-invocation-id x-amz-date`.split(/\s+/);
  const code = (value) => {
    const headers = Object.fromEntries(names.map((name) => [name, value]));
    return `print(await ask("Hi", ${JSON.stringify({ headers })}));`;
  };
  expect((await script(code("on-a-laptop"))).printed).toEqual(["Reply 1"]);
  expect((await script(code("on-a-runner"), inCi)).printed).toEqual(["Reply 1"]);
  expect((await script(`print(await ask("Hi"));`, inCi)).printed).toEqual(["Reply 1"]);
  expect(model.requests).toHaveLength(1);
});

test("a name takes its reply off the disk, whether that was sent or replayed", async () => {
  const { script, recordings } = await setUp(() => completion("It went to Ana Ruiz."));
  const finds = `const judge = () => ({ score: 0, findings: [{ kind: "name", quote: "Ana Ruiz" }] });
    await check(await ask("Who?")).toBeFreeOfPII({ config: { judge } });`;
  const [config, options] = [{}, JSON.stringify({ config: { recordings } })];
  const warnings = async (code, more) =>
    (await script(code, { config, options, ...more })).output.match(
      /adjudge: .*?, because .*name/g,
    );
  const removed = [expect.stringContaining("is not stored")];
  expect([await warnings(finds), storedIn(recordings)]).toEqual([removed, []]);

  await warnings(`await ask("Who?");`);
  expect(await warnings(finds, inCi)).toEqual([expect.stringContaining("Delete the recording")]);
  expect(storedIn(recordings)).toHaveLength(1);
  expect([await warnings(finds), storedIn(recordings)]).toEqual([removed, []]);
});
