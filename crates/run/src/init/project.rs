//! What a project's files say of it: its packages, scripts, language and tests.

use serde_json::Value;

use adjudge_verdict::{Error, Result};

pub const EXTENSIONS: [&str; 6] = ["ts", "mts", "cts", "js", "mjs", "cjs"];
/// The project's folder, and those of a workspace that it may lie in.
const UPWARDS: [&str; 5] = ["", "../", "../../", "../../../", "../../../../"];
const MAX_TESTS_READ: usize = 500;

/// Paths are relative to the project, with `/` between their parts.
pub trait Files {
    /// The project's own files, the shallowest first.
    fn list(&self) -> Vec<String>;
    fn exists(&self, path: &str) -> bool;
    /// Gives nothing for a file that is missing, or is not UTF-8.
    fn read(&self, path: &str) -> Option<String>;
}

pub struct Project<'a> {
    pub files: &'a dyn Files,
    pub paths: Vec<String>,
    /// The path and text of each file that is named as a test is.
    pub tests: Vec<(String, String)>,
    pub manifest: Value,
}

impl<'a> Project<'a> {
    pub fn open(files: &'a dyn Files) -> Result<Self> {
        let text = files.read("package.json").ok_or_else(|| {
            Error::invalid(
                "There is no package.json here. Run this in your project's folder, or start a \
                 project with `npm init -y` and install adjudge in it.",
            )
        })?;
        let manifest = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| Error::invalid(format!("package.json is not JSON: {error}.")))?;
        let paths = files.list();
        let tests = paths.iter().filter(|path| test_suffix(path).is_some());
        let tests = tests.take(MAX_TESTS_READ);
        let tests = tests.filter_map(|path| Some((path.clone(), files.read(path)?)));
        Ok(Self {
            files,
            tests: tests.collect(),
            paths,
            manifest,
        })
    }

    /// The range of versions that package.json asks for.
    pub fn dependency(&self, name: &str) -> Option<&str> {
        let lists = ["devDependencies", "dependencies"];
        lists
            .iter()
            .find_map(|list| self.manifest[list][name].as_str())
    }

    pub fn find_upwards(&self, names: &[&str]) -> Option<String> {
        let in_folder = |folder| names.iter().map(move |name| format!("{folder}{name}"));
        UPWARDS
            .iter()
            .flat_map(in_folder)
            .find(|path| self.files.exists(path))
    }

    /// The installed version, or else the one that is asked for.
    pub fn version_of(&self, name: &str) -> Option<String> {
        let installed = || {
            let path = self.find_upwards(&[&format!("node_modules/{name}/package.json")])?;
            let manifest: Value = serde_json::from_str(&self.files.read(&path)?).ok()?;
            Some(manifest["version"].as_str()?.to_owned())
        };
        installed().or_else(|| {
            Some(
                self.dependency(name)?
                    .trim_start_matches(['^', '~'])
                    .to_owned(),
            )
        })
    }

    /// The name and words of the script that has `word`. A script named `test` comes first.
    pub fn script_with(&self, word: &str) -> Option<(&str, Vec<&str>)> {
        let scripts = self.manifest["scripts"].as_object()?;
        let all = scripts.get_key_value("test").into_iter().chain(scripts);
        all.filter_map(|(name, script)| Some((name.as_str(), words_of(script.as_str()?, word)?)))
            .next()
    }

    pub fn first_file(&self, folder: &str, stems: &[&str]) -> Option<String> {
        let names = |stem| {
            EXTENSIONS
                .iter()
                .map(move |it| super::glob::join(folder, &format!("{stem}.{it}")))
        };
        stems
            .iter()
            .flat_map(names)
            .find(|path| self.files.exists(path))
    }

    pub fn is_esm(&self) -> bool {
        self.manifest["type"] == "module"
    }

    pub fn is_typescript(&self) -> bool {
        self.files.exists("tsconfig.json") || self.dependency("typescript").is_some()
    }
}

/// The words of the command in `script` that has `word`.
fn words_of<'a>(script: &'a str, word: &str) -> Option<Vec<&'a str>> {
    let words = |command: &'a str| {
        let words = command
            .split([' ', '='])
            .map(|it| it.trim_matches(['"', '\'']));
        Vec::from_iter(words.filter(|it| !it.is_empty()))
    };
    let is_word = |it: &&str| it.trim_end_matches(".js").rsplit('/').next() == Some(word);
    script
        .split(['&', ';', '|'])
        .map(words)
        .find(|words| words.iter().any(is_word))
}

/// What follows a test file's own name, such as `.spec.ts`.
pub fn test_suffix(path: &str) -> Option<&str> {
    let (stem, extension) = path.rsplit_once('.')?;
    EXTENSIONS
        .contains(&extension.trim_end_matches('x'))
        .then_some(())?;
    let marks = [".test", ".spec", "_test", "-test", ".e2e", ".eval"];
    path.get(marks.iter().find_map(|mark| stem.strip_suffix(mark))?.len()..)
}
