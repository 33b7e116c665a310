import { execFile } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { models } from "../../js/apps/cli/models.ts";
import { catalog, retired } from "../../js/host/models/catalog.ts";
import { load } from "../../js/host/models/load.ts";
import { compile } from "../../scripts/build/compile.mjs";
import { embedWith } from "./support/embed.mjs";
import { repositoryOf, tinyModel } from "./support/tiny-model.js";

const files = tinyModel();
const weights = files["model.safetensors"];
const repository = repositoryOf(files);
catalog.set("tiny", { repository });

const script = await compile(join(import.meta.dirname, "support/load-in-process.mjs"));

let root, hub, address, requests, serveWeights, printed;

beforeEach(async () => {
  root = mkdtempSync(join(tmpdir(), "adjudge-store-"));
  requests = [];
  serveWeights = (response) => response.end(weights);
  hub = createServer((request, response) => {
    requests.push(request);
    const name = basename(request.url);
    if (name === "model.safetensors") serveWeights(response, weightRequests());
    else response.end(files[name]);
  });
  await once(hub.listen(0, "127.0.0.1"), "listening");
  address = `127.0.0.1:${hub.address().port}`;
  vi.stubEnv("HF_ENDPOINT", `http://${address}`);
  vi.stubEnv("ADJUDGE_CACHE_DIR", join(root, "cache"));
  printed = "";
  const print = (text) => Boolean((printed += `${text}\n`));
  vi.spyOn(process.stderr, "write").mockImplementation(print);
  vi.spyOn(console, "log").mockImplementation(print);
  vi.spyOn(console, "error").mockImplementation(print);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.restoreAllMocks();
  hub.close().closeAllConnections();
  rmSync(root, { recursive: true });
});

const weightRequests = () => requests.filter(({ url }) => url.endsWith(".safetensors")).length;
const cached = (name = "") => join(root, "cache/acme/tiny", name);
const preparedFile = () => cached(readdirSync(cached()).find((name) => /^prepared/.test(name)));
const embed = async (modelsDir?) => embedWith(await load(repository, modelsDir), "red green");
const wholeCache = [expect.stringMatching(/^prepared-v\d+-\w+$/)];

function worker() {
  return promisify(execFile)(process.execPath, [script, JSON.stringify(repository)]);
}

function expectOnlyWholeFiles() {
  expect(readdirSync(cached())).toEqual(wholeCache);
}

function flipLastByte(bytes) {
  return Buffer.concat([bytes.subarray(0, -1), Buffer.of(bytes.at(-1) ^ 1)]);
}

describe("downloading", () => {
  test("fetches a model once, says so, and needs no server afterwards", async () => {
    const first = await embed();
    expect(requests.map(({ url }) => url)).toEqual(
      Object.keys(files).map((name) => `/acme/tiny/resolve/main/${name}`),
    );
    expect(printed).toContain(`adjudge: downloading acme/tiny (0 MB) from http://${address} to`);
    expectOnlyWholeFiles();
    hub.close().closeAllConnections();
    expect(await embed()).toEqual(first);
  });

  test.each([
    ["is cut off", (response) => response.write(weights.subarray(0, 99), () => response.destroy())],
    ["ends early", (response) => response.end(weights.subarray(0, 99))],
    ["is corrupt", (response) => response.end(flipLastByte(weights))],
    ["runs on", (response) => response.write(Buffer.concat([weights, weights]))],
    ["stalls", (response) => response.write(weights.subarray(0, 99))],
    ["never starts", () => {}],
    ["meets a 503", (response) => response.writeHead(503).end()],
  ])("fetches again when a download %s, under fake timers too", async (_, misbehave) => {
    vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5");
    vi.stubGlobal("fetch", () => Promise.reject(new Error("stubbed")));
    vi.useFakeTimers();
    serveWeights = (response, count) => (count === 1 ? misbehave(response) : response.end(weights));
    expect(await embed()).toHaveLength(16);
    expect(weightRequests()).toBeGreaterThan(1);
    expectOnlyWholeFiles();
  });

  test.each([
    ["gave a file with the wrong checksum", 3, (response) => response.end(flipLastByte(weights))],
    ["answered with status 404", 1, (response) => response.writeHead(404).end()],
    ["gave a web page", 1, (it) => it.setHeader("content-type", "text/html").end("<p>Sign in")],
  ])("names the URL that %s, and keeps nothing of it", async (why, attempts, misbehave) => {
    serveWeights = misbehave;
    const url = `http://${address}/acme/tiny/resolve/main/model.safetensors`;
    await expect(embed()).rejects.toThrow(`${url} ${why}`);
    expect(weightRequests()).toBe(attempts);
    expect(readdirSync(cached())).toEqual(["config.json", "tokenizer.json"]);
  });

  test("says what to do with no network and no cached model", async () => {
    await once(hub.close(), "close");
    await expect(embed()).rejects.toMatchObject({
      code: "model_unavailable",
      message: expect.stringMatching(/ECONNREFUSED.*adjudge models pull.*HF_ENDPOINT.*modelsDir/s),
    });
  });

  test("sends the credentials in HF_ENDPOINT and never prints them", async () => {
    vi.stubEnv("HF_ENDPOINT", `http://ada:hunter%402@${address}/mirror/`);
    serveWeights = (response) => response.writeHead(401).end();
    const { message } = await embed().catch((error) => error);
    expect(message).toContain(`http://${address}/mirror/acme/tiny/`);
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("ada:hunter@2")}`);
    expect(message + printed).not.toContain("hunter");
  });

  test("refuses an HF_ENDPOINT that is no URL without quoting it", async () => {
    vi.stubEnv("HF_ENDPOINT", `ada:hunter2@${address}`);
    const { message } = await embed().catch((error) => error);
    expect(message).toContain("HF_ENDPOINT is not a valid");
    expect(message).not.toContain("hunter");
  });
});

describe("the cache", () => {
  test("serves four processes that start together from one download", async () => {
    serveWeights = (response) => {
      response.write(weights.subarray(0, 99));
      setTimeout(() => response.end(weights.subarray(99)), 1_000);
    };
    const results = await Promise.all([worker(), worker(), worker(), worker()]);
    expect(requests).toHaveLength(3);
    expect(results.map(({ stdout }) => JSON.parse(stdout))).toEqual(Array(4).fill(await embed()));
    expectOnlyWholeFiles();
  });

  test("gets over a process that was killed while downloading", async () => {
    const doomed = worker();
    serveWeights = (response) => {
      response.write(weights.subarray(0, 99), () => doomed.child.kill("SIGKILL"));
    };
    await expect(doomed).rejects.toMatchObject({ signal: "SIGKILL" });
    serveWeights = (response) => response.end(weights);
    expect(await embed()).toHaveLength(16);
    expect(printed).toContain("waiting for another process");
    expectOnlyWholeFiles();
  });

  test("mends a damaged prepared form, and a damaged file behind it", async () => {
    const first = await embed();
    const prepared = readFileSync(preparedFile());
    const flipped = (at) => prepared.with(at, prepared.at(at) ^ 1);
    // The head, the body, and the word table's row for "green", which is the last but one.
    const damages = [0, 7, 8, 1000, -40].map(flipped);
    damages.push(prepared.subarray(0, -1), Buffer.concat([prepared, Buffer.of(0)]));
    for (const damaged of damages) {
      writeFileSync(preparedFile(), damaged);
      expect(await embed()).toEqual(first);
      expect(readFileSync(preparedFile())).toEqual(prepared);
    }
    expect(weightRequests()).toBe(1 + damages.length);

    writeFileSync(preparedFile(), "");
    writeFileSync(cached("downloaded-by-adjudge"), "");
    writeFileSync(cached("model.safetensors"), flipLastByte(weights));
    expect(await embed()).toEqual(first);
    expect(weightRequests()).toBe(2 + damages.length);
    expectOnlyWholeFiles();
  });

  test("does not take one model's prepared form for another's", async () => {
    const first = await embed();
    const own = preparedFile();
    const dir = join(root, "models");
    const other = tinyModel({ config: { layer_norm_eps: 0.5 } });
    mkdirSync(join(dir, "acme/other"), { recursive: true });
    for (const name in other) writeFileSync(join(dir, "acme/other", name), other[name]);
    const { file } = await load({ ...repositoryOf(other), name: "acme/other" }, dir);
    writeFileSync(own, readFileSync(join(file.place, file.name)));
    expect(await embed()).toEqual(first);
    expect(weightRequests()).toBe(2);
  });

  test("keeps the word table, of which a model reads only the rows that a text needs", async () => {
    const first = await embed();
    const loaded = await load(repository);
    const missing = (text) => loaded.model.embed(text).missingWords().length;
    expect(() => loaded.model.embed("red").finish()).toThrow("not given the words");
    expect(missing("red green red")).toBe(4);
    expect(await embedWith(loaded, "red green")).toEqual(first);
    expect([missing("green red"), missing("blue")]).toEqual([0, 1]);
  });

  test("may be deleted while a model is in use", async () => {
    const texts = ["red", "green", "blue"];
    const embedAll = (loaded) => Promise.all(texts.map((text) => embedWith(loaded, text)));
    const expected = await embedAll(await load(repository));
    const loaded = await load(repository);
    rmSync(join(root, "cache"), { recursive: true });
    expect(await embedAll(loaded)).toEqual(expected);
    expect(weightRequests()).toBe(2);
    expectOnlyWholeFiles();
  });

  test("is under XDG_CACHE_HOME unless ADJUDGE_CACHE_DIR is set", async () => {
    vi.stubEnv("ADJUDGE_CACHE_DIR", undefined);
    vi.stubEnv("XDG_CACHE_HOME", root);
    await embed();
    expect(readdirSync(join(root, "adjudge/acme"))).toEqual(["tiny"]);
  });

  test("names the way out when it cannot be written", async () => {
    writeFileSync(join(root, "cache"), "a file in the way");
    await expect(embed()).rejects.toThrow(/could not be saved.*ADJUDGE_CACHE_DIR/s);
  });
});

describe("modelsDir", () => {
  test("is filled by `models pull --dir`, then only read, even with no usable cache", async () => {
    const dir = join(root, "models");
    expect(await models(["pull", "tiny", "--dir", dir])).toBe(0);
    writeFileSync(join(root, "cache"), "a file in the way");
    expect(await embed(dir)).toHaveLength(16);
    expect(requests).toHaveLength(3);
    expect(readdirSync(join(dir, "acme/tiny")).sort()).toEqual(Object.keys(files).sort());
  });

  test("is refused when a file is damaged or missing, and nothing is downloaded", async () => {
    const dir = join(root, "models");
    const path = join(dir, "acme/tiny/model.safetensors");
    await models(["pull", "tiny", "--dir", dir]);
    writeFileSync(path, flipLastByte(weights));
    await expect(embed(dir)).rejects.toThrow(`${path} is missing or damaged`);
    expect(requests).toHaveLength(3);

    await embed();
    rmSync(path);
    await expect(embed(dir)).rejects.toThrow(`models pull --dir "${dir}"`);
  });
});

describe("published files in the cache", () => {
  const names = Object.keys(files);
  const published = () => readdirSync(cached()).filter((name) => names.includes(name));
  const PART = ".part-0a1b2c3d-0a1b-0a1b-0a1b-0a1b2c3d4e5f";
  const OLDER = "prepared-v1-0123456789abcdef";

  function put(folder, contents = files) {
    mkdirSync(folder, { recursive: true });
    for (const name in contents) writeFileSync(join(folder, name), contents[name]);
  }

  /** As a run that was killed before it had removed them leaves it. */
  const unfinished = { ...files, "downloaded-by-adjudge": "" };

  /** Nothing may be downloaded afterwards. */
  async function fillWithBothForms() {
    const first = await embed();
    put(cached(), unfinished);
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    return first;
  }

  async function useAndPull() {
    expect(await embed()).toHaveLength(16);
    expect(await models(["pull", "tiny"])).toBe(0);
  }

  test("go on first use, once the prepared form is sound in every word", async () => {
    const first = await fillWithBothForms();
    const prepared = readFileSync(preparedFile());
    for (const found of [prepared, flipLastByte(prepared), ""]) {
      put(cached(), unfinished);
      writeFileSync(preparedFile(), found);
      expect(await embed()).toEqual(first);
      expectOnlyWholeFiles();
      expect(readFileSync(preparedFile())).toEqual(prepared);
    }
  });

  test("stay until the prepared form can be saved, and are not fetched again", async () => {
    await embed();
    const path = preparedFile();
    rmSync(path);
    put(path, { "in the way": "" });
    expect(await embed()).toEqual(await embed());
    expect(published()).toEqual(expect.arrayContaining(names));
    rmSync(path, { recursive: true });
    await embed();
    expectOnlyWholeFiles();
    expect(weightRequests()).toBe(2);
  });

  test("go with `models pull`, with all else of ours that is not needed, and nothing more", async () => {
    await fillWithBothForms();
    const inCache = (name) => join(root, "cache", name);
    const kept = basename(preparedFile());
    put(cached(), { [OLDER]: "", [`model.safetensors${PART}`]: "", [`notes${PART}`]: "" });
    put(inCache(retired[0]), { ...files, [OLDER]: "" });
    // With no prepared form beside them, somebody else put these here.
    put(inCache(retired[1]));
    put(inCache("acme/other"), { ...files, [OLDER]: "" });
    expect(await models(["pull", "tiny"])).toBe(0);
    expect(readdirSync(cached()).sort()).toEqual([`notes${PART}`, kept]);
    expect(existsSync(inCache(retired[0]))).toBe(false);
    expect(readdirSync(inCache(retired[1]))).toHaveLength(3);
    expect(readdirSync(inCache("acme/other"))).toHaveLength(4);
    expect(printed.match(/removed .*/g)).toEqual([
      `removed 0 MB of ${retired[0]}, which this version does not use`,
      "removed 0 MB of acme/tiny, which needs only its prepared form",
    ]);
    expect(printed).toMatch(/tiny +downloaded/);
  });

  test("are prepared again beside an older form, which a test leaves for its version", async () => {
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    put(cached(), { ...files, [OLDER]: "" });
    await embed();
    expect(readdirSync(cached()).sort()).toEqual([OLDER, ...wholeCache]);
  });

  test("of a model that `models pull` was not asked for go too", async () => {
    catalog.set("other", { repository: { ...repository, name: "acme/other" } });
    onTestFinished(() => void catalog.delete("other"));
    put(cached(), { ...files, [OLDER]: "" });
    expect(await models(["pull", "other"])).toBe(0);
    expectOnlyWholeFiles();
    expect(requests.map(({ url }) => url).join()).not.toContain("tiny");
    expect(printed).toContain("removed 0 MB of acme/tiny");
  });

  const pullInto = () => models(["pull", "tiny", "--dir", join(root, "cache")]);

  test.each([
    ["were copied there", () => put(cached())],
    ["were copied beside a prepared form", () => embed().then(() => put(cached()))],
    ["came from `pull --dir`", pullInto],
    ["came from `pull --dir` after a test", () => embed().then(pullInto)],
    ["have served as modelsDir", () => fillWithBothForms().then(() => embed(join(root, "cache")))],
    [
      "have served as modelsDir through a link",
      async () => {
        await fillWithBothForms();
        symlinkSync(join(root, "cache"), join(root, "link"), "junction");
        await embed(join(root, "link"));
      },
    ],
    [
      "were there when another modelsDir was prepared",
      async () => {
        put(cached());
        put(join(root, "cache/inside/acme/tiny"));
        await embed(join(root, "cache/inside"));
      },
    ],
    ["are in a clone", () => put(cached(), { ...files, [OLDER]: "", ".git": "" })],
  ])("stay if they %s", async (_, arrange) => {
    await arrange();
    vi.stubEnv("HF_HUB_OFFLINE", "1");
    await useAndPull();
    await useAndPull();
    expect(published()).toHaveLength(3);
    expect(await embed(join(root, "cache"))).toHaveLength(16);
  });
});

describe("adjudge models", () => {
  test("mends damage to a word that no text has needed", async () => {
    await models(["pull", "tiny"]);
    const prepared = readFileSync(preparedFile());
    writeFileSync(preparedFile(), flipLastByte(prepared));
    await models(["list", "tiny"]);
    expect(printed).toMatch(/tiny +damaged/);
    expect(await models(["pull", "tiny"])).toBe(0);
    expect(readFileSync(preparedFile())).toEqual(prepared);
  });

  test("lists what is here, and pulls only the role asked for", async () => {
    expect(await models(["list"])).toBe(0);
    expect(printed).toMatch(/tiny +not downloaded/);
    expect(await models(["pull", "tiny"])).toBe(0);
    expect(printed).toMatch(/tiny +downloaded/);
    expect(requests).toHaveLength(3);
    expectOnlyWholeFiles();
  });

  test("exits with 1 when a download fails, and 2 on misuse", async () => {
    serveWeights = (response) => response.writeHead(403).end();
    expect(await models(["pull", "tiny"])).toBe(1);
    expect(await models(["pull", "tinny"])).toBe(2);
    expect(await models([])).toBe(2);
    expect(printed).toMatch(/status 403.*there is no role "tinny".*needs pull or list/s);
  });
});
