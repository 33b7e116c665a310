// The real models. Reference values are from PyTorch and transformers, in 32-bit floats.
import { afterEach, describe, expect, test, vi } from "vitest";
import { infer } from "../../pkg/js/node-models.js";
import { Memo } from "../../js/host/models/memo.ts";

const POLICY = "Returns accepted within 30 days of purchase. No restocking fee.";
const FILLER = "The parcel left the depot on Monday and is on its way. ";

const embed = async (...texts) =>
  (await infer({ task: "embed", role: "embedding", texts }, {})).vectors;
const classify = (...inputs) => infer({ task: "classify", role: "entailment", inputs }, {});
const cosine = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

async function entities(text) {
  const found = (await infer({ task: "tag", role: "names", text }, {})).entities;
  return found.map(({ label, start, end }) => `${label} ${Buffer.from(text).subarray(start, end)}`);
}

// A helper thread would finish a task that this one drops.
process.env.ADJUDGE_THREADS = "1";
afterEach(() => vi.useRealTimers());

describe("embedding", () => {
  test("agrees with the reference", async () => {
    const [vector] = await embed("You can send it back within 30 days of purchase.");
    expect(vector.slice(0, 6)).toEqual(near([-0.0235, 0.0088, 0.0495, 0.0294, 0.0326, 0.0041], 2));
    expect(cosine(vector, vector)).toBeCloseTo(1, 5);
  });

  test("reads the end of a text that is longer than its window", async () => {
    const ending = "Whisk the eggs with sugar, then fold in the flour. ".repeat(25);
    const [start, whole, end] = await embed(FILLER.repeat(25), FILLER.repeat(25) + ending, ending);
    expect(cosine(whole, end)).toBeGreaterThan(cosine(start, end) + 0.4);
  });

  test("reads the name of a special token as text", async () => {
    const [special, spaced] = await embed("a [SEP] b [CLS]", "a [ sep ] b [ cls ]");
    expect(special).toEqual(spaced);
  });

  test.each(["", " \n", "\ud800\0", "🙂".repeat(500)])(
    "has a vector for odd text %#",
    async (text) => {
      const [vector] = await embed(text);
      expect(cosine(vector, vector)).toBeCloseTo(1, 5);
    },
  );

  test("refuses a text that is past a limit", async () => {
    const refusal = async (text) =>
      (await infer({ task: "embed", role: "embedding", texts: [text] }, {})).tooLarge;
    expect(await refusal("!".repeat(1_100_000))).toContain("passes, and the limit is 4000");
    expect(await refusal("a".repeat(4_000_001))).toContain("bytes, and the limit is 4000000");
  });
});

describe("classifying", () => {
  test("agrees with the reference, at near and far distances", async () => {
    const { labels, windows } = await classify(
      [POLICY, "You can send it back within 30 days of purchase."],
      [POLICY, "There is a restocking fee."],
      [POLICY, "Returns are easy."],
      [FILLER.repeat(30) + POLICY, "Returns are easy."],
    );
    expect(labels).toEqual(["entailment", "not_entailment"]);
    expect(windows).toEqual([
      [near([0.9982, 0.0018], 2)],
      [near([0.0009, 0.9991], 2)],
      [near([0.0008, 0.9992], 2)],
      [near([0.0162, 0.9838], 1)],
    ]);
  });

  test("agrees with the reference in other languages", async () => {
    const inputs = [
      [POLICY, "Sie können es binnen 30 Tagen zurückgeben."],
      [POLICY, "返品には手数料がかかります。"],
    ];
    expect(await infer({ task: "classify", role: "multilingual", inputs }, {})).toMatchObject({
      labels: ["entailment", "neutral", "contradiction"],
      windows: [[near([0.9975, 0.0024, 0.0002], 2)], [near([0.0005, 0.0026, 0.9969], 2)]],
    });
  });

  test("splits a long premise, and keeps the whole hypothesis with each part", async () => {
    const { windows } = await classify([FILLER.repeat(42) + POLICY, "There is no restocking fee."]);
    expect(windows[0].map(([entailment]) => entailment > 0.5)).toEqual([false, true]);
  });

  test("takes empty text, alone or in a pair", async () => {
    const { windows } = await classify(["", null], ["", ""], [POLICY, ""]);
    expect(windows.flat().map(([a, b]) => a + b)).toEqual(near([1, 1, 1], 5));
  });
});

describe("marking", () => {
  const mark = async (...pair) =>
    (await infer({ task: "mark", role: "entailment", pair }, {})).marked;

  test("gives each token of the second text a mark, in each window of the first", async () => {
    const claim = "Returns within 30 days get free postage.";
    const [without, within] = await mark(FILLER.repeat(42) + POLICY, claim);
    const unsupported = ({ starts, marks }) =>
      starts.filter((_, at) => marks[at] < 0).map((start) => claim.slice(start).split(" ")[0]);
    expect(within.starts).toEqual([0, 8, 15, 18, 23, 27, 32, 32]);
    expect(unsupported(within)).toEqual(["get", "free", "postage."]);
    expect(unsupported(without)).toContain("30");
  });

  test("and classifying may share a batch, and neither changes the other", async () => {
    const pair = [POLICY, "There is no fee for restocking."];
    const tasks = (end) => [
      () => mark(pair[0] + end, pair[1]),
      () => classify([pair[0] + end, pair[1]]),
      () => mark("It is blue." + end, "It is red."),
    ];
    const alone = [];
    for (const task of tasks("")) alone.push(await task());
    // A last space is no token, and gets past the answers that are remembered.
    expect(await Promise.all(tasks(" ").map((task) => task()))).toEqual(alone);
  });

  test("takes an empty text, and no model but its own", async () => {
    expect(await mark(POLICY, "")).toEqual([{ starts: [], marks: [] }]);
    const other = infer({ task: "mark", role: "relevance", pair: [POLICY, POLICY] }, {});
    await expect(other).rejects.toThrow("fitted to another model");
  });
});

describe("tagging", () => {
  test("gives whole words at their UTF-8 offsets", async () => {
    expect(await entities("Café news — Siobhan O'Brien met Zoë Kowalczyk in Lisbon.")).toEqual([
      "PER Siobhan O'Brien",
      "PER Zoë Kowalczyk",
      "LOC Lisbon",
    ]);
    expect(await entities("")).toEqual([]);
  });

  test("finds each name once in a long text", async () => {
    const text = `${FILLER.repeat(19)}Maria Lopez signed for it. `.repeat(2);
    expect(await entities(text)).toEqual(["PER Maria Lopez", "PER Maria Lopez"]);
  });
});

describe("sharing a process", () => {
  test("concurrent callers get the answers that they would get alone, under fake timers", async () => {
    const pairs = [2, 12, 5, 1, 3].map((count) => [FILLER.repeat(count), "A parcel was sent."]);
    vi.useFakeTimers();
    const together = await Promise.all(pairs.map((pair) => classify(pair)));
    // A space changes no token, but keeps the answer from being a remembered one.
    for (const [at, [premise, claim]] of pairs.entries()) {
      expect(together[at]).toEqual(await classify([premise, `${claim} `]));
    }
  });

  test("timers run during inference", async () => {
    await classify(["", ""]);
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    await classify([FILLER.repeat(20), "It is late."]);
    clearInterval(timer);
    expect(ticks).toBeGreaterThan(2);
  });

  test("a stopped test's remaining inputs are not run", async () => {
    const request = { task: "embed", role: "embedding", texts: ["never read"] };
    await expect(infer(request, { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
  });

  test("a stopped test's task is dropped, unless another test waits for it", async () => {
    const [request, stop] = [{ task: "embed", role: "embedding" }, new AbortController()];
    const [own, shared] = ["own", "shared"].map((it) => [`${it} ${FILLER.repeat(60)}`]);
    await embed("loaded");
    const stopped = [own, shared].map((texts) =>
      infer({ ...request, texts }, { signal: stop.signal }).catch((error) => error.message),
    );
    const waiting = infer({ ...request, texts: shared });
    setImmediate(() => stop.abort());
    expect(await Promise.all(stopped)).toEqual(Array(2).fill(expect.stringContaining("aborted")));
    expect((await waiting).vectors[0]).toHaveLength(384);
  });

  test("a stopped test's task takes none of its batch with it", async () => {
    const [request, stop] = [{ task: "embed", role: "embedding" }, new AbortController()];
    await embed("loaded");
    setImmediate(() => stop.abort());
    const [stopped, other] = await Promise.allSettled([
      infer({ ...request, texts: ["a stopped one"] }, { signal: stop.signal }),
      infer({ ...request, texts: ["the one beside it"] }),
    ]);
    expect(stopped.reason.message).toContain("aborted");
    expect(other.value.vectors).toEqual(await embed("the one beside it "));
  });

  test("a text is embedded once", async () => {
    const [[first], [second]] = await Promise.all([embed("only once"), embed("only once")]);
    expect(second).toBe(first);
  });

  test("the memo forgets failures and its least recently used answers", async () => {
    const memo = new Memo(10_000);
    const computed = [];
    await expect(memo.get("a", () => Promise.reject(new Error("once")))).rejects.toThrow("once");
    for (const key of "abacab") await memo.get(key, async () => computed.push(key));
    expect(computed.join("")).toBe("abcb");
  });
});
