import type { VNode } from "preact";
import { EmptyState, Facts, PageHeading } from "../../ui/blocks.js";
import { counted, dateTime } from "../../ui/format.js";
import { visible } from "../../ui/text.js";
import type { ProjectsView } from "../views/projects.js";
import { branchName, ResultBadge, Revision, RunBars, RunLink, toneOf } from "./outcome.js";

const CREATE = "npx adjudge keys create --project SLUG --db FILE";

function ProjectCard({ slug, runs, evaluations, recent }: ProjectsView["projects"][number]): VNode {
  const [latest] = recent;
  const root = `/projects/${slug}`;
  // A pass on one branch must not hide that another's last run failed.
  const lastOfEach = recent.filter((run) => run === recent.find((it) => it.branch === run.branch));
  const failed = lastOfEach.find((run) => run !== latest && toneOf(run) === "fail");
  return (
    <li class="card project">
      <div class="row">
        <h2 class="grow">
          <a href={root}>{slug}</a>
        </h2>
        {latest && <ResultBadge {...latest} />}
      </div>
      {latest ? (
        <>
          <Facts items={[dateTime(latest.startedAt), <Revision {...latest} />]} />
          <RunLink root={root} run={latest} label="Last run" />
          {failed && (
            <RunLink root={root} run={failed} label={`On ${visible(branchName(failed.branch))}`} />
          )}
          <div class="row latest">
            <RunBars root={root} runs={recent} />
            <Facts items={[counted(runs, "run"), counted(evaluations, "evaluation")]} />
          </div>
        </>
      ) : (
        <p class="muted">No runs yet. Open it to connect a reporter.</p>
      )}
    </li>
  );
}

export function ProjectsPage({ projects }: ProjectsView): VNode {
  return (
    <>
      <PageHeading title="Projects" />
      {projects.length === 0 ? (
        <EmptyState title="No projects yet">
          <p>Create one, and the key with which its tests upload:</p>
          <pre class="command">{CREATE}</pre>
        </EmptyState>
      ) : (
        <>
          <ul class="projects">
            {projects.map((project) => (
              <ProjectCard key={project.slug} {...project} />
            ))}
          </ul>
          <p class="muted small">
            To add a project: <code>{CREATE}</code>
          </p>
        </>
      )}
    </>
  );
}
