//! The commands that a project's own package manager takes.

use super::project::Project;
use super::runner::RunnerName;

#[derive(Clone, Copy)]
pub struct Manager {
    name: &'static str,
    add: &'static str,
    exec: &'static str,
    lockfiles: &'static [&'static str],
}

const NPM: Manager = Manager {
    name: "npm",
    add: "install",
    exec: "npx",
    lockfiles: &["package-lock.json"],
};
const MANAGERS: [Manager; 4] = [
    Manager {
        name: "pnpm",
        add: "add",
        exec: "pnpm exec",
        lockfiles: &["pnpm-lock.yaml"],
    },
    Manager {
        name: "yarn",
        add: "add",
        exec: "yarn",
        lockfiles: &["yarn.lock"],
    },
    Manager {
        name: "bun",
        add: "add",
        exec: "bunx",
        lockfiles: &["bun.lock", "bun.lockb"],
    },
    NPM,
];

impl Manager {
    /// By package.json, else the nearest lockfile, else the one that started the command.
    pub fn of(project: &Project, user_agent: &str) -> Self {
        let named = |text: &str| MANAGERS.into_iter().find(|it| text.starts_with(it.name));
        let locked = || {
            let path = project.find_upwards(&MANAGERS.map(|it| it.lockfiles).concat())?;
            MANAGERS
                .into_iter()
                .find(|it| it.lockfiles.contains(&path.trim_start_matches("../")))
        };
        let declared = project.manifest["packageManager"].as_str().and_then(named);
        declared
            .or_else(locked)
            .or_else(|| named(user_agent))
            .unwrap_or(NPM)
    }

    pub fn install(self, project: &Project, package: &str) -> String {
        // At a workspace's root, pnpm wants to be told that the root is meant.
        let is_root = self.name == "pnpm" && project.files.exists("pnpm-workspace.yaml");
        let flags = if is_root { "-D -w" } else { "-D" };
        // Yarn alone does not install a package's peers.
        let needs_vite = self.name == "yarn"
            && package.starts_with("vitest")
            && project.dependency("vite").is_none();
        let peer = if needs_vite { " vite" } else { "" };
        format!("{} {} {flags} {package}{peer}", self.name, self.add)
    }

    pub fn report(self, root: &str) -> String {
        match root {
            "" => format!("{} adjudge report", self.exec),
            _ => format!(
                "{} adjudge report {}",
                self.exec,
                quoted(&format!("{root}/.adjudge/runs"))
            ),
        }
    }

    pub fn test(self, runner: RunnerName, project: &Project, path: &str) -> String {
        let (exec, script) = (self.exec, runner.script(project));
        let config = runner
            .named_config(project)
            .map(|it| format!(" --config {}", quoted(&it)));
        let config = config.unwrap_or_default();
        let has_word = |word| {
            script
                .as_ref()
                .is_some_and(|(_, words)| words.contains(&word))
        };
        let command = match (runner, &script) {
            (RunnerName::Vitest, _) => format!("{exec} vitest run{config}"),
            (RunnerName::Playwright, _) => format!("{exec} playwright test{config}"),
            // The script has the flags that Jest needs here.
            (RunnerName::Jest, Some((name, _))) if self.name == "npm" => {
                format!("npm run {name} --")
            }
            (RunnerName::Jest, Some((name, _))) => format!("{} run {name}", self.name),
            (RunnerName::Jest, _) if project.is_esm() => {
                "node --experimental-vm-modules node_modules/jest/bin/jest.js".to_owned()
            }
            (RunnerName::Jest, _) => format!("{exec} jest"),
            (RunnerName::Node, _) if has_word("tsx") => format!("{exec} tsx --test"),
            (RunnerName::Node, _) => "node --test".to_owned(),
            (RunnerName::Deno, _) => {
                "deno test --allow-env --allow-read --allow-write --allow-net".to_owned()
            }
        };
        format!("{command} {}", quoted(path))
    }
}

fn quoted(path: &str) -> String {
    match path
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
    {
        true => path.to_owned(),
        false => format!("\"{path}\""),
    }
}
