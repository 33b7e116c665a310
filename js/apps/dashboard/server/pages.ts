// The pages and what they change. All but signing in and out need a session.
import { toError } from "../../../host/error.js";
import { pageDocument } from "../../ui/document.js";
import { runCore } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import { isSession, LIFETIME_MS, signIn, signOut } from "../store/credentials.js";
import { type Project, setKeepDays, setThresholds } from "../store/projects.js";
import { PROJECT_VIEWS, projectPage, viewJson, type ViewPath } from "../views/index.js";
import { projectsView } from "../views/projects.js";
import { type Given, scopeOf } from "../views/scope.js";
import type { Backend } from "./backend.js";
import { readBody } from "./body.js";
import { type Context, Hono } from "hono";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { checkOrigin } from "./site.js";

const MAX_FORM_BYTES = 4096;

const { html, policy } = pageDocument({
  name: "dashboard",
  title: "adjudge dashboard",
  allow: { "connect-src": "'self'" },
});

export const CONTENT_SECURITY_POLICY = `${policy}; frame-ancestors 'none'`;

export const wantsJson = ({ req }: Context): boolean => req.header("accept") === "application/json";

export function show(
  context: Context,
  json: string,
  status: 200 | Refusal["status"] = 200,
): Response {
  if (wantsJson(context)) return context.body(json, status, { "content-type": "application/json" });
  return context.html(`${html}<script type="application/json" id="view">${json}</script>`, status);
}

/** Cookies are shared between ports, so two dashboards on one machine need two names. */
const cookieName = ({ req }: Context): string => `adjudge_session${new URL(req.url).port}`;

const givenTo = ({ req }: Context): Given => ({ ...req.query(), ...req.param() });

const readForm = async (context: Context): Promise<URLSearchParams> =>
  new URLSearchParams(String(await readBody(context, MAX_FORM_BYTES)));

export function pages(backend: Backend, urls: URL[]): Hono {
  const { db, reader } = backend;
  const session = (context: Context): string => getCookie(context, cookieName(context)) ?? "";

  const app = new Hono();
  app.get("/sign-in", async (context) => {
    // A link checker's HEAD request must not use the link up.
    if (context.req.method === "HEAD" || isSession(db, session(context))) {
      return context.redirect("/", 303);
    }
    const token = await db.whenFree(() => signIn(db, context.req.query("token") ?? ""));
    if (!token) throw new Refusal(401, "UNAUTHORIZED", "This link was used, or has expired.");
    const { hostname } = new URL(context.req.url);
    setCookie(context, cookieName(context), token, {
      httpOnly: true,
      sameSite: "Lax",
      secure: (urls.find((url) => url.hostname === hostname) ?? urls[0])?.protocol === "https:",
      path: "/",
      maxAge: LIFETIME_MS.session / 1000,
    });
    return context.redirect("/", 303);
  });

  // It needs no session, so that one which has ended already is no failure.
  app.post("/sign-out", async (context) => {
    checkOrigin(context, urls);
    await db.whenFree(() => signOut(db, session(context)));
    deleteCookie(context, cookieName(context), { path: "/" });
    return context.body(null, 204);
  });

  app.use(async (context, next) => {
    if (!isSession(db, session(context))) {
      throw new Refusal(401, "UNAUTHORIZED", "This browser is not signed in.");
    }
    if (!["GET", "HEAD"].includes(context.req.method)) checkOrigin(context, urls);
    await next();
  });

  app.get("/", (context) => show(context, viewJson(db.snapshot(() => projectsView(db)))));
  for (const path of Object.keys(PROJECT_VIEWS) as ViewPath[]) {
    app.get(`/projects/:slug${path}`, async (context) => {
      const json = PROJECT_VIEWS[path].readsRuns
        ? await reader.ask("projectPage", path, givenTo(context))
        : projectPage(db, path, givenTo(context));
      return show(context, json);
    });
  }

  const projectOf = (context: Context): Project => scopeOf(db, givenTo(context)).project;
  app.post("/projects/:slug/thresholds", async (context) => {
    const fields = [...(await readForm(context))];
    const changes = valid(() => runCore().readThresholdForm(fields));
    await db.whenFree(() => setThresholds(db, projectOf(context), changes));
    return context.redirect(context.req.path, 303);
  });
  app.post("/projects/:slug/settings", async (context) => {
    const text = (await readForm(context)).get("days") ?? undefined;
    const days = valid(() => runCore().readKeepDays(text));
    await db.whenFree(() => setKeepDays(db, projectOf(context), days));
    await backend.expireRuns();
    return context.redirect(context.req.path, 303);
  });
  app.post("/projects/:slug/runs/:run/delete", async (context) => {
    await backend.deleteRun(givenTo(context));
    return context.body(null, 204);
  });
  app.post("/projects/:slug/delete", async (context) => {
    if ((await readForm(context)).get("slug") !== projectOf(context).slug) {
      throw new Refusal(400, "INVALID_PAYLOAD", "Type the project's name to delete it.");
    }
    await backend.deleteProject(givenTo(context));
    return context.body(null, 204);
  });
  return app;
}

function valid<T>(read: () => T): T {
  try {
    return read();
  } catch (thrown) {
    throw new Refusal(400, "INVALID_PAYLOAD", (toError(thrown) as Error).message);
  }
}
