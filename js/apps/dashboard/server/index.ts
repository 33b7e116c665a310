import { createServer, type Server } from "node:http";
import { describeError } from "../../../host/error.js";
import { notFound, Refusal } from "../refusal.js";
import { viewJson } from "../views/index.js";
import { api } from "./api.js";
import type { Backend } from "./backend.js";
import { getRequestListener } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { CONTENT_SECURITY_POLICY, pages, show, wantsJson } from "./pages.js";
import { checkHost } from "./site.js";

const HEADERS = {
  "content-security-policy": CONTENT_SECURITY_POLICY,
  "cache-control": "no-store",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
};

function refuse(error: unknown, context: Context): Response {
  if (!(error instanceof Refusal)) {
    console.error(`adjudge: a request failed: ${describeError(error)}`);
    const message = "The server failed. Its log says why.";
    return refuse(new Refusal(500, "INTERNAL_ERROR", message), context);
  }
  const { status, code, message, details } = error;
  return context.req.path.startsWith("/api/") || wantsJson(context)
    ? context.json({ error: { code, message, details } }, status)
    : show(context, viewJson({ page: "problem", status, message }), status);
}

/** `urls` are the addresses of the server that are neither localhost nor an IP address. */
export function createDashboard(backend: Backend, urls: URL[]): Server {
  const app = new Hono({ strict: false });
  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    checkHost(context, urls);
    await next();
  });
  app.route("/api", api(backend));
  app.all("/api/*", () => notFound("endpoint"));
  app.route("/", pages(backend, urls));
  app.all("*", () => notFound("page"));
  app.onError(refuse);
  const listener = getRequestListener(app.fetch);
  return createServer((request, response) => void listener(request, response));
}
