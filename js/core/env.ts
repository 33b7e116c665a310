/** An environment variable. Browsers have none. */
export function readEnv(name: string): string | undefined {
  return globalThis.process?.env[name];
}
