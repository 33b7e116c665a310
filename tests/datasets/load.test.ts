import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadDataset } from "adjudge/vitest";
import { expect, inject, test } from "vitest";
import { seeded } from "../support/seeded.ts";
import { readDataset } from "../../js/evals/datasets/index.ts";
import { checkout, run } from "../support/project.ts";

const folder = mkdtempSync(join(inject("scratch"), "datasets-"));

function file(extension, content) {
  const path = join(folder, `rows.${extension}`);
  writeFileSync(path, content);
  return path;
}

const AB = [{ a: "1", b: "2" }];
const PERU = [{ input: "Perú", expected: "Lima" }];
const latin1 = (text) => Buffer.from(text, "latin1");
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");
const workbook = (name) => join(import.meta.dirname, "fixtures", name);

test.each([
  ["csv", '\uFEFFa,b\r\n"1, 2","x\ny"\r\n', [{ a: "1, 2", b: "x\ny" }]],
  [
    "csv",
    "a,b,c,d,e\n007,N/A,null,1.10, x ",
    [{ a: "007", b: "N/A", c: "null", d: "1.10", e: " x " }],
  ],
  ["csv", "a;b\r1,5;2\r", [{ a: "1,5", b: "2" }]],
  ["csv", '"a";"b, c"\n"1";"2"', [{ a: "1", "b, c": "2" }]],
  ["csv", "a;b, c\n1;2", [{ a: "1", "b, c": "2" }]],
  ["CSV", "a\tb\n1\t2", AB],
  ["csv", "sep=|\r\na|b\r\n1|2", AB],
  ["csv", "\n,,\na,b,\n\n1,2,\n,,\n  \n", AB],
  ["csv", ",a,b\n,1,2", AB],
  ["csv", ",a,b\n0,1,2", [{ "": "0", ...AB[0] }]],
  ["csv", 'a, b\n1, " 2, 3"\n', [{ a: "1", b: " 2, 3" }]],
  ["csv", 'a,b\n5" disk,"say ""hi"""', [{ a: '5" disk', b: 'say "hi"' }]],
  ["csv", "a\nx; y\nz", [{ a: "x; y" }, { a: "z" }]],
  ["csv", "__proto__,b\n1,", [JSON.parse('{"__proto__":"1","b":""}')]],
  ["tsv", "a;b\n1;2", AB],
  ["tsv", "a\nx, y\nz, w", [{ a: "x, y" }, { a: "z, w" }]],
  ["tsv", 'a\tb\n"Hi," I said\t1,2;3', [{ a: '"Hi," I said', b: "1,2;3" }]],
  [
    "jsonl",
    '\uFEFF{"a":"x\u2028y"}\r\n\r\n{"a":[1.5,null]}\r\n\r\n',
    [{ a: "x\u2028y" }, { a: [1.5, null] }],
  ],
  ["jsonl", '{"id":12345678901234567891}', [{ id: "12345678901234567891" }]],
  ["json", '// rows\n[{"a":"1","b":"2",},]', AB],
  ["json", '{"rows":[{"a":"1","b":"2"}]}', AB],
  ["csv", latin1("input,expected\r\nPer\xfa,Lima\r\n"), PERU],
  ["csv", latin1("a;b\nIt\x92s \x805;\x93na\xefve\x94"), [{ a: "It’s €5", b: "“naïve”" }]],
  ["csv", latin1("a\n\xa320"), [{ a: "£20" }]],
  ["txt", utf16("input\texpected\r\nPerú\tLima\r\n"), PERU],
  ["csv", utf16("a,b\n🚀,2").swap16(), [{ a: "🚀", b: "2" }]],
  ["json", utf16('[{"a":"1","b":"2"}]'), AB],
  ["csv", "Capitals\ninput,expected\nPerú,Lima", PERU],
  ["csv", "Questions,\n,\nINPUT,EXPECTED\nPerú,Lima", PERU],
  ["csv", "Evals, May\nBy support\nInput;Expected\nPerú;Lima", PERU],
  ["csv", "Saved,Monday,\nid,input,expected\n1,Perú,Lima", [{ id: "1", ...PERU[0] }]],
  ["csv", "Title,\na,b\n1,2", AB],
  ["csv", "My title\na;b\n1;2", AB],
  ["csv", "Evals\n\ninput\nx", [{ input: "x" }]],
  ["csv", "my_word\nsay it\ntext", [{ my_word: "say it" }, { my_word: "text" }]],
  ["csv", "word\nSay it\nYes;no", [{ word: "Say it" }, { word: "Yes;no" }]],
  ["csv", "topic,mood\nbilling,angry", [{ topic: "billing", mood: "angry" }]],
  ["csv", "word,label\ncat,animal", [{ word: "cat", label: "animal" }]],
  ["csv", "input,Is it right?\nHi.,yes", [{ input: "Hi.", "Is it right?": "yes" }]],
  ["csv", "country,capital\nPeru,Lima", [{ country: "Peru", capital: "Lima" }]],
  ["csv", "Frage,Antwort\nWo?,Hier", [{ Frage: "Wo?", Antwort: "Hier" }]],
  ["csv", "Input,input\n1,2", [{ Input: "1", input: "2" }]],
  ["jsonl", '{"Input":"Perú","Expected":"Lima"}', PERU],
  ["yaml", "# rows\n- input: Perú\n  expected: Lima\n", PERU],
  ["yml", "tests:\n  - &a { a: '1' }\n  - { <<: *a, b: '2' }", [{ a: "1" }, ...AB]],
  ["yaml", "a: |\n  x\n  y\n---\na: [1.5, true, ~]", [{ a: "x\ny\n" }, { a: [1.5, true, null] }]],
  [
    "yaml",
    "- { a: no, b: 007, c: 2024-01-31, d: 12345678901234567891 }",
    [{ a: "no", b: "007", c: "2024-01-31", d: "12345678901234567891" }],
  ],
])("reads the %s %j", (extension, content, rows) => {
  expect(loadDataset(file(extension, content))).toEqual(rows);
});

test.each([
  [
    "csv",
    'a,b\r\n"x\r\ny",2\r\n\r\n1\r\n',
    "rows.csv:5: the number of cells is 1 here, and 2 in the header on line 1",
  ],
  ["csv", "a,b\n1,2,3", "rows.csv:2: the number of cells is 3 here"],
  ["csv", 'a,b\n1,2\n"open,2\n3,4\n', "rows.csv:3: a cell that opens with a quote"],
  ["csv", 'a,b\n"open,2\n"next",4\n', "rows.csv:2: a cell that opens with a quote"],
  ["csv", "a,a\n1,2", "rows.csv:1: column 2 has the name of an earlier column"],
  ["csv", "a,b\n1,2\na,b\n3,4", "rows.csv:3: this row repeats the header"],
  ["csv", "a,b;c\n1,2;3", "Name one as `delimiter`"],
  ["csv", "Title\na;b\n1;2", /rows.csv:1: the header has one column.*headerLine/],
  ["csv", "Evals, May\n\ninput,expected\n1,2", /rows.csv:1: .* a title.*`headerLine: 3`/],
  ["csv", "Evals, May, draft\na,b\n1,2", /rows.csv:2: .*If a title is above/],
  ["csv", "a,b\n1,2\n\nSaved on Monday", /rows.csv:4: .*a note or total/],
  ["csv", "a,b\n", "it has no rows"],
  ["csv", "What is the capital of Peru?,Lima\nAnd of Chile?,Santiago", /:1: .*no header/],
  ["csv", "Evals\ninput\na\nb", /a title.*`headerLine: 2`/],
  ["csv", "Question,Reference\ninput,expected\na,b", /a title.*`headerLine: 2`/],
  ["csv", "Peru,Lima\nChile,Santiago", /no header.*`headerLine: 1`/],
  ["csv", "great,positive\nfine,positive", "no header"],
  ["csv", "Reset my password,account\nWhere is it?,shipping", "no header"],
  ["csv", "hello,1\nbye,0", "no header"],
  ["txt", "Say hello.\nSay goodbye.", "no header"],
  ["csv", "utterance\nHello, world\nHi, there", "the header has one column"],
  ["csv", "Where is it?,question\nThanks a lot!,praise", "no header"],
  ["csv", "refund,query\nWhere is it?,query", "no header"],
  ["csv", "Summarize this text\nWrite a poem", "no header"],
  ["csv", latin1("a\n\xc3\xe4\xe5 \xec\xee\xe9 \xe7\xe0\xea\xe0\xe7"), '"windows-1251"'],
  ["csv", latin1("a\nPaczka zosta\xb3a wys\xb3ana. Prosz\xea zmieni\xe6 adres"), '"windows-1250"'],
  ["csv", Buffer.concat([Buffer.from("a\né\nè\n"), latin1("\xe9")]), ":4: this line is not UTF-8"],
  ["csv", Buffer.from("a,b\n1,2", "utf16le"), "it is not text"],
  ["csv", utf16("a,b\n1,2").subarray(0, -1), "it is not valid UTF-16LE"],
  ["yaml", "- a: 1\n- a: 1\n  a: 2", "rows.yaml:3: invalid YAML: duplicate"],
  ["yaml", "- a: 1\n- b", "rows.yaml:2: a row must have named fields"],
  ["yaml", "a: 1", "must be a list of rows"],
  ["yaml", `- a: ${"[".repeat(100_000)}`, "rows.yaml:1: invalid YAML"],
  ["yaml", "# nothing", "it has no rows"],
  ["jsonl", '{"a":1}\n\n{"a" 1}', "rows.jsonl:3: invalid JSON at column 6: colon expected"],
  ["jsonl", '{"a":1}\n7', "rows.jsonl:2: a row must be an object"],
  ["jsonl", `{"a":${"[".repeat(100_000)}`, "nested more than 100 deep"],
  ["json", '[\n{"a":1},\n{"a":1,\n"a":2}]', "rows.json:4: an object has two fields of one name"],
  ["json", '{"a":1}\n{"a":2}', /rows.json:2: .*name the file .jsonl/],
  ["json", '{"input":"x","messages":[{}]}', "must be an array of rows"],
  ["json", "```json\n[]\n```", "rows.json:1: this is a Markdown code fence"],
  ["json", '[{"a":NaN}]', "write null for NaN"],
  ["xlsx", "PK", "it is not a whole .xlsx workbook"],
  ["xls", "", "must end in .csv"],
])("refuses broken %s, case %#", (extension, content, message) => {
  expect(() => loadDataset(file(extension, content))).toThrow(message);
});

test("takes options and a URL, and explains bad ones", () => {
  const path = file("txt", "Title\n\na|b\n1|2");
  const options = { format: "csv", delimiter: "|", headerLine: 3 };
  expect(readDataset(pathToFileURL(path), options)).toEqual([{ line: 4, row: AB[0] }]);
  const words = file("csv", "a,b\ninput,output");
  expect(loadDataset(words, { headerLine: 1 })).toEqual([{ a: "input", b: "output" }]);
  expect(() => loadDataset(path, { delimeter: "|" })).toThrow("Did you mean `delimiter`?");
  expect(() => loadDataset(path, { headerLine: 0 })).toThrow("counted from 1");
  expect(() => loadDataset("missing.csv")).toThrow("no such file. A relative path starts at");
});

test.each([
  ["windows-1250", "t\xf5r\xf6l", "tőröl"],
  ["macintosh", "caf\x8e", "café"],
])("%s is read where it is named", (encoding, bytes, a) => {
  const path = file("csv", latin1(`a\n${bytes}`));
  expect(loadDataset(path, { encoding })).toEqual([{ a }]);
});

test("an option settles what is in doubt", () => {
  const capitals = file("csv", "Country,Capital\nPeru,Lima");
  expect(loadDataset(capitals, { headerLine: 1 })).toEqual([{ Country: "Peru", Capital: "Lima" }]);
  const polish = file("csv", latin1("a\nprosz\xea"));
  expect(() => loadDataset(polish, { encoding: "polish" })).toThrow("`encoding` must be a name");
  expect(() => loadDataset(polish, { sheet: "a" })).toThrow("only a workbook has sheets");
});

test("a capitalised column can be read as written, and in lower case", () => {
  const [restyled] = loadDataset(file("csv", "Input,TOPIC,userId\n1,2,3"));
  expect(restyled).toStrictEqual({ input: "1", topic: "2", userId: "3" });
  expect([restyled.Input, restyled.TOPIC]).toEqual(["1", "2"]);
  const [own] = loadDataset(file("csv", "Question,SKU\n1,2"));
  expect(own).toStrictEqual({ Question: "1", SKU: "2" });
  expect([own.question, own.sku]).toEqual(["1", "2"]);
});

test("a sheet is read under its merged title, with dates, numbers and formulas as text", () => {
  const rows = readDataset(workbook("support.xlsx"));
  expect(Object.keys(rows[0].row)).toEqual(["input", "expected", "topic", "when", "checked"]);
  expect(rows.map(({ line, row }) => [line, ...Object.values(row)])).toEqual([
    [5, "Où est le café ?\nMerci", "0.3", "places", "2024-02-29", "true"],
    [6, "007", "1234567890123", "places", "2024-03-01T14:30:00", ""],
    [8, "A", "0.5", "", "09:05:00", ""],
  ]);
  expect(loadDataset(workbook("sheets.xlsx"), { sheet: "labels" })).toHaveLength(2);
});

test.each([
  [undefined, /has the sheets "Labels", "Unsaved".* Name one as `sheet`/],
  ["Lables", 'no sheet "Lables", only "Labels"'],
  ["Unsaved", ":2: column 2 has a formula with no saved result"],
  ["Broken", ":3: column 2 has the error #DIV/0!"],
  ["Headless", "no header"],
  ["Far", "column 16384 has no name, but line 1048576"],
])("refuses the sheet %s", (sheet, message) => {
  expect(() => loadDataset(workbook("sheets.xlsx"), { sheet })).toThrow(message);
});

test("the 0 that a library saves for a formula is refused, and a true 0 is not", () => {
  const load = (sheet) => loadDataset(workbook("uncalculated.xlsx"), { sheet });
  for (const sheet of ["Sum", "Date"]) {
    expect(() => load(sheet)).toThrow(":2: column 2 has a formula with no saved result");
  }
  expect(load("Given").map((row) => row.expected)).toEqual(["4", "0"]);
  expect(loadDataset(workbook("calculated.xlsx"))).toMatchObject([{ expected: "0" }]);
});

test("a column of questions is not passed over for another sheet, nor a heading read as a row", () => {
  expect(() => loadDataset(workbook("questions.xlsx"))).toThrow("Name one as `sheet`");
  expect(() => loadDataset(workbook("heading.xlsx"))).toThrow("one merged cell");
});

test("a damaged workbook is an error or the same rows, and harms no later read", () => {
  const [whole, below] = [readFileSync(workbook("support.xlsx")), seeded(11)];
  const rows = loadDataset(workbook("support.xlsx"));
  for (let round = 0; round < 60; round++) {
    const damaged = Buffer.from(whole);
    // No checksum covers the list of parts at its end.
    damaged[below(whole.indexOf("PK\x01\x02"))] ^= 1 << below(8);
    let read;
    try {
      read = loadDataset(file("xlsx", damaged));
    } catch (error) {
      expect(error.name).toBe("AdjudgeError");
      read = loadDataset(workbook("support.xlsx"));
    }
    expect(read).toEqual(rows);
  }
});

test("any cells come back exactly, on the right lines, in every format", () => {
  const below = seeded(7);
  const pick = (items) => items[below(items.length)];
  const PIECES = ["x", "é🚀", " ", '"', ",", ";", "\t", "\n", "\r\n", "\u2028", "0", "\\", "//"];
  const cell = () => Array.from({ length: below(5) }, () => pick(PIECES)).join("");
  const quoted = (text) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  for (let round = 0; round < 150; round++) {
    const rows = Array.from({ length: 1 + below(5) }, () => ({ a: cell(), b: `${cell()}x` }));
    const [delimiter, ending] = [pick([",", ";", "\t"]), pick(["\n", "\r\n", "\r"])];
    for (const [extension, head, write, tail] of [
      ["csv", `a${delimiter}b${ending}`, ({ a, b }) => quoted(a) + delimiter + quoted(b), ""],
      ["jsonl", "", (row) => JSON.stringify(row), ""],
      ["yaml", "", (row) => `- ${JSON.stringify(row)}`, ""],
      ["json", `[${ending}`, (row) => `${JSON.stringify(row, null, 1)},`, "]"],
    ]) {
      let text = head;
      const located = rows.map((row) => {
        const line = text.split(/\r\n|\r|\n/).length;
        text += write(row) + ending;
        return { line, row };
      });
      expect(readDataset(file(extension, text + tail)), text).toEqual(located);
    }
  }
});

test("needs no parser and no Node module until a file is read", async () => {
  const script = `
    const { createRequire } = await import("node:module");
    const { loadDataset } = await import("adjudge/vitest");
    const loaded = Object.keys(createRequire(import.meta.url).cache);
    console.log(loaded.filter((path) => /csv-parse|jsonc-parser/.test(path)).length, "modules");
    delete process.getBuiltinModule;
    loadDataset("rows.csv");`;
  const { output } = await run("node", ["--input-type=module", "--eval", script], {
    cwd: checkout,
  });
  expect(output).toMatch(/^0 modules[^]*AdjudgeError: loadDataset reads files, which a browser/);
});
