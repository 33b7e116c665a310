// The `fetch` behind every request of ours: the runtime's, through a proxy if one is set.
import { deno } from "./deno.js";
import { readEnv } from "./env.js";
import * as natives from "./natives.js";

export interface Proxy {
  variable: string;
  /** It may hold a password, so only `variable` is ever shown. */
  address: string;
}

export type Send = (url: string, init: RequestInit) => Promise<Response>;

/** A proxy's own loopback is another machine's. */
const LOCAL = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** jsdom's `URL` may have no `parse`. */
export function parseUrl(text: string): URL | undefined {
  try {
    return new URL(text);
  } catch {
    return undefined;
  }
}

/** In lower case first, as curl reads them. */
export function proxyVariable(name: string): Proxy | undefined {
  for (const variable of [name, name.toUpperCase()]) {
    const address = readEnv(variable)?.trim();
    if (address) return { variable, address };
  }
  return undefined;
}

/** The proxy for `url`, unless NO_PROXY exempts it. */
export function proxyForScheme({ protocol, hostname }: URL): Proxy | undefined {
  return LOCAL.test(hostname) ? undefined : proxyVariable(`${protocol.slice(0, -1)}_proxy`);
}

/** The `fetch` of Deno and of Bun reads the variables itself. */
const readsVariables = Boolean(deno) || "Bun" in globalThis;

export const fetch: Send = async (url, init) => {
  const target = readsVariables ? undefined : parseUrl(url);
  if (!target || !proxyForScheme(target)) return natives.fetch(url, init);
  return (await import("#runtime/proxy")).fetchByProxy(url, init);
};
