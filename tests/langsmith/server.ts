// A LangSmith on loopback. It stores what it is sent, and refuses what the service would.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const KEY = "not-shaped-like-a-key";
const DOTTED = /^(\d{8}T\d{12}Z[\da-f-]{36}\.?)+$/;

/** The same on every server, so that two servers' examples can be compared by id. */
function idOf(name) {
  const hex = createHash("sha256").update(name).digest("hex");
  return hex.replace(/(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}

async function examplesIn(raw, type) {
  const form = await new Response(raw, { headers: { "content-type": type } }).formData();
  const examples = {};
  for (const [name, part] of form) {
    const [id, field] = name.split(".");
    const value = JSON.parse(await part.text());
    Object.assign((examples[id] ??= { id }), field ? { [field]: value } : value);
  }
  return Object.values(examples).map(({ split = "base", metadata, ...example }) => ({
    ...example,
    metadata: { ...metadata, dataset_split: [split].flat() },
  }));
}

/** `interfere` may answer a request itself with `{ status, body, headers }`, or with "hang". */
export async function startLangSmith(interfere = () => {}) {
  const [datasets, sessions, examples, runs, feedback, requests] = [[], [], [], [], [], []];
  const byId = (items, id) => items.find((item) => item.id === id);
  const found = (item) => (item ? [200, item] : [404, { detail: "not found" }]);
  const named = (items, name) => [200, items.filter((item) => !name || item.name === name)];
  const add = (items, item) =>
    items.some(({ name }) => name === item.name) ? [409, {}] : (items.push(item), [200, item]);

  async function writeExamples({ method, raw, headers }, dataset_id) {
    const sent = await examplesIn(raw, headers["content-type"]);
    for (const example of sent) {
      const stored = byId(examples, example.id);
      if (method === "POST" && stored) return [409, {}];
      if (method === "PATCH") Object.assign(stored, example);
      else examples.push({ ...example, dataset_id, modified_at: new Date().toISOString() });
    }
    return [200, { count: sent.length, example_ids: sent.map(({ id }) => id) }];
  }

  function writeRuns({ post = [], patch = [] }) {
    for (const run of [...post, ...patch]) {
      if (!DOTTED.test(run.dotted_order) || !run.dotted_order.endsWith(run.id))
        return [400, { detail: "bad dotted_order" }];
      if (byId(runs, run.id)) Object.assign(byId(runs, run.id), run);
      else runs.push(run);
    }
    return [202, {}];
  }

  function route(request) {
    const [, collection, id, ...rest] = request.path.split("/");
    const name = request.query.get("name");
    const body = () => JSON.parse(request.raw);
    const routes = {
      "GET info": () => [200, { instance_flags: { dataset_examples_multipart_enabled: true } }],
      "GET datasets": () => (id ? found(byId(datasets, id)) : named(datasets, name)),
      "POST datasets": () => add(datasets, { ...body(), id: idOf(body().name) }),
      "GET sessions": () => named(sessions, name),
      "POST sessions": () => add(sessions, { ...body(), id: randomUUID(), tenant_id: idOf("us") }),
      // The first page is always empty.
      "GET v2": () => {
        const isLast = request.query.has("cursor");
        return [
          200,
          { items: isLast ? named(sessions, name)[1] : [], next_cursor: isLast ? null : "2" },
        ];
      },
      "POST v2": () => (body().type === "EXPERIMENT" ? routes["POST sessions"]() : [422, {}]),
      "GET examples": () => found(byId(examples, id)),
      "POST v1": () => writeExamples(request, rest[1]),
      "PATCH v1": () => writeExamples(request, rest[1]),
      "POST runs": () => (id === "batch" ? writeRuns(body()) : found()),
      "POST feedback": () => (feedback.push(body()), [200, {}]),
    };
    return (routes[`${request.method} ${collection}`] ?? found)();
  }

  const server = createServer(async (incoming, response) => {
    const { pathname, searchParams: query } = new URL(incoming.url, "http://localhost");
    const { method, headers } = incoming;
    const raw = String(await buffer(incoming));
    const request = { method, path: pathname.replace(/^\/api/, ""), query, headers, raw };
    requests.push(request);
    const instead = await interfere(request);
    if (instead === "hang") return;
    const [status, body] = instead ? [instead.status, instead.body ?? {}] : await route(request);
    response.writeHead(status, { "content-type": "application/json", ...instead?.headers });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/api`;
  return {
    ...{ url, datasets, sessions, examples, runs, feedback, requests },
    env: { LANGSMITH_ENDPOINT: url, LANGSMITH_API_KEY: KEY },
    runsNamed: (name) => runs.filter((run) => run.name === name),
    feedbackOn: (run) => feedback.filter(({ run_id }) => run_id === run.id),
    close: () => server.close().closeAllConnections(),
  };
}
