// Guesses from a file's text whether it starts an async callback that nothing waits for. If so, an
// open connection or an interval may be what that callback waits for, and is not taken to be idle.

/** `forEach` and the timers drop their callback's promise, wherever they stand. */
const ALWAYS = /(?:\.forEach|\bsetTimeout|\bsetImmediate)\(\s*async\b/;
/** These hand it on, as does a function that is called where it is written. */
const HANDS_ON =
  /\.(?:map|flatMap|filter|some|every|find|reduce|then)\(\s*async\b|(?<=[;{}\n][ \t]{0,80}(?:void )?)\(async\b/g;
const USES_VALUE = /\b(?:await|return|yield)\b|[=:]/;
/** How far back the start of a statement is looked for, which keeps the time linear. */
const REACH = 500;

/** What stands before `end` in its statement, less comments and whatever is in closed brackets. */
function statementBefore(source: string, end: number): string {
  const text = source.slice(Math.max(0, end - REACH), end + 1).replace(/(?<=^|\s)\/\/.*/g, "");
  let [statement, depth] = [text.slice(-1), 0];
  for (let index = text.length - 2; index >= 0; index--) {
    const char = text.charAt(index);
    if (depth === 0) {
      if (";{}".includes(char) && !/^\s*[,)\]]/.test(statement)) break;
      const goesOn = (): boolean =>
        /^\s*[.)\]]/.test(statement) || /[([,=>]/.test(text.slice(0, index).trimEnd().slice(-1));
      if (char === "\n" && !goesOn()) break;
      statement = char + statement;
    }
    if (")]}".includes(char)) depth++;
    else if ("([{".includes(char) && depth > 0 && --depth === 0) statement = char + statement;
  }
  return statement;
}

export function dropsAsyncCallback(source: string): boolean {
  const isDropped = ({ index }: RegExpExecArray): boolean =>
    !USES_VALUE.test(statementBefore(source, index));
  return ALWAYS.test(source) || [...source.matchAll(HANDS_ON)].some(isDropped);
}
