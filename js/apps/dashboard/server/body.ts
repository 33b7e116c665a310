import { Refusal } from "../refusal.js";
import type { Context } from "hono";

/** A declared length over the limit is refused before anything is read. */
export async function readBody({ req }: Context, maxBytes: number): Promise<Buffer> {
  const check = (bytes: number): void => {
    if (bytes <= maxBytes) return;
    const message = `The body is over the limit of ${maxBytes} bytes. Send it in batches, as the reporter does.`;
    const details = { max_bytes: maxBytes, actual_bytes: bytes };
    throw new Refusal(413, "PAYLOAD_TOO_LARGE", message, details);
  };
  check(Number(req.header("content-length") ?? 0));
  const chunks: Uint8Array[] = [];
  let size = 0;
  const stream = req.raw.body?.values({ preventCancel: true }) ?? [];
  for await (const chunk of stream) {
    check((size += chunk.length));
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
