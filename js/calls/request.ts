// Reads the arguments of a `fetch`, and leaves them fit to be sent.
import { tagOf } from "../assert/values.js";

export interface Outgoing {
  method: string;
  url: string;
  headers: HeadersInit | undefined;
  contentType: string;
  body: Uint8Array;
  signal: AbortSignal | undefined;
  /** A copy, with the bytes of a body that can be read only once. */
  init: RequestInit;
}

/** Most clients give a plain object, and a replay needs no other header. */
function contentTypeIn(headers: HeadersInit = {}): string {
  if (tagOf(headers) === "Headers") return (headers as Headers).get("content-type") ?? "";
  if (Symbol.iterator in headers) return contentTypeIn(new globalThis.Headers(headers));
  const name = Object.keys(headers).find((each) => each.toLowerCase() === "content-type");
  return name ? String(headers[name]) : "";
}

export async function readRequest(input: RequestInfo | URL, given: RequestInit): Promise<Outgoing> {
  const request = typeof input === "object" && "url" in input ? input : undefined;
  const init = { ...given };
  let headers = init.headers ?? request?.headers;
  let body: Uint8Array<ArrayBuffer>;
  if (typeof init.body === "string") {
    body = new TextEncoder().encode(init.body);
  } else {
    const holder = init.body || !request ? new globalThis.Response(init.body) : request.clone();
    body = new Uint8Array(await holder.arrayBuffer());
    // A form's type names its boundary.
    const type = holder.headers.get("content-type");
    const own = (headers = new globalThis.Headers(headers));
    if (type && !own.has("content-type")) own.set("content-type", type);
    if (init.body) Object.assign(init, { body, headers });
  }
  return {
    method: init.method ?? request?.method ?? "GET",
    url: new URL(request?.url ?? (input as string | URL), globalThis.location?.href).href,
    headers,
    contentType: contentTypeIn(headers),
    body,
    signal: init.signal ?? request?.signal,
    init,
  };
}
