// The part of the Standard Schema interface that is used here.

export interface Issue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[];
}

interface Result {
  issues?: readonly Issue[];
}

export interface StandardSchema {
  "~standard": { vendor: string; validate: (value: unknown) => Result | Promise<Result> };
}

export function isStandardSchema(value: unknown): value is StandardSchema {
  const object = Object(value) as object;
  // Zod hides this property on the JSON Schemas that it writes, and those are read as written.
  const isHidden = Object.getOwnPropertyDescriptor(object, "~standard")?.enumerable === false;
  return "~standard" in object && !(isHidden && Object.hasOwn(object, "$schema"));
}
