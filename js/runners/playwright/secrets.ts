// Playwright's JSON report holds every reporter's options, and in newer versions each project's
// `use`. Only their JSON is masked, since a rerun or a global teardown still needs the keys.
import type { FullConfig } from "@playwright/test/reporter";
import type { ReporterOptions } from "../../record/options.js";

const MASK = "[API_KEY]";

function withJson<T extends object>(object: T, value: () => object): T {
  return Object.defineProperty(object, "toJSON", { value, configurable: true });
}

function masked([name, value]: [string, unknown]): [string, unknown] {
  if (!value) return [name, value];
  if (name === "headers") {
    return [name, Object.fromEntries(Object.keys(value).map((header) => [header, MASK]))];
  }
  // A judge of the user's own may be an SDK's client, which holds its key.
  const isSecret = /key/i.test(name) || (name === "judge" && typeof value === "object");
  if (isSecret) return [name, MASK];
  if (!name.endsWith("Url") || typeof value !== "string") return [name, value];
  return [name, value.replace(/(?<=\/\/)[^/]*(?=@)|(?<=\?).+/g, MASK)];
}

export function keepKeysOutOfJson({ reporter, projects }: FullConfig): void {
  for (const entry of reporter as unknown as [string, ReporterOptions?][]) {
    const [, options] = entry;
    if (options?.apiKey) entry[1] = withJson({ ...options }, () => ({ ...options, apiKey: MASK }));
  }
  for (const { use } of projects) {
    const { judgeConfig } = use as { judgeConfig?: unknown };
    if (!judgeConfig || typeof judgeConfig !== "object") continue;
    const fields = Object.entries(judgeConfig).map(masked);
    withJson(use, () => ({ ...use, judgeConfig: Object.fromEntries(fields) }));
  }
}
