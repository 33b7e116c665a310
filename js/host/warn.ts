/** Goes past the console, which runners hide for passing tests and which tests mock. */
export function warn(warning: string): void {
  if (globalThis.process?.stderr) process.stderr.write(`${warning}\n`);
  else console.warn(warning);
}
