//! Chooses the path of the first test: one that its runner finds, and no other runner does.

use super::glob::{self, join};
use super::project::{self, EXTENSIONS, Project};
use super::runner::RunnerName;
use super::search::Search;

pub fn is_found(searches: &[Search], path: &str) -> bool {
    searches.iter().any(|search| search.finds(path))
}

/// The endings that the runner can load here, the best first.
fn extensions(runner: RunnerName, project: &Project) -> [&'static str; 6] {
    let has_typed_tests = runner.tests(project).any(|(path, _)| path.ends_with(".ts"));
    let has = |name| project.dependency(name).is_some();
    let is_typed = match runner {
        RunnerName::Vitest | RunnerName::Playwright => project.is_typescript(),
        RunnerName::Jest => has_typed_tests || has("ts-jest") || has("@swc/jest"),
        RunnerName::Node => has_typed_tests,
        RunnerName::Deno => true,
    };
    match is_typed {
        true => EXTENSIONS,
        false => ["js", "mjs", "cjs", "ts", "mts", "cts"],
    }
}

/// The path, and whether the runner is known to find it.
pub fn choose(
    runner: RunnerName,
    project: &Project,
    own: &[Search],
    others: &[Search],
    name: &str,
) -> (String, bool) {
    let extensions = extensions(runner, project);
    let mark = if runner == RunnerName::Playwright {
        "spec"
    } else {
        "test"
    };
    let usual = |folder: &str| join(folder, &format!("{name}.{mark}.{}", extensions[0]));
    let beside = runner.tests(project).filter_map(|(path, _)| {
        let suffix = project::test_suffix(path)?.trim_end_matches('x');
        Some(join(glob::folder_of(path), &format!("{name}{suffix}")))
    });
    let mut paths = Vec::from_iter(beside);
    let fallback = paths.first().cloned().unwrap_or_else(|| usual("tests"));
    for search in own {
        let is_top = search.folder.is_empty() || runner == RunnerName::Vitest;
        let folder = |inner| {
            if is_top {
                join(&search.folder, inner)
            } else {
                search.folder.clone()
            }
        };
        paths.push(usual(&folder(if project.files.exists("test") {
            "test"
        } else {
            "tests"
        })));
        let examples = Vec::from_iter(search.include.iter().map(|form| glob::example(form, name)));
        for extension in extensions {
            let ending = format!(".{extension}");
            paths.extend(examples.iter().filter(|it| it.ends_with(&ending)).cloned());
        }
        paths.push(usual(&search.folder));
    }
    let is_ours =
        |path: &&String| path.contains(name) && !path.starts_with("..") && !path.contains('?');
    let mut found = paths
        .iter()
        .filter(is_ours)
        .filter(|path| is_found(own, path));
    let best = found
        .clone()
        .find(|path| !is_found(others, path))
        .or_else(|| found.next());
    best.map_or((fallback, false), |path| (path.clone(), true))
}
