import type { VNode } from "preact";
import { Panel } from "../../ui/blocks.js";
import { type Choice, Segmented } from "../../ui/filters.js";
import type { Judge, JudgeKind } from "./judges.js";

const CHOICES: Choice<JudgeKind>[] = [
  { value: "offline", label: "Offline" },
  { value: "openai", label: "OpenAI" },
  { value: "anthropic", label: "Anthropic" },
  { value: "server", label: "Your server" },
];

const IN_MEMORY = "The key stays in this tab's memory, and is gone when you reload.";

const ABOUT: Record<JudgeKind, string> = {
  offline:
    "Small models judge in this tab, so your texts never leave it. They read six languages, but tone only in English.",
  openai: `Your texts go straight to OpenAI, and only when you ask. ${IN_MEMORY}`,
  anthropic: `Your texts go straight to Anthropic, and only when you ask. ${IN_MEMORY}`,
  server: `Any OpenAI-compatible server, such as Ollama or llama.cpp. It must allow CORS from this page. ${IN_MEMORY}`,
};

interface JudgePanelProps {
  judge: Judge;
  onChoose: (kind: JudgeKind) => void;
  onChange: (judge: Judge) => void;
}

export function JudgePanel({ judge, onChoose, onChange }: JudgePanelProps): VNode {
  const { kind } = judge;
  const setting = (name: "url" | "key" | "model", label: string, hint?: string): VNode => (
    <label class={`field ${name}`} key={`${kind} ${name}`}>
      <span class="label">{label}</span>
      <input
        {...(name === "key" ? { type: "password" } : { type: "text" })}
        autocomplete="off"
        spellcheck={false}
        placeholder={hint}
        value={judge[name]}
        onInput={(event) => onChange({ ...judge, [name]: event.currentTarget.value })}
      />
    </label>
  );
  const isServer = kind === "server";
  const kinds = <Segmented label="Judge" value={kind} choices={CHOICES} onChange={onChoose} />;
  return (
    <Panel title="Judge" aside={kinds}>
      {kind !== "offline" && (
        <div class="settings">
          {isServer && setting("url", "Base URL")}
          {setting("key", "API key", isServer ? "if it needs one" : undefined)}
          {setting("model", "Model", isServer ? "Ollama needs one" : "adjudge's default")}
        </div>
      )}
      <p class="muted small">{ABOUT[kind]}</p>
    </Panel>
  );
}
