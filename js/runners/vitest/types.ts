/* eslint-disable @typescript-eslint/no-explicit-any -- A body with an untyped parameter is read too late to infer its output. */
// Vitest's `test` and `describe`, with the signatures that adjudge adds.
import type * as vitest from "vitest";
import type { ScoreGates } from "../../evals/types.js";
import type { EvalOptions } from "./declarations.js";

type Name = Parameters<vitest.TestAPI>[0];
type OwnOptions = Omit<vitest.TestOptions, "shuffle">;
type Awaitable<T> = T | PromiseLike<T>;
type Modifier = "concurrent" | "only" | "skip" | "todo";

export interface EvalParams<Input = any, Output = any, Expected = Output>
  extends EvalOptions<Input, Output, Expected>, OwnOptions {
  /** Pairs the test with itself in another run, though its title or input changes. */
  id?: string | number;
  /** What the body is called with. */
  input: Input;
  /** What evaluators compare the output with. */
  expected?: Expected;
}

export interface SuiteConfig extends EvalOptions<any, any, any>, ScoreGates, vitest.SuiteOptions {}

type RowOptions<Row, Output> = OwnOptions &
  EvalOptions<
    Row extends { input: infer Input } ? Input : "input" extends keyof Row ? any : Row,
    Output,
    Row extends { expected: infer Expected } ? Expected : any
  >;

type Body<Arguments extends unknown[], Output> = (...args: Arguments) => Awaitable<Output | void>;

/** One signature, so that a wrong option is the whole of the error. */
type RowTest<Row, Rest extends unknown[]> = <Output = any>(
  name: Name,
  optionsOrBody: RowOptions<Row, Output> | Body<[row: Row, ...Rest], unknown>,
  bodyOrTimeout?: Body<[row: Row, ...Rest], Output> | number,
  timeout?: number,
) => void;

type EvalRows<Rest extends unknown[]> = <Row extends Record<string, any> & { length?: never }>(
  rows: readonly Row[],
) => RowTest<Row, Rest>;

type EvalTest<Context> = {
  <Input, Output = any, Expected = Output>(
    name: Name,
    params: EvalParams<Input, Output, Expected>,
    body?: Body<[input: Input, context: vitest.TestContext & Context], Output>,
    timeout?: number,
  ): void;
  (
    name: Name,
    options: EvalOptions<any, any, any> & OwnOptions,
    body: (context: vitest.TestContext & Context) => unknown,
    timeout?: number,
  ): void;
  each: EvalRows<[]>;
  for: EvalRows<[context: vitest.TestContext & Context]>;
  skipIf(condition: unknown): TestAPI<Context>;
  runIf(condition: unknown): TestAPI<Context>;
} & { [Key in Modifier | "fails"]: EvalTest<Context> };

/** Of many signatures that fail, TypeScript explains only the last, which would be Vitest's. */
type LastTest<Context> = (<Input, Output = any, Expected = Output>(
  name: Name,
  params: EvalParams<Input, Output, Expected>,
  body: Body<[input: Input, context: vitest.TestContext & Context], Output>,
  timeout?: number,
) => void) & { [Key in Modifier | "fails"]: LastTest<Context> };

type Scope = "test" | "file" | "worker";
type Make<Value, Context> = (
  context: Context,
  fixture: { onCleanup(cleanup: () => Awaitable<void>): void },
) => Awaitable<Value>;
type Plain<Value> = Value extends (...args: any[]) => any ? never : Value;

type SetUp<Value, Context> = (
  context: Context,
  use: (value: Value) => Promise<void>,
) => Promise<void>;
type Fixture<Value, Context> = ((...args: any) => any) extends Value
  ? SetUp<Value, Context>
  : Value | SetUp<Value, Context>;
type FixtureOptions<In = Scope> = { scope?: In; auto?: boolean; injected?: boolean };
type Fixtures<Added, Context> = {
  [Key in keyof Added]:
    | Fixture<Added[Key], Omit<Added, Key> & Context>
    | [Fixture<Added[Key], Omit<Added, Key> & Context>, FixtureOptions?];
};

/** Vitest reads from the `$__` fields which fixtures a wider scope may use. */
type With<Context, Fixture, In extends Scope = "test"> = TestAPI<
  Context & Fixture & { readonly [Key in `$__${In}`]?: Fixture }
>;

/** Vitest's forms of `extend` again, since its own give back a `test` without the eval form. */
interface Extend<Context> {
  <Key extends string, Value>(
    name: Key,
    make: Make<Value, Context & vitest.TestContext> | Plain<Value>,
  ): With<Context, Record<Key, Value>>;
  <Key extends string, Value, In extends Scope = "test">(
    name: Key,
    options: FixtureOptions<In>,
    make: Make<Value, In extends "test" ? Context & vitest.TestContext : Context> | Plain<Value>,
  ): With<Context, Record<Key, Value>, In>;
  <Added extends Record<string, any> = object>(
    fixtures: Fixtures<Added, Context & vitest.TestContext>,
  ): TestAPI<Omit<Context, keyof Added> & Added>;
}

export type TestAPI<Context = object> = EvalTest<Context> & {
  extend: Extend<Context>;
} & vitest.TestAPI<Context> &
  LastTest<Context>;

type Factory = Parameters<vitest.SuiteAPI>[2];

type VariantBody<Variant> = (variant: Variant) => Awaitable<void>;

type VariantSuite<Variant> = (
  name: Name,
  configOrBody: SuiteConfig | VariantBody<Variant>,
  bodyOrConfig?: VariantBody<Variant> | SuiteConfig,
) => void;

type EvalSuite = {
  /**
   * Runs one suite for each prompt or model, and compares each with the first.
   *
   * @example
   * describe.variants({ terse, friendly })("support", (prompt) => {});
   */
  variants<Variants extends object>(
    variants: Variants & { length?: never },
  ): VariantSuite<Variants[keyof Variants]>;
  (name: Name, body: Factory, config: SuiteConfig): void;
  (name: Name, config: SuiteConfig, body: Factory): void;
  skipIf(condition: unknown): SuiteAPI;
  runIf(condition: unknown): SuiteAPI;
} & { [Key in Modifier | "shuffle"]: EvalSuite };

/** As `LastTest`, for a config on either side of the body. */
type LastSuite = ((name: Name, first: SuiteConfig | Factory, config: SuiteConfig) => void) & {
  [Key in Modifier | "shuffle"]: LastSuite;
};

export type SuiteAPI = EvalSuite & vitest.SuiteAPI & LastSuite;
