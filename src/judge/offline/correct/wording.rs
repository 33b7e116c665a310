//! What the words and figures of an answer show of a reference, with no model.

use std::ops::Range;

use crate::text::negation;
use crate::text::quantities::{self, Bound, Kind, Quantity};
use crate::text::words::{self, Word, slice};

const DOUBTS: &str = include_str!("doubts.txt");
/// How many words may stand between an answer and the "or" that offers another.
const NEAR: usize = 3;

pub struct Text<'a> {
    pub text: &'a str,
    words: Vec<Word>,
    stems: Vec<String>,
    figures: Vec<Quantity>,
}

impl<'a> Text<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words::split(text);
        Self {
            text,
            stems: words.iter().map(Word::stem).collect(),
            words,
            figures: quantities::find(text),
        }
    }

    fn is_in_figure(&self, word: &Word) -> bool {
        let after = self
            .figures
            .partition_point(|it| it.span.end <= word.span.start);
        (self.figures.get(after)).is_some_and(|it| it.span.start < word.span.end)
    }

    /// Its content words outside its figures, with their stems.
    fn terms(&self) -> impl Iterator<Item = (&Word, &String)> {
        let all = self.words.iter().zip(&self.stems);
        all.filter(|(word, _)| word.is_content() && !self.is_in_figure(word))
    }

    fn giving(&self, wanted: &Quantity) -> impl Iterator<Item = &Quantity> {
        self.figures.iter().filter(|given| gives(given, wanted))
    }

    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| word.is_in(list))
    }

    pub fn has_doubt(&self) -> bool {
        words::contains(&self.words, DOUBTS.trim_end())
    }
}

/// "3 to 5 days" gives neither 3 nor 5, and 3.1416 gives 3.14.
fn gives(given: &Quantity, wanted: &Quantity) -> bool {
    let is_bare = given.unit.kind == Kind::Count || wanted.unit.kind == Kind::Count;
    let decimals = wanted
        .low
        .to_string()
        .split_once('.')
        .map(|(_, part)| part.len());
    let rounds = decimals.is_some_and(|places| {
        given.low == given.high && format!("{:.places$}", given.low) == wanted.low.to_string()
    });
    given.same_as(wanted)
        || wanted.same_as(given)
        || is_bare && (given.low, given.high) == (wanted.low, wanted.high)
        || rounds && (is_bare || given.unit == wanted.unit)
        || wanted.bound == Bound::About && given.supports(wanted)
        || given.bound == Bound::About && wanted.supports(given)
}

/// An answer beside the part of its reference that the question doesn't give away.
pub struct Comparison<'a> {
    answer: &'a Text<'a>,
    reference: &'a Text<'a>,
    question: &'a Text<'a>,
    stems: Vec<&'a String>,
    figures: Vec<&'a Quantity>,
    /// Where the answer has one of those.
    mentions: Vec<Range<usize>>,
}

impl<'a> Comparison<'a> {
    pub fn new(answer: &'a Text, reference: &'a Text, question: &'a Text) -> Self {
        let stems = reference.terms().map(|(_, stem)| stem);
        let stems = Vec::from_iter(stems.filter(|stem| !question.stems.contains(stem)));
        let is_only_figure = reference.terms().next().is_none();
        let figures = Vec::from_iter(reference.figures.iter().filter(|figure| {
            is_only_figure || !figure.is_weak() && question.giving(figure).next().is_none()
        }));
        // Of the choices that a question offers, each is known by the words that are its own.
        let is_choice = stems.is_empty() && words::contains(&question.words, "or");
        let is_chosen = |stem: &String| {
            is_choice
                && reference.stems.contains(stem)
                && question.stems.iter().filter(|it| *it == stem).count() == 1
        };
        let said = (answer.terms()).filter(|(_, stem)| stems.contains(stem) || is_chosen(stem));
        let given = figures.iter().flat_map(|figure| answer.giving(figure));
        let mut mentions = Vec::from_iter(said.map(|(word, _)| word.span.clone()));
        mentions.extend(given.map(|figure| figure.span.clone()));
        Self {
            answer,
            reference,
            question,
            stems,
            figures,
            mentions,
        }
    }

    /// The answer's figures of the same kind as `figure` that neither other text has.
    fn rivals_of(&self, figure: &Quantity) -> impl Iterator<Item = &Quantity> {
        self.answer.figures.iter().filter(|given| {
            let mut known = self.reference.figures.iter().chain(&self.question.figures);
            !given.is_weak() && given.comparable_to(figure) && !known.any(|it| gives(given, it))
        })
    }

    /// Whether the answer replaces a figure, or lacks one that is all that the reference says.
    pub fn has_wrong_figure(&self) -> bool {
        let mut missing =
            (self.figures.iter()).filter(|it| self.answer.giving(it).next().is_none());
        missing.any(|figure| self.stems.is_empty() || self.rivals_of(figure).next().is_some())
    }

    /// Other values that the answer may be giving: figures for a figure, and names for a name.
    pub fn rivals(&self) -> Vec<&str> {
        let Text { text, words, .. } = self.answer;
        let spans: Vec<_> = match self.figures.first() {
            Some(figure) => self.rivals_of(figure).map(|it| it.span.clone()).collect(),
            None if self.reference.text.contains(char::is_uppercase) => {
                let is_name = |word: &Word| word.is_content() && word.is_capitalised(text);
                let runs = words
                    .chunk_by(|a, b| is_name(a) && is_name(b) && a.span.end + 1 == b.span.start);
                let is_known = |word: &Word| {
                    let stem = word.stem();
                    self.reference.stems.contains(&stem) || self.question.stems.contains(&stem)
                };
                let names = runs.filter(|run| is_name(&run[0]) && !run.iter().any(is_known));
                names
                    .map(|run| run[0].span.start..run[run.len() - 1].span.end)
                    .collect()
            }
            None => Vec::new(),
        };
        spans.iter().map(|span| slice(text, span)).collect()
    }

    /// Whether an "or" beside the reference's words offers something else, and not the same amount
    /// in another unit.
    pub fn offers_another(&self) -> bool {
        let Text { text, words, .. } = self.answer;
        let is_mention = |word: &Word| self.mentions.iter().any(|it| it.contains(&word.span.start));
        let is_conversion = !self.figures.is_empty() && {
            let mut rivals = self
                .figures
                .iter()
                .flat_map(|it| self.rivals_of(it).map(move |rival| (it, rival)));
            rivals.all(|(figure, rival)| figure.unit != rival.unit)
        };
        let joins = |at: usize| {
            let is_joined =
                |next: &usize| !words::gap_before(text, words, *next).contains(['.', '!', '?']);
            let before = (at.saturating_sub(NEAR)..at)
                .rev()
                .take_while(|at| is_joined(&(at + 1)));
            let after = (at + 1..words.len()).take(NEAR).take_while(is_joined);
            let mut sides = [Vec::from_iter(before), Vec::from_iter(after)]
                .into_iter()
                .map(|side| {
                    let nearest = side
                        .iter()
                        .map(|&at| &words[at])
                        .find(|word| word.is_content() || is_mention(word));
                    nearest.is_some_and(is_mention)
                });
            sides.next() != sides.next()
        };
        !is_conversion
            && !words::contains(&self.reference.words, "or")
            && (0..words.len()).any(|at| words[at].text == "or" && joins(at))
    }

    pub fn is_doubtful(&self) -> bool {
        self.answer.has_doubt() && !self.reference.has_doubt()
    }

    /// Whether the answer has the reference's words only where it denies them.
    pub fn is_denied(&self) -> bool {
        let denials = negation::find(self.answer.text);
        let is_denied =
            |span: &Range<usize>| denials.iter().any(|it| it.scope.contains(&span.start));
        !self.mentions.is_empty()
            && self.mentions.iter().all(is_denied)
            && negation::find(self.reference.text).is_empty()
    }

    /// The reference with its amounts as the answer writes them, since a model can't convert.
    pub fn respelt(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for figure in &self.figures {
            let is_date = matches!(figure.unit.kind, Kind::Month | Kind::Weekday);
            let given = self
                .answer
                .giving(figure)
                .find(|it| it.comparable_to(figure));
            if let Some(given) = given.filter(|_| !is_date && figure.span.start >= copied) {
                text += slice(self.reference.text, &(copied..figure.span.start));
                text += slice(self.answer.text, &given.span);
                copied = figure.span.end;
            }
        }
        text + slice(self.reference.text, &(copied..self.reference.text.len()))
    }
}
