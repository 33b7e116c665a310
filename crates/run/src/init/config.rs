//! Finds the object that a config file exports, and reads its fields.
//!
//! Whatever only running the file could tell is [`Field::Unknown`], and is never edited.

use super::tokens::{self, Token};

pub type Expression<'a> = &'a [Token<'a>];

/// Each gives back the config that it is given.
const WRAPPERS: [&str; 3] = ["defineConfig", "defineProject", "createJestConfig"];
const STATEMENTS: [&str; 7] = [";", "const", "let", "var", "export", "import", "module"];
const MAX_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub struct Object<'a>(pub &'a Token<'a>);

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Absent,
    Value(Expression<'a>),
    Unknown,
}

/// The parts of a list or an object, between its commas.
pub fn items<'a>(group: &'a Token<'a>) -> impl DoubleEndedIterator<Item = Expression<'a>> {
    let parts = group.inner.split(|token| token.is(","));
    parts.filter(|part| !part.is_empty())
}

impl<'a> Object<'a> {
    pub fn field(self, name: &str) -> Field<'a> {
        // The last to set a field wins, and a spread or a computed name may set any.
        for item in items(self.0).rev() {
            let names = |key: &Token| key.is(name) || key.string() == Some(name);
            match item {
                [key, colon, value @ ..] if names(key) && colon.is(":") => {
                    return Field::Value(value);
                }
                [key, ..] if names(key) || key.is(".") || key.opens('[') => return Field::Unknown,
                [word, key, ..] if word.is_word() && names(key) => return Field::Unknown,
                _ => {}
            }
        }
        Field::Absent
    }
}

impl<'a> Field<'a> {
    pub fn group(self, bracket: char) -> Option<&'a Token<'a>> {
        match self {
            Self::Value([group]) if group.opens(bracket) => Some(group),
            _ => None,
        }
    }

    pub fn field(self, name: &str) -> Self {
        match (self, self.group('{')) {
            (Self::Absent, _) => self,
            (_, Some(object)) => Object(object).field(name),
            _ => Self::Unknown,
        }
    }

    pub fn or(self, other: Self) -> Self {
        match self {
            Self::Absent => other,
            _ => self,
        }
    }

    /// One string or a list of them, if that is all there is. Vitest's defaults may be spread in.
    pub fn strings(self, default: &[&str]) -> Option<Vec<String>> {
        let default = || Vec::from_iter(default.iter().map(|&each| each.to_owned()));
        let each = |item: Expression| match item {
            [one] => Some(vec![one.string()?.to_owned()]),
            [dot, _, _, name, ..] if dot.is(".") && is_a_default(name) => Some(default()),
            _ => None,
        };
        match (self, self.group('[')) {
            (_, Some(list)) => Some(items(list).map(each).collect::<Option<Vec<_>>>()?.concat()),
            (Self::Value(value), _) => each(value),
            (Self::Absent, _) => Some(default()),
            (Self::Unknown, _) => None,
        }
    }

    pub fn string(self, default: &str) -> Option<String> {
        self.strings(&[default])?.pop()
    }
}

fn is_a_default(name: &Token) -> bool {
    ["configDefaults", "defaultInclude", "defaultExclude"].contains(&name.text)
}

/// The file's one export, or all of a JSON file. `mergeConfig` is followed only if `may_merge`.
pub fn exported<'a>(file: &'a [Token<'a>], may_merge: bool) -> Field<'a> {
    let found = match file {
        [_] => Some(file),
        _ if tokens::count(file, "exports") > 1 => None,
        _ => after(file, &["export", "default"])
            .or_else(|| after(file, &["module", ".", "exports", "="])),
    };
    let mut value = found.unwrap_or_default();
    for _ in 0..MAX_STEPS {
        value = without_type(value);
        if Field::Value(value).group('{').is_some() {
            return Field::Value(value);
        }
        value = step_in(file, value, may_merge).unwrap_or_default();
    }
    Field::Unknown
}

/// The rest of the statement that starts with `words`.
fn after<'a>(tokens: &'a [Token<'a>], words: &[&str]) -> Option<Expression<'a>> {
    let is_start = |at: &[Token]| at.iter().zip(words).all(|(token, word)| token.is(word));
    let rest = tokens.get(tokens.windows(words.len()).position(is_start)? + words.len()..)?;
    rest.split(|token| STATEMENTS.contains(&token.text)).next()
}

fn without_type(value: Expression) -> Expression {
    let mut parts = value.split(|token| token.is("as") || token.is("satisfies"));
    parts.next().unwrap_or(value)
}

fn step_in<'a>(
    file: &'a [Token<'a>],
    value: Expression<'a>,
    may_merge: bool,
) -> Option<Expression<'a>> {
    match value {
        [group] if group.opens('(') => Some(&group.inner),
        // A name that is used a third time may be changed there.
        [name] if tokens::count(file, name.text) == 2 => {
            let declared = after(file, &["const", name.text])?;
            declared.get(declared.iter().position(|token| token.is("="))? + 1..)
        }
        [.., equals, arrow, body] if equals.is("=") && arrow.is(">") => match body.opens('{') {
            true if tokens::count(&body.inner, "return") == 1 => after(&body.inner, &["return"]),
            true => None,
            false => Some(std::slice::from_ref(body)),
        },
        [name, types @ .., call] if call.opens('(') && types.first().is_none_or(|t| t.is("<")) => {
            match Vec::from_iter(items(call))[..] {
                [config] if WRAPPERS.contains(&name.text) => Some(config),
                [[base], config] if may_merge && name.is("mergeConfig") => {
                    base.is("viteConfig").then_some(config)
                }
                _ => None,
            }
        }
        _ => None,
    }
}
