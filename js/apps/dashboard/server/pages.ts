// The pages and what they change. All but the sign-in need a session.
import { toError } from "../../../host/error.js";
import { pageDocument } from "../../ui/document.js";
import { runCore } from "../../../host/wasm/run.js";
import { notFound, Refusal } from "../refusal.js";
import { isSession, LIFETIME_MS, signIn, signOut } from "../store/credentials.js";
import type { Database } from "../store/database.js";
import { findProject, setThresholds } from "../store/projects.js";
import { PROJECT_VIEWS, type View } from "../views/index.js";
import { projectsView } from "../views/projects.js";
import type { Scope } from "../views/scope.js";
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
  view: View,
  status: 200 | Refusal["status"] = 200,
): Response {
  if (wantsJson(context)) return context.json(view as object, status);
  const data = JSON.stringify(view).replaceAll("<", "\\u003c");
  return context.html(`${html}<script type="application/json" id="view">${data}</script>`, status);
}

/** Cookies are shared between ports, so two dashboards on one machine need two names. */
const cookieName = ({ req }: Context): string => `adjudge_session${new URL(req.url).port}`;

export function pages(db: Database, urls: URL[]): Hono {
  const session = (context: Context): string => getCookie(context, cookieName(context)) ?? "";

  function scopeOf({ req }: Context): Scope {
    const project = findProject(db, req.param("slug") ?? "") ?? notFound("project");
    return { db, project, given: { ...req.query(), ...req.param() } };
  }

  const app = new Hono();
  app.get("/sign-in", (context) => {
    // A link checker's HEAD request must not use the link up.
    if (context.req.method === "HEAD" || isSession(db, session(context))) {
      return context.redirect("/", 303);
    }
    const token = signIn(db, context.req.query("token") ?? "");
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

  app.use(async (context, next) => {
    if (!isSession(db, session(context))) {
      throw new Refusal(401, "UNAUTHORIZED", "This browser is not signed in.");
    }
    if (!["GET", "HEAD"].includes(context.req.method)) checkOrigin(context, urls);
    await next();
  });

  app.get("/", (context) => show(context, projectsView(db)));
  for (const [path, view] of Object.entries(PROJECT_VIEWS)) {
    app.get(`/projects/:slug${path}`, (context) => {
      const scope = scopeOf(context);
      return show(context, { ...view(scope), slug: scope.project.slug });
    });
  }

  app.post("/projects/:slug/thresholds", async (context) => {
    const fields = [...new URLSearchParams(await readBody(context, MAX_FORM_BYTES))];
    setThresholds(db, scopeOf(context).project, readThresholds(fields));
    return context.redirect(context.req.path, 303);
  });
  app.post("/sign-out", (context) => {
    signOut(db, session(context));
    deleteCookie(context, cookieName(context), { path: "/" });
    return context.body(null, 204);
  });
  return app;
}

function readThresholds(fields: [string, string][]): [string, number | null][] {
  try {
    return runCore().readThresholdForm(fields);
  } catch (thrown) {
    throw new Refusal(400, "INVALID_PAYLOAD", (toError(thrown) as Error).message);
  }
}
