import { readFileSync } from "node:fs";
import { basename } from "node:path";

export const answersName = `\`${basename(process.env.ANSWERS)}\``;

/** One answer for each context, spread over the file, so that no context is already embedded. */
export function sampleAnswers(most) {
  const rows = readFileSync(process.env.ANSWERS, "utf8").trim().split("\n").map(JSON.parse);
  const distinct = [...new Map(rows.map((row) => [String(row.context), row])).values()];
  const count = Math.min(most, distinct.length);
  return Array.from(
    { length: count },
    (_, at) => distinct[Math.floor((at * distinct.length) / count)],
  );
}
