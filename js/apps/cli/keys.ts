import { parseArgs } from "node:util";
import * as credentials from "../dashboard/store/credentials.js";
import { type Database, DEFAULT_FILE, openDatabase } from "../dashboard/store/database.js";
import { runCore } from "../../host/wasm/run.js";

const USAGE = `Usage: adjudge keys create --project SLUG [--db FILE]
       adjudge keys list [--project SLUG] [--db FILE]
       adjudge keys revoke NUMBER|KEY [--db FILE]
       adjudge keys sign-in|sign-out [--db FILE]

create    Prints a new API key for the project, which is created if needed.
list      Shows each key's number and last characters. A whole key is never stored.
revoke    Stops a key at once, on a running server too.
sign-in   Prints a link to the pages, which works once, within a day.
sign-out  Ends every session, and every link not yet used.

--db      The dashboard's SQLite file. Default: ${DEFAULT_FILE}`;

interface Given {
  project?: string;
  key?: string;
}

const ACTIONS: Record<string, (db: Database, given: Given) => string> = {
  create: (db, { project = "" }) => credentials.createKey(db, project),
  list(db, { project }) {
    const all = credentials.listKeys(db).filter((key) => !project || key.project === project);
    const lines = all.map(({ id, ending, createdAt, revokedAt, project }) => {
      const state = revokedAt ? `revoked ${revokedAt}` : `created ${createdAt}`;
      return `${String(id).padStart(3)}  adj_…${ending}  ${state.slice(0, 18)}  ${project}`;
    });
    return lines.join("\n") || "There are no keys.";
  },
  revoke(db, { key = "" }) {
    const number = credentials.revokeKey(db, key);
    if (!number) throw new Error("There is no such key. `adjudge keys list` shows their numbers.");
    return `Key ${number} is revoked.`;
  },
  "sign-in"(db) {
    const address = credentials.lastAddress(db);
    if (!address) throw new Error("Run `adjudge serve` first. It prints a sign-in link.");
    return credentials.createLink(db, address);
  },
  "sign-out"(db) {
    credentials.signOutEveryone(db);
    return "Everyone is signed out.";
  },
};

function problemWith([action = "", ...rest]: string[], project?: string): string | undefined {
  if (!Object.hasOwn(ACTIONS, action)) return `keys needs ${Object.keys(ACTIONS).join(", ")}`;
  if (rest.length !== (action === "revoke" ? 1 : 0)) {
    return action === "revoke" ? "revoke needs one key or its number" : "too many arguments";
  }
  if (action === "create" && !runCore().isProjectSlug(project ?? "")) {
    return "--project needs 1 to 100 lowercase letters, digits and hyphens";
  }
}

export async function keys(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({
    args,
    options: {
      project: { type: "string" },
      db: { type: "string", default: DEFAULT_FILE },
      help: { type: "boolean", short: "h" },
    },
    allowPositionals: true,
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const problem = problemWith(positionals, values.project);
  if (problem) throw new Error(`${problem}.\n\n${USAGE}`);

  const [action = "", key] = positionals;
  const db = await openDatabase(values.db, { create: action === "create" });
  try {
    console.log(ACTIONS[action]?.(db, { project: values.project, key }));
    return 0;
  } finally {
    db.close();
  }
}
