// What each entry that imports Vitest sets up.
import "./vitest-adapter.js";
import { TestRunner } from "vitest";
import { hookIntoFileEnd } from "../../runners/vitest/file-end.js";
import { addMatchers } from "../../runners/vitest/assertions.js";
import { langsmithObserver } from "../../runners/vitest/langsmith/observer.js";
import { redactOwnRuns } from "../../runners/vitest/langsmith/own-runs.js";
import { refuseLostOptions } from "../../runners/vitest/lost-options.js";
import { observe } from "../../runners/vitest/observers.js";

observe("langsmith", langsmithObserver);
redactOwnRuns();
addMatchers();
hookIntoFileEnd(TestRunner);
refuseLostOptions(TestRunner);
