// The names under which the server answers.
import { isIP } from "node:net";
import { Refusal } from "../refusal.js";
import type { Context } from "hono";

/**
 * Another site can point a name of its own at this server (DNS rebinding), but never an address
 * or "localhost". So any other name must have been given with --url.
 */
export function checkHost({ req }: Context, urls: URL[]): void {
  const { hostname } = new URL(req.url);
  if (hostname === "localhost" || isIP(hostname.replace(/^\[|\]$/g, ""))) return;
  if (urls.some((url) => url.hostname === hostname)) return;
  const message = "The server does not answer to this name. Start it with --url and this address.";
  throw new Refusal(421, "UNKNOWN_HOST", message);
}

/** A SameSite cookie is not enough: every port of localhost is the same site. */
export function checkOrigin({ req }: Context, urls: URL[]): void {
  const own = [new URL(req.url), ...urls].map((url) => url.origin);
  if (own.includes(req.header("origin") ?? "")) return;
  const message = "Only the dashboard's own pages may change anything. Behind a proxy, set --url.";
  throw new Refusal(403, "FOREIGN_ORIGIN", message);
}
