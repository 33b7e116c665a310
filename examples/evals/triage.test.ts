// The replies in recordings/ are from SmolLM2-135M-Instruct on llama.cpp, so this runs with no key
// and no server. To record another model's, change `model` and run `npx adjudge record`.
import { createOpenAI } from "@ai-sdk/openai";
import {
  configure,
  describe,
  type Evaluator,
  loadDataset,
  recordedFetch,
  test,
} from "adjudge/vitest";
import { PROMPTS, triage } from "./triage.ts";

configure({
  recordings: `${import.meta.dirname}/recordings`,
  // A made-up price, to show what the suite would cost.
  pricing: { smollm2: { inputPerToken: 0.1e-6, outputPerToken: 0.4e-6 } },
});

const model = createOpenAI({
  baseURL: "http://localhost:8080/v1",
  apiKey: process.env.MODEL_API_KEY ?? "none",
  fetch: recordedFetch(),
}).chat("smollm2");

const tickets = loadDataset(`${import.meta.dirname}/tickets.csv`);
const accuracy: Evaluator = ({ output, expected }) => output === expected;

const options = {
  evaluators: [accuracy],
  // A ticket that is routed wrongly fails no test. The suite fails if a prompt's mean falls.
  minScores: { accuracy: 0.6 },
  maxScores: { costUsd: 0.00005, totalTokens: { p95: 200 } },
};

describe.variants(PROMPTS)("routing", options, (prompt) => {
  test.each(tickets)("$input", ({ input }) => triage(model, prompt, input));
});
