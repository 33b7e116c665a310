// The temporary files through which workers talk. No public call can choose a slot or a file's age.
import { spawnSync } from "node:child_process";
import { existsSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Board } from "../../js/host/board.ts";
import { Channel } from "../../js/host/channel.ts";
import { runnerProcess } from "../../js/host/runner-process.ts";
import { temporaryPath } from "../../js/host/temporary-file.ts";

const linesOn = (name, topic) => new Board(name, "").read(topic).map(({ line }) => line);

test("no writer's line is lost while the board has room", () => {
  const boards = Array.from({ length: 128 }, () => new Board("crowded", "run"));
  for (const round of ["old", "new"]) {
    for (const [at, board] of boards.entries()) {
      for (const topic of ["a", "b"]) board.post(topic, `${round} ${at}`);
    }
  }
  const all = boards.map((_, at) => `new ${at}`).sort();
  expect(["a", "b"].map((topic) => linesOn("crowded", topic).sort())).toEqual([all, all]);
});

test("a writer that finds its line gone puts it back", () => {
  const board = new Board("raced", "run");
  board.post("a", "mine");
  writeFileSync(temporaryPath("raced"), "");
  expect(board.read("a")).toEqual([]);
  expect(linesOn("raced", "a")).toEqual(["mine"]);
});

test("a new run removes the files of runs that are over, and no others", () => {
  const ended = `pid${spawnSync("node", ["--version"]).pid}-7`;
  const files = [
    [`langsmith-${ended}`, 1, false],
    [`outcomes-${ended}`, 0, true],
    [`spend-${runnerProcess()}`, 24, true],
    ["spend-1234567-1", 24, true],
    ["spend-last-month", 720, false],
  ];
  for (const [name, hours] of files) {
    const then = new Date(Date.now() - hours * 3_600_000);
    writeFileSync(temporaryPath(name), "\n");
    utimesSync(temporaryPath(name), then, then);
  }
  new Channel("next").send("\n");
  expect(files.map(([name, hours]) => [name, hours, existsSync(temporaryPath(name))])).toEqual(
    files,
  );
});
