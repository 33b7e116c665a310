//! Reads a footnote, or an entry in a list of sources, which says what a mark's label stands for.

use std::ops::Range;

use super::Names;
use crate::text::{citations, words};

#[derive(Debug)]
pub struct Note {
    pub span: Range<usize>,
    /// Empty for a bullet.
    pub label: String,
    /// The passage's name that it gives, or else its link, if the passages have links.
    pub name: Option<String>,
}

fn unmarked(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || "#*_:：".contains(c))
}

pub fn opens_list(line: &str) -> bool {
    let line = unmarked(line);
    !line.contains([':', '：']) && citations::opens_sources(line)
}

pub fn continues_list(line: &str) -> bool {
    line.trim().is_empty()
        || line
            .trim_start()
            .starts_with(|c| "-*•[0123456789".contains(c))
}

/// None for a line that may state something, so that no claim can hide among the sources.
pub fn read(line: &str, start: usize, is_listed: bool, names: &dyn Names) -> Option<Note> {
    let whole = line.trim();
    let entry = whole.strip_prefix(['-', '*', '•']).map(str::trim_start);
    let bracketed = (entry.unwrap_or(whole).strip_prefix('['))
        .and_then(|rest| rest.split_once(']'))
        .filter(|(label, rest)| !label.contains(' ') && !rest.starts_with(['(', '[', ',']));
    let numbered = whole
        .split_once(['.', ')'])
        .filter(|(number, _)| number.parse::<u8>().is_ok());
    let (label, rest) = match bracketed {
        Some((label, rest)) if is_listed || rest.starts_with(':') => (label, rest),
        Some((label, rest)) if names.has(rest) => (label, rest),
        _ if is_listed => numbered.or(entry.map(|entry| ("", entry)))?,
        _ => return None,
    };
    let title = rest.trim_start_matches(':').trim();
    let pieces = title.split(['(', ')', '[', ']', ',', ':', '—', '–', '"', '|']);
    let mut candidates = std::iter::once(title)
        .chain(words::addresses(title))
        .chain(pieces.flat_map(|piece| piece.split(" - ")));
    let name = candidates.find(|name| names.has(name) && name.trim().parse::<u8>().is_err());
    let link = words::addresses(title).next().filter(|_| names.has_links());
    let at = start + line.len() - line.trim_start().len();
    (name == Some(title) || citations::is_title(title)).then(|| Note {
        span: at..at + whole.len(),
        label: label.trim_start_matches('^').to_owned(),
        name: name.or(link).map(|name| name.trim().to_owned()),
    })
}
