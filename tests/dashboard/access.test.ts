import { once } from "node:events";
import { get } from "node:http";
import { DatabaseSync } from "node:sqlite";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { dashboard, newFile, sharedDashboard, storedBytes } from "./support/fixture.ts";
import { payload } from "./support/payloads.mjs";
import { adjudge } from "./support/server.mjs";

const sent = payload("bot");
const PAGES = [
  "",
  "/runs",
  `/runs/${sent.run_id}`,
  "/tests/1",
  "/compare",
  "/thresholds",
  "/settings",
]
  .map((path) => `/projects/bot${path}`)
  .concat("/");
const CHANGES = ["/thresholds", "/settings", "/delete", `/runs/${sent.run_id}/delete`].map(
  (path) => `/projects/bot${path}`,
);

let server, key;
sharedDashboard(async (started) => {
  server = started;
  key = await server.createKey("bot");
  await server.ingest(key, sent);
});

const open = (link, init) => fetch(link, { redirect: "manual", ...init });
const thresholds = async () => (await server.api("/projects/bot/thresholds", key)).data;
const statuses = (key) =>
  Promise.all([
    server.ingest(key, payload("bot")),
    server.api("/ingest/preflight?project_slug=bot", key),
    server.api("/projects/bot/thresholds", key),
  ]).then((replies) => replies.map(({ status, error }) => error?.code ?? status));

/** `fetch` can't set the Host header. The connection is to loopback whatever it says. */
async function getAs(host, url, headers = {}) {
  const [response] = await once(get(url, { headers: { host, ...headers } }), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("a key is printed alone, stored hashed, bound to its project and revocable", async () => {
  const { stdout } = await adjudge(["keys", "create", "--project", "bot", "--db", server.db]);
  expect(stdout).toMatch(/^adj_[0-9a-f]{48}\n$/);
  const second = stdout.trim();
  expect(storedBytes(server.db)).not.toContain(second.slice(4));
  expect(await statuses(second)).toEqual([200, 200, 200]);
  expect(await statuses(await server.createKey("other"))).toEqual(
    Array(3).fill("PROJECT_NOT_FOUND"),
  );
  await server.keys("revoke", "2");
  expect(await server.keys("list")).toContain(`2  adj_…${second.slice(-4)}  revoked`);
  for (const bad of [second, "", server.cookie.split("=")[1]]) {
    expect(await statuses(bad)).toEqual(Array(3).fill("UNAUTHORIZED"));
  }
  expect(await statuses(key)).toEqual([200, 200, 200]);
});

test("every page needs a session, which a key is not", async () => {
  for (const path of PAGES) {
    expect((await server.view(path)).status, path).toBe(200);
    const headers = {
      authorization: `Bearer ${key}`,
      cookie: server.cookie.replace(/=.*/, `=${key}`),
    };
    const response = await fetch(server.url + path, { headers });
    expect(response.status, path).toBe(401);
    expect(response.headers.get("content-security-policy")).toMatch(
      /^default-src 'none'.*frame-ancestors 'none'$/,
    );
    expect(await response.text()).not.toContain(sent.run_id);
  }
  const headers = { origin: server.url, cookie: "", authorization: `Bearer ${key}` };
  for (const path of CHANGES) expect((await server.post(path, {}, headers)).status).toBe(401);
});

test("a link works once, is stored hashed, and expires", async () => {
  const link = await server.keys("sign-in");
  expect(storedBytes(server.db)).not.toContain(link.split("=")[1]);
  expect((await open(link, { method: "HEAD" })).headers.get("set-cookie")).toBeNull();
  expect((await open(link)).headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Lax/);
  expect((await open(link)).status).toBe(401);

  const stale = await server.keys("sign-in");
  using db = new DatabaseSync(server.db);
  db.exec("UPDATE tokens SET expires_at = expires_at - 86400000");
  expect((await open(stale)).status).toBe(401);
});

test("only the dashboard's own origin can change anything", async () => {
  const others = ["null", "https://other.example", server.url.replace(/\d+$/, "1")];
  for (const headers of [{}, ...others.map((origin) => ({ origin }))]) {
    for (const path of [...CHANGES, "/sign-out"]) {
      expect((await server.post(path, { pii: "0" }, headers)).status).toBe(403);
    }
  }
  expect((await server.post("/projects/bot/thresholds", { fuzzy: "0", pii: "7" })).status).toBe(
    400,
  );
  const defaults = { groundedness: 0.7, pii: 0.7, sentiment: 0.7, schema: 0.7, fuzzy: 0.7 };
  expect(await thresholds()).toEqual(defaults);
  await server.post("/projects/bot/thresholds", { pii: "0" });
  expect(await thresholds()).toEqual({ ...defaults, pii: 0 });
  await server.post("/projects/bot/thresholds", { pii: "" });
  expect(await thresholds()).toEqual(defaults);
});

test("a foreign Host header gets no data, even with a session or key", async () => {
  const headers = { cookie: server.cookie, authorization: `Bearer ${key}` };
  const { port } = new URL(server.url);
  for (const path of [...PAGES, "/api/projects/bot/thresholds"]) {
    const { status, body } = await getAs(`other.example:${port}`, server.url + path, headers);
    expect([status, body.includes(sent.run_id)], path).toEqual([421, false]);
  }
  expect((await getAs(`localhost:${port}`, server.url, headers)).status).toBe(200);
});

test("--url names the server behind a proxy, and https makes the cookie secure", async () => {
  const proxied = await dashboard(newFile(), { args: ["--url", "https://evals.example"] });
  expect(proxied.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const { origin, search } = new URL(proxied.link);
  expect(origin).toBe("https://evals.example");
  const { headers } = await getAs("evals.example", `${proxied.url}/sign-in${search}`);
  expect(headers["set-cookie"][0]).toContain("Secure");
});

test("a restart prints no new link while someone is signed in, and sign-out ends that", async () => {
  const first = await dashboard();
  await first.signIn();
  // Windows ends a process without telling it.
  expect(await first.stop()).toBe(process.platform === "win32" ? null : 0);
  const second = await dashboard(first.db);
  expect(second.link).toBeUndefined();
  await second.signIn();
  expect((await second.view("/")).status).toBe(200);
  await second.keys("sign-out");
  expect((await second.view("/")).status).toBe(401);
});

test.each([
  [["serve", "--port", "http"], "--port must be a number"],
  [["serve", "--host", ""], "--host must be an IP address"],
  [["serve", "--url", "https://evals.example/path"], "with no path"],
  [["keys", "create", "--project", "My App"], "lowercase letters"],
  [["keys", "list"], "There is no database at"],
])("%j says what is wrong", async (args, message) => {
  const { code, stdout, stderr } = await adjudge([...args, "--db", newFile()]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(message);
});

test("a port in use and a Node without SQLite each get one line", async () => {
  const args = ["serve", "--db", newFile(), "--port", new URL(server.url).port];
  expect((await adjudge(args)).stderr).toMatch(/^adjudge: .*EADDRINUSE.*another --port.*\n$/);
  const { stderr } = await adjudge(args, ["--no-experimental-sqlite"]);
  expect(stderr).toMatch(/^adjudge: The dashboard needs Node 22\.13 or later.*\n$/);
});
