// Serves the page, and the published files of those models that are in the user's cache.
import { createReadStream } from "node:fs";
import { createServer, type Server, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { platform } from "#platform";
import { describeError } from "../../host/error.js";
import { FILE_NAMES } from "../../host/models/catalog.js";
import { findMissing, pathOf } from "../../host/models/store.js";
import { playgroundDocument, repositories } from "./html.js";

const MODELS = "/models";

/** Requests are looked up here, so that no path of a visitor's reaches the disk. */
const modelFiles = new Map(
  repositories
    .flatMap((repository) => FILE_NAMES.map((file) => pathOf(repository, file)))
    .map((name) => [`${MODELS}/${name}`, name]),
);

async function sendPage(response: ServerResponse, modelsUrl?: string): Promise<void> {
  const { html, policy } = await playgroundDocument(async (repository) =>
    (await findMissing(platform.cache(), repository))
      ? { url: modelsUrl, local: false }
      : { url: MODELS, local: true },
  );
  response.writeHead(200, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": `${policy}; frame-ancestors 'none'`,
  });
  response.end(html);
}

async function sendModelFile(response: ServerResponse, name?: string): Promise<void> {
  const cache = platform.cache();
  const size = name && (await cache.size(name));
  if (!name || !size) return void response.writeHead(404).end("Not found");
  response.writeHead(200, { "content-type": "application/octet-stream", "content-length": size });
  await pipeline(createReadStream(cache.locate(name)), response);
}

/** `modelsUrl` is for the models that are not in the cache. */
export function playgroundServer(modelsUrl?: string): Server {
  return createServer(({ url = "/" }, response) => {
    const [path = ""] = url.split("?");
    // The browser keeps a model's prepared form, and has no use for a second, larger copy.
    response.setHeader("cache-control", "no-store");
    const sent =
      path === "/" ? sendPage(response, modelsUrl) : sendModelFile(response, modelFiles.get(path));
    sent.catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(500, { "content-type": "text/plain" }).end(describeError(error));
    });
  });
}
