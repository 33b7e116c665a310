// The matcher table. A line here reaches every runner, with its types.
export { toBeAbsoluteCloseTo } from "./to-be-absolute-close-to.js";
export { toBeFormatCompliant } from "./to-be-format-compliant.js";
export { toBeFreeOfPII } from "./to-be-free-of-pii.js";
export { toBeGroundedIn } from "./to-be-grounded-in.js";
export { toBeRelativeCloseTo } from "./to-be-relative-close-to.js";
export { toBeSemanticCloseTo } from "./to-be-semantic-close-to.js";
export { toMatchTone } from "./to-match-tone.js";
export { toSemanticMatch } from "./to-semantic-match.js";
