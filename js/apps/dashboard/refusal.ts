/** A request that is turned down. The message names the cause and the fix. */
export class Refusal extends Error {
  constructor(
    readonly status: 400 | 401 | 403 | 404 | 409 | 413 | 421 | 500 | 503,
    readonly code: string,
    message: string,
    readonly details?: object,
  ) {
    super(message);
  }
}

export function notFound(what: string): never {
  throw new Refusal(404, "NOT_FOUND", `There is no such ${what}.`);
}
