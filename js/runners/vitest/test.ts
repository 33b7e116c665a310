import { test as vitestTest, type TestAPI, TestRunner } from "vitest";
import { prepareSuite } from "./hooks.js";

type Declare = (this: unknown, ...args: unknown[]) => void;

/** Vitest's `test`, with all of its forms, needing no setup file. */
export const test: TestAPI = TestRunner.createTaskCollector(function (this: unknown, ...args) {
  prepareSuite();
  (vitestTest as unknown as { fn: Declare }).fn.apply(this, args);
} as Declare);
