//! A claim, or a sentence of the context, in the terms that they are compared by.

use std::ops::Range;

use crate::pii;
use crate::text::quantities::{self, Kind, Quantity};
use crate::text::words::{self, Word, slice};

const MAX_ITEM_WORDS: usize = 4;
const MAX_PARTICLE: usize = 3;
const CLAUSE_OPENERS: &str = include_str!("../../../text/lists/clause-openers.txt");

pub struct Statement {
    pub text: String,
    pub words: Vec<Word>,
    pub quantities: Vec<Quantity>,
    /// The content words outside its quantities, in order.
    pub terms: Vec<Term>,
}

pub struct Term {
    /// An index into the statement's words.
    pub at: usize,
    pub stem: String,
}

impl Statement {
    pub fn new(text: String) -> Self {
        let words = words::split(&text);
        let quantities = quantities::find(&text);
        let in_quantity = |word: &Word| {
            let after = quantities.partition_point(|quantity| quantity.span.end <= word.span.start);
            quantities
                .get(after)
                .is_some_and(|quantity| quantity.span.start < word.span.end)
        };
        let content = words
            .iter()
            .enumerate()
            .filter(|(_, word)| word.is_content() && !in_quantity(word));
        let terms = content
            .map(|(at, word)| Term {
                at,
                stem: word.stem(),
            })
            .collect();
        Statement {
            text,
            words,
            quantities,
            terms,
        }
    }

    /// The stems of its words, and of two that may be written as one, such as "take out".
    pub fn stems(&self) -> impl Iterator<Item = String> {
        let is_joinable = |pair: &&[Word]| {
            pair[0].is_content() && !pair[1].is_content() && pair[1].text.len() <= MAX_PARTICLE
        };
        let joined = (self.words.windows(2).filter(is_joinable))
            .flat_map(|pair| words::split(&[&*pair[0].text, &pair[1].text].concat()));
        (self.words.iter().map(Word::stem)).chain(joined.map(|word| word.stem()))
    }

    /// Whether it uses some form of `term`.
    pub fn has(&self, term: &Term) -> bool {
        self.terms.iter().any(|ours| ours.stem == term.stem)
    }

    /// The quantities that are surely meant as such.
    pub fn figures(&self) -> impl Iterator<Item = &Quantity> {
        self.quantities
            .iter()
            .filter(|quantity| !quantity.is_weak())
    }

    /// Its figures, each alone but for the parts of a date such as "March 2026".
    pub fn compounds(&self) -> Vec<Vec<&Quantity>> {
        let is_one_date = |a: &&Quantity, b: &&Quantity| {
            let kinds = [a.unit.kind, b.unit.kind];
            self.quote(&(a.span.end..b.span.start)) == " "
                && kinds.contains(&Kind::Month)
                && kinds.contains(&Kind::Count)
                && (a.low, b.low) == (a.high, b.high)
        };
        let figures = Vec::from_iter(self.figures());
        figures.chunk_by(is_one_date).map(<[_]>::to_vec).collect()
    }

    /// A day of the month is never an hour, as a bare number may be.
    pub fn supports_all(&self, parts: &[&Quantity]) -> bool {
        parts.iter().all(|part| {
            let is_apt = |known: &&Quantity| parts.len() == 1 || known.comparable_to(part);
            self.figures()
                .filter(is_apt)
                .any(|known| known.supports(part))
        })
    }

    /// The figure that it has in place of `figure`: one of the same kind that `claim` doesn't use.
    pub fn rival(&self, claim: &Statement, figure: &Quantity) -> Option<&str> {
        let is_used =
            |known: &Quantity| claim.quantities.iter().any(|stated| known.supports(stated));
        let rival = self
            .figures()
            .find(|known| known.comparable_to(figure) && !is_used(known))?;
        Some(self.cite(&rival.span))
    }

    /// The statement's figure, if it has exactly one.
    pub fn sole_figure(&self) -> Option<&Quantity> {
        self.figures()
            .next()
            .filter(|_| self.figures().count() == 1)
    }

    pub fn quote(&self, span: &Range<usize>) -> &str {
        slice(&self.text, span)
    }

    /// A quote for a reason. It never ends inside a key or a card number, since redaction
    /// knows those only whole.
    pub fn cite(&self, span: &Range<usize>) -> &str {
        let mut span = span.clone();
        for value in pii::detect(&self.text) {
            if value.span.start < span.end && span.start < value.span.end {
                span = span.start.min(value.span.start)..span.end.max(value.span.end);
            }
        }
        // A key from the configuration may have any shape.
        let is_joined = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
        let start = self
            .quote(&(0..span.start))
            .trim_end_matches(is_joined)
            .len();
        let rest = self
            .quote(&(span.end..self.text.len()))
            .trim_start_matches(is_joined);
        self.quote(&(start..self.text.len() - rest.len()))
    }

    /// The same of the words in `span`. Empty if they hold a quotation mark, or a figure, which may
    /// have been respelt so that redaction would not know it.
    pub fn cite_words_in(&self, span: &Range<usize>) -> &str {
        let is_inside = |part: &Range<usize>| part.start < span.end && span.start < part.end;
        let mut figures = self.figures().filter(|it| it.unit.kind != Kind::Weekday);
        let mut words = self.words.iter().filter(|word| is_inside(&word.span));
        let ends = words.clone().next().zip(words.next_back());
        let quote = ends.map(|(first, last)| self.cite(&(first.span.start..last.span.end)));
        let has_figure = figures.any(|figure| is_inside(&figure.span));
        quote
            .filter(|it| !has_figure && !it.contains('"'))
            .unwrap_or_default()
    }

    pub fn span_of(&self, term: &Term) -> Range<usize> {
        self.words
            .get(term.at)
            .map_or(0..0, |word| word.span.clone())
    }

    /// The figure, or else the word, that starts at byte `start`.
    pub fn cite_at(&self, start: usize) -> &str {
        let figure = self.figures().find(|figure| figure.span.start == start);
        self.cite(&figure.map_or(start..start, |figure| figure.span.clone()))
    }

    /// Its parts, cut at a semicolon, and at a comma before a word such as "and" or "while".
    pub fn clauses(&self) -> impl Iterator<Item = &str> {
        let opens = |&at: &usize| {
            let gap = words::gap_before(&self.text, &self.words, at);
            gap.contains(';') || gap.contains(',') && self.words[at].is_in(CLAUSE_OPENERS)
        };
        let cuts = (1..self.words.len()).filter(opens);
        let ends = cuts
            .map(|at| self.words[at].span.start)
            .chain([self.text.len()]);
        ends.scan(0, |start, end| {
            Some(self.quote(&(std::mem::replace(start, end)..end)))
        })
    }

    /// The items of its lists, such as "a, b and c". The first runs on from the words before it,
    /// so it is left out.
    pub fn items(&self) -> Vec<Range<usize>> {
        let is_joiner = |at: usize| self.words[at].is_in("and or");
        let opens = |at: usize| {
            is_joiner(at) || words::gap_before(&self.text, &self.words, at).contains(',')
        };
        let places = Vec::from_iter(0..self.words.len());
        let parts = Vec::from_iter(places.chunk_by(|_, &next| !opens(next)).skip(1));
        let lists = parts.split_inclusive(|part| is_joiner(part[0]));
        let whole = lists.filter(|list| list.len() > 1 && is_joiner(list[list.len() - 1][0]));
        let items = whole.flat_map(|list| {
            let places = list
                .iter()
                .map(|part| part[0] + usize::from(is_joiner(part[0]))..part[0] + part.len());
            let mut short =
                Vec::from_iter(places.rev().take_while(|item| item.len() <= MAX_ITEM_WORDS));
            if short.len() < 2 {
                short.clear();
            }
            short
        });
        items.collect()
    }

    /// The text of the words at `places`.
    pub fn quote_words(&self, places: &Range<usize>) -> &str {
        let some = self.words.get(places.clone()).unwrap_or_default();
        let ends = some.first().zip(some.last());
        ends.map_or("", |(first, last)| {
            self.quote(&(first.span.start..last.span.end))
        })
    }

    /// A bare number with the word before it, such as "version 2".
    pub fn numbered(&self, figure: &Quantity) -> Option<&str> {
        let at = self
            .words
            .partition_point(|word| word.span.start < figure.span.start);
        let places = at.checked_sub(1)?..at + 1;
        (figure.unit.kind == Kind::Count).then(|| self.quote_words(&places))
    }

    pub fn quote_name(&self, name: &[&Term]) -> &str {
        let ends = name.first().zip(name.last());
        ends.map_or("", |(first, last)| {
            self.quote_words(&(first.at..last.at + 1))
        })
    }

    /// The text from the first of `terms` to the last.
    pub fn quote_terms(&self, terms: &[&Term]) -> &str {
        let word = |term: Option<&&Term>| self.words.get(term?.at);
        word(terms.first())
            .zip(word(terms.last()))
            .map_or("", |(first, last)| {
                self.cite(&(first.span.start..last.span.end))
            })
    }

    /// The stem of the word after `quantity`, which is usually what it counts.
    pub fn counted_by(&self, quantity: &Quantity) -> Option<String> {
        let next = self
            .words
            .partition_point(|word| word.span.start < quantity.span.end);
        self.words
            .get(next)
            .filter(|word| word.is_content())
            .filter(|_| matches!(words::gap_before(&self.text, &self.words, next), " " | "-"))
            .map(Word::stem)
    }

    /// The runs of capitalised terms, such as "Fair Labor Act".
    pub fn proper_nouns(&self) -> Vec<Vec<&Term>> {
        let is_capitalised = |term: &&Term| {
            self.words
                .get(term.at)
                .is_some_and(|word| word.is_capitalised(&self.text))
        };
        let capitalised: Vec<_> = self.terms.iter().filter(is_capitalised).collect();
        let adjoin = |a: &&Term, b: &&Term| {
            let linked = b.at == a.at + 2
                && self
                    .words
                    .get(a.at + 1)
                    .is_some_and(|word| word.text == "of");
            (b.at == a.at + 1 || linked) && words::gap_before(&self.text, &self.words, b.at) == " "
        };
        capitalised.chunk_by(adjoin).map(<[_]>::to_vec).collect()
    }
}
