// The manual's code compiles against the packed package, and its links lead somewhere.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { marked } from "marked";
import { beforeAll, describe, expect, test } from "vitest";
import * as inScope from "../../pkg/js/vitest.js";
import { checkout } from "../support/project.ts";
import { openInEditor, typedProject } from "../support/typed-project.ts";

const read = (path) => readFileSync(join(checkout, path), "utf8");

/** The checkout's files that match, whether or not they are committed yet. */
function filesOf(...patterns) {
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", ...patterns];
  const paths = execFileSync("git", args, { cwd: checkout, encoding: "utf8" }).split("\0");
  return paths.filter((path) => path && existsSync(join(checkout, path)));
}

function tokensOf(markdown, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(markdown), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

const PAGES = filesOf("README.md", "CHANGELOG.md", "docs/*.md", "examples/*.md");

/** A fragment has no import, and may use all that `adjudge/vitest` exports. */
function asModule(code) {
  if (/^import |require\(/m.test(code)) return code;
  const isFree = (name) => !new RegExp(`(const|let|function) ${name}\\b`).test(code);
  return `import { ${Object.keys(inScope).filter(isFree)} } from "adjudge/vitest"; ${code}`;
}

/** Each is a file named for its page and the line of its fence. */
function blocksOf(page, markdown = read(page)) {
  let at = -1;
  return tokensOf(markdown, "code").flatMap(({ lang = "", text }) => {
    const [extension] = lang.split(" ");
    if (!/^[jt]sx?$/.test(extension)) return [];
    at = markdown.indexOf(`\`\`\`${extension}`, at + 1);
    const line = markdown.slice(0, at).split("\n").length;
    return [[`${page}.${line}.${extension}`, asModule(text)]];
  });
}

describe("under strict", () => {
  const blocks = PAGES.flatMap((page) => blocksOf(page));
  const examples = filesOf("examples/*.ts", "examples/*.js").map((path) => [path, read(path)]);
  const wrong = blocksOf(
    "wrong.md",
    [
      'await expect(reply).toMatchTone("calm", { treshold: 1 });',
      "expect(undeclared).toBeRefusal();",
      'import { expect } from "adjudge";\ntest("its import is missing", () => expect(reply));',
      "const loose = (value) => value;",
    ]
      .map((code) => `\`\`\`ts\n${code}\n\`\`\`\n`)
      .join("\n"),
  );
  let editor;
  beforeAll(async () => {
    const project = await typedProject();
    project.copy("examples", "examples");
    const values = ["users-values.d.ts", read("tests/package/fixtures/users-values.d.ts")];
    editor = openInEditor(project, Object.fromEntries([values, ...blocks, ...examples, ...wrong]));
  });

  test.each([
    ["every block of the docs", blocks],
    ["every file of examples/", examples],
  ])("%s compiles", (_, files) => {
    expect(files.length).toBeGreaterThan(10);
    const errorsOf = ([name]) =>
      editor.errors(name).map(({ line, message }) => `${name}:${line}: ${message}`);
    expect(files.flatMap(errorsOf).join("\n")).toBe("");
  });

  test("a wrong block does not", () => {
    const underlined = wrong.map(([name]) => editor.errors(name).map(({ at }) => at));
    expect(underlined).toEqual([["treshold"], ["undeclared"], ["test"], ["value"]]);
  });
});

/** As GitHub makes them. */
function anchorsOf(page) {
  const slugs = tokensOf(read(page), "heading").map(({ text }) =>
    text
      .toLowerCase()
      .replace(/\]\(.*?\)|[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

function leadsSomewhere(from, link) {
  const [path, anchor] = decodeURI(link).split("#");
  const target = path ? posix.join(posix.dirname(from), path) : from;
  return existsSync(join(checkout, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

function brokenLinks(page, markdown = read(page)) {
  const links = tokensOf(markdown, "link", "image").map(({ href }) => href);
  const broken = links.filter((link) => !/^[a-z]+:/.test(link) && !leadsSomewhere(page, link));
  return broken.map((link) => `${page}: ${link}`);
}

test("every relative link and anchor leads somewhere", () => {
  expect(PAGES.flatMap((page) => brokenLinks(page))).toEqual([]);
  const table = "| [a](gone.md) | [b](#gone) | [c](../README.md) |\n| - | - | - |";
  expect(brokenLinks("docs/README.md", table)).toEqual([
    "docs/README.md: gone.md",
    "docs/README.md: #gone",
  ]);
});

test("every page that the source names exists", () => {
  const sources = filesOf("*.rs", "*.ts", "*.tsx", "*.js", "*.mjs", ":!tests");
  const named = sources.flatMap((file) =>
    Array.from(read(file).matchAll(/\bdocs\/[\w/-]+\.md(#[\w-]+)?/g), ([link]) => [file, link]),
  );
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter(([, link]) => !leadsSomewhere(".", link))).toEqual([]);
});
