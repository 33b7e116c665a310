import type { VNode } from "preact";
import { EmptyState, Facts, PageHeading } from "../../ui/blocks.js";
import { counted, dateTime, percent } from "../../ui/format.js";
import { Badge } from "../../ui/status.js";
import type { ProjectsView } from "../views/projects.js";
import { outcomeOf, toneOf } from "./figures.js";
import { Revision } from "./parts.js";

const CREATE = "npx adjudge keys create --project SLUG --db FILE";

function ProjectCard({ slug, runs, evaluations, recent }: ProjectsView["projects"][number]): VNode {
  const [latest] = recent;
  return (
    <li class="card project">
      <div class="row">
        <h2 class="grow">
          <a href={`/projects/${slug}`}>{slug}</a>
        </h2>
        {latest && <Badge tone={toneOf(latest)}>{outcomeOf(latest)}</Badge>}
      </div>
      {latest ? (
        <>
          <div class="project-rate">
            <p>
              <span class="stat-value">{percent(latest.figures.passRate)}</span>
              <span class="muted small">passed in the last run</span>
            </p>
            <div class="run-bars" role="img" aria-label="The outcomes of recent runs">
              {recent.toReversed().map(({ figures }) => (
                <span>
                  <i class="fail" style={{ flexGrow: figures.failed + figures.errors }} />
                  <i class="inconclusive" style={{ flexGrow: figures.inconclusive }} />
                  <i class="pass" style={{ flexGrow: figures.passed }} />
                </span>
              ))}
            </div>
          </div>
          <div>
            <Facts items={[dateTime(latest.info.startedAt), <Revision info={latest.info} />]} />
            <Facts items={[counted(runs, "run"), counted(evaluations, "check")]} />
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
