// The endpoints that reporters call, in LLMAssert's wire format. Each needs the project's key.
import { type IngestBatch, type Issue, runCore } from "../../../host/wasm/run.js";
import { Refusal } from "../refusal.js";
import { projectOfKey } from "../store/credentials.js";
import type { Database } from "../store/database.js";
import { ingest } from "../store/ingest.js";
import { type Project, thresholdsOf } from "../store/projects.js";
import { readBody } from "./body.js";
import { type Context, Hono } from "hono";

/** There is no quota, but the format has one. */
const usage = (used: number): object => ({
  evaluations_used: used,
  evaluation_limit: Number.MAX_SAFE_INTEGER,
  plan: "self-hosted",
});

/** JavaScript writes half of a cut emoji as an escape that no Rust string can hold. */
const withoutLoneSurrogates = (json: string): string =>
  json.replace(
    /\\\\|\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|(\\ud[89a-f][\da-f]{2})/gi,
    (escape, lone) => (lone ? "\\ufffd" : escape),
  );

function readBatch(body: string): IngestBatch {
  try {
    return new (runCore().IngestBatch)(withoutLoneSurrogates(body));
  } catch (thrown) {
    if (!Array.isArray(thrown)) throw thrown;
    const issues = thrown as Issue[];
    const told = issues.slice(0, 3).map(({ path, message }) => `${path} ${message}`);
    throw new Refusal(400, "INVALID_PAYLOAD", `Nothing was stored: ${told.join("; ")}.`, {
      issues,
    });
  }
}

/** The same answer whether or not the other project exists. */
function wrongProject({ slug }: Project): Refusal {
  const message = `This key is for the project "${slug}" only. Set projectSlug, or project_slug in a saved file, to that.`;
  return new Refusal(404, "PROJECT_NOT_FOUND", message);
}

export function api(db: Database): Hono {
  function authorize({ req }: Context): Project {
    const [, key = ""] = /^Bearer +(\S+)$/i.exec(req.header("authorization") ?? "") ?? [];
    const project = projectOfKey(db, key);
    if (project) return project;
    const message =
      "The API key is missing, unknown or revoked. `npx adjudge keys create` makes one.";
    throw new Refusal(401, "UNAUTHORIZED", message);
  }

  function authorizeFor(context: Context, slug: string | undefined): Project {
    const project = authorize(context);
    if (slug === undefined) throw new Refusal(400, "INVALID_PAYLOAD", "project_slug is required.");
    if (project.slug !== slug) throw wrongProject(project);
    return project;
  }

  const app = new Hono();
  app.post("/ingest", async (context) => {
    authorize(context);
    const body = await readBody(context, runCore().maxIngestBytes());
    // Again, since the key may have been revoked while a slow body arrived.
    const project = authorize(context);
    const batch = readBatch(body);
    try {
      if (batch.projectSlug() !== project.slug) throw wrongProject(project);
      const [runId, sent] = [batch.runId(), batch.count()];
      const stored = ingest(db, project, batch);
      return context.json({
        run_id: runId,
        evaluations_ingested: stored,
        duplicates: sent - stored,
        usage: usage(project.evaluations + stored),
      });
    } finally {
      batch.free();
    }
  });
  app.get("/ingest/preflight", (context) => {
    const { slug, evaluations } = authorizeFor(context, context.req.query("project_slug"));
    const data = { status: "ok", project: { slug, name: slug }, quota: usage(evaluations) };
    return context.json({ data });
  });
  app.get("/projects/:slug/thresholds", (context) => {
    const all = thresholdsOf(db, authorizeFor(context, context.req.param("slug")));
    return context.json({ data: Object.fromEntries(all.map(({ name, value }) => [name, value])) });
  });
  return app;
}
