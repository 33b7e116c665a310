//! Reads what one mark names.

use std::ops::Range;

use crate::text::citations::SOURCE_WORDS;
use crate::text::words::listed;

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/// These point inside a source, and at none.
const LOCATORS: &str = "p pp page pages section sec para paragraph line lines ch chapter";

/// What is known of the passages.
pub trait Names {
    /// Whether `label` is a passage's id or name.
    fn has(&self, label: &str) -> bool;
    fn has_ids(&self) -> bool;
    fn has_links(&self) -> bool;
}

/// A mark's length, its labels, and the part of it that stays in the sentence.
type Read = (usize, Vec<String>, Option<Range<usize>>);

/// The mark that `text` opens with a bracket or a tag. `shape` is its length if it looks like one.
pub fn enclosed(
    text: &str,
    shape: Option<usize>,
    takes_round: bool,
    names: &dyn Names,
) -> Option<Read> {
    let pairs = [
        ("[[", "]]"),
        ("[", "]"),
        ("(", ")"),
        ("<sup>", "</sup>"),
        ("<cite>", "</cite>"),
    ];
    let (opener, closer) = pairs.iter().find(|(opener, _)| text.starts_with(opener))?;
    let (inside, after) = text[opener.len()..].split_once(closer)?;
    let labels = split(inside, names);
    let is_number = |label: &String| label.parse::<u8>().is_ok();
    let is_named = |label: &String| names.has(label) && !is_number(label);
    let is_word = inside.len() > 1 && !inside.contains(' ');
    let is_mark = shape.is_some()
        || match *opener {
            "(" if inside.contains('[') => false,
            "(" => {
                let ends_sentence = after.trim().is_empty() || after.starts_with(['.', '(']);
                labels.iter().all(is_named)
                    || labels.iter().all(|label| is_numbered_source(label))
                    || takes_round && ends_sentence && labels.iter().all(is_number)
            }
            "[" => {
                let is_worded = inside.contains(|c: char| c.is_alphabetic() || c == '#');
                labels.iter().any(is_named) || is_worded && labels.iter().all(is_number)
            }
            _ => labels
                .iter()
                .all(|label| is_number(label) || names.has(label)),
        };
    let link = after.strip_prefix('(').filter(|_| opener.starts_with('['));
    let Some((link, after)) = link.and_then(|link| link.split_once(')')) else {
        // An id that was made up has to be found too.
        let is_id = opener.starts_with('[') && is_word && names.has_ids() && inside != "sic";
        return (is_mark || is_id).then(|| (text.len() - after.len(), labels, None));
    };
    let (length, link) = (text.len() - after.len(), link.trim_start_matches('#'));
    let is_mark = is_mark || listed(SOURCE_WORDS, &inside.to_lowercase());
    let is_decisive = names.has(link) || is_mark && names.has_links() && link.contains("://");
    let words = opener.len()..opener.len() + inside.len();
    let is_aside = after.starts_with(')');
    let is_in_sentence = !is_aside
        && labels
            .iter()
            .any(|label| is_named(label) && label.contains(' '))
        && after.starts_with(' ');
    let kept = (!is_mark && !is_aside || is_in_sentence).then_some(words);
    match is_decisive {
        true => Some((length, vec![link.to_owned()], kept)),
        false => is_mark.then_some((length, labels, kept)),
    }
}

/// The labels of a superscript, or of a mark in brackets of another script.
pub fn of_shape(mark: &str, names: &dyn Names) -> Vec<String> {
    let digit = |c: char| SUPERSCRIPTS.chars().position(|known| known == c);
    let digits = Vec::from_iter(mark.chars().filter_map(digit).map(|n| n.to_string()));
    if mark.starts_with(|c| digit(c).is_some() || c == '†') {
        return Some(digits.concat())
            .into_iter()
            .filter(|number| !number.is_empty())
            .collect();
    }
    let mut letters = mark.chars();
    letters.next();
    letters.next_back();
    let inside = letters.as_str();
    match inside.split_once('†') {
        Some((_, name)) if names.has(name) => vec![name.to_owned()],
        Some((number, _)) => vec![number.to_owned()],
        None => split(inside.trim_start_matches("cite\u{e202}"), names),
    }
}

/// The id, or the "passage 2", that `text` starts with. In a list of sources, a number will do.
pub fn bare(text: &str, is_listed: bool, names: &dyn Names) -> Option<(usize, String)> {
    let unstopped = |words: &str| words.trim_end_matches(|c: char| !c.is_alphanumeric()).len();
    let mut ends = text
        .match_indices([' ', '\n'])
        .map(|(at, _)| at)
        .chain([text.len()]);
    let [one, two] =
        [ends.next(), ends.next()].map(|end| &text[..unstopped(&text[..end.unwrap_or(0)])]);
    let phrase = text.split([',', ';']).next().unwrap_or(text);
    let phrase = &phrase[..unstopped(phrase)];
    let is_number = one.parse::<u8>().is_ok();
    let label = match () {
        () if is_numbered_source(two) => two,
        () if is_number => Some(one).filter(|_| is_listed)?,
        () if names.has(phrase) => phrase,
        () if names.has(one) => one,
        () => return None,
    };
    Some((label.len(), label.to_owned()))
}

fn is_numbered_source(label: &str) -> bool {
    let name = label.trim_end_matches(|c: char| c.is_ascii_digit());
    let word = name.trim_end_matches([' ', '#', '_', '-']).to_lowercase();
    name.len() < label.len() && listed(SOURCE_WORDS, &word) && !listed(LOCATORS, &word)
}

/// "Sources: 1, 3-4, p. 7" gives 1, 3 and 4.
fn split(inside: &str, names: &dyn Names) -> Vec<String> {
    let unled = |label: &str| {
        let label = label.trim_matches([' ', '^', '#', '[', ']', '"', '*']);
        let label = label
            .strip_prefix("see ")
            .or(label.strip_prefix("See "))
            .unwrap_or(label);
        let named = label.split_once([':', '：']).filter(|(word, _)| {
            !names.has(label)
                && (listed(SOURCE_WORDS, &word.to_lowercase()) || listed("id ID", word))
        });
        named.map_or(label, |(_, name)| name.trim()).to_owned()
    };
    let whole = unled(inside);
    if names.has(&whole) && !whole.starts_with(char::is_numeric) {
        return vec![whole];
    }
    let pieces = (whole.split([',', ';', '，', '&', '\u{e202}']))
        .flat_map(|piece| piece.split(" and "))
        .flat_map(|piece| piece.split("]["));
    let mut labels = Vec::new();
    for label in pieces.map(unled).filter(|label| !label.is_empty()) {
        let word = label.split([' ', '.']).next().unwrap_or_default();
        let range = label.split_once(['-', '–']).and_then(|(first, last)| {
            Some(first.trim().parse::<u8>().ok()?..=last.trim().parse().ok()?)
        });
        // "Source 2: Returns FAQ" goes by its number.
        let numbered = label
            .split_once(':')
            .filter(|(start, _)| is_numbered_source(start));
        match (range, numbered) {
            _ if names.has(&label) => labels.push(label),
            (Some(range), _) if !range.is_empty() => labels.extend(range.map(|n| n.to_string())),
            (_, Some((start, _))) => labels.push(start.to_owned()),
            _ if listed(LOCATORS, &word.to_lowercase()) || label.starts_with('§') => {}
            _ => labels.push(label),
        }
    }
    labels
}
