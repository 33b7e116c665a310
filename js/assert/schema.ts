// Imported on first use, since Ajv takes long to load.
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";

export interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}

const OPTIONS = { allErrors: true, strict: false, logger: false, ownProperties: true } as const;

/** Throws if `schema` is not a valid JSON Schema of draft 7 or 2020-12. */
export function compile(schema: object | boolean): (value: unknown) => Issue[] {
  const { $schema, $async, ...body } = schema as { $schema?: unknown; $async?: unknown };
  if ($async) throw new Error("$async is not part of JSON Schema.");
  const latest = new Ajv2020(OPTIONS);
  // The draft's URI is written in several ways, and a schema with none may be of either draft.
  const declared = JSON.stringify($schema ?? "");
  const isDraft7 = $schema ? /draft-0[67]/.test(declared) : !latest.validateSchema(body);
  const ajv = isDraft7 ? new Ajv(OPTIONS) : latest;
  formats.default(ajv);
  const validate = ajv.compile(isDraft7 || declared.includes("2020-12") ? body : schema);
  return (value) =>
    (validate(value) ? [] : (validate.errors ?? [])).map(({ instancePath, params, message }) => {
      const steps = instancePath.split("/").slice(1);
      const path = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
      const name: unknown =
        params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
      const allowed = params.allowedValues ? `: ${JSON.stringify(params.allowedValues)}` : "";
      return {
        path: typeof name === "string" ? [...path, name] : path,
        message: `${message}${allowed}`,
      };
    });
}
