// The app: it routes a support ticket to a team.
import { generateText, type LanguageModel, Output } from "ai";

const TEAMS = ["billing", "delivery", "account"];

export const PROMPTS = {
  terse: "Route the support ticket to billing, delivery or account.",
  examples: `Route the support ticket to a team.

Ticket: The charge on my card is wrong.
{"result": "billing"}

Ticket: My parcel has not arrived.
{"result": "delivery"}

Ticket: I forgot my password and cannot log in.
{"result": "account"}`,
};

export async function triage(
  model: LanguageModel,
  system: string,
  ticket: string,
): Promise<string> {
  const { output } = await generateText({
    model,
    system,
    prompt: `Ticket: ${ticket}`,
    output: Output.choice({ options: TEAMS }),
    temperature: 0,
  });
  return output;
}
