const REDRAW_MS = 100;
const LOG_EVERY_MS = 5000;

export interface Progress {
  advance(): void;
  end(): void;
}

/** Counts rows on stderr: in place on a terminal, and with a line now and then in a log. */
export function showProgress(total: number): Progress {
  const { stderr } = process;
  const started = performance.now();
  let [done, shownAt] = [0, -Infinity];
  return {
    advance() {
      const now = performance.now();
      if (++done < total && now - shownAt < (stderr.isTTY ? REDRAW_MS : LOG_EVERY_MS)) return;
      shownAt = now;
      const line = `${done} of ${total} rows, ${Math.round((now - started) / 1000)} s`;
      stderr.write(stderr.isTTY ? `\x1b[K${line}\r` : `${line}\n`);
    },
    end() {
      if (stderr.isTTY) stderr.write("\x1b[K");
    },
  };
}
