// Gives each test of a run its id, and the identity by which a comparison pairs it.
import { createHash } from "node:crypto";
import type { Case } from "../host/wasm/run.js";
import type { TestReport } from "./cases.js";

/** What a test or suite was declared with, as fingerprints. */
export interface Row {
  /** Stands in for a title that the runner cut short or numbered. */
  title?: string;
  /** The row's own `id`, and the title of its table. */
  id?: [table: string, id: string];
  input?: string;
  /** The row's other fields. */
  rest?: string;
}

export type Identified = Required<Pick<Case, "id" | "identity">>;

/** Of unredacted titles, which stay distinct where redaction makes two alike. */
function hash(parts: unknown[], earlier = 0): string {
  const text = `${JSON.stringify(parts)}${earlier}`;
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

function identityOf(test: TestReport): Identified["identity"] {
  const { project = "", file, name, rows = [] } = test;
  const suite = test.suite.map((title, depth) => rows[depth]?.id ?? rows[depth]?.title ?? title);
  const own = rows[suite.length];
  const within = (label: unknown): string => hash([project, file, suite, label]);
  const joined = (field: "input" | "rest"): string | undefined => {
    const parts = rows.flatMap((row) => row?.[field] ?? []);
    return parts.length > 0 ? hash(parts) : undefined;
  };
  return {
    title: within(own?.title ?? name),
    table: own?.id && within([own.id[0]]),
    row: own?.id && within({ id: own.id[1] }),
    input: joined("input"),
    rest: joined("rest"),
  };
}

/** A test with a title of its own and no row id has the id that 0.1.0 gave it. */
export function identify(tests: readonly TestReport[]): [TestReport, Identified][] {
  const counts = new Map<string, number>();
  const count = (key: string): number => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  };
  const named = tests.map((test) => {
    const identity = identityOf(test);
    const own = identity.row ? hash([identity.table, identity.row]) : identity.title;
    const variants = test.variants?.map(({ name }) => name) ?? [];
    const name = variants.length > 0 ? hash([own, variants]) : own;
    count(name);
    return { test, identity, name };
  });
  return named.map(({ test, identity, name }) => {
    if (counts.get(name) === 1) return [test, { id: name, identity }];
    const parts = [name, identity.input, identity.rest];
    return [test, { id: hash(parts, count(parts.join())), identity }];
  });
}
