// An assertion as a test file. The visitor's texts appear only inside string literals, and their
// key does not appear at all.
import { redactTexts } from "../../../assert/redact.js";
import type { Assertion } from "./assertion.js";
import { configOf, type Judge } from "./judges.js";

export const RUNNERS = {
  vitest: {
    label: "Vitest",
    imports: 'import { expect, test } from "adjudge/vitest";',
    test: "test",
    command: "npx vitest run output.test.ts",
  },
  playwright: {
    label: "Playwright",
    imports: 'import { expect, test } from "adjudge/playwright";',
    test: "test",
    command: "npx playwright test output.spec.ts",
  },
  deno: {
    label: "Deno",
    imports: 'import { expect } from "adjudge";',
    test: "Deno.test",
    command: "deno test --allow-env --allow-read --allow-write --allow-net output.test.ts",
  },
};

export type Runner = keyof typeof RUNNERS;

/** Characters that end a line, or that would hide or reorder code in an editor. */
const UNSEEN = /[^\P{Cc}\n]|[\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Test tools search a file's text for these directives, inside strings too. */
const DIRECTIVE =
  /@(?=vitest|jest|module-tag|jsx)|(?<=source(Mapping)?URL)=|(?<=import)\.(?=meta)/g;

function escape(text: string): string {
  const units = text.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  return units.map((unit) => `\\u${unit}`).join("");
}

function literal(value: unknown): string {
  const indented = JSON.stringify(value, null, 2);
  const flat = indented.replace(/(?<=\[)\n *|\n *(?=\])/g, "").replace(/\n */g, " ");
  const json = flat.length > 70 ? indented : flat;
  return (
    json
      .replace(UNSEEN, escape)
      .replace(DIRECTIVE, escape)
      // In a literal, unlike in JSON, this key would set the prototype.
      .replace(/([{,]\s*)"__proto__":/g, '$1["__proto__"]:')
      .replaceAll("\n", "\n  ")
  );
}

function object(entries: [string, string][]): string {
  const properties = entries.map(([name, code]) => (name === code ? name : `${name}: ${code}`));
  const flat = properties.join(", ");
  return flat.length > 60 ? `{\n    ${properties.join(",\n    ")},\n  }` : `{ ${flat} }`;
}

function literals(values: object): [string, string][] {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => [name, literal(value)]);
}

/** A URL may carry a key: before its host, in its query, or as a part of its path. */
function isPublic(url: string): boolean {
  const configs = [[{ openaiBaseUrl: url, redact: false }]];
  try {
    return !/[@?#]/.test(url) && redactTexts([url], { configs })[0] === url;
  } catch {
    return false;
  }
}

/** The judge's configuration as code, and the variables that stand in for its secrets. */
function judgeSetup(judge: Judge): { config: [string, string][]; variables: string[] } {
  const { openaiApiKey, openaiBaseUrl: url, ...rest } = configOf(judge);
  const config = literals({ ...rest, anthropicApiKey: undefined });
  if (judge.kind === "offline") return { config, variables: [] };
  if (judge.kind === "openai") return { config, variables: ["OPENAI_API_KEY"] };
  if (judge.kind === "anthropic") return { config, variables: ["ANTHROPIC_API_KEY"] };
  const variables = openaiApiKey ? ["OPENAI_API_KEY"] : [];
  if (!url || !isPublic(url)) return { config, variables: ["OPENAI_BASE_URL", ...variables] };
  // The environment's key is not sent to a URL in the configuration unless it is passed on.
  if (openaiApiKey) config.unshift(["openaiApiKey", "process.env.OPENAI_API_KEY"]);
  return { config: [["openaiBaseUrl", literal(url)], ...config], variables };
}

export function testCode(assertion: Assertion, judge: Judge, runner: Runner): string {
  const { form, negated, values } = assertion;
  const { imports, test } = RUNNERS[runner];
  const { config, variables } = judgeSetup(judge);
  const constants = literals(values);
  const options = literals(assertion.options);
  if (config.length > 0) {
    constants.push(["config", object(config)]);
    options.push(["config", "config"]);
  }
  const [received, ...args] = Object.keys(values);
  if (options.length > 0) args.push(object(options));
  const [async, wait] = form.matcher.sync ? ["", ""] : ["async ", "await "];
  const matcher = `${negated ? "not." : ""}${form.name}`;
  return [
    imports,
    "",
    ...(variables.length > 0 ? [`// Set ${variables.join(" and ")} in the environment.`] : []),
    `${test}(${literal(matcher)}, ${async}() => {`,
    ...constants.map(([name, value]) => `  const ${name} = ${value};`),
    "",
    `  ${wait}expect(${received}).${matcher}(${args.join(", ")});`,
    "});",
    "",
  ].join("\n");
}
