// How figures read on every page.
const whole = new Intl.NumberFormat("en");
const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const moment = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short" });

export const NONE = "–";

export function count(value: number): string {
  return whole.format(value);
}

export function counted(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Feedback may be on any scale, such as dollars or milliseconds. */
export function figure(value: number | null | undefined): string {
  if (value === null || value === undefined) return NONE;
  const size = Math.abs(value);
  if (size >= 1e9) return value.toExponential(2);
  if (size >= 100 || (size > 1 && Number.isInteger(value))) return count(Math.round(value));
  return value.toFixed(size > 10 ? 1 : 2);
}

/** For a value that matters even when small, such as a standard error or a price. */
export function measure(value: number | null | undefined): string {
  if (!value || Math.abs(value) >= 0.1) return figure(value);
  return Math.abs(value) < 1e-9 ? value.toPrecision(1) : small.format(value);
}

/** A value that goes with `other`, as its error or its axis does. Beside a count, none is "0". */
export function measureBeside(value: number | undefined, other = 0): string {
  return value === 0 && Math.abs(other) > 1 ? "0" : measure(value);
}

/** With as many digits as tell `score` from `threshold`, so 0.699 never fails as "0.70". */
export function figureBeside(score: number, threshold: number): string {
  const apart = (digits: number): boolean => score.toFixed(digits) !== threshold.toFixed(digits);
  return score.toFixed([2, 3, 4, 5, 6].find(apart) ?? 2);
}

/** To the nearest tenth, except that only none is 0% and only all is 100%. So does numbers.rs. */
export function percent(share: number | null | undefined): string {
  if (share === null || share === undefined) return NONE;
  const tenths = Math.round(share * 1000);
  return `${(share > 0 && share < 1 ? Math.min(Math.max(tenths, 1), 999) : tenths) / 10}%`;
}

export function dollars(usd: number): string {
  if (usd > 0 && usd < 0.0001) return "<$0.0001";
  return `$${usd.toFixed(usd > 0 && usd < 1 ? 4 : 2)}`;
}

export function duration(ms: number): string {
  if (Number.isNaN(ms)) return NONE;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** In the reader's time zone. */
export function dateTime(time: string | number): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? NONE : moment.format(date);
}

/** A title or a key, where it is one variant's. */
export const ofVariant = (name: string, variant?: string): string =>
  variant === undefined ? name : `${name} [${variant}]`;

export const withoutVariant = (name: string): string => name.replace(/ \[.*\]$/s, "");

/** `minSimilarity` and `rate_limited` as words. */
export function words(name: string): string {
  return name.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
}
