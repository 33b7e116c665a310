import { down, scores, startJudge } from "./judge-server.ts";

/** A judge for other processes, steered by the judged text: "bad", "outage" or "wait 300". */
export async function startScriptJudge() {
  const server = await startJudge(({ prompt }) => {
    const [, output] = /<output-\w+>\n([^]*?)\n<\/output-/.exec(prompt);
    if (output.includes("outage")) return down;
    return scores(output.includes("bad") ? 0.1 : 0.9, {
      delay: Number(/wait (\d+)/.exec(output)?.[1] ?? 0),
    });
  });
  return {
    ...server,
    /** Each use is another endpoint, so nothing comes from the cache. */
    get env() {
      return { OPENAI_BASE_URL: `${server.freshUrl()}/v1` };
    },
  };
}
