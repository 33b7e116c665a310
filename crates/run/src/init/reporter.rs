//! Adds the reporter to a config's text. It only ever inserts, and keeps the file's own style.

use super::config::{self, Expression, Field};
use super::runner::RunnerName;
use super::tokens::{self, LINE_ENDS, Token};

const VITEST: &str = "adjudge/vitest/reporter";
const PLAYWRIGHT: &str = "adjudge/playwright/reporter";
/// These write the record too.
const OTHERS: [&str; 2] = [
    "adjudge/langsmith/reporter",
    "adjudge/playwright/json-reporter",
];

/// How to name the reporters that Vitest has when a config names none.
#[derive(Clone, Copy)]
pub enum Defaults {
    /// Vitest 5 exports them.
    Exported,
    Named {
        on_github: bool,
    },
}

pub fn is_in(tokens: &[Token]) -> bool {
    let is_ours = |name: &str| name == VITEST || name == PLAYWRIGHT || OTHERS.contains(&name);
    let holds = |token: &Token| token.string().is_some_and(is_ours) || is_in(&token.inner);
    tokens.iter().any(holds)
}

/// What the user is to add, where [`add`] cannot.
pub fn lines(runner: RunnerName) -> String {
    match runner {
        RunnerName::Playwright => format!(r#"reporter: [["list"], ["{PLAYWRIGHT}"]],"#),
        _ => format!(r#"test: {{ reporters: ["default", "{VITEST}"] }},"#),
    }
}

/// Gives nothing unless the edit is sure to keep all that the config did.
pub fn add(
    runner: RunnerName,
    source: &str,
    defaults: Defaults,
    may_merge: bool,
) -> Option<String> {
    let file = tokens::read(source)?;
    let mut edit = Edit {
        source,
        file: &file,
        insertions: Vec::new(),
    };
    let config = config::exported(&file, may_merge);
    match runner {
        RunnerName::Playwright => edit.playwright(config)?,
        _ => edit.vitest(config, defaults)?,
    }
    Some(edit.apply())
}

struct Edit<'a> {
    source: &'a str,
    file: &'a [Token<'a>],
    insertions: Vec<(usize, String)>,
}

impl Edit<'_> {
    fn playwright(&mut self, config: Field) -> Option<()> {
        let ours = format!(r#"["{PLAYWRIGHT}"]"#);
        match config.field("reporter") {
            Field::Absent => self.append(
                config.group('{')?,
                &format!(r#"reporter: [["list"], {ours}]"#),
            ),
            Field::Value(value) => self.extend(value, ("[[", "]"), &ours),
            Field::Unknown => None,
        }
    }

    fn vitest(&mut self, config: Field, defaults: Defaults) -> Option<()> {
        let (test, ours) = (config.field("test"), format!(r#""{VITEST}""#));
        let reporters = test.field("reporters");
        match (reporters, reporters.group('[')) {
            (Field::Unknown, _) => return None,
            (Field::Absent, _) => {}
            (_, Some(list)) if list.inner.is_empty() => {}
            (Field::Value(value), _) => return self.extend(value, ("[", ""), &ours),
        }
        let all = format!("{}, {ours}", self.name_defaults(defaults)?);
        match (reporters.group('['), test.group('{')) {
            (Some(list), _) => self.append(list, &all),
            (_, Some(test)) => self.append(test, &format!("reporters: [{all}]")),
            _ => self.append(
                config.group('{')?,
                &format!("test: {{ reporters: [{all}] }}"),
            ),
        }
    }

    /// Importing from `vitest/config` also gives Vite's `defineConfig` the type of `test`.
    fn name_defaults(&mut self, defaults: Defaults) -> Option<&'static str> {
        let is_module = self.file.iter().any(|token| token.is("export"));
        let is_theirs =
            |at: &&[Token]| at[3].string() == Some("vitest/config") && at[0].is("import");
        let import = self.file.windows(4).find(is_theirs).map(|at| &at[1]);
        let import = import.filter(|names| names.opens('{'));
        let top = self.file.first()?.start;
        let Defaults::Named { on_github } = defaults else {
            if !is_module {
                return Some(r#"...require("vitest/config").configDefaults.reporters"#);
            }
            match (tokens::count(self.file, "configDefaults"), import) {
                (0, Some(names)) => self.insert(names.inner.first()?.start, "configDefaults, "),
                (0, None) => {
                    self.insert(top, "import { configDefaults } from \"vitest/config\";\n")
                }
                (_, names) => _ = names?.inner.iter().find(|name| name.is("configDefaults"))?,
            }
            return Some("...configDefaults.reporters");
        };
        if is_module && !self.source.contains("vitest/config") {
            self.insert(top, "/// <reference types=\"vitest/config\" />\n");
        }
        Some(match on_github {
            true => r#""default", ...(process.env.GITHUB_ACTIONS ? ["github-actions"] : [])"#,
            false => r#""default""#,
        })
    }

    /// Adds `ours` to a list, to a lone name, or to both sides of a choice between two such.
    fn extend(&mut self, value: Expression, around: (&str, &str), ours: &str) -> Option<()> {
        match value {
            [list] if list.opens('[') => self.append(list, ours),
            [name] if name.string().is_some() => {
                self.insert(name.start, around.0);
                self.insert(name.end(), &format!("{}, {ours}]", around.1));
                Some(())
            }
            [test @ .., ask, yes, or, no] if ask.is("?") && or.is(":") => {
                (!test.iter().any(|token| token.is(":"))).then_some(())?;
                self.extend(std::slice::from_ref(yes), around, ours)?;
                self.extend(std::slice::from_ref(no), around, ours)
            }
            _ => None,
        }
    }

    /// Makes `item` the last of a list or an object, on a line of its own if the last one is.
    fn append(&mut self, group: &Token, item: &str) -> Option<()> {
        let Some(last) = config::items(group).next_back() else {
            let padding = if group.is("{}") { " " } else { "" };
            self.insert(group.start + 1, &format!("{padding}{item}{padding}"));
            return Some(());
        };
        let end = group.inner.last()?;
        let trailing = if end.is(",") { "," } else { "" };
        if trailing.is_empty() {
            self.insert(end.end(), ",");
        }
        let indent = self
            .source
            .get(..last.first()?.start)?
            .rsplit(LINE_ENDS)
            .next()?;
        let tail = self.source.get(end.end()..group.end() - 1)?;
        if indent.trim().is_empty() && tail.trim_end_matches([' ', '\t']).ends_with(LINE_ENDS) {
            // After any comments, which stay with the item that they are about.
            let at = end.end() + tail.trim_end().len();
            self.insert(at, &format!("\n{indent}{item}{trailing}"));
        } else {
            self.insert(end.end(), &format!(" {item}{trailing}"));
        }
        Some(())
    }

    fn insert(&mut self, at: usize, text: &str) {
        self.insertions.push((at, text.to_owned()));
    }

    fn apply(mut self) -> String {
        let first_string = self.file.iter().find(|token| token.string().is_some());
        let has_single_quotes = first_string.is_some_and(|token| token.opens('\''));
        let quote = if has_single_quotes { "'" } else { "\"" };
        let has_semicolons = self.file.iter().any(|token| token.is(";"));
        let semicolon = if has_semicolons { ";" } else { "" };
        let mut newlines = ["\r\n", "\n", "\r"].into_iter();
        let newline = newlines.find(|it| self.source.contains(it)).unwrap_or("\n");
        let mut edited = self.source.to_owned();
        // From the bottom up, so that the places of the others still hold.
        self.insertions.sort_by_key(|&(at, _)| at);
        while let Some((at, text)) = self.insertions.pop() {
            let styled = text.replace('"', quote).replace(';', semicolon);
            edited.insert_str(at, &styled.replace('\n', newline));
        }
        edited
    }
}
