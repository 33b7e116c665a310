import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { publishedModels } from "../../scripts/setup/models.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

/** The English models that `npm test` pulled, laid out as `modelsDir` expects. */
export const modelsFolder = publishedModels;

/** Serves `folder` on loopback to any origin. `route` turns a URL's path into a file's. */
export async function serveFiles(folder, route = (path) => path) {
  const requests = [];
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requests.push(pathname);
    const file = join(folder, route(pathname).replace(/\/$/, "/index.html"));
    const exists = statSync(file, { throwIfNoEntry: false })?.isFile();
    response.writeHead(exists ? 200 : 404, {
      "access-control-allow-origin": "*",
      "content-type": TYPES[extname(file)] ?? "application/octet-stream",
    });
    if (exists) createReadStream(file).pipe(response);
    else response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, close: () => void server.close().closeAllConnections() };
}
