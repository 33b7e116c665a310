/** For property tests: a repeatable source of whole numbers, each below the limit that it is given. */
export function seeded(state) {
  return (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
}
