//! Which runners a project has, where their configs are, and the first test for each.

use serde::Deserialize;
use tsify::Tsify;

use super::project::Project;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RunnerName {
    Vitest,
    Playwright,
    Jest,
    Node,
    Deno,
}

pub const VITEST_CONFIGS: [&str; 2] = ["vitest.config", "vite.config"];

impl RunnerName {
    /// Those that have a reporter, or else the first of the others.
    pub fn found_in(project: &Project) -> Vec<Self> {
        let is_used = |runner: &Self| runner.is_used_in(project);
        let mut found =
            Vec::from_iter([Self::Vitest, Self::Playwright].into_iter().filter(is_used));
        if found.is_empty() {
            found.extend(
                [Self::Jest, Self::Deno, Self::Node]
                    .into_iter()
                    .find(is_used),
            );
        }
        found
    }

    /// The project's other runners.
    pub fn others(self, project: &Project) -> Vec<Self> {
        let all = [
            Self::Vitest,
            Self::Playwright,
            Self::Jest,
            Self::Deno,
            Self::Node,
        ];
        Vec::from_iter(
            all.into_iter()
                .filter(|&it| it != self && it.is_used_in(project)),
        )
    }

    /// How to keep it from running the file at `path`.
    pub fn how_to_skip(self, project: &Project, path: &str) -> String {
        let (setting, usual) = match self {
            Self::Vitest => ("test.exclude", "vitest.config.mjs"),
            Self::Playwright => ("testIgnore", "playwright.config.js"),
            Self::Jest => ("testPathIgnorePatterns", "jest.config.js"),
            Self::Deno => ("test.exclude", "deno.json"),
            Self::Node => {
                return format!(
                    "give `node --test` a pattern that leaves out {path}, in package.json"
                );
            }
        };
        let file = self.config(project).unwrap_or_else(|| usual.to_owned());
        // Vitest's list replaces its default, which leaves out node_modules.
        let beside = match self {
            Self::Vitest => ", beside `...configDefaults.exclude`",
            _ => "",
        };
        format!("add \"{path}\" to `{setting}` in {file}{beside}")
    }

    pub fn is_used_in(self, project: &Project) -> bool {
        let has_config = |stem| project.first_file("", &[stem]).is_some();
        self.package()
            .is_some_and(|name| project.dependency(name).is_some())
            || match self {
                Self::Vitest => has_config("vitest.config") || self.script(project).is_some(),
                Self::Playwright => has_config("playwright.config"),
                Self::Jest => self.config(project).is_some() || self.script(project).is_some(),
                Self::Deno => self.config(project).is_some(),
                Self::Node => {
                    self.script(project).is_some() || self.tests(project).next().is_some()
                }
            }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Vitest => "Vitest",
            Self::Playwright => "Playwright",
            Self::Jest => "Jest",
            Self::Node => "node:test",
            Self::Deno => "Deno",
        }
    }

    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Vitest => Some("vitest"),
            Self::Playwright => Some("@playwright/test"),
            Self::Jest => Some("jest"),
            Self::Node | Self::Deno => None,
        }
    }

    pub fn has_reporter(self) -> bool {
        matches!(self, Self::Vitest | Self::Playwright)
    }

    pub fn script<'a>(self, project: &'a Project) -> Option<(&'a str, Vec<&'a str>)> {
        project.script_with(match self {
            Self::Vitest => "vitest",
            Self::Playwright => "playwright",
            Self::Jest => "jest",
            Self::Node => "--test",
            Self::Deno => "deno",
        })
    }

    /// The config that the runner finds by itself.
    fn own_config(self, project: &Project) -> Option<String> {
        let exists = |path: &&str| project.files.exists(path);
        let first = |paths: &[&str]| paths.iter().copied().find(exists).map(str::to_owned);
        match self {
            Self::Vitest => project.first_file("", &VITEST_CONFIGS),
            Self::Playwright => project.first_file("", &["playwright.config"]),
            Self::Jest if project.manifest["jest"].is_object() => first(&["package.json"]),
            Self::Jest => project
                .first_file("", &["jest.config"])
                .or(first(&["jest.config.json"])),
            Self::Deno => first(&["deno.json", "deno.jsonc"]),
            Self::Node => None,
        }
    }

    /// The config that the runner's script names.
    pub fn named_config(self, project: &Project) -> Option<String> {
        let (_, words) = self.script(project)?;
        let flag = words
            .iter()
            .position(|&word| word == "--config" || word == "-c")?;
        let path = super::glob::join("", words.get(flag + 1)?);
        project.paths.contains(&path).then_some(path)
    }

    pub fn config(self, project: &Project) -> Option<String> {
        self.named_config(project)
            .or_else(|| self.own_config(project))
    }

    /// The path and text of the tests that the project has for it.
    pub fn tests<'a>(self, project: &'a Project) -> impl Iterator<Item = &'a (String, String)> {
        // Vitest and Jest have globals, so their tests may import nothing.
        let has_globals = match self {
            Self::Vitest => !Self::Jest.is_used_in(project),
            Self::Jest => self.is_used_in(project) || !Self::Vitest.is_used_in(project),
            _ => false,
        };
        project.tests.iter().filter(move |(_, text)| {
            let signs = [
                (Self::Playwright, "@playwright/test"),
                (Self::Playwright, "adjudge/playwright"),
                (Self::Node, "node:test"),
                (Self::Deno, "Deno.test"),
                (Self::Jest, "@jest/globals"),
                (Self::Vitest, "vitest"),
                (Self::Vitest, "adjudge/langsmith"),
            ];
            match signs.iter().find(|(_, sign)| text.contains(sign)) {
                Some(&(runner, _)) => runner == self,
                None => has_globals,
            }
        })
    }

    pub fn first_test(self, project: &Project, path: &str) -> String {
        let is_commonjs = path.ends_with(".cjs") || (path.ends_with(".js") && !project.is_esm());
        let import = |names: &str, from: &str| match is_commonjs && self != Self::Vitest {
            true if self != Self::Deno => format!("const {{ {names} }} = require(\"{from}\");\n"),
            _ => format!("import {{ {names} }} from \"{from}\";\n"),
        };
        let plain = import("expect", "adjudge");
        let needs_globals = project.is_esm() || project.dependency("@jest/globals").is_some();
        let imports = match self {
            Self::Vitest => import("expect, test", "adjudge/vitest"),
            Self::Playwright => import("expect, test", "adjudge/playwright"),
            Self::Jest if needs_globals => import("test", "@jest/globals") + &plain,
            Self::Node => import("test", "node:test") + &plain,
            Self::Jest | Self::Deno => plain,
        };
        let test = if self == Self::Deno {
            "Deno.test"
        } else {
            "test"
        };
        let end = match self {
            Self::Jest => "}, 600_000); // The first run may have to download the judge's models.",
            _ => "});",
        };
        format!(
            r#"{imports}
{test}("the refund answer follows the policy", async () => {{
  const policy = "Returns are accepted within 30 days of purchase.";
  // Put a call to your app here. To see a failure first, change 30 to 60.
  const reply = "You can return your order within 30 days of purchase.";

  await expect(reply).toBeGroundedIn(policy);
{end}
"#
        )
    }
}
