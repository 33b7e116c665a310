import { clearTimeout, clock, setTimeout } from "../host/natives.js";

/** A time limit whose clock can be paused. Pauses may overlap. */
export class Deadline {
  #remainingMs: number;
  #runningSince: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #pauses = 1;
  readonly #expire: () => void;

  /** It starts paused. */
  constructor(limitMs: number, expire: () => void) {
    this.#remainingMs = limitMs;
    this.#expire = expire;
  }

  /** Stops the clock while a request waits for its turn at a judge. */
  readonly inLine = (isWaiting: boolean): void => (isWaiting ? this.pause() : this.resume());

  resume(): void {
    if (--this.#pauses > 0) return;
    this.#runningSince = clock.now();
    this.#timer = setTimeout(this.#expire, this.#remainingMs);
  }

  pause(): void {
    this.#pauses++;
    if (this.#runningSince === undefined) return;
    clearTimeout(this.#timer);
    this.#remainingMs -= clock.now() - this.#runningSince;
    this.#runningSince = undefined;
    // Synchronous work can use up the time without letting the timer fire.
    if (this.#remainingMs < 0) this.#expire();
  }
}
