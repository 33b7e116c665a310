import { Refusal } from "../refusal.js";
import type { Context } from "hono";

/** A declared length over the limit is refused before anything is read. */
export async function readBody({ req }: Context, maxBytes: number): Promise<string> {
  const check = (bytes: number): void => {
    if (bytes <= maxBytes) return;
    const message = `The body is over the limit of ${maxBytes} bytes. Send it in parts with the same run_id.`;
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
  return new TextDecoder().decode(Buffer.concat(chunks));
}
