import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { catalog, namedEmbeddings } from "../../js/host/models/catalog.ts";
import { load } from "../../js/host/models/load.ts";
import { startProxy } from "../support/proxy-server.ts";
import { repositoryOf, tinyModel } from "./support/tiny-model.js";

const files = tinyModel();
const weights = files["model.safetensors"];
const COMMIT = "c".repeat(40);
const repository = { ...repositoryOf(files), revision: COMMIT };

let root, printed;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), "adjudge-hub-"));
  vi.stubEnv("ADJUDGE_CACHE_DIR", root);
  printed = "";
  vi.spyOn(process.stderr, "write").mockImplementation((text) => Boolean((printed += text)));
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(root, { recursive: true });
});

/** A hub, and HF_ENDPOINT for it. `interfere` returns something if it has answered. */
async function startHub(interfere = (): unknown => undefined) {
  const requests = [];
  const server = createServer((request, response) => {
    const { url, headers } = request;
    const offset = Number(/\d+/.exec(headers.range)?.[0] ?? 0);
    const seen = { url, headers, offset, isWeights: url.endsWith(".safetensors") };
    requests.push(seen);
    if (interfere(seen, response.writeHead.bind(response), requests.length)) return;
    response.writeHead(offset ? 206 : 200).end(Buffer.from(files[basename(url)]).subarray(offset));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  vi.stubEnv("HF_ENDPOINT", url);
  const offsets = () => requests.filter(({ isWeights }) => isWeights).map(({ offset }) => offset);
  return { url, requests, offsets };
}

const folder = () => join(root, "acme/tiny");
const revisions = ({ requests }) => requests.map(({ url }) => url.split("/")[4]);
const tokens = ({ requests }) => requests.map(({ headers }) => headers.authorization);
const cutOff = (response, bytes) => (response.write(bytes, () => response.destroy()), true);

function expectWhole() {
  expect(readdirSync(folder())).toEqual([expect.stringMatching(/^prepared-v\d+-\w+$/)]);
}

test("every model of the catalog is pinned to a commit", () => {
  for (const { repository } of [...catalog.values(), ...namedEmbeddings]) {
    expect(repository.revision, repository.name).toMatch(/^[\da-f]{40}$/);
  }
});

test("files come from the pinned commit, whatever `main` has become", async () => {
  const hub = await startHub(({ url }, head) => url.includes("main") && head(200).end("edited"));
  await load(repository);
  expect(revisions(hub)).toEqual([COMMIT, COMMIT, COMMIT]);
});

test.each([403, 404, 500])(
  "a mirror that answers a commit with %i is asked for `main`",
  async (status) => {
    const hub = await startHub(({ url }, head) => url.includes(COMMIT) && head(status).end());
    await load(repository);
    expect(revisions(hub)).toEqual([COMMIT, "main", "main", "main"]);
  },
);

test("a 429 is waited out for as long as the hub says, and said aloud", async () => {
  const limits = [...Array(4).fill({ "retry-after": "0" }), { ratelimit: '"resolvers";r=0;t=0' }];
  const hub = await startHub((_, head, count) => count <= 5 && head(429, limits[count - 1]).end());
  await load(repository);
  expect(new Set(revisions(hub))).toEqual(new Set([COMMIT]));
  expect(printed).toContain("limits downloads, so waiting 1 s");
});

test("HF_HUB_OFFLINE forbids a download, and not a model that is here", async () => {
  const hub = await startHub();
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  await expect(load(repository)).rejects.toThrow("HF_HUB_OFFLINE forbids");
  expect(hub.requests).toEqual([]);
  vi.stubEnv("HF_HUB_OFFLINE", "0");
  await load(repository);
  vi.stubEnv("HF_HUB_OFFLINE", "true");
  await expect(load(repository)).resolves.toBeDefined();
});

describe("HF_TOKEN", () => {
  beforeEach(() => void vi.stubEnv("HF_TOKEN", "hf_secret"));

  test("goes to the hub, and not on to where that redirects", async () => {
    const storage = await startHub();
    const hub = await startHub(({ url }, head) => head(302, { location: storage.url + url }).end());
    await load(repository);
    expect(tokens(hub)).toEqual(Array(3).fill("Bearer hf_secret"));
    expect(tokens(storage)).toEqual(Array(3).fill(undefined));
    expect(printed).not.toContain("hf_secret");
  });

  test("does not go to `modelsDir`", async () => {
    const mirror = await startHub();
    await load(repository, mirror.url);
    expect(tokens(mirror)).toEqual(Array(3).fill(undefined));
  });

  test("is left out if the hub refuses it", async () => {
    await startHub(({ headers }, head) => headers.authorization && head(401).end());
    await load(repository);
    expectWhole();
  });
});

test("a download and its redirects go through the proxy", async () => {
  const hub = await startHub(
    ({ url, headers }, head) =>
      headers.host === "hub.invalid" && head(302, { location: `http://cdn.invalid${url}` }).end(),
  );
  vi.stubEnv("http_proxy", (await startProxy(hub.url)).url);
  vi.stubEnv("no_proxy", "other.invalid");
  vi.stubEnv("HF_ENDPOINT", "http://hub.invalid");
  vi.stubEnv("HF_TOKEN", "hf_secret");
  await load(repository);
  expect(tokens(hub).slice(0, 2)).toEqual(["Bearer hf_secret", undefined]);
  expectWhole();
});

describe("a download that is cut off", () => {
  test("goes on from there, as often as it gets further", async () => {
    const hub = await startHub(
      ({ isWeights, offset }, head) =>
        isWeights &&
        offset < 500 &&
        cutOff(head(offset ? 206 : 200), weights.subarray(offset, offset + 100)),
    );
    await load(repository);
    expect(hub.offsets()).toEqual([0, 100, 200, 300, 400, 500]);
    expectWhole();
  });

  test.each([
    ["is continued by the next run", (bytes) => bytes, [100]],
    ["starts again if what it left is damaged", (bytes) => bytes.reverse(), [100, 0]],
  ])("%s", async (_, change, offsets) => {
    await startHub(
      ({ isWeights, offset }, head) =>
        isWeights && (offset ? head(404).end() : cutOff(head(200), weights.subarray(0, 100))),
    );
    await expect(load(repository)).rejects.toThrow("404");
    const [part, ...others] = readdirSync(folder()).filter((name) => name.includes(".part"));
    expect(others).toEqual([]);
    writeFileSync(join(folder(), part), change(readFileSync(join(folder(), part))));
    const hub = await startHub();
    await load(repository);
    expect(hub.offsets()).toEqual(offsets);
    expectWhole();
  });
});
