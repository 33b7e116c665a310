import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadDataset } from "adjudge/vitest";
import { expect, inject, test } from "vitest";
import { seeded } from "../support/seeded.ts";
import { readDataset } from "../../js/evals/datasets/index.ts";
import { run } from "../support/project.ts";

const folder = mkdtempSync(join(inject("scratch"), "datasets-"));

function file(extension, content) {
  const path = join(folder, `rows.${extension}`);
  writeFileSync(path, content);
  return path;
}

const AB = [{ a: "1", b: "2" }];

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
  ["csv", "Title,\na,b\n1,2", /rows.csv:1: column 2 has no name.*headerLine/],
  ["csv", "Title\na;b\n1;2", /rows.csv:1: the header has one column.*headerLine/],
  ["csv", "Evals, May\n\ninput,expected\n1,2", /rows.csv:1: .* a title.*`headerLine: 3`/],
  ["csv", "Evals, May\nBy support\nQuestion;Answer\n1;2", /a title.*`headerLine: 3`/],
  ["csv", "Evals, May, draft\na,b\n1,2", /rows.csv:2: .*If a title is above/],
  ["csv", "Evals\n\ninput\nx", /a title.*`headerLine: 3`/],
  ["csv", "a,b\n1,2\n\nSaved on Monday", /rows.csv:4: .*a note or total/],
  ["csv", "a,b\n", "it has no rows"],
  ["csv", Buffer.from("a\ncafé", "latin1"), "it is not UTF-8 text"],
  ["jsonl", '{"a":1}\n\n{"a" 1}', "rows.jsonl:3: invalid JSON at column 6: colon expected"],
  ["jsonl", '{"a":1}\n7', "rows.jsonl:2: a row must be an object"],
  ["jsonl", `{"a":${"[".repeat(100_000)}`, "nested more than 100 deep"],
  ["json", '[\n{"a":1},\n{"a":1,\n"a":2}]', "rows.json:4: an object has two fields of one name"],
  ["json", '{"a":1}\n{"a":2}', /rows.json:2: .*name the file .jsonl/],
  ["json", '{"input":"x","messages":[{}]}', "must be an array of rows"],
  ["json", "```json\n[]\n```", "rows.json:1: this is a Markdown code fence"],
  ["json", '[{"a":NaN}]', "write null for NaN"],
  ["xlsx", "PK", "must end in .csv"],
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
  const { output } = await run("node", ["--input-type=module", "--eval", script]);
  expect(output).toMatch(/^0 modules[^]*AdjudgeError: loadDataset reads files, which a browser/);
});
