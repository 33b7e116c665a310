import { once } from "node:events";
import { type AddressInfo, isIP, isIPv6 } from "node:net";
import { parseArgs } from "node:util";
import { describeError } from "../../host/error.js";
import { Backend } from "../dashboard/server/backend.js";
import { createLink, hasSessions, rememberAddress } from "../dashboard/store/credentials.js";
import { DEFAULT_FILE, openDatabase } from "../dashboard/store/database.js";

const USAGE = `Usage: adjudge serve [--db FILE] [--port N] [--host ADDRESS] [--url URL]...

Runs the dashboard, to which reporters upload their results.

--db    The SQLite file, created if needed. Default: ${DEFAULT_FILE}
--port  Default: 4680. With 0, any free port.
--host  The address to listen on. Default: 127.0.0.1, which only this machine can reach.
--url   An address by which others reach it, such as https://evals.example.com behind a proxy.
        The server answers to no other name than these and localhost.`;

function readUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url;
  throw new Error("--url must be an http:// or https:// address with no path.");
}

export async function serve(args: string[]): Promise<number> {
  const { values } = parseArgs({
    args,
    options: {
      db: { type: "string", default: DEFAULT_FILE },
      port: { type: "string", default: "4680" },
      host: { type: "string", default: "127.0.0.1" },
      url: { type: "string", multiple: true, default: [] },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  const { host } = values;
  if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new Error("--port must be a number from 0 to 65535.");
  }
  // Node would take an empty host, as from an unset variable, for every interface.
  if (!isIP(host) && host !== "localhost") {
    throw new Error("--host must be an IP address or localhost. Give a name with --url.");
  }
  const urls = values.url.map(readUrl);

  const db = await openDatabase(values.db);
  const { createDashboard } = await import("../dashboard/server/index.js");
  const backend = new Backend(db, values.db);
  const server = createDashboard(backend, urls);
  try {
    await backend.start();
    await once(server.listen(Number(values.port), host), "listening").catch((error: unknown) => {
      throw new Error(`${describeError(error)}. Choose another --port or --host.`);
    });
  } catch (error) {
    await backend.close();
    throw error;
  }

  const { port } = server.address() as AddressInfo;
  const bound = `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const isEverywhere = ["0.0.0.0", "::"].includes(host);
  const address = urls[0]?.origin ?? (isEverywhere ? `http://localhost:${port}` : bound);
  rememberAddress(db, address);
  const next = hasSessions(db)
    ? `For a new sign-in link: npx adjudge keys sign-in --db ${values.db}`
    : `Sign in with this link, which works once, within a day:\n${createLink(db, address)}`;
  console.log(`The adjudge dashboard is listening on ${bound}\n${next}`);

  await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  server.close().closeAllConnections();
  await backend.close();
  return 0;
}
