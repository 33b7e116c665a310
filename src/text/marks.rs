//! Takes the citations out of a text, and says where each stood and what it names.
//!
//! [`citations`] knows a mark by its shape alone. Here the passages' names are known too, so
//! `[returns-policy]` and "according to doc-2" are marks as well. Code has none.

mod labels;
mod notes;

use std::ops::Range;

pub use self::labels::Names;
pub use self::notes::Note;
use super::words::{listed, slice};
use super::{citations, sentences};

/// What may come before a mark, and on the second line, what may follow it.
const ATTRIBUTIONS: &str = include_str!("lists/attributions.txt");
const MAX_BYTES: usize = 400;

/// One mark, or several in a row.
#[derive(Debug)]
pub struct Mark {
    /// In the text as given.
    pub span: Range<usize>,
    /// A byte of the plain text: the first after the mark if that opens its sentence, else the last before it.
    pub at: usize,
    pub labels: Vec<String>,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// It opens its sentence.
    Before,
    After,
    /// It has a line to itself, or follows "Sources:".
    Apart,
}

#[derive(Default)]
pub struct Marked {
    /// The text without its marks and notes.
    pub plain: String,
    pub marks: Vec<Mark>,
    pub notes: Vec<Note>,
    /// Where each kept stretch starts, in `plain` and in the text as given.
    stretches: Vec<(usize, usize)>,
}

/// A mark within its line.
struct Found {
    span: Range<usize>,
    labels: Vec<String>,
    /// A link's own words, which stay in the sentence.
    kept: Option<Range<usize>>,
}

impl Marked {
    pub fn read(text: &str, names: &dyn Names) -> Self {
        let marked = Self::read_as(text, names, false);
        // "(2)" may as well be a count, so it is a mark only where there is no other kind.
        match marked.marks.is_empty() {
            true => Self::read_as(text, names, true),
            false => marked,
        }
    }

    fn read_as(text: &str, names: &dyn Names, takes_round: bool) -> Self {
        let (mut marked, mut start) = (Self::default(), 0);
        let (mut is_code, mut is_listing) = (false, false);
        for line in text.split_inclusive('\n') {
            is_code ^= line.trim_start().starts_with("```");
            if is_code {
                marked.keep(line, start, 0..line.len());
            } else if let Some(note) = notes::read(line, start, is_listing, names) {
                marked.notes.push(note);
                marked.keep(line, start, line.trim_end().len()..line.len());
            } else {
                marked.add(line, start, find(line, names, takes_round));
                is_listing = notes::opens_list(line) || is_listing && notes::continues_list(line);
            }
            start += line.len();
        }
        marked
    }

    /// The part of the text as given that `span` of the plain text came from.
    pub fn origin(&self, span: &Range<usize>) -> Range<usize> {
        let of_byte = |at: usize| {
            let after = self.stretches.partition_point(|&(plain, _)| plain <= at);
            let stretch = self.stretches.get(after.wrapping_sub(1));
            stretch.map_or(at, |(plain, given)| given + at - plain)
        };
        of_byte(span.start)..of_byte(span.end.saturating_sub(1)) + 1
    }

    fn keep(&mut self, line: &str, start: usize, part: Range<usize>) {
        if !part.is_empty() {
            self.stretches.push((self.plain.len(), start + part.start));
            self.plain += slice(line, &part);
        }
    }

    fn add(&mut self, line: &str, start: usize, found: Vec<Found>) {
        let (mut done, mut is_line_start) = (0, true);
        for Found { span, labels, kept } in found {
            let (before, after) = match &kept {
                Some(_) => (slice(line, &(done..span.start)), ""),
                None => around(slice(line, &(done..span.start)), rest(line, span.end)),
            };
            let is_word_next = after.trim_start().starts_with(is_wordy);
            let lead = slice(line, &(done + before.len()..span.start));
            let is_attributed =
                lead.contains(char::is_alphabetic) || after.len() < line.len() - span.end;
            is_line_start &= !before.contains(char::is_alphabetic);
            let is_between = is_line_start || sentences::is_finished(before);
            let place = match () {
                () if kept.is_some() => Place::After,
                () if is_word_next && (is_line_start || is_between && is_attributed) => {
                    Place::Before
                }
                () if is_line_start && !before.contains(char::is_numeric) => Place::Apart,
                () if is_between && lead.contains(':') => Place::Apart,
                () => Place::After,
            };
            let (before, after) = match place {
                Place::Before => (before, after.trim_start()),
                _ if kept.is_some() || after.starts_with(char::is_alphanumeric) => (before, after),
                _ if is_between => (before.trim_end(), after.trim_start_matches('.')),
                _ => (before.trim_end(), after),
            };
            self.keep(line, start, done..done + before.len());
            done = match kept {
                Some(kept) => {
                    self.keep(line, start, kept);
                    span.end
                }
                None => line.len() - after.len(),
            };
            let at = self
                .plain
                .len()
                .saturating_sub(usize::from(place != Place::Before));
            if place == Place::Before && after.starts_with(|c: char| c.is_ascii_lowercase()) {
                self.keep(line, start, done..done + 1);
                self.plain[at..].make_ascii_uppercase();
                (done, is_line_start) = (done + 1, false);
            }
            self.marks.push(Mark {
                span: start + span.start..start + span.end,
                at,
                labels,
                place,
            });
        }
        self.keep(line, start, done..line.len());
    }
}

fn rest(text: &str, at: usize) -> &str {
    text.get(at..).unwrap_or_default()
}

fn is_wordy(c: char) -> bool {
    c.is_alphanumeric() || "$€£\"“*_`".contains(c)
}

/// What is left on each side of a mark without "according to", "says that" and its brackets.
fn around<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let mut lists = ATTRIBUTIONS.lines().map(|line| line.split('|'));
    let (mut leads, mut verbs) = (lists.next().into_iter().flatten(), lists.flatten());
    let trimmed = before.trim_end_matches([' ', '*', '_']);
    let unled = leads.find_map(|lead| {
        let (kept, end) = trimmed.split_at_checked(trimmed.len().checked_sub(lead.len())?)?;
        let is_lead = end.eq_ignore_ascii_case(lead) && !kept.ends_with(char::is_alphanumeric);
        is_lead.then(|| kept.trim_end_matches(['*', '_']))
    });
    let (before, after) = match unled {
        Some(kept) => match kept.trim_end().strip_suffix(',') {
            Some(kept) => (kept, after),
            None => (kept, after.trim_start_matches([',', ':', '*', '_'])),
        },
        None => {
            let said = verbs.find_map(|verb| {
                let said = after.trim_start_matches(' ').strip_prefix(verb)?;
                said.starts_with(' ').then_some(said)
            });
            (before, said.unwrap_or(after))
        }
    };
    before
        .strip_suffix('(')
        .zip(after.strip_prefix(')'))
        .unwrap_or((before, after))
}

fn find(line: &str, names: &dyn Names, takes_round: bool) -> Vec<Found> {
    let shaped = citations::marks(line);
    let (mut all, mut is_code) = (Vec::<Found>::new(), false);
    for (at, letter) in line.char_indices() {
        let done = all.last().map_or(0, |last| last.span.end);
        is_code ^= letter == '`' && at >= done;
        if is_code || at < done {
            continue;
        }
        let before = slice(line, &(done..at));
        let is_joined = before.len() <= 6
            && all.last().is_some_and(|last| last.kept.is_none())
            && (before.split([' ', ',', ';'])).all(|word| word.is_empty() || listed("and &", word));
        let shape = shaped.binary_search_by_key(&at, |mark| mark.start);
        let shape = shape.ok().map(|index| shaped[index].len());
        let end = (at..=line.len().min(at + MAX_BYTES)).rfind(|&end| line.is_char_boundary(end));
        let text = slice(line, &(at..end.unwrap_or(at)));
        let found = match letter {
            '[' | '(' | '<' => labels::enclosed(text, shape, takes_round, names),
            _ if shape.is_some() => shape.map(|length| {
                (
                    length,
                    labels::of_shape(slice(line, &(at..at + length)), names),
                    None,
                )
            }),
            _ if letter.is_alphanumeric()
                && (before.is_empty() || before.ends_with([' ', '('])) =>
            {
                let is_after_label = before.trim_end_matches([' ', '*']).ends_with(':');
                labels::bare(text, is_after_label || is_joined, names)
                    .filter(|&(length, _)| {
                        let after = rest(line, at + length);
                        let left = around(before, after);
                        let is_bracketed = before.ends_with('(') && after.starts_with(')');
                        is_joined && ends_clause(after)
                            || left != (before, after)
                                && !is_bracketed
                                && (left.0 == before || ends_clause(after))
                    })
                    .map(|(length, label)| (length, vec![label], None))
            }
            _ => None,
        };
        let Some((length, labels, kept)) = found.filter(|(_, labels, _)| !labels.is_empty()) else {
            continue;
        };
        match all.last_mut() {
            Some(last) if is_joined && kept.is_none() => {
                last.span.end = at + length;
                last.labels.extend(labels);
            }
            _ => all.push(Found {
                span: at..at + length,
                labels,
                kept: kept.map(|kept| at + kept.start..at + kept.end),
            }),
        }
    }
    all
}

fn ends_clause(after: &str) -> bool {
    let next = after.trim_start();
    !next.starts_with(is_wordy) || next.starts_with("and ")
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Known;

    impl Names for Known {
        fn has(&self, label: &str) -> bool {
            label.trim() == "faq"
        }

        fn has_ids(&self) -> bool {
            true
        }

        fn has_links(&self) -> bool {
            true
        }
    }

    #[test]
    fn whatever_is_kept_or_marked_points_into_the_text() {
        let pieces = "[|]|(|)|[1]|[faq]|faq|【|】|†|²|é|🚀| | |\n|.|,|:|`|^|1|-|a|Sources:|per |\
                      passage 2| says |<sup>|</sup>|](http://a.b)| and |*";
        let pieces = Vec::from_iter(pieces.split('|'));
        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..5000 {
            let text = String::from_iter((0..12).map(|_| pieces[random.usize(..pieces.len())]));
            let marked = Marked::read(&text, &Known);
            for (at, letter) in marked.plain.char_indices() {
                let given = slice(&text, &marked.origin(&(at..at + letter.len_utf8())));
                assert!(given.eq_ignore_ascii_case(&letter.to_string()), "{text:?}");
            }
            for mark in &marked.marks {
                assert!(!slice(&text, &mark.span).is_empty(), "{text:?}");
                assert!(mark.at <= marked.plain.len(), "{text:?}");
            }
        }
    }
}
