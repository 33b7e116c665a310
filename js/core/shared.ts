/**
 * One value for the whole process. A runner may load this package twice, once for `import` and
 * once for `require`, and both copies must see the same state.
 */
export function shared<T>(name: string, create: () => T): T {
  const holder = globalThis as Record<symbol, T | undefined>;
  return (holder[Symbol.for(`adjudge.${name}`)] ??= create());
}
