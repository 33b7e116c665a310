//! Decides which label a value belongs to: its column's, or one in its own clause.
//!
//! The nearest label is not always the one. "The phone on that order is …" gives a phone number,
//! and "the serial of your phone is …" does not.

use std::ops::Range;

use super::glossary::{self, Meaning, Term};
use super::table;
use crate::pii::fold;

/// How many terms back a label can stand.
const REACH: usize = 12;

#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub meaning: Meaning,
    /// Only small words stand between it and the value.
    pub is_direct: bool,
    /// The last of the words between, if it is [`Meaning::Is`] or [`Meaning::At`].
    pub link: Option<Meaning>,
}

/// Positions are those of the folded text.
pub struct Labels {
    /// One for each folded byte, with the scripts that folding blanks out.
    pub chars: Vec<char>,
    terms: Vec<Term>,
    /// From the start of each cell under a label to its first word.
    cells: Vec<(Range<usize>, Meaning)>,
    /// The labels as a browser would show them, if the text has tags.
    page: Option<Box<Labels>>,
}

impl Labels {
    /// `page` is the `folded` text with its HTML laid out.
    pub fn new(text: &str, folded: &[u8], page: Option<&[u8]>) -> Self {
        let chars: Vec<char> = fold::chars(text).map(|(c, _)| c).collect();
        let page = page.map(|page| {
            let shown = chars.iter().zip(folded.iter().zip(page));
            let shown = shown.map(|(&c, (was, &is))| if *was == is { c } else { is.into() });
            Box::new(Self::read(shown.collect(), page))
        });
        Self {
            page,
            ..Self::read(chars, folded)
        }
    }

    fn read(chars: Vec<char>, folded: &[u8]) -> Self {
        let mut labels = Self {
            terms: glossary::terms(&chars),
            chars,
            cells: Vec::new(),
            page: None,
        };
        let header = |cell: &Range<usize>| {
            let label = read(labels.within(cell), Some(Meaning::Is))?;
            label.is_direct.then_some(label.meaning)
        };
        let mut cells = table::cells(folded, header);
        for (cell, _) in &mut cells {
            let is_word = |&at: &usize| labels.chars.get(at).is_some_and(|c| c.is_alphanumeric());
            cell.end = cell
                .clone()
                .find(is_word)
                .map_or(cell.start, |first| first + 1);
        }
        labels.cells = cells;
        labels
    }

    /// The label of a value that starts at `at`.
    pub fn of(&self, at: usize) -> Option<Label> {
        let written = self.as_written(at);
        let shows_it = |page: &&Self| page.chars.get(at) == self.chars.get(at);
        let page = self.page.as_deref().filter(shows_it);
        let shown = page.and_then(|page| page.as_written(at));
        // A tag's own name may be the label, as in XML.
        let named = written.filter(|label| label.is_direct && label.meaning.is_personal());
        named
            .or(shown.filter(|label| label.is_direct))
            .or(written)
            .or(shown)
    }

    fn as_written(&self, at: usize) -> Option<Label> {
        let cell = self
            .cells
            .get(self.cells.partition_point(|(cell, _)| cell.end <= at));
        let column = cell.filter(|(cell, _)| cell.contains(&at));
        let column = column.map(|&(_, meaning)| Label {
            meaning,
            is_direct: true,
            link: Some(Meaning::Is),
        });
        // In a table of fields and their values, the cell before says more than the header.
        let is_field = |label: &Label| label.is_direct && label.meaning.is_personal();
        match column {
            Some(header) if header.meaning.is_harmless() => {
                self.in_clause(at).filter(is_field).or(column)
            }
            _ => column.or_else(|| self.in_clause(at)),
        }
    }

    fn in_clause(&self, at: usize) -> Option<Label> {
        let before = self.within(&(0..at));
        if before.last().is_some_and(|term| term.span.end > at) {
            return None;
        }
        let before = before.get(before.len().saturating_sub(REACH)..)?;
        let link = before
            .iter()
            .map(|term| term.meaning)
            .rfind(|&meaning| meaning != Meaning::Filler);
        read(
            before,
            link.filter(|link| matches!(link, Meaning::Is | Meaning::At)),
        )
    }

    /// Like [`Self::direct`], but only if a colon, a verb or a column joins the two.
    pub fn field(&self, at: usize) -> Option<Meaning> {
        self.direct(at).filter(|_| {
            self.of(at)
                .is_some_and(|label| label.link == Some(Meaning::Is))
        })
    }

    /// The meaning of the label that stands right before a value, or heads its column.
    pub fn direct(&self, at: usize) -> Option<Meaning> {
        self.of(at)
            .filter(|label| label.is_direct)
            .map(|label| label.meaning)
    }

    /// The terms that start in `span`.
    pub(super) fn within(&self, span: &Range<usize>) -> &[Term] {
        let index = |at| self.terms.partition_point(|term| term.span.start < at);
        self.terms
            .get(index(span.start)..index(span.end))
            .unwrap_or_default()
    }

    pub(super) fn from(&self, at: usize) -> &[Term] {
        self.within(&(at..usize::MAX))
    }
}

/// Reads the terms before a value, from the last.
fn read(mut terms: &[Term], link: Option<Meaning>) -> Option<Label> {
    use Meaning::{At, Filler, Is, Of, Person, Stop, Value};
    let (mut is_direct, mut is_taken, mut past_at) = (true, false, false);
    // Whether only small words stand between this term and the value or `inner`.
    let mut is_close = true;
    // A label after a preposition, which yields to the label that it tells of.
    let mut inner: Option<(Label, Meaning)> = None;
    let mut last = Is;
    while let Some((&Term { meaning, .. }, earlier)) = terms.split_last() {
        terms = earlier;
        let next = std::mem::replace(&mut last, meaning);
        match meaning {
            Stop => break,
            Filler | Is | Of => continue,
            At => (is_taken, past_at) = (false, true),
            // "The order number for your repair is"
            Meaning::Word
                if is_close
                    && next == Is
                    && let Some((outer, Of)) = preposition(earlier) =>
            {
                terms = outer
            }
            _ if !meaning.is_label() => {
                (is_direct, is_close, is_taken) = (false, false, meaning == Value)
            }
            // It has a value of its own: "the phone for order 4471 is".
            _ if is_taken => is_taken = false,
            _ => {
                // "About your order at 415-555-0173" gives a place to call.
                let is_direct = is_direct && !(past_at && meaning.is_harmless());
                let label = Label {
                    meaning,
                    is_direct,
                    link,
                };
                let outranks =
                    inner.is_none_or(|(inner, joint)| match inner.meaning.is_personal() {
                        true => {
                            is_close && meaning != Person && (meaning.is_personal() || joint == Of)
                        }
                        false => is_close || meaning.is_personal(),
                    });
                match outranks {
                    false if meaning == Person => continue,
                    false => break,
                    true => {}
                }
                // "Call us with your order number: …" gives the order's.
                let is_own = meaning.is_harmless() && next == Filler;
                match preposition(earlier).filter(|_| !is_own && (link == Some(Is) || !is_direct)) {
                    Some((outer, joint)) => {
                        (inner, terms, is_close) = (Some((label, joint)), outer, true)
                    }
                    None => return Some(label),
                }
            }
        }
    }
    inner.map(|(label, _)| label)
}

/// The preposition that `terms` end in, as in "on that" or "for the guest", and all before it.
fn preposition(terms: &[Term]) -> Option<(&[Term], Meaning)> {
    use Meaning::{At, Filler, Of, Person, Word};
    let noun = usize::from(matches!(terms.last()?.meaning, Person | Word));
    let (terms, _) = terms.split_at(terms.len() - noun);
    let (outer, rest) = terms.split_at(terms.iter().rposition(|term| term.meaning != Filler)?);
    let (joint, has_article) = (rest.first()?.meaning, rest.len() > 1);
    (joint == Of && noun == 0 || matches!(joint, At | Of) && has_article).then_some((outer, joint))
}
