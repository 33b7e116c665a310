// Reads the user's code for a function that asserts, itself or through others, and that nothing
// waits for. Only such a function can assert after its test. What is in doubt counts as dropped.
import { type Mention, mentionsIn } from "./outline.js";

export interface Dropped {
  /** The file and line of the matcher, or of the call that leads to one. */
  place: string;
  /** Whether it is a timer's plain callback, which waits for nothing else. */
  isTimers: boolean;
}

/** The runner waits for what these are given. */
const RUNNERS =
  /\b(?:test|it|describe|suite|\w+Test|(?:before|after|around)(?:All|Each)|onTestF\w+)\b(?!\.step)/;
const CALLS_AT_ONCE = /(?:^expect|\.(?:forEach|map|flatMap|filter|some|every|find|reduce|from))$/;
const TIMERS = /\b(?:setTimeout|setImmediate)$/;
const DROPS_RESULT = /\b(?:forEach|on|once|add\w*Listener|set(?:Timeout|Interval|Immediate))$/;
/** The innermost call that is still open. */
const CALLEE = /([\w$.°]*)(?:<[^(]*>)?\([^(]*$/;
const NAMED = /([\w$]+) ?(?::[^=({]*)?[=:][^=:({]*$/;
const KEPT = /([\w$]+)(?:\.push\(| ?(?::[^=({]*)?=)[^{]*$/;

/** `code` leads from the start of a function's body to an expression in it. */
function handsOn(code: string): boolean {
  if (/\bvoid\b(?!>)|\bPromise\.(?:race|any)\(/.test(code)) return false;
  return /\b(?:(?<!for )await|return|yield)\b/.test(code) || !/^ ?\{/.test(code);
}

export function findDropped(sources: Map<string, string>, matchers: string[]): Dropped[] {
  const outlines = new Map<string, Map<string, Mention[]>>();
  const mentionsOf = (name: string): Mention[] =>
    [...sources].flatMap(([file, source]) => {
      if (!source.includes(name)) return [];
      if (!outlines.has(file)) outlines.set(file, mentionsIn(file, source));
      return outlines.get(file)?.get(name) ?? [];
    });

  /** Whether the variable that keeps a promise is awaited, before its name is given to another. */
  function isAwaited(name: string | undefined, { file, line }: Mention): boolean {
    for (const next of outlines.get(file)?.get(name ?? "") ?? []) {
      if (next.line > line && next.isDeclared) break;
      if (next.line >= line && handsOn(next.path.split("=>").pop() ?? "")) return true;
    }
    return false;
  }

  const dropped: Dropped[] = [];
  const seen = new Set<string>();

  /** Goes outwards from a mention. `isLate` says that it may assert after it has returned. */
  function climb(mention: Mention, isLate: boolean): unknown {
    const drop = (isTimers = false): number =>
      dropped.push({ place: `${mention.file}:${mention.line}`, isTimers });
    for (const [depth, code] of mention.path.split("=>").reverse().entries()) {
      if (depth > 0 || !mention.isCalled) {
        isLate ||= depth > 0 && /\basync\b[^({]*$/.test(code);
        const [callee, name] = [CALLEE.exec(code)?.[1], NAMED.exec(code)?.[1]];
        if (callee === undefined && (name || depth === 0)) return follow(name, isLate);
        const isDeferred = !CALLS_AT_ONCE.test(callee ?? "");
        if (DROPS_RESULT.test(callee ?? "") && (isLate || isDeferred)) {
          return drop(!isLate && TIMERS.test(callee ?? ""));
        }
        if (isDeferred && RUNNERS.test(callee ?? "")) return;
        isLate ||= isDeferred;
      }
      if (isLate && !handsOn(code) && !isAwaited(KEPT.exec(code)?.[1], mention)) return drop();
    }
  }

  function follow(name: string | undefined, isLate: boolean): void {
    if (name === undefined || seen.has(`${name} ${isLate}`)) return;
    seen.add(`${name} ${isLate}`);
    for (const mention of mentionsOf(name)) if (!mention.isDeclared) climb(mention, isLate);
  }

  for (const mention of matchers.flatMap(mentionsOf)) {
    if (mention.isCalled) climb(mention, /\.(?:resolves|rejects|poll°)[.\w]*$/.test(mention.path));
  }
  return dropped;
}
