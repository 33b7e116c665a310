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
use runner::RunnerName;

/// For the first test. A later one is used where another file has the earlier.
const NAMES: [&str; 3] = ["adjudge", "adjudge-2", "adjudge-3"];

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct InitOptions {
    /// In place of those that the project has.
    #[tsify(optional)]
    pub runner: Option<RunnerName>,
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
    let found = RunnerName::found_in(project);
    let chosen = match options.runner {
        Some(runner) => vec![runner],
        None if found.is_empty() => vec![RunnerName::Vitest],
        None => found,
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
        planner.set_up(runner);
    }
    Ok(planner.finish())
}

impl Planner<'_> {
    fn set_up(&mut self, runner: RunnerName) {
        self.done.push(format!("{}:", runner.name()));
        self.install(runner);
        if runner == RunnerName::Vitest && matches!(self.vitest_version(), Some(..4)) {
            self.notes
                .push("adjudge needs Vitest 4.1 or later, so update yours first.".to_owned());
        }
        if runner.has_reporter() {
            self.add_reporter(runner);
        }
        if runner == RunnerName::Vitest {
            self.mention_root_config();
        }
        if let Some(path) = self.add_test(runner) {
            self.next
                .push(self.manager.test(runner, self.project, &path));
            if runner.has_reporter() {
                self.next
                    .push(self.manager.report(&search::root(runner, self.project)));
            }
        }
        if !runner.has_reporter() {
            self.notes.push(
                "Reports need Vitest or Playwright, and evals need Vitest. For both, run this \
                 again with `--runner vitest`."
                    .to_owned(),
            );
        }
    }

    /// Whether Vitest is new here, and gets a config that keeps it to files of its own.
    fn keeps_to_evals(&self, runner: RunnerName) -> bool {
        runner == RunnerName::Vitest
            && !runner.is_used_in(self.project)
            && runner.config(self.project).is_none()
            && !runner.others(self.project).is_empty()
    }

    /// Vitest ignores the reporters of a project that it runs from a workspace's root.
    fn mention_root_config(&mut self) {
        let names = |stem| project::EXTENSIONS.map(|it| format!("../{stem}.{it}"));
        let names = runner::VITEST_CONFIGS.map(names).concat();
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let Some(path) = self.project.find_upwards(&names) else {
            return;
        };
        let source = self.project.files.read(&path).unwrap_or_default();
        let file = tokens::read(&source).unwrap_or_default();
        if tokens::count(&file, "projects") > 0 && !reporter::is_in(&file) {
            self.notes.push(format!(
                "{path} has `projects`, and a run from its folder uses only its own reporters. \
                 For such a run, add the reporter there too:\n\n  {}",
                reporter::lines(RunnerName::Vitest)
            ));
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

    fn install(&mut self, runner: RunnerName) {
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

    /// The name and text of a config that has no reporter yet.
    fn new_config(&self, runner: RunnerName) -> (String, Option<String>) {
        let (stem, from) = match runner {
            RunnerName::Playwright => ("playwright", "@playwright/test"),
            _ => ("vitest", "vitest/config"),
        };
        let module = if self.project.is_esm() { "" } else { "m" };
        let language = if self.project.is_typescript() {
            "ts"
        } else {
            "js"
        };
        let fields = match self.keeps_to_evals(runner) {
            true => format!(
                "\n  test: {{\n    include: [\"{}\"],\n  }},\n",
                search::EVALS
            ),
            false => String::new(),
        };
        let text = format!(
            "import {{ defineConfig }} from \"{from}\";\n\nexport default defineConfig({{{fields}}});\n"
        );
        (format!("{stem}.config.{module}{language}"), Some(text))
    }

    fn add_reporter(&mut self, runner: RunnerName) {
        let project = self.project;
        let existing = runner.config(project);
        let (path, source) = match &existing {
            Some(path) => (path.clone(), project.files.read(path)),
            None => self.new_config(runner),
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

    /// A path that is free, or holds the first test, and whether the runner is known to find it.
    fn place_test(&self, runner: RunnerName) -> Option<(String, bool)> {
        let project = self.project;
        let own = match self.keeps_to_evals(runner) {
            true => search::of_evals(),
            false => search::of(runner, project),
        };
        let others = runner.others(project).into_iter();
        let theirs = Vec::from_iter(others.flat_map(|other| search::of(other, project)));
        let is_free = |path: &str| match project.files.exists(path) {
            true => project.files.read(path) == Some(runner.first_test(project, path)),
            false => self.plan.writes.iter().all(|it| it.path != path),
        };
        let places = NAMES.map(|name| place::choose(runner, project, &own, &theirs, name));
        places.into_iter().find(|(path, _)| is_free(path))
    }

    /// Gives the path of the test to run, if there is one.
    fn add_test(&mut self, runner: RunnerName) -> Option<String> {
        let project = self.project;
        let imports_us = |text: &str| text.contains("\"adjudge") || text.contains("'adjudge");
        if let Some((path, _)) = runner.tests(project).find(|(_, text)| imports_us(text)) {
            self.done.push(format!("  {path} uses adjudge already."));
            return Some(path.clone());
        }
        let Some((path, is_found)) = self.place_test(runner) else {
            self.done
                .push("  Wrote no first test, since other files have its names.".to_owned());
            return None;
        };
        if project.files.exists(&path) {
            self.done.push(format!("  {path} is there already."));
            return Some(path);
        }
        if !self.is_apart(runner, &path) {
            self.done.push("  Wrote no first test.".to_owned());
            return None;
        }
        self.done.push(format!("  Wrote a first test, {path}."));
        self.write(&path, runner.first_test(project, &path), true);
        if self.keeps_to_evals(runner) {
            self.notes.push("Vitest runs only the `.eval` files in evals/, so it leaves your other tests alone.".to_owned());
        }
        if !is_found {
            self.notes.push(format!(
                "Your config does not say plainly where {} looks for tests. If it does not find \
                 {path}, move that file.",
                runner.name()
            ));
        }
        Some(path)
    }

    /// Whether no other runner is known to find `path`. Says what to do about those that may.
    fn is_apart(&mut self, runner: RunnerName, path: &str) -> bool {
        let mut is_apart = true;
        for other in runner.others(self.project) {
            let theirs = search::of(other, self.project);
            let (name, how) = (other.name(), other.how_to_skip(self.project, path));
            if place::is_found(&theirs, path) {
                is_apart = false;
                self.notes.push(format!(
                    "{name} would find {path} too, and cannot run it. First {how}, and then run \
                     this again."
                ));
            } else if theirs.is_empty() {
                self.notes.push(format!(
                    "Your config does not say plainly where {name} looks for tests. If it finds \
                     {path}, which it cannot run, {how}."
                ));
            }
        }
        is_apart
    }

    fn finish(mut self) -> InitPlan {
        let download = format!(
            "With no API key, the first run downloads the offline judge's models ({}), once for \
             all your projects. With OPENAI_API_KEY or ANTHROPIC_API_KEY set, it asks that \
             provider instead.",
            self.options.download
        );
        let next = format!("Next, run:\n\n  {}", self.next.join("\n  "));
        let end = match self.next.is_empty() {
            true => Vec::new(),
            false => vec![next, download],
        };
        let paragraphs = [vec![self.done.join("\n")], self.notes, end];
        self.plan.text = paragraphs.concat().join("\n\n");
        self.plan
    }
}
