//! Knows the words of a context in their other forms: with another ending, or cut to a few letters.

use std::collections::HashSet;

use super::statement::Statement;

/// Words that agree this far count as forms of one word: "analysis", "analyse".
const SHARED_PREFIX: usize = 5;
const MAX_SHORT_BYTES: usize = 6;

#[derive(Default)]
pub struct Forms {
    roots: HashSet<String>,
    /// Its names and codes, as they are written.
    names: HashSet<String>,
}

impl Forms {
    pub fn add(&mut self, statement: &Statement) {
        (self.roots).extend(statement.stems().map(|stem| root(&stem).to_owned()));
        for word in &statement.words {
            let written = statement.quote(&word.span);
            self.names
                .extend(is_short(written).then(|| written.to_owned()));
        }
        for figure in statement.figures() {
            self.names
                .extend(statement.numbered(figure).map(str::to_owned));
        }
        for name in statement.proper_nouns() {
            self.names.insert(statement.quote_name(&name).to_owned());
        }
    }

    pub fn has(&self, stem: &str) -> bool {
        self.roots.contains(root(stem))
    }

    /// Whether it has `name` in short or in full: "WHO" for "World Health Organization", "Texas"
    /// for "TX", or "v2" for "version 2".
    pub fn has_alias(&self, name: &str) -> bool {
        let mut names = self.names.iter();
        names.any(|known| shortens(known, name) || shortens(name, known))
    }
}

pub fn root(stem: &str) -> &str {
    let singular = stem.strip_suffix('s').unwrap_or(stem);
    let prefix = singular.get(..SHARED_PREFIX);
    prefix
        .filter(|_| stem.chars().all(char::is_alphabetic))
        .unwrap_or(singular)
}

/// A few capitals, or a few letters and then a number.
fn is_short(word: &str) -> bool {
    let letters = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let is_code = letters.len() < word.len() && letters.bytes().all(|c| c.is_ascii_alphabetic());
    (2..=MAX_SHORT_BYTES).contains(&word.len())
        && !letters.is_empty()
        && (is_code || letters.bytes().all(|c| c.is_ascii_uppercase()))
}

/// Whether `short` is `long` with letters left out, but not the start of a word, nor a digit.
fn shortens(short: &str, long: &str) -> bool {
    if !is_short(short) || is_short(long) {
        return false;
    }
    let (short, long) = (short.to_lowercase(), long.to_lowercase());
    let is_within = |some: &str, all: &str| {
        let mut letters = all.chars();
        some.chars().all(|c| letters.any(|letter| letter == c))
    };
    let words = long.split(' ').filter(|word| *word != "of");
    let initials = String::from_iter(words.filter_map(|word| word.chars().next()));
    let digits = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "");
    short.get(..1) == long.get(..1)
        && is_within(&short, &long)
        && is_within(&initials, &short)
        && digits(&short) == digits(&long)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_form_keeps_initials_and_digits() {
        for (short, long, expected) in [
            ("WHO", "World Health Organization", true),
            ("BOE", "Bank of England", true),
            ("TX", "Texas", true),
            ("v2", "version 2", true),
            ("v2.1", "Version 2.1", true),
            ("v2", "version 21", false),
            ("v2", "takes 2", false),
            ("UPS", "United Postal Parcel Service", false),
            ("X20", "X200", false),
            ("Tex", "Texas", false),
        ] {
            assert_eq!(shortens(short, long), expected, "{short}, {long}");
        }
    }
}
