import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { modelsFolder, serveFiles } from "../support/file-server.ts";
import { runtimesProject } from "../support/runtimes-project.ts";
import { startScriptJudge } from "../support/script-judge.ts";
import { runVitest, surprises } from "../support/vitest-project.ts";

let project, browser, models, site;
beforeAll(async () => {
  project = await runtimesProject();
  browser = await project.launchChromium();
  models = await serveFiles(modelsFolder);
  site = await serveFiles(project.folder);
  project.copy("examples/browser", "app");
  project.write("app/.env", `VITE_MODELS_URL=${models.url}`);
});
afterAll(() => Promise.all([browser, models, site].map((each) => each?.close())));

/** A page with storage of its own. */
async function open(url) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return { page, requests };
}

async function useExample(url) {
  const { page, requests } = await open(url);
  const shown = (name) =>
    page.locator(`output[name=${name}]:not(:empty)`).textContent({ timeout: 90_000 });
  expect(await shown("wording")).toBe("pass (0.88)");
  expect(page.workers()).toEqual([]);
  const before = requests.length;
  await page.click("button");
  expect(await shown("meaning")).toMatch(/^pass \(0\.9/);
  expect(page.workers()).toHaveLength(1);
  expect(await page.locator("progress").getAttribute("value")).toBe("1");
  // The offline judge's own code came only now.
  expect(requests.slice(before).filter((each) => each.startsWith(url))).not.toEqual([]);
}

describe("the example, with no plugin", () => {
  test("under Vite's dev server", async () => {
    const { createServer } = project.require("vite");
    const root = join(project.folder, "app");
    const options = { host: "127.0.0.1", port: 0, watch: null };
    const server = await createServer({ root, logLevel: "silent", server: options });
    onTestFinished(() => server.close());
    await useExample((await server.listen()).resolvedUrls.local[0]);
  });

  test("built by Vite", async () => {
    const { code, output } = await project.exec("vite", ["build", "app", "--base", "./"]);
    expect(output).not.toMatch(/externalized|node:/);
    expect(code).toBe(0);
    await useExample(`${site.url}/app/dist/`);
  });
});

describe("a plain script", () => {
  async function openPlain(name, head = "") {
    const script = `import * as adjudge from "/node_modules/adjudge/pkg/browser/adjudge.js";
      window.adjudge = adjudge;
      window.events = [];
      const onProgress = (event) => events.push(event);
      window.compare = (modelsDir) =>
        adjudge.check("Hello").toBeSemanticCloseTo("Hello!", { config: { modelsDir, onProgress } })
          .then(({ outcome }) => outcome, ({ code, message }) => code + ": " + message);`;
    project.write(`${name}/index.html`, `${head}<script type="module">${script}</script>`);
    return open(`${site.url}/${name}/`);
  }

  test("downloads none of the offline judge for the edit matchers", async () => {
    const { page, requests } = await openPlain("edit");
    expect(
      await page.evaluate('adjudge.check("kitten").toBeAbsoluteCloseTo("sitting").edits'),
    ).toBe(3);
    expect(requests.map((url) => url.split("/").at(-1))).toEqual([
      "",
      "adjudge.js",
      "core-bytes.js",
    ]);
  });

  test("gets a model from a mirror once, with progress, and then from the Cache API", async () => {
    const route = (path) =>
      path.includes("/resolve/main") ? path.replace("/resolve/main", "") : "/";
    const mirror = await serveFiles(modelsFolder, route);
    onTestFinished(mirror.close);
    const { page } = await openPlain("mirror");
    const twice = `Promise.all([compare("${mirror.url}"), compare("${mirror.url}")])`;
    expect(await page.evaluate(twice)).toEqual(["pass", "pass"]);
    const events = await page.evaluate("events");
    expect(events.map(({ stage }) => stage).join()).toMatch(/^(downloading,)+preparing,ready$/);
    const loaded = events.map(({ loadedBytes }) => loadedBytes);
    expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
    expect([loaded[0], loaded.at(-1)]).toEqual([0, events[0].totalBytes]);

    mirror.close();
    await page.reload();
    expect(await page.evaluate(`compare("${mirror.url}")`)).toBe("pass");
    expect(await page.evaluate("events")).toMatchObject([{ stage: "ready" }]);
    const kept =
      'caches.open("adjudge-models").then((cache) => cache.keys()).then((keys) => keys.length)';
    expect(await page.evaluate(kept)).toBe(1);
  });

  test("names the URL that gave a page in place of a model", async () => {
    const { page } = await openPlain("fallback");
    await page.route("**/config.json", (route) =>
      route.fulfill({ contentType: "text/html", body: "<p>" }),
    );
    const message = await page.evaluate('compare("models")');
    expect(message).toMatch(/^model_unavailable: .*\/fallback\/models\/\S+ gave a web page/);
  });

  test("says what a Content-Security-Policy must allow", async () => {
    const policy = `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`;
    const { page } = await openPlain("policy", policy);
    expect(await page.evaluate(`compare("${models.url}")`)).toContain("worker-src blob:");
  });

  test("takes a fetch failure, whose cause is hidden, for an error", async () => {
    const { page } = await openPlain("opaque");
    const gone = await serveFiles(project.folder);
    gone.close();
    const ask = `adjudge.check("Hi").toMatchTone("warm", { config: { openaiBaseUrl: "${gone.url}" } })`;
    expect(await page.evaluate(`${ask}.catch(({ code }) => code)`)).toBe("bad_endpoint");
  });
});

test("in Vitest's browser mode, a forgotten await fails its own test", async () => {
  const judge = await startScriptJudge();
  onTestFinished(judge.close);
  project.copy("tests/runtimes/fixtures/vitest-browser", "mode");
  project.write(
    "mode/judge.js",
    `export const config = ${JSON.stringify(judge.options().config)};`,
  );
  const inRoot = { ...project, read: (name) => project.read(`mode/${name}`) };
  expect(surprises(await runVitest(inRoot, project.useBrowserMode("mode")))).toEqual([]);
});
