import { mkdirSync, mkdtempSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { check } from "adjudge";
import { expect, inject, test, vi } from "vitest";
import { modelsFolder } from "../support/file-server.ts";

// The default model under another name stands for a user's own, which saves a large download.
const modelsDir = mkdtempSync(join(inject("scratch"), "models-"));
mkdirSync(join(modelsDir, "acme"));
symlinkSync(
  join(modelsFolder, "sentence-transformers/all-MiniLM-L6-v2"),
  join(modelsDir, "acme/mine"),
  "junction",
);
vi.stubEnv("ADJUDGE_CACHE_DIR", join(modelsDir, "cache"));

const config = { modelsDir, embeddingModel: "acme/mine" };
const spanish = (days) =>
  `Puede devolver el producto en un plazo de ${days} días después de la compra.`;

test("a named model judges both semantic matchers, in any language", async () => {
  const reworded = "Puede devolver el producto en un plazo de 30 días desde la compra.";
  for (const name of ["toBeSemanticCloseTo", "toSemanticMatch"]) {
    const verdict = await check(spanish(30))[name](reworded, { config });
    expect(verdict).toMatchObject({ pass: true, judge: "offline (mine)" });
    expect(
      (await check(spanish(30))[name]("Los gatos duermen todo el día.", { config })).pass,
    ).toBe(false);
    await expect(check("Ваш заказ отправлен.")[name](reworded)).rejects.toThrow("`embeddingModel`");
  }
  expect((await check(spanish(30)).toSemanticMatch(spanish(90), { config })).score).toBe(0);
});

test("two folders' models of one name give their own answers", async () => {
  const other = mkdtempSync(join(inject("scratch"), "models-"));
  mkdirSync(join(other, "acme"));
  const reranker = join(modelsFolder, "cross-encoder/ms-marco-MiniLM-L6-v2");
  symlinkSync(reranker, join(other, "acme/mine"), "junction");
  const score = async (config) =>
    (await check("Your parcel is on its way.").toBeSemanticCloseTo("Cats sleep.", { config }))
      .score;
  expect(await score({ ...config, modelsDir: other, cache: false })).toBeGreaterThan(0.5);
  expect(await score({ ...config, cache: false })).toBeLessThan(0.2);
});

test.each([
  { embeddingModel: "acme/mine" },
  { modelsDir, embeddingModel: "acme/other" },
  { modelsDir, embeddingModel: "../x" },
])("a model that is neither known nor in modelsDir is an error: %j", async (config) => {
  await expect(check("A cat.").toBeSemanticCloseTo("A dog.", { config })).rejects.toThrow(
    /`modelsDir` has no/,
  );
});
