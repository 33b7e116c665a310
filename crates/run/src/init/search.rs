//! Where a runner looks for tests, as far as its config says so in plain strings.

use super::config::{self, Field};
use super::glob::{self, join};
use super::project::{EXTENSIONS, Project};
use super::runner::{RunnerName, VITEST_CONFIGS};
use super::tokens;

const TESTS: &str = "**/*.{test,spec}.?(c|m)[jt]s?(x)";
const JEST_TESTS: [&str; 2] = [TESTS, "**/__tests__/**/*.?(c|m)[jt]s?(x)"];
/// Jest 29 finds no `.cjs` or `.mjs` file.
const OLD_JEST_TESTS: [&str; 2] = ["**/*.{test,spec}.[jt]s?(x)", "**/__tests__/**/*.[jt]s?(x)"];
/// For a Vitest that joins another runner. No runner finds these by default.
pub const EVALS: &str = "evals/**/*.eval.?(c|m)[jt]s?(x)";
const MAX_PROJECTS: usize = 20;

/// One project of a runner. The patterns are [`glob::forms`], from the project's folder.
pub struct Search {
    pub folder: String,
    pub include: Vec<String>,
    exclude: Vec<String>,
}

impl Search {
    fn new(folder: String, include: &[String], exclude: &[String]) -> Option<Self> {
        let forms = |patterns: &[String]| {
            let each = patterns.iter().map(|it| glob::forms(&join(&folder, it)));
            Some(each.collect::<Option<Vec<_>>>()?.concat())
        };
        Some(Self {
            include: forms(include)?,
            exclude: forms(exclude)?,
            folder,
        })
    }

    pub fn finds(&self, path: &str) -> bool {
        let leaves_out = |form: &String| glob::fits(&join(form, "**"), path);
        self.include.iter().any(|form| glob::fits(form, path))
            && !self.exclude.iter().any(leaves_out)
    }
}

/// Reads the config at `path`, or no config.
pub fn reading<T>(project: &Project, path: Option<&str>, read: impl FnOnce(Field) -> T) -> T {
    let Some(path) = path else {
        return read(Field::Absent);
    };
    let source = project.files.read(path).unwrap_or_default();
    let file = tokens::read(&source).unwrap_or_default();
    let may_merge = source.contains("mergeConfig") && !path.ends_with(".json") && !is_vite(path);
    read(config::exported(
        &file,
        may_merge && vite_has_no_tests(project),
    ))
}

fn is_vite(path: &str) -> bool {
    path.starts_with("vite.config")
}

/// Only then does merging Vite's config into Vitest's change nothing about the tests.
pub fn vite_has_no_tests(project: &Project) -> bool {
    let path = project.first_file("", &["vite.config"]);
    path.is_some()
        && reading(project, path.as_deref(), |it| {
            matches!(it.field("test"), Field::Absent)
        })
}

/// The folder in which the reporter keeps `.adjudge`.
pub fn root(runner: RunnerName, project: &Project) -> String {
    let path = runner.config(project);
    match runner {
        RunnerName::Vitest => {
            reading(project, path.as_deref(), |it| vitest_root("", it)).unwrap_or_default()
        }
        _ => glob::folder_of(&path.unwrap_or_default()).to_owned(),
    }
}

/// The projects that could be read. With none, it is not known where the runner looks.
pub fn of(runner: RunnerName, project: &Project) -> Vec<Search> {
    let path = runner.config(project);
    let folder = glob::folder_of(path.as_deref().unwrap_or_default());
    let searches = reading(project, path.as_deref(), |config| match runner {
        RunnerName::Vitest => vitest(project, config),
        RunnerName::Playwright => playwright(folder, config),
        RunnerName::Jest if path.as_deref() == Some("package.json") => {
            jest(project, "", config.field("jest"))
        }
        RunnerName::Jest => jest(project, folder, config),
        RunnerName::Node => node(project),
        RunnerName::Deno => deno(config),
    });
    searches.unwrap_or_default()
}

/// Where Vitest looks with a config that has only [`EVALS`].
pub fn of_evals() -> Vec<Search> {
    Vec::from_iter(Search::new(String::new(), &[EVALS.to_owned()], &[]))
}

fn each_project<'a>(projects: Field<'a>) -> Option<Vec<Field<'a>>> {
    match projects {
        Field::Absent => Some(vec![projects]),
        _ => Some(
            config::items(projects.group('[')?)
                .map(Field::Value)
                .collect(),
        ),
    }
}

fn vitest_root(folder: &str, config: Field) -> Option<String> {
    let root = config.field("test").field("root").or(config.field("root"));
    Some(join(folder, &root.string("")?))
}

fn vitest_project(folder: &str, config: Field, inherited: Field) -> Option<Search> {
    let field = |name| config.field("test").field(name).or(inherited.field(name));
    // In a browser, the first test would download the models again on every run.
    matches!(field("browser"), Field::Absent).then_some(())?;
    let folder = join(&vitest_root(folder, config)?, &field("dir").string("")?);
    Search::new(
        folder,
        &field("include").strings(&[TESTS])?,
        &field("exclude").strings(&[])?,
    )
}

fn vitest(project: &Project, config: Field) -> Option<Vec<Search>> {
    let test = config.field("test");
    let mut searches = Vec::new();
    for entry in each_project(test.field("projects"))? {
        let pattern = match entry {
            Field::Absent => return Some(vec![vitest_project("", config, Field::Absent)?]),
            _ => entry.string(""),
        };
        let Some(pattern) = pattern else {
            let inherited = match entry.field("extends") {
                Field::Value([value]) if value.is("false") => Field::Absent,
                _ => test,
            };
            searches.extend(vitest_project(&vitest_root("", config)?, entry, inherited));
            continue;
        };
        let forms = glob::forms(&join("", &pattern)).unwrap_or_default();
        let fits = |path: &str| forms.iter().any(|form| glob::fits(form, path));
        let member = |path: &String| {
            let folder = glob::folder_of(path);
            let file = match path.ends_with("/package.json") && fits(folder) {
                true => project.first_file(folder, &VITEST_CONFIGS),
                false => Some(Some(path.clone()).filter(|it| it.contains(".config.") && fits(it))?),
            };
            reading(project, file.as_deref(), |it| {
                vitest_project(folder, it, Field::Absent)
            })
        };
        searches.extend(project.paths.iter().filter_map(member).take(MAX_PROJECTS));
    }
    Some(searches)
}

/// Playwright and Jest match a pattern at any depth.
fn anywhere(patterns: Vec<String>) -> Vec<String> {
    Vec::from_iter(patterns.iter().map(|it| join("**", it)))
}

fn playwright(folder: &str, config: Field) -> Option<Vec<Search>> {
    let search = |entry: Field| {
        let field = |name| entry.field(name).or(config.field(name));
        let tests = join(folder, &field("testDir").string("")?);
        // A pattern may name the folder again.
        let within = |name, default| {
            let inner =
                |it: String| it.replacen(&format!("{tests}/"), "", usize::from(!tests.is_empty()));
            Some(anywhere(
                field(name)
                    .strings(default)?
                    .into_iter()
                    .map(inner)
                    .collect(),
            ))
        };
        let (include, exclude) = (within("testMatch", &[TESTS])?, within("testIgnore", &[])?);
        Search::new(tests, &include, &exclude)
    };
    let is_setup = |entry: &Field| {
        entry
            .field("name")
            .string("")
            .is_some_and(|it| it.contains("setup"))
    };
    let entries = each_project(config.field("projects"))?.into_iter();
    Some(
        entries
            .filter(|it| !is_setup(it))
            .filter_map(search)
            .collect(),
    )
}

fn jest(project: &Project, folder: &str, config: Field) -> Option<Vec<Search>> {
    let is_absent = |name| matches!(config.field(name), Field::Absent);
    (is_absent("testRegex") && is_absent("projects")).then_some(())?;
    let root = join(folder, &config.field("rootDir").string("")?);
    let is_old = project
        .version_of("jest")
        .is_some_and(|it| it.starts_with('2'));
    let default = if is_old { OLD_JEST_TESTS } else { JEST_TESTS };
    let patterns = config.field("testMatch").strings(&default)?;
    let ignored = anywhere(
        config
            .field("testPathIgnorePatterns")
            .strings(&[])
            .unwrap_or_default(),
    );
    let search = |inner: &String| {
        let inner = join("", inner);
        let within = |it: &String| match join("", it).strip_prefix(&inner) {
            Some(rest) => rest.to_owned(),
            None => it.clone(),
        };
        let include = Vec::from_iter(patterns.iter().map(within));
        Search::new(join(&root, &inner), &include, &ignored)
    };
    config
        .field("roots")
        .strings(&[""])?
        .iter()
        .map(search)
        .collect()
}

fn node(project: &Project) -> Option<Vec<Search>> {
    let (_, words) = RunnerName::Node.script(project).unwrap_or_default();
    let patterns = words.iter().filter(|word| word.contains('*'));
    let mut include = Vec::from_iter(patterns.map(|&word| word.to_owned()));
    if include.is_empty() {
        include.push(format!("**/*.test.{{{}}}", EXTENSIONS.join(",")));
    }
    Some(vec![Search::new(String::new(), &include, &[])?])
}

fn deno(config: Field) -> Option<Vec<Search>> {
    let test = config.field("test");
    let exclude = [config, test].map(|it| it.field("exclude").strings(&[]).unwrap_or_default());
    let pattern = |it: &String| match it.contains('*') || it.ends_with(".ts") {
        true => it.clone(),
        false => join(it, "**/*.test.ts"),
    };
    let include = Vec::from_iter(test.field("include").strings(&[""])?.iter().map(pattern));
    Some(vec![Search::new(
        String::new(),
        &include,
        &exclude.concat(),
    )?])
}
