// Finds a browser for the tests. Installing one needs root, so that is left to the user or to CI.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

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
