import { check } from "adjudge";
import { expect, test } from "vitest";
import { judge, scores } from "../support/judge-server.ts";

const vectors = { a: [1, 0], b: [0.8, 0.6], opposite: [-1, 0], odd: [0.1, 0.2, 0.3 + 1e-9] };
const embeddings = (text) => vectors[text];

class Client {
  self = this;
  #vectors = vectors;
  async embedQuery(text) {
    return Float32Array.from(this.#vectors[text]);
  }
}

test.each([embeddings, new Client()])(
  "uses the embeddings given, never the hosted judge",
  async (embeddings) => {
    const server = await judge(scores(1));
    const verdict = await check("a").toBeSemanticCloseTo("b", { embeddings, ...server.options() });
    expect(verdict).toMatchObject({ pass: false, score: expect.closeTo(0.8, 6), threshold: 0.85 });
    expect(server.requests).toEqual([]);
  },
);

test.each([
  [{ threshold: 0.8 }, true],
  [{ minSimilarity: 0.8 }, true],
  [{ minSimilarity: 0.81 }, false],
  [{ maxDistance: 0.2 }, true],
  [{ maxDistance: 0.19 }, false],
])("cosine 0.8 against %j", async (bound, pass) => {
  expect((await check("a").toBeSemanticCloseTo("b", { embeddings, ...bound })).pass).toBe(pass);
});

test("scores stay within 0 and 1, and equal texts reach 1", async () => {
  expect((await check("a").toBeSemanticCloseTo("opposite", { embeddings })).score).toBe(0);
  expect(await check("odd").toBeSemanticCloseTo("odd", { embeddings, threshold: 1 })).toMatchObject(
    { pass: true, score: 1 },
  );
  expect((await check("こんにちは").toBeSemanticCloseTo("こんにちは", { threshold: 1 })).pass).toBe(
    true,
  );
});

test.each([
  [{ embeddings: () => Promise.reject(new Error("quota")) }, /failed: quota/],
  [{ embeddings: () => [0, 0] }, /all-zero/],
  [{ embeddings: () => [NaN, 1] }, /finite numbers/],
  [{ embeddings: () => [[1, 0]] }, /finite numbers/],
  [{ embeddings: (text) => (text === "a" ? [1] : [1, 0]) }, /different lengths, 1 and 2/],
  [{ embeddings: {} }, /embedQuery/],
  [{ embeddings, threshold: 0.5, maxDistance: 0.5 }, /only one of/],
])("%o is an error under .not too", async (options, message) => {
  await expect(check("a").not.toBeSemanticCloseTo("b", options)).rejects.toThrow(message);
});
