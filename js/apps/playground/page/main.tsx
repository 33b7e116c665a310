// All that the visitor types is state here and nowhere else: not in storage, and not in the URL.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { PageHeading } from "../../ui/blocks.js";
import { Segmented, Select } from "../../ui/filters.js";
import { mount, Shell } from "../../ui/shell.js";
import { type Draft, exampleOf } from "./assertion.js";
import { CodePanel } from "./code-panel.js";
import { FORMS } from "./forms.js";
import { JudgePanel } from "./judge-panel.js";
import { type JudgeKind, JUDGES } from "./judges.js";
import { TextsPanel } from "./texts-panel.js";
import { useDecision } from "./use-decision.js";
import { VerdictPanel } from "./verdict-panel.js";

const CHOICES = FORMS.map(({ title }, index) => ({ value: String(index), label: title }));

function Playground(): VNode {
  const [index, setIndex] = useState(0);
  const [drafts, setDrafts] = useState(() => FORMS.map(exampleOf));
  const [judges, setJudges] = useState(JUDGES);
  const [kind, setKind] = useState<JudgeKind>("offline");

  const [form, draft] = [FORMS[index]!, drafts[index]!];
  const judge = judges[form.unjudged ? "offline" : kind];
  const live = useDecision(form, draft, judge);
  const onChange = (changed: Draft): void => setDrafts((all) => all.with(index, changed));
  const picker = {
    label: "Matcher",
    value: String(index),
    choices: CHOICES,
    onChange: (value: string) => setIndex(Number(value)),
  };
  return (
    <Shell section="playground">
      <PageHeading title="Try a matcher on your model's output">
        <p class="muted">The same code decides here as in your tests, and it runs in this tab.</p>
      </PageHeading>
      <div class="matchers">
        <Segmented {...picker} />
        <Select {...picker} />
      </div>
      <div class="workbench">
        <div class="stack">
          <TextsPanel form={form} draft={draft} onChange={onChange} />
          {!form.unjudged && (
            <JudgePanel
              judge={judge}
              onChoose={setKind}
              onChange={(changed) => setJudges({ ...judges, [kind]: changed })}
            />
          )}
        </div>
        <div class="stack">
          <VerdictPanel form={form} draft={draft} judge={judge} onChange={onChange} {...live} />
          <CodePanel form={form} draft={draft} judge={judge} />
        </div>
      </div>
    </Shell>
  );
}

mount(<Playground />);
