// Runs JSON-Schema-Test-Suite's required tests through the matcher. Give it the suite's `tests`.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "../pkg/js/index.js";

const DRAFTS = {
  draft7: "http://json-schema.org/draft-07/schema#",
  "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};
const EVERY_TYPE = ["object", "array", "string", "number", "boolean", "null"];

/** Whether it passes, or the error's message. */
const run = (data, schema) =>
  check(JSON.stringify(data))
    .toMatchJsonSchema(schema)
    .then(
      ({ pass }) => pass,
      ({ message }) => message,
    );

async function outcomeOf(file, schema, { data, valid }) {
  const result = await run(data, schema);
  if (result === valid) return "right";
  if (/localhost:1234/.test(result)) return "needs a remote schema";
  if (/accepts every value/.test(result) && valid) {
    if ((await run(data, { ...schema, type: EVERY_TYPE })) === true) return "right with a type";
  }
  return file === "format.json" && result === false ? "format checked" : `wrong in ${file}`;
}

for (const [draft, $schema] of Object.entries(DRAFTS)) {
  const folder = join(process.argv[2], draft);
  const counts = {};
  for (const file of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
    for (const { schema, tests } of JSON.parse(readFileSync(join(folder, file), "utf8"))) {
      const declared = typeof schema === "object" ? { $schema, ...schema } : schema;
      for (const test of tests) {
        const outcome = await outcomeOf(file, declared, test);
        counts[outcome] = (counts[outcome] ?? 0) + 1;
      }
    }
  }
  console.log(draft, counts);
}
