// Deno's permissions. They are looked up before use and never requested, so nothing prompts.
import { AdjudgeError } from "./error.js";

type Permission = "env" | "net" | "read" | "write" | "sys";

interface Deno {
  permissions: { querySync(descriptor: object): { state: string } };
  /** The hooks came with Deno 2.5. */
  test?: Partial<Record<`${"before" | "after"}${"Each" | "All"}`, (hook: () => unknown) => void>>;
}

export const deno = (globalThis as { Deno?: Deno }).Deno;

const SUBJECTS = { env: "variable", net: "host", read: "path", write: "path", sys: "kind" };

/** Always true outside Deno. */
export function isAllowed(name: Permission, subject: string): boolean {
  return (
    !deno || deno.permissions.querySync({ name, [SUBJECTS[name]]: subject }).state === "granted"
  );
}

/** Throws an error that names the flag, unless all of `subjects` are allowed. */
export function requirePermission(name: Permission, subjects: string[], purpose: string): void {
  const denied = subjects.filter((subject) => !isAllowed(name, subject));
  if (denied.length === 0) return;
  throw new AdjudgeError(
    "missing_permission",
    `Deno's permission is needed to ${purpose}. ` +
      `Add --allow-${name}, or only --allow-${name}=${denied.join(",")}`,
  );
}

export function requireHost(url: string, purpose: string): void {
  if (!deno) return;
  const { hostname, port, protocol } = new URL(url);
  requirePermission("net", [`${hostname}:${port || (protocol === "https:" ? 443 : 80)}`], purpose);
}
