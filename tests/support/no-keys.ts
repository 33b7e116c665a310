// A contributor's own keys must never reach a test, or a process that a test starts. Nor may the
// signs of a CI service, or a test would behave one way there and another way here.
const KEYS = /^(OPENAI|ANTHROPIC|LANGSMITH|LANGCHAIN|LLMASSERT)_|^ADJUDGE_(JUDGE|DEBUG)$/;
const SERVICES = /^(CI|GITHUB|GITLAB)(_|$)/;
for (const name of Object.keys(process.env)) {
  if (KEYS.test(name) || SERVICES.test(name)) delete process.env[name];
}
for (const name of ["HF_TOKEN", "HF_HUB_OFFLINE"]) delete process.env[name];
process.env.LANGSMITH_CONFIG_FILE = `${import.meta.dirname}/no-such-profile.json`;
