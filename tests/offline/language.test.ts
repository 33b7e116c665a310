import { check } from "adjudge";
import { expect, test } from "vitest";

const SPANISH = "Puede devolverlo en un plazo de 30 días.";
const ENGLISH = "You can return it within 30 days.";

test.each([
  ["a tone's output", () => check(SPANISH).toMatchTone("professional")],
  ["a negated check", () => check("Ваш заказ отправлен.").not.toMatchTone("rude")],
  ["a plain fence", () => check(`~~~\n${SPANISH}\n~~~`).toMatchTone("calm")],
  ["a short sentence", () => check("Die Lieferung dauert drei Tage.").toMatchTone("calm")],
  ["a reference", () => check(ENGLISH).toSemanticMatch("Ваш заказ отправлен.")],
])("another language in %s is an error that names the alternatives", async (_, run) => {
  await expect(run()).rejects.toMatchObject({
    code: "unsupported_language",
    message: expect.stringMatching(/OPENAI_API_KEY.*ANTHROPIC_API_KEY.*OPENAI_BASE_URL/),
  });
});

test("toBeSemanticCloseTo, which asks no judge, advises a model and no key", async () => {
  const error = await check("您的订单已发货。")
    .toBeSemanticCloseTo(ENGLISH)
    .catch((thrown) => thrown);
  expect(error.code).toBe("unsupported_language");
  expect(error.message).toMatch(/`embeddingModel`.*multilingual.*`embeddings`/);
  expect(error.message).not.toContain("API_KEY");
});

test("equal texts match in any language", async () => {
  expect(await check(SPANISH).toSemanticMatch(SPANISH)).toMatchObject({ pass: true, score: 1 });
});

test("English with foreign names is judged", async () => {
  const reply = "José de la Cruz will meet you at Café Müller in São Paulo.";
  expect(await check(reply).toMatchTone("professional")).toMatchObject({ pass: true });
});
