// Workers get only the value of `testTimeout`, and 5000 is also Vitest's default. So the main
// process tells them whether the user set it.
export const USERS_TIMEOUT = "adjudge:usersTimeout";

export function hasTimeoutFlag(): boolean {
  return process.argv.some((word) => /^--test-?timeout(=|$)/i.test(word));
}
