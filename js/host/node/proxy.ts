// Node's own `fetch` ignores the proxy variables, so a request that needs one goes by undici's.
import type * as Undici from "undici";
import { describeError } from "../error.js";
import * as natives from "../natives.js";
import { parseUrl, type Proxy, proxyForScheme, proxyVariable, type Send } from "../network.js";
import { isExempt } from "./no-proxy.js";

/** Less than a judge's timeout, so that a proxy out of reach is not taken for a slow judge. */
const CONNECT_LIMIT_MS = 7_000;
const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");

function proxyFor(url: URL): Proxy | undefined {
  const noProxy = proxyVariable("no_proxy")?.address ?? "";
  return isExempt(url, noProxy) ? undefined : proxyForScheme(url);
}

function uriOf({ variable, address }: Proxy): string {
  const uri = address.includes("://") ? address : `http://${address}`;
  const url = parseUrl(uri);
  // A slash in a password would move the rest of it into the path.
  if (url && /^https?:$/.test(url.protocol) && !url.href.includes("@", url.href.indexOf("/", 8))) {
    return uri;
  }
  throw new Error(
    `The proxy in ${variable} cannot be used: it must be an http or https URL, ` +
      "with any password percent-encoded. SOCKS is not supported",
  );
}

/** An app that has set a dispatcher of its own, such as one with a client certificate, keeps it. */
function hasOwnDispatcher(): boolean {
  // Node's sets the default on loading. Otherwise ours would, for all of the user's requests.
  void globalThis.Response;
  const name = (globalThis as Record<symbol, object | undefined>)[GLOBAL_DISPATCHER]?.constructor
    .name;
  return name === "ProxyAgent" || name === "MockAgent";
}

function agentFor(uri: string, { Agent, Pool, ProxyAgent }: typeof Undici): Undici.Dispatcher {
  if (!uri) return new Agent();
  // If the proxy hangs up, undici would ask again without pause or end, going by the error's code.
  const clientFactory = (origin: URL, options: object): Undici.Dispatcher => {
    const pool = new Pool(origin, options);
    const open = pool.connect.bind(pool);
    const connect = (request: Undici.Dispatcher.ConnectOptions): Promise<unknown> =>
      open(request).catch((cause: unknown) => {
        throw new Error("it opened no tunnel", { cause });
      });
    return Object.assign(pool, { connect });
  };
  // Many proxies open tunnels only to port 443, so plain http is handed to them as it is.
  const proxyTls = { timeout: CONNECT_LIMIT_MS };
  return new ProxyAgent({ uri, proxyTunnel: false, clientFactory, proxyTls });
}

/** By the proxy's URI, or "" for none. Each keeps its connections open. */
const dispatchers = new Map<string, Undici.Dispatcher>();

export const fetchByProxy: Send = async (url, init) => {
  let proxy = proxyFor(new URL(url));
  if (hasOwnDispatcher() || (!proxy && init.redirect === "manual")) return natives.fetch(url, init);
  if (proxy) uriOf(proxy);
  const undici = await import("undici");
  // A redirect may lead to a host that the variables treat differently.
  const dispatch: Undici.Dispatcher["dispatch"] = (request, handler) => {
    proxy = proxyFor(new URL(request.origin ?? url));
    const uri = proxy ? uriOf(proxy) : "";
    const dispatcher = dispatchers.get(uri) ?? agentFor(uri, undici);
    dispatchers.set(uri, dispatcher);
    return dispatcher.dispatch(request, handler);
  };
  try {
    return (await undici.fetch(url, { ...init, dispatcher: { dispatch } } as never)) as never;
  } catch (error) {
    if (!proxy || init.signal?.aborted) throw error;
    // The outer error says only "fetch failed".
    let { cause = error } = error as Error;
    // That is all that `fetch` makes of a 407.
    if (describeError(cause) === "") cause = "it wants a name and password (407)";
    // eslint-disable-next-line preserve-caught-error
    throw new Error(`through the proxy in ${proxy.variable}`, { cause });
  }
};
