import { check } from "adjudge";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import { afterEach, beforeEach, expect, inject, onTestFinished, test, vi } from "vitest";
import { isExempt } from "../../js/host/node/no-proxy.ts";
import { judge, scores } from "../support/judge-server.ts";
import { checkout, run } from "../support/project.ts";
import { startProxy } from "../support/proxy-server.ts";

beforeEach(() => {
  for (const name of ["http_proxy", "https_proxy", "no_proxy"]) {
    for (const variable of [name, name.toUpperCase()]) vi.stubEnv(variable, undefined);
  }
});
afterEach(() => vi.unstubAllEnvs());

let judges = 0;

/** Only our proxy knows the host. A path of its own keeps one test's outage from the next. */
const askAt = (origin) =>
  check("Hello.").toMatchTone("polite", {
    config: { openaiBaseUrl: `${origin}/${judges++}/v1`, cache: false },
  });

test("an http judge is asked through HTTP_PROXY, and one on loopback directly", async () => {
  const server = await judge(scores(0.9));
  const proxy = await startProxy(server.origin);
  vi.stubEnv("http_proxy", `ada:hunter%402@${proxy.address}`);
  expect((await askAt("http://judge.invalid")).score).toBe(0.9);
  expect((await askAt(server.origin)).score).toBe(0.9);
  expect(proxy.requests).toMatchObject([
    {
      url: "http://judge.invalid/0/v1/chat/completions",
      headers: { "proxy-authorization": `Basic ${btoa("ada:hunter@2")}` },
    },
  ]);
});

test("an https judge is asked through a tunnel, and the proxy never sees its key", async () => {
  const folder = mkdtempSync(join(inject("scratch"), "tls-"));
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(folder, name));
  const flags = "req -x509 -newkey rsa:2048 -nodes -subj /CN=judge.invalid -addext".split(" ");
  const files = ["subjectAltName=DNS:judge.invalid", "-keyout", key, "-out", cert];
  execFileSync("openssl", [...flags, ...files], { stdio: "ignore" });
  const server = await judge(scores(0.9));
  const secure = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) => {
    const plain = connect(new URL(server.origin).port, "127.0.0.1");
    socket
      .on("error", () => {})
      .pipe(plain)
      .pipe(socket);
  });
  await once(secure.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void secure.close());
  const proxy = await startProxy(`https://127.0.0.1:${secure.address().port}`);

  const script = `import { check } from "adjudge";
    const verdict = await check("Hello.").toMatchTone("polite", { config: { cache: false } });
    console.log(verdict.outcome);`;
  const env = {
    HTTPS_PROXY: proxy.url,
    NODE_EXTRA_CA_CERTS: cert,
    OPENAI_BASE_URL: "https://judge.invalid/v1",
    OPENAI_API_KEY: "key-of-the-judge",
  };
  const { output } = await run("node", ["--input-type=module", "-e", script], {
    cwd: checkout,
    env,
  });
  expect(output).toBe("pass\n");
  expect(server.requests[0].headers.authorization).toBe("Bearer key-of-the-judge");
  expect(proxy.requests).toMatchObject([{ method: "CONNECT", url: "judge.invalid:443" }]);
  expect(JSON.stringify(proxy.requests)).not.toContain("key-of");
});

test.each([
  ["https", "wants a password", 407, ""],
  ["http", "wants a password", 407, ""],
  ["https", "forbids the host", 403, ""],
  ["https", "hangs up", "hang up", ""],
  ["https", "is not there", undefined, ""],
  ["https", "speaks SOCKS", 500, "socks5://"],
])("for %s, a proxy that %s is an error that names it", async (scheme, _, refusal, prefix) => {
  const proxy = await startProxy("http://127.0.0.1:1", refusal);
  if (!refusal) proxy.close();
  const variable = `${scheme.toUpperCase()}_PROXY`;
  vi.stubEnv(variable, `${prefix}ada:hunter2@${proxy.address}`);
  const error = await askAt(`${scheme}://judge.invalid`).catch((error) => error);
  expect(error).toMatchObject({ code: "bad_endpoint", message: expect.stringContaining(variable) });
  expect(error.message).toContain("NO_PROXY");
  expect(error.message).not.toContain("hunter");
  expect(proxy.requests.length).toBeLessThan(10);
});

test("a proxy that cannot reach the judge is an outage", async () => {
  vi.stubEnv("HTTPS_PROXY", (await startProxy("http://127.0.0.1:1", 503)).url);
  const verdict = await askAt("https://judge.invalid");
  expect(verdict.outcome).toBe("inconclusive");
  expect(JSON.stringify(verdict)).toContain("HTTPS_PROXY");
});

test.each([
  ["*", "https://a.example", "none"],
  ["other, Corp.example", "https://llm.corp.example", "https://notcorp.example"],
  [".corp.example", "https://corp.example.", "https://corp.example.org"],
  ["*.corp.example:443", "https://llm.corp.example", "http://llm.corp.example"],
  ["10.0.0.0/8 ,1.1/99", "http://10.2.3.4:8000", "http://110.2.3.4"],
  ["192.168.0.7:8000", "http://192.168.0.7:8000", "http://192.168.0.7"],
  ["fd00::/8,[2001:db8::1]:80", "http://[2001:db8::1]", "http://[2001:db8::2]"],
])("NO_PROXY=%s exempts %s, and not %s", (list, exempt, other) => {
  expect(isExempt(new URL(exempt), list)).toBe(true);
  if (other !== "none") expect(isExempt(new URL(other), list)).toBe(false);
});
