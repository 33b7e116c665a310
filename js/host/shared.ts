/** The package's version, which the bundler fills in. */
declare const ADJUDGE_VERSION: string;

/**
 * One value for the whole process. A runner may load this package twice, once for `import` and
 * once for `require`, and both copies must see the same state. Another version has its own, since
 * it may give the state another shape.
 */
export function shared<T>(name: string, create: () => T): T {
  const holder = globalThis as Record<symbol, T | undefined>;
  return (holder[Symbol.for(`adjudge@${ADJUDGE_VERSION}.${name}`)] ??= create());
}
