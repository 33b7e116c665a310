// Fetches a prepared form that the playground's command serves from the user's cache.
import type { Repository } from "../catalog.js";
import type { Folder } from "../platform.js";
import { announce } from "../progress.js";
import { MemoryFolder } from "./folders.js";

const EVENT_EVERY_BYTES = 4 << 20;

async function* bytesAt(url: string, repository: Repository): AsyncIterable<Uint8Array> {
  announce(repository, "downloading", 0);
  const { ok, status, headers, body } = await fetch(url);
  if (!ok || !body) throw new Error(`${url} answered with status ${status}`);
  const total = Number(headers.get("content-length"));
  const reader = body.getReader();
  let [received, announceAt] = [0, 0];
  for (let next; !(next = await reader.read()).done; received += next.value.length) {
    if (received >= announceAt) {
      announceAt = received + EVENT_EVERY_BYTES;
      announce(repository, "downloading", received, total);
    }
    yield next.value;
  }
}

export async function fetchPrepared(
  url: string,
  repository: Repository,
  name: string,
): Promise<Folder> {
  const folder = new MemoryFolder();
  await folder.write(name, bytesAt(url, repository));
  return folder;
}
