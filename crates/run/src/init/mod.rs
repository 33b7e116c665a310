//! Plans what `adjudge init` writes, installs and says.
//!
//! A file is only ever made or added to. What cannot be done safely is left to the user, with the
//! lines to add.

mod commands;
mod config;
mod glob;
mod place;
mod project;
mod reporter;
mod runner;
mod search;
#[cfg(test)]
mod tests;
mod tokens;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use adjudge_verdict::Result;
use commands::Manager;
pub use project::Files;
use project::Project;
use reporter::Defaults;
use runner::Runner;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct InitOptions {
    /// In place of those that the project has.
    #[tsify(optional)]
    pub runner: Option<Runner>,
    /// Whether a missing runner may be installed.
    pub install: bool,
    /// Node's major and minor version.
    pub node: (u32, u32),
    /// That of the package manager which started the command.
    pub user_agent: String,
    /// The size of the models that the first test needs, such as "469 MB".
    pub download: String,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct InitWrite {
    pub path: String,
    pub text: String,
    pub is_new: bool,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct InitPlan {
    /// A command to run first. It holds nothing that was read from the project.
    #[tsify(optional)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub install: Option<String>,
    pub writes: Vec<InitWrite>,
    /// What to print when all that is done.
    pub text: String,
}

struct Planner<'a> {
    project: &'a Project<'a>,
    options: &'a InitOptions,
    manager: Manager,
    plan: InitPlan,
    done: Vec<String>,
    notes: Vec<String>,
    next: Vec<String>,
}

pub fn plan(files: &dyn Files, options: &InitOptions) -> Result<InitPlan> {
    let project = &Project::open(files)?;
    let found = Runner::found_in(project);
    let chosen = match options.runner {
        Some(runner) => vec![runner],
        None if found.is_empty() => vec![Runner::Vitest],
        None => found.clone(),
    };
    let mut planner = Planner {
        project,
        options,
        manager: Manager::of(project, &options.user_agent),
        plan: InitPlan::default(),
        done: Vec::new(),
        notes: Vec::new(),
        next: Vec::new(),
    };
    if project.version_of("adjudge").is_none() {
        planner
            .next
            .push(planner.manager.install(project, "adjudge"));
    }
    for &runner in &chosen {
        planner.set_up(runner, found.iter().copied().find(|&other| other != runner));
    }
    Ok(planner.finish())
}

impl Planner<'_> {
    fn set_up(&mut self, runner: Runner, other: Option<Runner>) {
        self.done.push(format!("{}:", runner.name()));
        self.install(runner);
        if runner == Runner::Vitest && matches!(self.vitest_version(), Some(..4)) {
            self.notes
                .push("adjudge needs Vitest 4.1 or later, so update yours first.".to_owned());
        }
        if runner.has_reporter() {
            self.add_reporter(runner);
        }
        let path = self.add_test(runner, other);
        self.next
            .push(self.manager.test(runner, self.project, &path));
        if runner.has_reporter() {
            self.next
                .push(self.manager.report(&search::root(runner, self.project)));
        } else {
            self.notes.push(
                "Reports and evals need Vitest or Playwright. For those, run this again with \
                 `--runner vitest`."
                    .to_owned(),
            );
        }
    }

    /// The major version that the project has, or else the newest that runs on this Node.
    fn vitest_version(&self) -> Option<u32> {
        match (self.project.version_of("vitest"), self.options.node) {
            (Some(version), _) => version.split('.').next()?.parse().ok(),
            (None, (22, 12..) | (24 | 26.., _)) => Some(5),
            (None, _) => Some(4),
        }
    }

    fn install(&mut self, runner: Runner) {
        let is_missing = |name: &&str| self.project.version_of(name).is_none();
        let package = match runner.package().filter(is_missing) {
            Some("vitest") if self.vitest_version() == Some(5) => "vitest@5",
            Some("vitest") => "vitest@4",
            Some(name) => name,
            None => return,
        };
        let command = self.manager.install(self.project, package);
        if self.options.install && self.plan.install.is_none() {
            self.done.push(format!("  Installed {package}."));
            self.plan.install = Some(command);
        } else {
            self.next.push(command);
        }
    }

    fn write(&mut self, path: &str, text: String, is_new: bool) {
        let path = path.to_owned();
        self.plan.writes.push(InitWrite { path, text, is_new });
    }

    /// The name and text of a config that changes nothing.
    fn empty_config(&self, runner: Runner) -> (String, Option<String>) {
        let (stem, from) = match runner {
            Runner::Playwright => ("playwright", "@playwright/test"),
            _ => ("vitest", "vitest/config"),
        };
        let module = if self.project.is_esm() { "" } else { "m" };
        let language = if self.project.is_typescript() {
            "ts"
        } else {
            "js"
        };
        let text = format!(
            "import {{ defineConfig }} from \"{from}\";\n\nexport default defineConfig({{}});\n"
        );
        (format!("{stem}.config.{module}{language}"), Some(text))
    }

    fn add_reporter(&mut self, runner: Runner) {
        let project = self.project;
        let existing = runner.config(project);
        let (path, source) = match &existing {
            Some(path) => (path.clone(), project.files.read(path)),
            None => self.empty_config(runner),
        };
        let source = source.unwrap_or_default();
        let defaults = match self.vitest_version() >= Some(5) {
            true => Defaults::Exported,
            false => Defaults::Named {
                on_github: project.find_upwards(&[".github/workflows"]).is_some(),
            },
        };
        let may_merge = search::vite_has_no_tests(project);
        if tokens::read(&source).is_some_and(|file| reporter::is_in(&file)) {
            self.done
                .push(format!("  {path} has the reporter already."));
        } else if let Some(text) = reporter::add(runner, &source, defaults, may_merge) {
            self.done.push(match existing {
                Some(_) => format!("  Added the reporter to {path}."),
                None => format!("  Wrote {path}, with the reporter."),
            });
            self.write(&path, text, existing.is_none());
        } else {
            self.done.push(format!(
                "  Left {path} alone, since it can't be edited safely."
            ));
            self.notes.push(format!(
                "Add the reporter to {path} yourself, beside any that you have:\n\n  {}",
                reporter::lines(runner)
            ));
        }
        if let Some((name, _)) = runner
            .script(project)
            .filter(|(_, it)| it.contains(&"--reporter"))
        {
            self.notes.push(format!(
                "The `--reporter` flag of your `{name}` script replaces the config's reporters, \
                 so name adjudge's there too."
            ));
        }
    }

    /// Gives the path of the test to run.
    fn add_test(&mut self, runner: Runner, other: Option<Runner>) -> String {
        let project = self.project;
        let imports_us = |text: &str| text.contains("\"adjudge") || text.contains("'adjudge");
        if let Some((path, _)) = runner.tests(project).find(|(_, text)| imports_us(text)) {
            self.done.push(format!("  {path} uses adjudge already."));
            return path.clone();
        }
        let theirs = other
            .map(|other| search::of(other, project))
            .unwrap_or_default();
        let (path, is_found) =
            place::choose(runner, project, &search::of(runner, project), &theirs);
        if project.files.exists(&path) || self.plan.writes.iter().any(|it| it.path == path) {
            self.done.push(format!("  {path} is there already."));
            return path;
        }
        self.done.push(format!("  Wrote a first test, {path}."));
        self.write(&path, runner.first_test(project, &path), true);
        if !is_found {
            self.notes.push(format!(
                "Your config does not say plainly where {} looks for tests. If it does not find \
                 {path}, move that file.",
                runner.name()
            ));
        }
        if let Some(other) = other.filter(|_| place::is_found(&theirs, &path)) {
            self.notes.push(format!(
                "{} will find {path} too, and cannot run it. Leave it out in that runner's config.",
                other.name()
            ));
        }
        path
    }

    fn finish(mut self) -> InitPlan {
        let download = format!(
            "With no API key, the first run downloads the offline judge's models ({}), once for \
             all your projects. With OPENAI_API_KEY or ANTHROPIC_API_KEY set, it asks that \
             provider instead.",
            self.options.download
        );
        let next = format!("Next, run:\n\n  {}", self.next.join("\n  "));
        let paragraphs = [vec![self.done.join("\n")], self.notes, vec![next, download]];
        self.plan.text = paragraphs.concat().join("\n\n");
        self.plan
    }
}
