// Says where each name stands in JavaScript or TypeScript. It goes by brackets alone, since no
// parser comes with every runner.

export interface Mention {
  /**
   * The open statements and arguments that lead to it, as in `{test(async°=>{await expect°.`.
   * A string or a pair of closed brackets is `°`, and every function is written as an arrow.
   */
  path: string;
  file: string;
  line: number;
  isCalled: boolean;
  isDeclared: boolean;
}

const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
const STRING = /"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`(?:\\[^]|[^`\\])*`?/;
const PATTERN = /(?<=[(,=:!&|?] ?)\/(?:\\.|\[(?:\\.|[^\]\\\n]){0,200}\]|[^/\\\n[]){1,500}\//;
const NOT_CODE = new RegExp(`${COMMENT.source}|${STRING.source}|${PATTERN.source}`, "g");
const TOKEN = /([\w$]+)(?=((?:<[^()\n]{0,80}>)?\()?)|\s+|[^]/g;
/** A method is given the word `function`, so that its name is not taken for a call. */
const METHOD =
  /(?<=[\s{,;])(async )?(?<!function[ *]{1,3})(?!(?:if|for|while|switch|catch|await|function)\b)([\w$]+)(?=\([^()]{0,300}\)(?::[^=;{}()\n]{1,80})? ?\{)/g;
const FUNCTION = /(async )?function\b[ *]*([\w$]*)(?:<.*>)? ?°(?: ?:[^=]*)? ?$/;
const ALIAS = /(?<![\w$])([\w$]+) as ([\w$]+)(?=\s*[,}])/g;
const DECLARES = /\b(?:function[ *]*|const |let |var )$/;
/** Of one statement, which keeps the time linear. */
const REACH = 300;

/** A string's line breaks become `¶`, since they end no statement. */
function blank(text: string): string {
  const breaks = text.replace(/[^\n]+/g, "");
  return /^\/[/*]/.test(text) ? breaks : `°${"¶".repeat(breaks.length)}`;
}

const asArrow = (_: string, async = "", name = ""): string => `${name && `${name}=`}${async}°=>`;

export function mentionsIn(file: string, source: string): Map<string, Mention[]> {
  const code = source
    .replace(NOT_CODE, blank)
    .replace(METHOD, "$1function $2")
    .replace(ALIAS, "$2=$1");
  const mentions = new Map<string, Mention[]>();
  const open: { outer: string; head: string }[] = [];
  let [outer, head, line] = ["{", "", 1];
  for (const { 0: token, 1: name, 2: call, index } of code.matchAll(TOKEN)) {
    if (name) {
      const [isCalled, isDeclared] = [Boolean(call), DECLARES.test(head)];
      if (!mentions.has(name)) mentions.set(name, []);
      mentions.get(name)?.push({ path: outer + head, file, line, isCalled, isDeclared });
    }
    if ("([{".includes(token)) {
      open.push({ outer, head });
      outer += (token === "{" ? head.replace(FUNCTION, asArrow) : head) + token;
      head = "";
    } else if (")]}".includes(token)) {
      ({ outer, head } = open.pop() ?? { outer, head });
      head = token === "}" && outer.endsWith("{") ? "" : `${head}°`;
    } else if (token === ";" || (token === "," && !/<[^>]*$/.test(head))) head = "";
    else if (token === "¶") line++;
    else if (token.trim()) head = (head + token).slice(-REACH);
    else {
      line += token.split("\n").length - 1;
      const goesOn = /[.?:&|]/.test(code.charAt(index + token.length));
      if (!goesOn) head = token.includes("\n") && !/[=>?:&|.]$/.test(head) ? "" : `${head} `;
    }
  }
  return mentions;
}
