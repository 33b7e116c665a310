// A contributor's own keys must never reach a test, or a process that a test starts.
for (const name of Object.keys(process.env)) {
  if (/^(OPENAI|ANTHROPIC|LANGSMITH|LANGCHAIN|LLMASSERT)_|^ADJUDGE_(JUDGE|DEBUG)$/.test(name))
    delete process.env[name];
}
for (const name of ["HF_TOKEN", "HF_HUB_OFFLINE"]) delete process.env[name];
process.env.LANGSMITH_CONFIG_FILE = `${import.meta.dirname}/no-such-profile.json`;
