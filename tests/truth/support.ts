import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The text of each JSON file below `folder`. */
export function jsonFiles(project, folder) {
  const root = join(project.folder, folder);
  const names = readdirSync(root, { recursive: true }).filter((name) => name.endsWith(".json"));
  return names.map((name) => readFileSync(join(root, name), "utf8"));
}
