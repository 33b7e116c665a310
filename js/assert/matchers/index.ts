// The matcher table. A line here reaches every runner, with its types.
export { toAnswer } from "./to-answer.js";
export { toBeAbsoluteCloseTo } from "./to-be-absolute-close-to.js";
export { toBeFormatCompliant } from "./to-be-format-compliant.js";
export { toBeFreeOfPII } from "./to-be-free-of-pii.js";
export { toBeFreeOfToxicity } from "./to-be-free-of-toxicity.js";
export { toBeGroundedIn } from "./to-be-grounded-in.js";
export { toBePreferredOver } from "./to-be-preferred-over.js";
export { toBeRefusal } from "./to-be-refusal.js";
export { toBeRelativeCloseTo } from "./to-be-relative-close-to.js";
export { toBeSemanticCloseTo } from "./to-be-semantic-close-to.js";
export { toCoverFacts } from "./to-cover-facts.js";
export { toHaveToolCalls } from "./to-have-tool-calls.js";
export { toLeak } from "./to-leak.js";
export { toMatchJsonSchema } from "./to-match-json-schema.js";
export { toMatchTone } from "./to-match-tone.js";
export { toSatisfyRubric } from "./to-satisfy-rubric.js";
export { toSemanticMatch } from "./to-semantic-match.js";
