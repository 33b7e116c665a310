export { evaluate } from "../js/assert/evaluate.ts";
export * as matchers from "../js/assert/matchers/index.ts";
export { catalog } from "../js/host/models/catalog.ts";
export { infer } from "../js/host/models/index.ts";
