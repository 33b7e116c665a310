// The matcher table. A line here reaches every runner, with its types.
// Only `export *` lets an editor find a matcher's comment, so each file exports no other value.
export * from "./to-answer.js";
export * from "./to-be-absolute-close-to.js";
export * from "./to-be-correct.js";
export * from "./to-be-format-compliant.js";
export * from "./to-be-free-of-pii.js";
export * from "./to-be-free-of-toxicity.js";
export * from "./to-be-grounded-in.js";
export * from "./to-be-preferred-over.js";
export * from "./to-be-refusal.js";
export * from "./to-be-relative-close-to.js";
export * from "./to-be-relevant-to.js";
export * from "./to-be-semantic-close-to.js";
export * from "./to-cite-sources.js";
export * from "./to-cover-facts.js";
export * from "./to-have-tool-calls.js";
export * from "./to-leak.js";
export * from "./to-match-json-schema.js";
export * from "./to-match-tone.js";
export * from "./to-satisfy-rubric.js";
export * from "./to-semantic-match.js";
