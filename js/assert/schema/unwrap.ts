// Finds the schema in what an SDK wraps around it: a response format, a tool or a helper's result.
import { describeError } from "../../host/error.js";
import { isThenable } from "../values.js";
import { type Issue, isStandardSchema } from "./standard.js";

type Fields = Record<string, unknown>;

export interface Unwrapped {
  schema: unknown;
  /** The wrapper's own check, which knows what JSON Schema cannot say, such as a refinement. */
  validate?: (json: string) => Promise<readonly Issue[]>;
}

/** The keys under which the SDKs keep a schema, or a further wrapper. */
const HOLDERS = [
  ...["schema", "jsonSchema", "json_schema", "json", "format", "responseFormat", "response_format"],
  ...["responseSchema", "responseJsonSchema", "outputSchema", "output_schema", "schemaDefinition"],
  ...["function", "toolSpec", "parameters", "parametersJsonSchema", "inputSchema", "input_schema"],
];
const OF_SCHEMAS = ["$schema", "$ref", "properties", "required", "items", "enum", "anyOf", "oneOf"];
const TYPE = /^(object|array|string|number|integer|boolean|null)$/i;
const MAX_DEPTH = 8;

function isSchema(value: unknown): boolean {
  if (isStandardSchema(value)) return true;
  const fields = Object(value) as Fields;
  const types = [fields.type].flat();
  const hasType = types.some((type) => typeof type === "string" && TYPE.test(type));
  return hasType || OF_SCHEMAS.some((key) => Object.hasOwn(fields, key));
}

function isFilled(held: unknown): boolean {
  if (isThenable(held) || isStandardSchema(held)) return true;
  return typeof held === "object" && held !== null && Object.keys(held).length > 0;
}

/** The key of the schema that `value` wraps, if it is a wrapper. */
function holderIn(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null || isSchema(value)) return undefined;
  const fields = value as Fields;
  const [key, other] = HOLDERS.filter((key) => isFilled(fields[key]));
  if (other) throw new Error(`it holds both \`${key}\` and \`${other}\`. Pass the one to check.`);
  // Bare properties and Zod shapes may have one that is called `schema` or `format`.
  const isShape = Object.entries(fields).some(([name, held]) => name !== key && isSchema(held));
  return isShape ? undefined : key;
}

function issuesIn(error: unknown): readonly Issue[] {
  let cause = error as { issues?: unknown; cause?: unknown } | undefined;
  for (let depth = 0; cause && depth < MAX_DEPTH; depth++) {
    const issues = Array.isArray(cause) ? cause : cause.issues;
    if (Array.isArray(issues) && issues.length > 0) return issues as Issue[];
    cause = cause.cause as typeof cause;
  }
  return [{ message: describeError(error) }];
}

interface Parsers {
  /** The AI SDK's schemas. */
  validate?: (value: unknown) => PromiseLike<{ success: boolean; error?: unknown }>;
  /** The AI SDK's `Output`. */
  parseCompleteOutput?: (result: { text: string }, context: object) => unknown;
  /** OpenAI's helpers. */
  $parseRaw?: (json: string) => unknown;
  /** Anthropic's helpers. */
  parse?: (json: unknown) => unknown;
}

function validatorOf(wrapper: Parsers & Fields): Unwrapped["validate"] {
  const { validate, parseCompleteOutput, $parseRaw, parse } = wrapper;
  if (typeof validate === "function" && Symbol.for("vercel.ai.schema") in wrapper) {
    return async (json) => {
      const { success, error } = await validate(JSON.parse(json));
      return success ? [] : issuesIn(error);
    };
  }
  const throwing = (parser: (json: string) => unknown) => async (json: string) => {
    try {
      await parser.call(wrapper, json);
      return [];
    } catch (error) {
      return issuesIn(error);
    }
  };
  if (parseCompleteOutput)
    return throwing((text) => parseCompleteOutput.call(wrapper, { text }, {}));
  if ($parseRaw) return throwing($parseRaw);
  if (typeof parse !== "function") return undefined;
  if (wrapper.type === "json_schema") return throwing(parse);
  return wrapper.input_schema ? throwing((json) => parse(JSON.parse(json))) : undefined;
}

/** The AI SDK has the model put a list or a choice in an object, and takes it out again for `result.output`. */
export function asTheModelWrote(json: string, given: unknown): string {
  const { name, parseCompleteOutput } = Object(given) as Parsers & Fields;
  const isBare = parseCompleteOutput && !json.trimStart().startsWith("{");
  if (isBare && name === "array") return `{"elements":${json}}`;
  return isBare && name === "choice" ? `{"result":${json}}` : json;
}

export async function unwrap(given: unknown): Promise<Unwrapped> {
  // LangChain's `toolStrategy` gives a list.
  const isStrategy = Array.isArray(given) && given.length === 1 && "tool" in Object(given[0]);
  const found: Unwrapped = { schema: isStrategy ? (given[0] as unknown) : given };
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const key = holderIn(found.schema);
    if (!key) break;
    const wrapper = found.schema as Fields;
    found.validate ??= validatorOf(wrapper);
    found.schema = await wrapper[key];
  }
  return found;
}
