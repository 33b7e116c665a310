// What an editor shows of the packed package: hover text, inferred types and errors.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { matchers } from "adjudge";
import { beforeAll, describe, expect, test } from "vitest";
import { openInEditor, typedProject } from "../support/typed-project.ts";

const TSC = createRequire(import.meta.url).resolve("typescript/bin/tsc");
const NAMES = Object.keys(matchers);
const EXPECTS = ['expect("")', 'expect("").not', 'expect(Promise.resolve("")).resolves'];
const SOFT = [...EXPECTS, 'expect.soft("")', 'expect.soft("").not', 'expect.poll(() => "")'];
const PLAIN = ['expect("")', 'expect("").not', 'check("")', 'check("").not'];

const RUNNERS = {
  "vitest.ts": [
    'import { asEvaluator, expect } from "adjudge/vitest";',
    [...SOFT, "asEvaluator", 'asEvaluator.of("a").not'],
  ],
  "own-vitest.ts": ['import "adjudge/vitest/setup"; import { expect } from "vitest";', SOFT],
  "langsmith.ts": ['import { expect } from "adjudge/langsmith";', SOFT],
  "playwright.ts": [
    'import { expect, type Locator } from "adjudge/playwright"; declare const log: Locator;',
    [...SOFT, "expect(log)", "expect(log).not"],
  ],
  "jest.cts": [
    `import { expect } from "@jest/globals"; import type { Matchers as Ours } from "adjudge";
    declare module "expect" { interface Matchers<R> extends Ours<R> {} }`,
    EXPECTS,
  ],
  "plain.ts": ['import { check, expect } from "adjudge";', PLAIN],
  "plain-commonjs.cts": ['import { check, expect } from "adjudge";', PLAIN],
};

const calls = (subjects) => subjects.flatMap((subject) => NAMES.map((name) => [subject, name]));
const sourceOf = ([head, subjects]) =>
  [head, ...calls(subjects).map(([subject, name]) => `${subject}.${name}();`)].join("\n");

const EVALS = `import { asEvaluator, configure, describe, expect, test } from "adjudge/vitest";
  import { type Evaluator, loadDataset } from "adjudge/vitest";
  import { expect as inPlaywright, test as playwright } from "adjudge/playwright";
  import * as ls from "adjudge/langsmith";
  declare function ask(input: { q: string }): Promise<{ answer: string }>;
  const input = { q: "" };
`;

/** The type of what follows the `§`. */
const INFERRED = [
  ['test("", { input, evaluators: [({ §input }) => 1] }, (it) => ask(it))', "q: string"],
  ['test("", { input, evaluators: [(it, _) => it.§q === ""] }, (it) => ask(it))', "q: string"],
  [
    'test("", { input, expected: 1, evaluators: [({ §expected }) => 1] }, (it) => ask(it))',
    "number",
  ],
  ['test("", { input, evaluators: [({ §output }) => 1] }, ask)', "answer: string"],
  [
    'test("", { input, evaluators: [(_, §output) => 1] }, (it: typeof input) => ask(it))',
    "answer: string",
  ],
  [
    'test("", { input, evaluators: [asEvaluator.toAnswer(({ §input }) => "")] }, (it) => ask(it))',
    "q: string",
  ],
  [
    'test("", { input, evaluators: [asEvaluator.toCoverFacts(({ §output }) => "")] }, ask)',
    "answer: string",
  ],
  [
    'test("", { input, evaluators: [asEvaluator.toCoverFacts(({ §output }) => "")] }, (it) => ask(it))',
    "any",
  ],
  ['test("", { input, evaluators: [asEvaluator.toBeRefusal()] }, (§it) => ask(it))', "q: string"],
  [
    'test.each([{ input }])("", { evaluators: [({ §input }) => 1] }, (row) => ask(row.input))',
    "q: string",
  ],
  ['test.each([input])("", { evaluators: [({ §output }) => 1] }, ask)', "answer: string"],
  [
    'test.each([input])("", { evaluators: [asEvaluator.toAnswer(({ §input }) => "")] }, (it) => ask(it))',
    "q: string",
  ],
  [
    'test.each([] as Record<string, string>[])("", { evaluators: [({ §input }) => 1] }, () => 1)',
    "input: any",
  ],
  ['test("", { input, evaluators: [({ §output }) => 1] }, () => ask(input))', "answer: string"],
  [
    'test<typeof input, number>("", { input, evaluators: [({ §output }) => 1] }, (it) => it.q.length)',
    "output: number",
  ],
  [
    'type Row = { input: typeof input }; test.each([] as Row[])("", { evaluators: [({ §output }) => 1] }, (row: Row) => ask(row.input))',
    "answer: string",
  ],
  [
    'test.each([{ input }])<number>("", { evaluators: [({ §output }) => 1] }, (row) => row.input.q.length)',
    "output: number",
  ],
  [
    'describe("", () => {}, {} as object); describe("", { enableTestTracking: false, §timeout: 1 }, () => {})',
    "number",
  ],
  [
    'for (const §it of [[{ id: 1 }], new Map(), input]) expect("").toBeGroundedIn(it); expect("").toBeGroundedIn({ a: 1 })',
    "q: string",
  ],
  ['asEvaluator.toAnswer(({ §input }) => "")', "any"],
  [
    'test.each(loadDataset<typeof input>("a.csv"))("", { evaluators: [({ §output }) => 1] }, ask)',
    "answer: string",
  ],
  [
    'test.each([{ input }])("", { evaluators: [({ §output }) => 1] }, ({ input }: { input: { q: string } }) => ask(input))',
    "answer: string",
  ],
  [
    'const typed: Evaluator<any, { answer: string }> = () => 1; test("", { input, evaluators: [typed, ({ §output }) => 1] }, (it) => ask(it))',
    "answer: string",
  ],
];

/** The one error must underline the word after the `§`. */
const WRONG = [
  'expect("").toMatchTone("calm", { §treshold: 1 })',
  'expect("").not.toBeGroundedIn("", { config: { §timeout: "1" } })',
  'expect("").toHaveToolCalls(["a"], { §orderd: true })',
  'inPlaywright("").toBeFreeOfPII({ §alow: [] })',
  "playwright.use({ judgeConfig: { §modle: 1 } })",
  "asEvaluator.toBeRefusal({ §treshold: 1 })",
  "configure({ §timout: 1 })",
  'test("", { input, §evaluaters: [] }, (it) => ask(it))',
  'test("", { input, §repetitions: "3" }, ask)',
  'test("", { §repetitons: 3 }, () => {})',
  'test.concurrent.skip("", { input, §minPassRate: "all" }, ask)',
  'test.skipIf(true)("", { input, §expectd: 1 }, ask)',
  'test.extend({ n: 1 })("", { input, §expectd: 1 }, ask)',
  'test.each([{ input }])("", { §evaluaters: [] }, (row) => ask(row.input))',
  'test.for([{ input }])("", { §repetitions: "3" }, (row) => ask(row.input))',
  'test("", { input, evaluators: [({ output }) => output.§text] }, ask)',
  'const typed: Evaluator<any, number> = () => 1; test("", { input, evaluators: [typed] }, (it) => §it)',
  'describe("", { minScores: { §exact: "1" } }, () => {})',
  'describe.skip("", () => {}, { §repetitions: "3" })',
  'describe.variants({ a: 1 })("", { §minScores: 1 }, () => {})',
  'describe("", { §minScore: { a: 1 } }, () => {})',
  'describe("", { §timeot: 5 }, () => {})',
  'describe("", () => {}, { evaluators: [], §thresholds: {} })',
  'describe.variants({ a: 1 })("", { §evaluator: [] }, () => {})',
  'const later = ask(input); expect("").toBeGroundedIn(§later)',
  'const later = ask(input); inPlaywright("").toCiteSources(§later)',
  'ls.test("", { inputs: {}, config: { §repetitions: "3" } }, () => {})',
];

const unmarked = (code) => EVALS + code.replace("§", "");
const numbered = (name, all) => all.map((code, index) => [`${name}-${index}.ts`, unmarked(code)]);

let editor;
beforeAll(async () => {
  const files = [
    ...Object.entries(RUNNERS).map(([file, runner]) => [file, sourceOf(runner)]),
    ...numbered(
      "inferred",
      INFERRED.map(([code]) => code),
    ),
    ...numbered("wrong", WRONG),
  ];
  editor = openInEditor(await typedProject(), Object.fromEntries(files));
});

test.each(Object.keys(RUNNERS))(
  "in %s, every matcher shows what it checks and an example",
  (file) => {
    const source = sourceOf(RUNNERS[file]);
    const silent = calls(RUNNERS[file][1]).filter(([subject, name]) => {
      const call = `\n${subject}.${name}`;
      const { says, shows } = editor.hover(file, source.indexOf(`${call}(`) + call.length - 1);
      return !says.startsWith("Passes when") || !shows.includes(`.${name}(`);
    });
    expect(silent.map((call) => call.join("."))).toEqual([]);
  },
);

describe("evaluators are typed from their test", () => {
  test.each(INFERRED.map((row, index) => [...row, `inferred-${index}.ts`]))(
    "%s",
    (code, type, file) => {
      expect(editor.hover(file, EVALS.length + code.indexOf("§")).type).toContain(type);
      expect(editor.errors(file)).toEqual([]);
    },
  );
});

describe("an error points at the wrong option, in a few lines", () => {
  test.each(WRONG.map((code, index) => [code, `wrong-${index}.ts`]))("%s", (code, file) => {
    const errors = editor.errors(file);
    expect(
      errors.map(({ at }) => at),
      errors[0]?.message,
    ).toEqual([/§(\w+)/.exec(code)[1]]);
    expect(errors[0].message.split("\n").length, errors[0].message).toBeLessThanOrEqual(4);
  });
});

test("the declarations compile without skipLibCheck", async () => {
  const project = await typedProject();
  const entries = ["adjudge", "adjudge/vitest", "adjudge/langsmith", "adjudge/playwright"];
  project.write("all.ts", entries.map((entry) => `import "${entry}";`).join(""));
  const flags = [
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--types",
    "node",
    "--listFiles",
    "all.ts",
  ];
  const { stdout } = spawnSync(process.execPath, [TSC, ...flags], { cwd: project.folder });
  const lines = String(stdout).split("\n");
  expect(lines.join()).toContain("adjudge/pkg/wasm/run.d.ts");
  expect(lines.filter((line) => /^[^(]*adjudge\/pkg\/.*: error/.test(line))).toEqual([]);
});
