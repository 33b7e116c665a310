// The machine's own Chromium, since Playwright's download of one is not always possible.
import { findChromium, NO_CHROMIUM } from "../../scripts/setup/chromium.mjs";

/** Playwright's `launchOptions`, as plain JSON. The flags stop all background connections. */
export function launchOptions() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(NO_CHROMIUM);
  const args = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return { executablePath, args };
}
