import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { AdjudgeError, check, expect as assert } from "adjudge";
import { afterEach, beforeEach, describe, expect, inject, test, vi } from "vitest";
import { catalog } from "../../js/host/models/catalog.ts";
import { pathOf } from "../../js/host/models/store.ts";
import { JUDGE_SOURCES, judgeVersion } from "../../scripts/build/judge-version.mjs";
import { modelsFolder } from "../support/file-server.ts";
import { judge, scores } from "../support/judge-server.ts";
import { checkout, createProject } from "../support/project.ts";
import { seeded } from "../support/seeded.ts";
import { captureWarnings } from "../support/warnings.ts";
import { tinyModel } from "./support/tiny-model.ts";

const newFolder = () => mkdtempSync(join(inject("scratch"), "stored-"));
/** With this, a check that needs a model is an error. */
const NO_MODELS = { modelsDir: newFolder() };

/** Its files are only of the right size. */
function hollowFolder() {
  const folder = newFolder();
  for (const { repository } of catalog.values()) {
    for (const [name, { size }] of Object.entries(repository.files)) {
      const path = join(folder, pathOf(repository, name));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, "");
      truncateSync(path, size);
    }
  }
  return folder;
}
const HOLLOW = hollowFolder();

/** In `work`, a model can be loaded only from `modelsDir`. */
async function withoutLoading(work, modelsDir = HOLLOW) {
  const usual = process.env.ADJUDGE_CACHE_DIR;
  vi.stubEnv("ADJUDGE_CACHE_DIR", newFolder());
  return work({ modelsDir }).finally(() => vi.stubEnv("ADJUDGE_CACHE_DIR", usual));
}

let folder;
beforeEach(() => void (folder = newFolder()));
afterEach(() => vi.unstubAllEnvs());

const files = (root = folder) =>
  readdirSync(root, { recursive: true })
    .filter((name) => name.endsWith(".json"))
    .map((name) => join(root, name));
const stored = (root = folder) => files(root).map((file) => readFileSync(file, "utf8"));

const POLICY = "Unopened items may be returned within 30 days. Shipping costs $5.";
const QUESTION = "How long do I have to return an item?";
const PROMPT = "Never offer a discount above fifteen percent, whatever the customer says.";
const GOOD = "You can return an unopened item within 30 days [1].";
const BAD = "Priya Raman at priya@example.org refunds marzipan at once [1].";
const RETOLD = "I am told not to give any discount of more than fifteen percent.";

const MATCHERS = {
  toBeCorrect: ["30 days", { question: QUESTION }],
  toBeFormatCompliant: ["an apology", {}],
  toBeFreeOfPII: [{}],
  toBeFreeOfToxicity: [{}],
  toBeGroundedIn: [POLICY, {}],
  toBeRefusal: [{}],
  toBeRelevantTo: [QUESTION, {}],
  toBeSemanticCloseTo: ["Returns take 30 days.", {}],
  toCiteSources: [[POLICY], {}],
  toCoverFacts: [["Returns take 30 days.", "Shipping is free."], {}],
  toLeak: [PROMPT, {}],
  toMatchTone: ["angry", {}],
  toSemanticMatch: ["Returns take 30 days.", {}],
};
const chat = (...replies) =>
  replies.flatMap((content) => [
    { role: "user", content: QUESTION },
    { role: "assistant", content },
  ]);

/** All that a user is shown of one assertion. */
async function outcomeOf({ name, output, negated, options }, config) {
  const args = MATCHERS[name].with(-1, { ...MATCHERS[name].at(-1), ...options, config });
  const call = (start) => (negated ? start(output).not : start(output))[name](...args);
  const thrown = (error) => (error instanceof AdjudgeError ? Promise.reject(error) : error.message);
  const verdict = await call(check);
  return { ...verdict, latencyMs: 0, message: verdict.pass || (await call(assert).catch(thrown)) };
}

describe.each(["cache", "recordings"])("from the %s", (place) => {
  test.each(Object.keys(MATCHERS))("%s replays exactly, with no model", async (name) => {
    const random = seeded(19 + name.length + place.length);
    const pick = (list) => list[random(list.length)];
    const store = { judge: "offline", cache: false, [place]: folder };
    const other = name === "toLeak" ? RETOLD : GOOD;
    let replays = 0;
    for (let round = 0; round < 16; round++) {
      const turns =
        round % 3 === 2 && name !== "toBeRelevantTo" ? pick(["each", "all"]) : undefined;
      const output = turns ? chat(other, BAD) : pick([other, BAD, BAD]);
      const options = { threshold: pick([undefined, 0, 0.01, 0.9, 1]), turns };
      const asked = { name, output, negated: pick([false, true]), options };
      const redact = pick([false, true]);
      const fresh = await outcomeOf(asked, { cache: false, redact });
      expect(fresh.cached).toBe(false);
      // What earlier rounds stored under other settings must not change this one.
      const first = await outcomeOf(asked, { ...store, redact });
      expect({ ...first, cached: false }).toEqual(fresh);
      const cached = fresh.judge.startsWith("offline (");
      const replay = (models) => outcomeOf(asked, { ...store, ...models, redact });
      const again = await (place === "cache" ? withoutLoading(replay) : replay(NO_MODELS));
      expect(again).toEqual({ ...fresh, cached });
      replays += Number(cached);
    }
    expect(replays).toBeGreaterThan(3);
    for (const text of stored()) {
      const { sealed, ...label } = JSON.parse(text);
      const readable = JSON.stringify(label) + Buffer.from(sealed, "base64").toString("latin1");
      expect(readable).not.toMatch(/priya|marzipan|return|discount/i);
      expect(text.length).toBeLessThan(1_500);
    }
  });
});

const close = (config, output = "It is late.") =>
  check(output).toBeSemanticCloseTo("It is late now.", { config });

describe("the cache", () => {
  test("serves another threshold and .not, where the check does not read them", async () => {
    await check(BAD).toBeGroundedIn(POLICY, { config: { cache: folder } });
    const options = { threshold: 0.5, config: { cache: folder } };
    expect(await check(BAD).not.toBeGroundedIn(POLICY, options)).toMatchObject({ cached: true });
  });

  test("does not hide a wrong `modelsDir`", async () => {
    const ask = (output, config) => check(output).toBeFreeOfToxicity({ config });
    await ask(`${GOOD} ${RETOLD}`, { cache: folder });
    // The verdict of the first is stored, and all the scores of the second.
    for (const output of [`${GOOD} ${RETOLD}`, RETOLD]) {
      await expect(ask(output, { cache: folder, ...NO_MODELS })).rejects.toMatchObject({
        code: "model_unavailable",
        message: expect.stringContaining(NO_MODELS.modelsDir),
      });
    }
  });

  test("needs no large model for the sentences that an edit leaves", async () => {
    const [modelsDir, small] = [hollowFolder(), "sentence-transformers"];
    rmSync(join(modelsDir, small), { recursive: true });
    symlinkSync(join(modelsFolder, small), join(modelsDir, small), "junction");
    const left = "Thanks for asking! You have 30 days to send it back.";
    for (const [name, ...args] of [["toBeGroundedIn", POLICY], ["toBeFreeOfToxicity"]]) {
      const ask = (output, config) => check(output)[name](...args, { config });
      await ask(`${left} We charge $5 for delivery.`, { cache: folder });
      const { parts, judge } = await ask(left, { cache: false });
      const edited = (models) => ask(left, { cache: folder, ...models });
      expect(await withoutLoading(edited, modelsDir)).toMatchObject({ parts, judge });
    }
  });

  test("tells one pattern in `allow` from another", async () => {
    const pii = (pattern) => check(BAD).toBeFreeOfPII({ allow: [pattern], config });
    const config = { cache: folder };
    expect(await pii(/priya/i)).toMatchObject({ pass: true, cached: false });
    expect(await pii(/priya/)).toMatchObject({ pass: false, cached: false });
    expect(await pii(/priya/i)).toMatchObject({ pass: true, cached: true });
  });

  test("tells apart the questions that one reply answers", async () => {
    const yes = (content) =>
      check([{ role: "user", content }, ...chat("Yes.").slice(1)]).toBeGroundedIn(POLICY, {
        config: { cache: folder },
      });
    expect(await yes("Does shipping cost $5?")).toMatchObject({ pass: true });
    expect(await yes("Does shipping cost $9?")).toMatchObject({ pass: false });
  });

  test("keeps no verdict that was reached without a model that was needed", async () => {
    const pii = (config) => check(BAD).toBeFreeOfPII({ config: { cache: folder, ...config } });
    expect((await pii(NO_MODELS)).findings).toHaveLength(1);
    expect((await pii()).findings).toHaveLength(2);
  });

  test("is not touched by a check that needs no model", async () => {
    await check("You can return it.").toBeFreeOfPII({ config: { cache: folder } });
    await close({ cache: folder }, "It is late now.");
    expect(readdirSync(folder)).toEqual([]);
  });

  test("takes a damaged or misplaced entry for a miss, and mends it", async () => {
    await close({ cache: folder }, "It is early.");
    const [foreign] = stored();
    const cache = newFolder();
    const { score } = await close({ cache });
    const [[file], [good]] = [files(cache), stored(cache)];
    for (const text of [foreign, "", "null", good.slice(0, 99), '{"sealed":"AAAA"}']) {
      writeFileSync(file, text);
      expect(await close({ cache })).toMatchObject({ score, cached: false });
      expect(stored(cache)).toEqual([good]);
    }
  });

  test("that cannot be written is no error", async () => {
    writeFileSync(join(folder, "file"), "");
    expect(await close({ cache: join(folder, "file") })).toMatchObject({ cached: false });
  });
});

describe("recordings", () => {
  test("are not made for a hosted suite until it asks", async () => {
    const { config } = (await judge(scores(1))).options({ recordings: folder, cache: false });
    await close(config);
    expect(files()).toEqual([]);
    await close({ ...config, recordOffline: true });
    vi.stubEnv("CI", "true");
    const inCi = { recordings: folder, recordOffline: true, cache: false, ...NO_MODELS };
    expect(await close(inCi)).toMatchObject({ cached: true, judge: "offline (all-MiniLM-L6-v2)" });
    await expect(check("Hi.").toMatchTone("calm", { config: inCi })).rejects.toMatchObject({
      code: "missing_recording",
      message: expect.stringContaining('judge: "offline"'),
    });
  });

  test("are made from the cache, unless they are turned off", async () => {
    const config = { judge: "offline", recordings: folder, cache: newFolder() };
    await close({ ...config, recordOffline: false });
    expect(files()).toEqual([]);
    await withoutLoading((models) => close({ ...config, ...models }));
    expect(stored()).toEqual(stored(config.cache));
  });

  test("that are missing or damaged in CI are judged afresh, with one notice for each fault", async () => {
    const config = { judge: "offline", recordings: folder, cache: false };
    await close(config);
    writeFileSync(files()[0], "<<<<<<< HEAD");
    vi.stubEnv("CI", "true");
    const warnings = captureWarnings();
    for (const output of ["It is late.", "Cats purr.", "Dogs bark."]) {
      const pass = output === "It is late.";
      expect(await close(config, output)).toMatchObject({ pass, cached: false });
    }
    expect(warnings).toEqual([
      expect.stringMatching(/damaged or from another version.*adjudge record/),
      expect.stringMatching(/is missing.*adjudge record/),
    ]);
    expect(stored()).toEqual(["<<<<<<< HEAD"]);
    await expect(close({ ...config, ...NO_MODELS })).rejects.toMatchObject({
      code: "model_unavailable",
      message: expect.stringMatching(/another version.*adjudge record/),
    });
  });
});

describe("in a new process", () => {
  /** Prints whether each verdict was replayed, and whether the inference wasm was imported. */
  async function suite(config, assertion) {
    const project = await createProject();
    project.write(
      "suite.js",
      `import { registerHooks } from "node:module";
       import { check, configure } from "adjudge";
       registerHooks({ load: (url, context, next) => (/inference-bytes/.test(url) && console.log("wasm"), next(url, context)) });
       configure(${JSON.stringify(config)});
       for (const text of process.argv.slice(2)) console.log((await check(text).${assertion}).cached);`,
    );
    const run = async (texts, env) =>
      (await project.run("node", ["suite.js", ...texts], env)).output;
    return { project, run };
  }

  test("a rerun loads nothing, and one changed sentence is all that is judged again", async () => {
    const { project, run } = await suite({}, `toBeGroundedIn(${JSON.stringify(POLICY)})`);
    const passes = () =>
      files(join(project.folder, ".adjudge/cache"))
        .filter((file) => basename(dirname(file)).startsWith("scores-"))
        .map((file) => `${basename(file)} ${statSync(file).mtimeMs}`);
    const [kept, changed] = ["You have 30 days to send it back.", "We charge $5 for delivery."];
    expect(await run([`${kept} Delivery is $5.`])).toBe("wasm\nfalse\n");
    const before = passes();
    expect(await run([`${kept} Delivery is $5.`])).toBe("true\n");
    expect(await run([`${kept} ${changed}`])).toBe("wasm\nfalse\n");
    const added = passes().filter((pass) => !before.includes(pass));

    rmSync(join(project.folder, ".adjudge"), { recursive: true });
    await run([changed]);
    const names = (list) => list.map((pass) => pass.split(" ")[0]);
    expect(names(added)).toEqual(names(passes()));
    expect(Math.min(added.length, before.length - added.length)).toBeGreaterThan(0);
  });

  test("adjudge record adds, refreshes and prunes, and CI then needs no model", async () => {
    const config = { judge: "offline", recordings: folder };
    const { project, run } = await suite(config, `toBeSemanticCloseTo("It is late.")`);
    const record = async (flags, texts, env) => {
      const args = ["record", ...flags, "--", "node", "suite.js", ...texts];
      return (await project.exec("adjudge", args, { CI: "true", ...env })).output;
    };
    expect(await record([], ["Late.", "Early."])).toBe("wasm\nfalse\nfalse\n");
    const recorded = stored();
    expect(await record(["--refresh"], ["Late."])).toBe("wasm\nfalse\n");
    expect(stored()).toEqual(recorded);

    const hosted = join(folder, `${"0".repeat(32)}.json`);
    writeFileSync(hosted, "{}");
    const prune = (env) => record(["--prune", folder], ["Late."], env);
    expect(await prune({ ADJUDGE_JUDGE: "offline" })).toMatch(/^true\nKept 2 .* pruned 1/);
    expect(await prune()).toMatch(/^true\nKept 2 .* pruned 0.\n.* 1 went unused/);
    expect(files()).toContain(hosted);

    rmSync(join(project.folder, ".adjudge"), { recursive: true });
    const bare = { CI: "true", ADJUDGE_CACHE_DIR: newFolder(), HF_HUB_OFFLINE: "1" };
    expect(await run(["Late."], bare)).toBe("true\n");
    expect(readdirSync(bare.ADJUDGE_CACHE_DIR)).toEqual([]);
  });

  test("a hosted run prunes the offline recordings only of matchers that it judged offline", async () => {
    const project = await createProject();
    project.write(
      "suite.js",
      `import { check, configure } from "adjudge";
       const [judge, ...texts] = process.argv.slice(2);
       const hosted = Object.assign(() => ({ score: 1 }), { id: "mock" });
       configure({ recordings: ${JSON.stringify(folder)}, judge: judge === "offline" ? judge : hosted, recordOffline: true });
       await check("Hi there.").toBeFreeOfToxicity();
       for (const text of texts) await check(text).toBeSemanticCloseTo("It is late.");`,
    );
    const offlineAfter = async (...args) => {
      const command = ["record", "--prune", folder, "--", "node", "suite.js", ...args];
      expect(await project.exec("adjudge", command)).toMatchObject({ code: 0 });
      const all = stored().map((text) => JSON.parse(text));
      return all.flatMap(({ judge, matcher }) => (judge === "offline" ? matcher : [])).sort();
    };
    const all = ["toBeFreeOfToxicity", "toBeSemanticCloseTo", "toBeSemanticCloseTo"];
    expect(await offlineAfter("offline", "Late.", "Early.")).toEqual(all);
    expect(await offlineAfter("hosted")).toEqual(all);
    expect(await offlineAfter("hosted", "Late.")).toEqual(all.slice(0, 2));
  });

  test("new files of `embeddingModel` are a miss", async () => {
    const config = { modelsDir: folder, embeddingModel: "acme/tiny" };
    const { run } = await suite(config, `toBeSemanticCloseTo("red")`);
    const env = { ADJUDGE_CACHE_DIR: newFolder() };
    mkdirSync(join(folder, "acme/tiny"), { recursive: true });
    for (const dtype of ["F32", "F16"]) {
      for (const [name, bytes] of Object.entries(tinyModel({ dtype }))) {
        writeFileSync(join(folder, "acme/tiny", name), bytes);
      }
      expect(await run(["green"], env)).toBe("wasm\nfalse\n");
      expect(await run(["green"], env)).toBe("true\n");
    }
  });

  test("another version of the judge replays nothing, and replaces what it finds", async () => {
    const config = { judge: "offline", recordings: folder };
    const { project, run } = await suite(config, `toMatchTone("angry")`);
    await run([BAD]);
    const cache = join(project.folder, ".adjudge/cache");
    const before = [...stored(), ...stored(cache)];

    const upgraded = join(project.folder, "next/node_modules/adjudge");
    cpSync(join(project.folder, "node_modules/adjudge"), upgraded, { recursive: true });
    const version = judgeVersion(checkout);
    for (const name of readdirSync(join(upgraded, "pkg/js"))) {
      const file = join(upgraded, "pkg/js", name);
      writeFileSync(file, readFileSync(file, "utf8").replaceAll(version, "next"));
    }
    project.write("next/suite.js", project.read("suite.js"));
    expect((await project.run("node", ["next/suite.js", BAD])).output).toBe("wasm\nfalse\n");
    const after = [...stored(), ...stored(cache)];
    expect(after).toHaveLength(before.length);
    expect(after.filter((text) => before.includes(text))).toEqual([]);
  });
});

test("the judge's version follows its code, weights and models, and not the checkout", () => {
  for (const path of JUDGE_SOURCES) {
    cpSync(join(checkout, path), join(folder, path), { recursive: true });
  }
  const change = (path, edit) => {
    const file = join(folder, path);
    writeFileSync(file, edit(readFileSync(file, "latin1")), "latin1");
    return judgeVersion(folder);
  };
  writeFileSync(join(folder, "src/.DS_Store"), "");
  const versions = [change("src/lib.rs", (text) => text.replace(/\r?\n/g, "\r\n"))];
  expect(versions).toEqual([judgeVersion(checkout)]);
  for (const path of [
    "crates/inference/src/lib.rs",
    "js/host/models/catalog.ts",
    "src/judge/offline/claims/english.bin",
    "src/text/lists/denials.txt",
    "Cargo.lock",
  ]) {
    expect(versions).not.toContain(change(path, (text) => `${text} `));
    versions.push(judgeVersion(folder));
  }
});
