import { check } from "adjudge";

export const byRules = { allow: ["name", "address"] };

/** What a judge is shown when `assert` is given a config. */
export async function shownBy(assert) {
  const prompts = [];
  const judge = (prompt) => (prompts.push(prompt), { reasoning: "Fine.", score: 1 });
  await assert({ judge });
  const part = (prompt, name) =>
    new RegExp(`<${name}-\\w+>\\n([^]*)\\n</${name}-`).exec(prompt)?.[1];
  return prompts.map((prompt) => ({
    output: part(prompt, "output"),
    conversation: part(prompt, "conversation"),
  }));
}

export async function finalText(value) {
  return (await shownBy((config) => check(value).toSatisfyRubric("is fine", { config })))[0]
    ?.output;
}

export async function allSaid(value) {
  return (await shownBy((config) => check(value).toMatchTone("calm", { config })))[0]?.output;
}

export async function emailsIn(value, options) {
  const config = { redact: false };
  const { findings } = await check(value).toBeFreeOfPII({ ...byRules, config, ...options });
  return findings.map(({ quote }) => quote);
}

export const user = (content) => ({ role: "user", content });
export const assistant = (content, more) => ({ role: "assistant", content, ...more });
