// Makes the stack of an error of ours start at the user's line.

/** Ours, and those of the runner or runtime that stand between the user's call and ours. */
const NOT_THE_USERS = /[\\/]node_modules[\\/]|[( ](?:node:|ext:|wasm:|<anonymous>\)?$)/;
const FRAME = /^\s+at /;
/** More than lie between any entry point and the place where it throws. */
const DEPTH = 30;

/** A frame gives it as a URL or as a path, so only its last two folders are looked for. */
const ownFolder = /[^/]*\/[^/]*\/(?=[^/]*$)/.exec(import.meta.url)?.[0];

function isOurs(frame: string): boolean {
  return ownFolder !== undefined && frame.replaceAll("\\", "/").includes(`/${ownFolder}`);
}

function isUsers(frame: string): boolean {
  return FRAME.test(frame) && !isOurs(frame) && !NOT_THE_USERS.test(frame);
}

export function hasUsersLine(error: unknown): boolean {
  return error instanceof Error && usersLine(error) !== undefined;
}

/** The file, line and column of each of the user's frames, innermost first. */
export function usersPlaces(stack = ""): string[] {
  const frames = stack.split("\n").filter(isUsers);
  return frames.map((frame) => frame.replace(/^\s+at (?:async )?(?:[^(]* \()?|\)$/g, ""));
}

export function usersLine(site: Error): string | undefined {
  return usersPlaces(site.stack)[0];
}

/** Where the code is now. Its text is made only if it is used. */
export function callSite(): Error {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = limit + DEPTH;
  const site = new Error();
  Error.stackTraceLimit = limit;
  return site;
}

/**
 * Gives `error` the stack of `site`, from the user's first frame on and without ours. If the user has no frame
 * there, as after an await, the stack stays as it is.
 */
export function atUsersLine<T>(error: T, site = callSite()): T {
  const lines = site.stack?.split("\n") ?? [];
  const first = lines.findIndex(isUsers);
  if (error instanceof Error && first >= 0) {
    error.stack = [
      `${error.name}: ${error.message}`,
      ...lines.slice(first).filter((frame) => !isOurs(frame)),
    ].join("\n");
  }
  return error;
}
