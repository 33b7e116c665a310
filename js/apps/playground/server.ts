// Serves the page, and the prepared forms of those models that are in the user's cache.
import { createReadStream } from "node:fs";
import { createServer, type Server, type ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { platform } from "#platform";
import { describeError } from "../../host/error.js";
import { findPreparedName } from "../../host/models/prepared.js";
import { playgroundDocument, repositories } from "./html.js";

const MODELS = "/models";

async function sendPage(response: ServerResponse, modelsUrl?: string): Promise<void> {
  const { html, policy } = await playgroundDocument(async (prepared) => {
    const bytes = await platform.cache().size(prepared);
    return bytes
      ? { url: `${MODELS}/${prepared}`, local: true, bytes }
      : { url: modelsUrl, local: false };
  });
  response.writeHead(200, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": `${policy}; frame-ancestors 'none'`,
  });
  response.end(html);
}

async function sendModelFile(response: ServerResponse, path: string): Promise<void> {
  // Requests are looked up here, so that no path of a visitor's reaches the disk.
  const names = await Promise.all(repositories.map(findPreparedName));
  const name = names.find((it) => path === `${MODELS}/${it}`);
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
    // The browser keeps a model's prepared form, and has no use for a second copy.
    response.setHeader("cache-control", "no-store");
    const sent = path === "/" ? sendPage(response, modelsUrl) : sendModelFile(response, path);
    sent.catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else response.writeHead(500, { "content-type": "text/plain" }).end(describeError(error));
    });
  });
}
