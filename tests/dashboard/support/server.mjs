// The real command on loopback, with a client for each kind of caller. The benchmark uses it too.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

const CLI = join(import.meta.dirname, "../../../pkg/js/cli.js");

/** Resolves whatever the exit code. */
export function adjudge(args, nodeFlags = []) {
  return new Promise((resolve) => {
    execFile(process.execPath, [...nodeFlags, CLI, ...args], (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export async function startDashboard(db, { args = [], cli = CLI } = {}) {
  const child = spawn(process.execPath, [cli, "serve", "--db", db, "--port", "0", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  let printed = "";
  for await (const line of createInterface(child.stdout)) {
    printed += `${line}\n`;
    if (/token=|keys sign-in/.test(line)) break;
  }
  const url = /listening on (\S+)/.exec(printed)[1];
  const keys = async (...rest) => (await adjudge(["keys", ...rest, "--db", db])).stdout.trim();
  const read = async (response) => ({ status: response.status, ...(await response.json()) });
  const server = {
    db,
    url,
    printed,
    link: /\S+token=\S+/.exec(printed)?.[0],
    cookie: "",
    keys,
    createKey: (slug) => keys("create", "--project", slug),
    api: (path, key, init) =>
      fetch(`${url}/api${path}`, { ...init, headers: { authorization: `Bearer ${key}` } }).then(
        read,
      ),
    ingest: (key, body) =>
      server.api("/ingest", key, {
        method: "POST",
        body: typeof body === "string" ? body : JSON.stringify(body),
      }),
    /** A new project. Its `send` uploads a record, or the cases from `first` to `end`. */
    async project(slug) {
      const key = await server.createKey(slug);
      const send = (run, first, end) => {
        const range = end === undefined ? "" : `&first=${first}&total=${run.cases.length}`;
        const body = JSON.stringify({ ...run, cases: run.cases.slice(first, end) });
        const path = `/ingest/record?project_slug=${slug}${range}`;
        return server.api(path, key, { method: "POST", body });
      };
      return { key, send, view: (path) => server.view(`/projects/${slug}${path}`) };
    },
    async signIn() {
      const response = await fetch(server.link ?? (await keys("sign-in")), { redirect: "manual" });
      server.cookie = response.headers.get("set-cookie").split(";")[0];
    },
    /** A page's data. */
    view: (path) =>
      fetch(url + path, { headers: { cookie: server.cookie, accept: "application/json" } }).then(
        read,
      ),
    post: (path, fields, headers = { origin: url }) =>
      fetch(url + path, {
        method: "POST",
        headers: { cookie: server.cookie, accept: "application/json", ...headers },
        body: new URLSearchParams(fields),
      }),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      return (await exited)[0];
    },
  };
  return server;
}
