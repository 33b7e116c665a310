import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { brotliDecompressSync } from "node:zlib";
import { expect, inject, onTestFinished, test } from "vitest";
import { catalog } from "../../js/host/models/catalog.ts";
import { findPreparedName } from "../../js/host/models/prepared.ts";
import { serveFiles } from "../support/file-server.ts";
import { checkout, run } from "../support/project.ts";
import { CLI, eventually, serve, usePlayground } from "./support.ts";

const open = usePlayground();

const newFolder = () => mkdtempSync(join(inject("scratch"), "playground-"));
const playground = (...args) => run(process.execPath, [CLI, "playground", ...args]);

test("--out writes one file, which works under any path and from the disk", async () => {
  const root = newFolder();
  const folder = join(root, "deep/er");
  expect((await playground("--out", folder)).code).toBe(0);
  expect((await playground("--out", folder, "--models-url", "models")).code).toBe(0);
  expect(readdirSync(folder)).toEqual(["index.html"]);
  const site = await serveFiles(root);
  onTestFinished(site.close);

  const { panel, outcome, button, choose, fill, settled } = await open(`${site.url}/deep/er/`);
  await eventually(outcome).toHaveText("Fails");
  await choose("Tone");
  await button("Download 91 MB").click();
  await eventually(panel).toContainText(/could not be loaded.*\/deep\/er\/models\/.*404/s);
  const tried = site.requests.length;
  await fill("Output", "Typing does not try again.");
  await eventually(panel).toContainText("This check needs 1 model");
  await settled();
  expect(site.requests).toHaveLength(tried);

  const fromDisk = await open(pathToFileURL(join(folder, "index.html")).href);
  await eventually(fromDisk.outcome).toHaveText("Fails");
});

test("offers a download of what the user's cache lacks, and serves nothing else in it", async () => {
  const cache = newFolder();
  writeFileSync(join(cache, "notes.txt"), "private");
  const server = await serve([], { ADJUDGE_CACHE_DIR: cache });
  onTestFinished(server.close);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  for (const path of ["models/notes.txt", "models/dslim/distilbert-NER/config.json", "%"]) {
    expect((await fetch(server.url + path)).status).toBe(404);
  }
  const { panel, choose } = await open(server.url);
  await choose("Tone");
  await eventually(panel).toContainText(/91 MB, from huggingface.co.*Download 91 MB/);

  const taken = await playground("--port", new URL(server.url).port);
  expect(taken).toMatchObject({ code: 2, output: expect.stringContaining("Choose another") });
});

test("says how to mend a damaged model in the user's cache", async () => {
  const cache = newFolder();
  const file = join(cache, await findPreparedName(catalog.get("register").repository));
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, Buffer.alloc(1e6));
  const server = await serve([], { ADJUDGE_CACHE_DIR: cache });
  onTestFinished(server.close);
  const { panel, choose, button } = await open(server.url);
  await choose("Tone");
  await button("Load 1 MB").click();
  await eventually(panel).toContainText(/is damaged.*adjudge models pull/);
});

test("--out leaves another page alone", async () => {
  const file = join(newFolder(), "index.html");
  writeFileSync(file, "<title>Mine</title>");
  const { code, output } = await playground("--out", join(file, ".."));
  expect([code, readFileSync(file, "utf8")]).toEqual([2, "<title>Mine</title>"]);
  expect(output).toContain("some other page");
});

test.each([
  [["--port", "70000"], "0 to 65535"],
  [["--out", ""], "needs a folder"],
  [["--out", "site", "--port", "1"], "leave out --port"],
  [["--models-url", "file:///models"], "http or https"],
  [["--models-url", "https://me:secret@mirror.example"], "no credentials"],
])("refuses %j", async (args, words) => {
  const { code, output } = await playground(...args);
  expect([code, output]).toEqual([2, expect.stringContaining(words)]);
  expect(output).not.toContain("secret");
});

test("the shipped page holds no copy of a wasm module", () => {
  // How "\0asm" and its version begin in base64.
  const bundle = brotliDecompressSync(
    readFileSync(join(checkout, "pkg/pages/playground.js.br")),
  ).toString();
  expect(bundle.includes("AGFzbQE")).toBe(false);
});
