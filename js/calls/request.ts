// Reads the arguments of a `fetch`, and leaves them fit to be sent.

export interface Outgoing {
  method: string;
  url: string;
  headers: HeadersInit | undefined;
  body: Uint8Array;
  signal: AbortSignal | undefined;
  /** A copy, with the bytes of a body that can be read only once. */
  init: RequestInit;
}

/** One on each line. Most clients give a plain object, and a `Headers` is dear to make. */
export function headerLines(headers: HeadersInit = {}): string {
  const pairs = Symbol.iterator in headers ? [...headers] : Object.entries(headers);
  return pairs.map(([name, value]) => `${name}:${value}`).join("\n");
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
    body,
    signal: init.signal ?? request?.signal,
    init,
  };
}
