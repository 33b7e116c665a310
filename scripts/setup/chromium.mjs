// Finds a browser for the tests. Installing one needs root, so only a container or CI gets one.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { announce, attempt, outputOf, stop } from "./commands.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const APPLICATIONS = [
  "/Applications/Chromium.app/Contents/MacOS/Chromium",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export const NO_CHROMIUM =
  "The tests need Chromium or Chrome. Install one (`sudo apt-get install chromium`, " +
  "`brew install --cask google-chrome`), or set CHROMIUM_PATH to its executable.";

export function findChromium() {
  const { CHROMIUM_PATH, PATH = "" } = process.env;
  const onPath = NAMES.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)));
  return (CHROMIUM_PATH ? [CHROMIUM_PATH] : [...onPath, ...APPLICATIONS]).find(existsSync);
}

export function setUpChromium() {
  if (findChromium()) return;
  if (process.getuid?.() === 0 && outputOf("apt-get", ["--version"])) {
    announce("installing Debian's Chromium");
    const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
    attempt("apt-get", ["update", "-qq"], { env });
    attempt("apt-get", ["install", "-qq", "-y", "--no-install-recommends", "chromium"], { env });
  }
  if (!findChromium()) stop(NO_CHROMIUM);
}
