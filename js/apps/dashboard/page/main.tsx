import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { EmptyState, Notice } from "../../ui/blocks.js";
import { words } from "../../ui/format.js";
import { mount, Shell } from "../../ui/shell.js";
import type { ProblemView, View } from "../views/index.js";
import { ComparePage } from "./compare.js";
import { change, NavigationContext, useView } from "./navigation.js";
import { ProjectsPage } from "./projects.js";
import { RunPage } from "./run.js";
import { RunsPage } from "./runs.js";
import { SettingsPage } from "./settings.js";
import { TestPage } from "./test.js";
import { ThresholdsPage } from "./thresholds.js";
import { TrendsPage } from "./trends.js";

const TABS = [
  ["Trends", "", ["trends"]],
  ["Runs", "/runs", ["runs", "run", "test"]],
  ["Compare", "/compare", ["compare"]],
  ["Thresholds", "/thresholds", ["thresholds"]],
  ["Settings", "/settings", ["settings"]],
] as const;

function ProblemPage({ status, message }: ProblemView): VNode {
  if (status !== 401) {
    return (
      <EmptyState title={message}>{status !== 421 && <a href="/">All projects</a>}</EmptyState>
    );
  }
  return (
    <EmptyState title={message}>
      <p>Open a sign-in link. To get a new one, run this where the server is:</p>
      <pre class="command">npx adjudge keys sign-in --db FILE</pre>
    </EmptyState>
  );
}

function Page({ view }: { view: View }): VNode {
  switch (view.page) {
    case "projects":
      return <ProjectsPage {...view} />;
    case "trends":
      return <TrendsPage {...view} />;
    case "runs":
      return <RunsPage {...view} />;
    case "run":
      return <RunPage {...view} />;
    case "test":
      return <TestPage {...view} />;
    case "compare":
      return <ComparePage {...view} />;
    case "thresholds":
      return <ThresholdsPage {...view} />;
    case "settings":
      return <SettingsPage {...view} />;
    case "problem":
      return <ProblemPage {...view} />;
  }
}

function SignOut({ onProblem }: { onProblem: (message: string) => void }): VNode {
  const signOut = (): void =>
    void change("/sign-out").then((problem) =>
      problem ? onProblem(problem) : location.assign("/"),
    );
  return (
    <button type="button" class="quiet" onClick={signOut}>
      Sign out
    </button>
  );
}

function App(): VNode {
  const [view, navigation] = useView();
  const slug = "slug" in view && view.slug;
  const [problem, setProblem] = useState("");
  // A run's view gives its own title.
  if (view.page !== "run")
    document.title = [words(view.page), slug, "adjudge"].filter(Boolean).join(" · ");
  const current = (pages: readonly string[]): "page" | undefined =>
    pages.includes(view.page) ? "page" : undefined;
  const nav = (
    <>
      <a href="/" aria-current={current(["projects"])}>
        Projects
      </a>
      {slug && <b class="current-project">{slug}</b>}
      {slug &&
        TABS.map(([label, path, pages]) => (
          <a href={navigation.root + path} aria-current={current(pages)}>
            {label}
          </a>
        ))}
    </>
  );
  const isIn = view.page !== "problem";
  return (
    <NavigationContext.Provider value={navigation}>
      <Shell
        section="dashboard"
        nav={isIn && nav}
        actions={isIn && <SignOut onProblem={setProblem} />}
      >
        {problem && (
          <div role="alert">
            <Notice tone="fail" title="Not signed out">
              {problem}
            </Notice>
          </div>
        )}
        <Page view={view} />
      </Shell>
    </NavigationContext.Provider>
  );
}

mount(<App />);
