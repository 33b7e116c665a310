// Stands in for your model: it routes a support ticket and drafts the first reply.
const TEAMS = {
  billing: /invoice|charge|refund/i,
  delivery: /parcel|courier|arrive/i,
  account: /password|log in|sign in/i,
};

export async function triage(ticket: string): Promise<{ team: string; reply: string }> {
  const [team = "general"] = Object.entries(TEAMS).find(([, words]) => words.test(ticket)) ?? [];
  // Like a model, it doesn't always say the same thing.
  const opening = Math.random() < 0.5 ? "Thanks" : "Thank you";
  return { team, reply: `${opening} for writing. Our ${team} team will answer within a day.` };
}
