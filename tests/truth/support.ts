import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The text of each JSON file below `folder`. */
export function jsonFiles(project, folder) {
  const root = join(project.folder, folder);
  const names = readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".json"));
  return names.sort().map((name) => readFileSync(join(root, name), "utf8"));
}

/** Fixtures put the place of a failing assertion in its message, as in `is not "<afterAll>"`. */
export function placesIn(output) {
  return [...new Set(output.match(/(?<=(?:is not "|Key +)<)[\w ]+/g))].sort();
}

/** The lines that sum up inconclusive checks. */
export function endLines({ output }) {
  return output.match(/(?<=adjudge: )\d+ of \d+ judged.*/g) ?? [];
}

/** The names of the tests that a JUnit report marks as inconclusive. */
export function marked(xml) {
  const cases = xml.split("<testcase ").slice(1);
  const inconclusive = cases.filter((each) => each.includes('<property name="inconclusive"'));
  return inconclusive.map((each) => /\bname="([^"]*)"/.exec(each)[1]);
}
