//! Cuts a description into words, numbers, quotations and marks.

use std::ops::Range;

use crate::text::words::{listed, slice};

#[derive(Debug, PartialEq)]
pub enum Form {
    Word,
    Number(f64),
    Quoted(String),
    /// Such as "YYYY-MM-DD".
    Pattern,
    Mark,
}

#[derive(Debug)]
pub struct Token {
    pub form: Form,
    /// As the word lists are searched for it.
    pub key: String,
    pub span: Range<usize>,
}

const QUOTES: [(char, char); 6] = [
    ('"', '"'),
    ('\'', '\''),
    ('`', '`'),
    ('“', '”'),
    ('‘', '’'),
    ('«', '»'),
];

/// Ways to show that a list is numbered.
const NUMBERINGS: [&str; 4] = ["1., 2., 3.", "1. 2. 3.", "1), 2), 3)", "1) 2) 3)"];

pub fn split(text: &str) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    loop {
        let rest = slice(text, &(at..text.len()));
        let Some(first) = rest.chars().next() else {
            return tokens;
        };
        let last = tokens.last();
        let is_attached = last.is_some_and(|last| last.span.end == at);
        let is_joined = is_attached && last.is_some_and(|last| last.form != Form::Mark);
        let after = slice(rest, &(first.len_utf8()..rest.len()));
        let is_range = matches!(first, '-' | '–')
            && last.is_some_and(|last| matches!(last.form, Form::Number(_)))
            && after.trim_start().starts_with(|c: char| c.is_ascii_digit());
        let (length, token) = if first == '\n' {
            let is_break =
                last.is_some_and(|last| !matches!(&*last.key, ":" | "," | "{" | "[" | "¶"));
            (
                1 + list_marker(after),
                is_break.then(|| (Form::Mark, "¶".to_owned())),
            )
        } else if let Some(run) = NUMBERINGS
            .iter()
            .find(|run| at > 0 && rest.starts_with(*run))
        {
            (run.len(), Some((Form::Word, "numbered".to_owned())))
        } else if at == 0 && list_marker(rest) > 0 {
            (list_marker(rest), None)
        } else if is_range {
            (first.len_utf8(), Some((Form::Word, "to".to_owned())))
        } else if first.is_whitespace()
            || (first == '-'
                && (is_joined || is_attached && after.starts_with(char::is_alphabetic)))
        {
            (first.len_utf8(), None)
        } else {
            let (length, form) = next(rest, first, is_joined);
            (length, Some((form, key(slice(rest, &(0..length))))))
        };
        let span = at..at + length;
        at = span.end;
        tokens.extend(token.map(|(form, key)| Token { form, key, span }));
    }
}

/// In lower case and in the singular, as far as dropping an s makes it so.
pub fn key(word: &str) -> String {
    let word = word.to_lowercase().replace('’', "'");
    let is_plural =
        word.len() > 3 && word != "ones" && !word.ends_with("ss") && !word.contains('.');
    let ending = if word.len() > 3 && word.contains('.') {
        "."
    } else if ["shes", "ches", "xes", "sses"]
        .iter()
        .any(|end| word.ends_with(end))
    {
        "es"
    } else if is_plural {
        "s"
    } else {
        ""
    };
    word.strip_suffix(ending).unwrap_or(&word).to_owned()
}

/// The length of the "- " or "1. " with which a description lists its own parts.
fn list_marker(line: &str) -> usize {
    let text = line.trim_start_matches([' ', '\t']);
    let digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match digits.len() < text.len() {
        true => digits.strip_prefix(['.', ')']),
        false => text.strip_prefix(['-', '*', '•']),
    };
    rest.filter(|rest| rest.starts_with(' '))
        .map_or(0, |rest| line.len() - rest.len())
}

fn next(rest: &str, first: char, is_joined: bool) -> (usize, Form) {
    if let Some(quoted) = quotation(rest, first).filter(|_| !is_joined || rest.starts_with("</")) {
        return quoted;
    }
    let run = |is_in: &dyn Fn(char) -> bool| rest.len() - rest.trim_start_matches(is_in).len();
    let pattern =
        slice(rest, &(0..run(&|c| "YMDHSTymdhs-/:.".contains(c)))).trim_end_matches(['.', ':']);
    if is_pattern(pattern)
        && !slice(rest, &(pattern.len()..rest.len())).starts_with(char::is_alphanumeric)
    {
        return (pattern.len(), Form::Pattern);
    }
    let is_negative =
        first == '-' && slice(rest, &(1..rest.len())).starts_with(|c: char| c.is_ascii_digit());
    if first.is_alphanumeric() || first == '_' || is_negative {
        let length = word_length(rest);
        let word = slice(rest, &(0..length));
        let number = word
            .replace(',', "")
            .parse()
            .ok()
            .filter(|_| !first.is_alphabetic());
        return (length, number.map_or(Form::Word, Form::Number));
    }
    let length = match first {
        _ if ["<=", ">=", "->"].iter().any(|mark| rest.starts_with(mark)) => 2,
        '(' | ')' | '[' | ']' | '{' | '}' => 1,
        _ => run(&|c| c == first),
    };
    (length, Form::Mark)
}

pub fn is_pattern(text: &str) -> bool {
    let is_field = |field: &str| {
        matches!(
            &*field.to_lowercase(),
            "yyyy" | "yy" | "mm" | "dd" | "hh" | "ss"
        )
    };
    text.len() > 4 && text.split(['-', '/', ':', '.', 'T', ' ']).all(is_field)
}

/// Text between quotation marks, or a tag such as `<answer>`.
fn quotation(rest: &str, first: char) -> Option<(usize, Form)> {
    let inner = slice(rest, &(first.len_utf8()..rest.len()));
    if first == '<' {
        let (name, _) = inner.split_once('>')?;
        let is_tag =
            name.starts_with(|c: char| c.is_alphabetic() || c == '/') && !name.contains(' ');
        return is_tag.then(|| (name.len() + 2, Form::Quoted(format!("<{name}>"))));
    }
    let &(_, close) = QUOTES.iter().find(|(open, _)| *open == first)?;
    // An apostrophe inside the quotation has a letter after it.
    let is_end = |&(at, _): &(usize, &str)| {
        !slice(inner, &(at + close.len_utf8()..inner.len())).starts_with(char::is_alphanumeric)
    };
    let (end, _) = inner
        .match_indices(close)
        .find(is_end)
        .filter(|(end, _)| *end > 0)?;
    let quoted = slice(inner, &(0..end)).to_owned();
    // In `starts with " and ends with "`, each mark stands for itself.
    if quoted.starts_with(' ') && quoted.ends_with(' ') && quoted.trim().contains(' ') {
        return None;
    }
    Some((
        first.len_utf8() + end + close.len_utf8(),
        Form::Quoted(quoted),
    ))
}

/// "don't", "user.name", "1,500" and "e.g." are one word each.
fn word_length(rest: &str) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let ends_word = |&(at, c): &(usize, char)| {
        let (before, after) = (
            slice(rest, &(0..at)),
            slice(rest, &(at + c.len_utf8()..rest.len())),
        );
        let is_initials = || {
            before.contains('.')
                && before
                    .split('.')
                    .all(|part| part.len() == 1 && !part.contains(is_digit))
        };
        match c {
            '.' => {
                !after.starts_with(char::is_alphanumeric)
                    && !is_initials()
                    && (!listed("etc min max approx", &before.to_lowercase())
                        || after.trim_start().starts_with(char::is_uppercase))
            }
            ';' => !before.eq_ignore_ascii_case("tl"),
            '\'' | '’' => !after.starts_with(char::is_alphabetic),
            ',' => {
                !before.ends_with(is_digit)
                    || after.len() - after.trim_start_matches(is_digit).len() != 3
            }
            _ => !c.is_alphanumeric() && c != '_',
        }
    };
    rest.char_indices()
        .skip(1)
        .find(ends_word)
        .map_or(rest.len(), |(at, _)| at)
}
