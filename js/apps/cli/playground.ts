import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { platform } from "#platform";
import { AdjudgeError, describeError } from "../../host/error.js";
import { playgroundDocument, TITLE } from "../playground/html.js";
import { playgroundServer } from "../playground/server.js";

/** A browser keeps models by origin, so the same port each time saves preparing them again. */
const DEFAULT_PORT = 4747;

const USAGE = `Usage: adjudge playground [--port N | --out DIR] [--models-url URL]

Serves a page on which to try the matchers, or writes it for hosting anywhere.

  --port N           On 127.0.0.1. Default: ${DEFAULT_PORT}, or a free one if that is taken
  --out DIR          Writes DIR/index.html, which is all there is to host
  --models-url URL   A mirror, or a folder filled by \`adjudge models pull --dir\`, in place of
                     huggingface.co. It may be relative to the page`;

function refuse(problem: string): never {
  throw new AdjudgeError("invalid_argument", problem);
}

function checkModelsUrl(given: string): void {
  const base = "https://page.invalid/";
  const url = URL.canParse(given, base) ? new URL(given, base) : undefined;
  if (!given || !url || !/^https?:$/.test(url.protocol)) {
    refuse("--models-url must be an http or https URL, or a path relative to the page.");
  }
  if (url.username || url.password || url.search) {
    refuse("--models-url is written into the page, so it may hold no credentials or query.");
  }
}

async function write(directory: string, modelsUrl?: string): Promise<string> {
  if (!directory) refuse("--out needs a folder.");
  const folder = platform.folder(directory);
  const file = folder.locate("index.html");
  const existing = await readFile(file, "utf8").catch(() => undefined);
  if (existing !== undefined && !existing.includes(`<title>${TITLE}</title>`)) {
    refuse(`${file} is some other page. Name another folder with --out, or delete that file.`);
  }
  const { html } = await playgroundDocument(() =>
    Promise.resolve({ url: modelsUrl, local: false }),
  );
  await folder.write("index.html", [Buffer.from(html)]).catch((error: unknown) => {
    refuse(`Cannot write ${file}: ${describeError(error)}. Name another folder with --out.`);
  });
  return file;
}

async function listen(server: Server, port?: string): Promise<number> {
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) <= 65_535)) {
    refuse(`--port must be a number from 0 to 65535, and got ${JSON.stringify(port)}.`);
  }
  const on = (port: number): Promise<unknown> =>
    once(server.listen(port, "127.0.0.1"), "listening");
  await on(Number(port ?? DEFAULT_PORT)).catch((error: unknown) => {
    if (port === undefined) return on(0);
    refuse(`Cannot listen on port ${port}: ${describeError(error)}. Choose another with --port.`);
  });
  return (server.address() as AddressInfo).port;
}

export async function playground(args: string[]): Promise<number> {
  const { values } = parseArgs({
    args,
    options: {
      port: { type: "string" },
      out: { type: "string" },
      "models-url": { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  const { port, out, "models-url": modelsUrl } = values;
  if (values.help) {
    console.log(USAGE);
    return 0;
  }
  if (modelsUrl !== undefined) checkModelsUrl(modelsUrl);
  if (out === undefined) {
    const url = `http://127.0.0.1:${await listen(playgroundServer(modelsUrl), port)}/`;
    console.log(`The playground is at ${url}\nPress Ctrl+C to stop.`);
  } else {
    if (port !== undefined) refuse("--out starts no server, so leave out --port.");
    console.log(`Wrote ${await write(out, modelsUrl)}`);
  }
  return 0;
}
