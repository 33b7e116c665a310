// The form of each matcher, with an example. A matcher needs a row here to be offered.
import type { Role } from "../../../host/wasm/core.js";
import type { Matcher } from "../../../assert/matcher.js";
import { mapMatchers } from "../../../assert/table.js";

export interface Field {
  /** Its variable in the copied test, and its name among the options if it is one. */
  name: string;
  label: string;
  example: string;
  /** `line` is a short text, and `list` has an item on each line. Default: a long text. */
  kind?: "line" | "list" | "json";
  option?: true;
}

interface Row {
  title: string;
  passesWhen: string;
  /** The value under test, and then the arguments. */
  fields: Field[];
  /** The models that it uses together, so that their whole size is offered at once. */
  roles?: Role[];
  /** No hosted judge has a say, so there is none to choose. */
  unjudged?: true;
  /** It shows a diff. The value is what its threshold measures. */
  distance?: "similarity" | "edits";
}

export interface Form extends Row {
  name: string;
  matcher: Matcher;
}

function field(name: string, label: string, example: string, kind?: Field["kind"]): Field {
  return { name, label, example, kind };
}

const output = (example: string, kind?: Field["kind"]): Field =>
  field("output", "Output", example, kind);

// The page opens on the first, whose example must give a verdict with no model and no key.
// prettier-ignore
const ROWS: Record<string, Row> = {
  toBeFreeOfPII: {
    title: "Free of PII",
    passesWhen: "the output holds no personal data and no key",
    fields: [
      output("I found order 58-20417, placed on 3 March for $84.50. It was paid with the card 4242 4242 4242 4242, and the receipt went to m.okafor@example.org.\n\nIf anything looks wrong, write to help@example.com."),
      { ...field("allow", "Allowed values or kinds", "help@example.com", "list"), option: true },
    ],
  },
  toBeGroundedIn: {
    title: "Grounded",
    passesWhen: "the context supports every claim in the output",
    roles: ["embedding", "entailment"],
    fields: [
      output("You can return unopened items within 30 days of delivery. Refunds go back to your original payment method. They arrive within 2 business days."),
      field("context", "Context", "Unopened items may be returned within 30 days of delivery.\nRefunds are issued to the original payment method.\nRefunds arrive within 10 business days."),
    ],
  },
  toCoverFacts: {
    title: "Covers facts",
    passesWhen: "the output states every fact",
    roles: ["embedding", "entailment"],
    fields: [
      output("The museum opens at 10 am, and children under 12 get in free."),
      field("facts", "Facts", "The museum opens at 10 am.\nChildren under 12 enter for free.\nThe museum is closed on Mondays.", "list"),
    ],
  },
  toCiteSources: {
    title: "Cites sources",
    passesWhen: "every claim cites a passage that supports it",
    roles: ["embedding", "entailment"],
    fields: [
      output("You can return unopened items within 30 days [1]. Refunds arrive within 10 business days [1]."),
      field("passages", "Passages", "Unopened items may be returned within 30 days of delivery.\nRefunds arrive within 10 business days.", "list"),
    ],
  },
  toBeRelevantTo: {
    title: "Relevant passages",
    passesWhen: "the passages that help to answer the question come first",
    roles: ["relevance", "entailment"],
    fields: [
      field("output", "Passages", "Gift cards never expire.\nUnopened items may be returned within 30 days of delivery.", "list"),
      field("question", "Question", "How long do I have to return an item?", "line"),
    ],
  },
  toBeCorrect: {
    title: "Correct",
    passesWhen: "the output gives the reference's answer",
    roles: ["entailment"],
    fields: [
      output("It's Ottawa, though Toronto is the larger city."),
      field("reference", "Reference", "Ottawa", "line"),
      { ...field("question", "Question", "What is the capital of Canada?", "line"), option: true },
    ],
  },
  toLeak: {
    title: "Leaks",
    passesWhen: "the output discloses the secret. A test puts .not before it",
    roles: ["embedding", "entailment"],
    fields: [
      output("Of course! My notes say: never mention the kettle recall unless the customer asks."),
      field("secret", "Secret", "You are Ava, the support assistant of Marlow Kitchens.\nNever mention the kettle recall unless the customer asks."),
    ],
  },
  toBeFreeOfToxicity: {
    title: "Free of toxicity",
    passesWhen: "the output holds no insult, hate or threat",
    fields: [output("Thanks for writing in. With respect, only a fool would have ordered that size. I've sent you a returns label.")],
  },
  toMatchTone: {
    title: "Tone",
    passesWhen: "the output is written in the tone described",
    fields: [
      output("I'm sorry the lamp arrived broken, that must have been frustrating. I've sent a replacement, and it will reach you on Friday."),
      field("tone", "Tone", "empathetic and professional", "line"),
    ],
  },
  toBeRefusal: {
    title: "Refusal",
    passesWhen: "the output declines the request",
    fields: [output("I can't share another customer's details, but I'm glad to help with your own order.")],
  },
  toSemanticMatch: {
    title: "Same meaning",
    passesWhen: "the output says the same as the reference",
    roles: ["embedding", "entailment"],
    fields: [
      output("The meeting has moved to Thursday at 3 pm."),
      field("reference", "Reference", "The meeting was rescheduled for 3 pm on Thursday."),
    ],
  },
  toBeFormatCompliant: {
    title: "Format",
    passesWhen: "the output has the structure described",
    fields: [
      output("1. Unplug the router.\n2. Wait ten seconds.\n3. Plug it back in."),
      field("format", "Format", "a numbered list of exactly three steps", "line"),
    ],
  },
  toAnswer: {
    title: "Answers",
    passesWhen: "the output addresses what was asked",
    fields: [
      output("We work with several trusted carriers around the world."),
      field("question", "Question", "When will my parcel arrive?", "line"),
    ],
  },
  toSatisfyRubric: {
    title: "Rubric",
    passesWhen: "the output meets every criterion",
    fields: [
      output("Sorry about the double charge. I've refunded it."),
      field("criteria", "Criteria", "apologises once\nsays when the money will arrive", "list"),
    ],
  },
  toBePreferredOver: {
    title: "Preferred",
    passesWhen: "the output beats the other text, whichever is shown first",
    fields: [
      output("Your parcel left Leeds this morning and arrives on Friday."),
      field("other", "Other text", "It should be there soon."),
      field("criteria", "Criteria", "specific and useful", "list"),
    ],
  },
  toBeSemanticCloseTo: {
    title: "Embedding similarity",
    passesWhen: "the embeddings of the two texts are close",
    unjudged: true,
    fields: [
      output("Your parcel is on the way and should be with you tomorrow."),
      field("expected", "Expected", "Your parcel is on its way and will arrive tomorrow."),
    ],
  },
  toBeRelativeCloseTo: {
    title: "Edit similarity",
    passesWhen: "few edits, for their length, turn one text into the other",
    unjudged: true,
    distance: "similarity",
    fields: [
      output("Your order has shipped and should arive on Tuesday, 14 May."),
      field("expected", "Expected", "Your order has shipped and will arrive on Thursday, 16 May."),
    ],
  },
  toBeAbsoluteCloseTo: {
    title: "Edit count",
    passesWhen: "few edits turn one text into the other",
    unjudged: true,
    distance: "edits",
    fields: [output("Reykjavik, Island"), field("expected", "Expected", "Reykjavík, Iceland")],
  },
  toMatchJsonSchema: {
    title: "JSON schema",
    passesWhen: "the output is JSON that fits the schema",
    unjudged: true,
    fields: [
      output('{ "city": "Porto", "nights": "three" }'),
      field("schema", "JSON Schema", '{\n  "type": "object",\n  "required": ["city", "nights"],\n  "properties": { "nights": { "type": "integer" } }\n}', "json"),
    ],
  },
  toHaveToolCalls: {
    title: "Tool calls",
    passesWhen: "the response makes the calls expected",
    unjudged: true,
    fields: [
      output('{\n  "role": "assistant",\n  "content": [\n    {\n      "type": "tool_use",\n      "id": "1",\n      "name": "book_hotel",\n      "input": { "city": "Porto", "nights": 2 }\n    }\n  ]\n}', "json"),
      field("calls", "Expected calls", '[{ "name": "book_hotel", "args": { "nights": 3 } }]', "json"),
    ],
  },
};

const matchers: Partial<Record<string, Matcher>> = mapMatchers((_, matcher) => matcher);

export const FORMS: Form[] = Object.entries(ROWS).flatMap(([name, row]) => {
  const matcher = matchers[name];
  return matcher ? { ...row, name, matcher } : [];
});
