import { isAllowed } from "./deno.js";

/**
 * An environment variable. Browsers have none, and one that Deno withholds counts as unset: where
 * that would change a verdict, call `requirePermission` first.
 */
export function readEnv(name: string): string | undefined {
  return isAllowed("env", name) ? globalThis.process?.env?.[name] : undefined;
}
