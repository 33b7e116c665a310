// Reads the arguments of a `fetch`, and leaves them fit to be sent.

export interface Outgoing {
  method: string;
  url: string;
  headers: [string, string][];
  body: Uint8Array;
  signal: AbortSignal | undefined;
  /** A copy, with the bytes of a body that can be read only once. */
  init: RequestInit;
}

export async function readRequest(input: RequestInfo | URL, given: RequestInit): Promise<Outgoing> {
  const request = typeof input === "object" && "url" in input ? input : undefined;
  const init = { ...given };
  const headers = new globalThis.Headers(init.headers ?? request?.headers);
  let body: Uint8Array<ArrayBuffer>;
  if (typeof init.body === "string") {
    body = new TextEncoder().encode(init.body);
  } else {
    const holder = init.body || !request ? new globalThis.Response(init.body) : request.clone();
    body = new Uint8Array(await holder.arrayBuffer());
    // A form's type names its boundary.
    const type = holder.headers.get("content-type");
    if (type && !headers.has("content-type")) headers.set("content-type", type);
    if (init.body) Object.assign(init, { body, headers });
  }
  return {
    method: init.method ?? request?.method ?? "GET",
    url: new URL(request?.url ?? (input as string | URL), globalThis.location?.href).href,
    headers: [...headers],
    body,
    signal: init.signal ?? request?.signal,
    init,
  };
}
