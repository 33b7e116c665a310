//! Holds a text to a rule.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::find::{self, Found};
use super::outcome::Outcome;
use super::rule::{Bounds, ITEMS, Kind, Layout, Place, Rule, STYLES, Size, Thing};
use crate::judge::offline::language;
use crate::text::json::is_json;
use crate::text::words::{listed, slice};

/// These may stay in lower case in a title.
const MINOR_WORDS: &str = include_str!("lists/minor-words.txt");

pub struct Examiner<'a> {
    pub layout: &'a Layout,
    /// The model's margin for each passage and statement, or None while it is yet to be asked.
    pub answers: RefCell<BTreeMap<(&'a str, &'a str), Option<f32>>>,
}

impl<'a> Examiner<'a> {
    pub fn apply(&self, rule: &'a Rule, text: &'a str) -> Outcome {
        let said = |holds: bool, what: &str| {
            Outcome::exact(
                holds,
                format!("It is {}{what}.", if holds { "" } else { "not " }),
            )
        };
        let text = match rule {
            Rule::Only(_) | Rule::Json(_) | Rule::Template(_) | Rule::Case(_) => {
                unwrapped(&self.layout.wrapper, text).map_or(text, str::trim)
            }
            _ => text,
        };
        match rule {
            // These are read as Markdown or YAML, so JSON would seem to have none.
            Rule::Count(Thing::Of(Kind::Key | Kind::Item | Kind::Row | Kind::Column), ..)
            | Rule::Named(Kind::Key, _)
            | Rule::Within(Place::Each(Thing::Of(Kind::Key | Kind::Item)), _)
                if is_json(text) =>
            {
                Outcome::unknown()
            }
            Rule::Count(thing, bounds, such) => self.count(thing, *bounds, such, text),
            Rule::Only(Thing::Of(Kind::Json)) => match find::json(text, self.layout) {
                Ok(_) => said(true, "JSON"),
                Err(problem) => Outcome::exact(false, problem),
            },
            Rule::Json(shape) => {
                match find::json(text, self.layout).map(|value| shape.faults(&value)) {
                    Ok(faults) if faults.is_empty() => said(true, "such JSON"),
                    Ok(faults) => Outcome::exact(false, faults.join(" ")),
                    Err(problem) => Outcome::exact(false, problem),
                }
            }
            Rule::Only(thing) => self.only(thing, text),
            Rule::MadeOf(things) => {
                let mut is_covered = vec![false; text.len()];
                for found in things.iter().flat_map(|thing| self.find(thing, text)) {
                    is_covered
                        .get_mut(found.outer)
                        .unwrap_or_default()
                        .fill(true);
                }
                let is_stray = |(at, c): (usize, char)| {
                    c.is_alphanumeric() && is_covered.get(at) != Some(&true)
                };
                said(!text.char_indices().any(is_stray), "free of other text")
            }
            Rule::Starts(thing) => self.edge(thing, text, true),
            Rule::Ends(thing) => self.edge(thing, text, false),
            Rule::Named(kind, names) => self.named(*kind, names, text),
            Rule::Sorted(thing) => {
                let entries = self.entries(thing, text);
                said(
                    !entries.is_empty() && entries.is_sorted(),
                    "in alphabetical order",
                )
            }
            Rule::Unique(thing) => {
                let entries = self.entries(thing, text);
                said(
                    entries.iter().collect::<BTreeSet<_>>().len() == entries.len(),
                    "free of repeats",
                )
            }
            Rule::Case(case) => said(is_in_case(case, text), &format!("in {case} case")),
            Rule::Wrapped(marks) => said(
                unwrapped(marks, text).is_some(),
                &format!(
                    "wrapped in {}",
                    marks.get(..2).unwrap_or_default().join(" and ")
                ),
            ),
            Rule::Template(fixed) => said(fits_template(fixed, text), "in that form"),
            Rule::Value(bounds) => said(
                text.replace([',', '%'], "")
                    .parse()
                    .is_ok_and(|n| bounds.contains(n)),
                "in the range",
            ),
            Rule::English => said(language::require_english(&[text]).is_ok(), "in English"),
            Rule::About(statement) => self.about(statement, text),
            Rule::Within(place, rule) => self.within(place, rule, text),
            Rule::Not(rule) => self.apply(rule, text).negated(),
            Rule::All(rules) => Outcome::all(rules.iter().map(|rule| self.apply(rule, text))),
            Rule::Any(rules) => Outcome::any(rules.iter().map(|rule| self.apply(rule, text))),
            Rule::Unread => Outcome::unknown(),
        }
    }

    fn find(&self, thing: &Thing, text: &str) -> Vec<Found> {
        find::all(thing, text, self.layout)
    }

    /// A rule about an item's first mark is about its bullet too.
    fn inside(&self, rule: &'a Rule, found: &Found, text: &'a str) -> Outcome {
        let on = |span| self.apply(rule, slice(text, span));
        match rule {
            Rule::All(rules) => {
                Outcome::all(rules.iter().map(|rule| self.inside(rule, found, text)))
            }
            Rule::Any(rules) => {
                Outcome::any(rules.iter().map(|rule| self.inside(rule, found, text)))
            }
            Rule::Starts(thing)
                if found.inner != found.outer
                    && (thing.kind().is_none()
                        || thing.is(&[Kind::Number, Kind::Digit, Kind::Bullet])) =>
            {
                Outcome::any([on(&found.inner), on(&found.outer)])
            }
            _ => on(&found.inner),
        }
    }

    fn count(&self, thing: &Thing, bounds: Bounds, such: &'a [Rule], text: &'a str) -> Outcome {
        let is_unspaced = |c: &char| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
        if thing.is(&[Kind::Word])
            && text.chars().filter(is_unspaced).count() * 4 > text.chars().count()
        {
            return Outcome::unknown();
        }
        let found = self.find(thing, text);
        let (mut sure, mut possible, mut fault) = (0, 0, None);
        for one in &found {
            let outcome = Outcome::all(such.iter().map(|rule| self.inside(rule, one, text)));
            sure += usize::from(outcome.low >= 0.0);
            possible += usize::from(!outcome.fails());
            if outcome.fails() && fault.is_none() {
                fault = Some(outcome.found);
            }
        }
        let holds = bounds.contains(sure as f64) && bounds.contains(possible as f64);
        if !holds && sure as f64 <= bounds.max && possible as f64 >= bounds.min && sure < possible {
            return Outcome::unknown();
        }
        let counted = thing.counted(found.len());
        Outcome::exact(
            holds,
            match fault {
                Some(fault) if found.len() == 1 => format!("In the {}: {fault}", thing.name()),
                _ if such.is_empty() || found.is_empty() => format!("Found {counted}."),
                _ => format!("Found {counted}, {sure} of them as described."),
            },
        )
    }

    /// Text with capitals in the description must have them in the output.
    fn find_exactly(&self, thing: &Thing, text: &str) -> Vec<Range<usize>> {
        let keeps_case = |span: &Range<usize>| match thing {
            Thing::Text(wanted) => wanted
                .chars()
                .zip(slice(text, span).chars())
                .all(|(wanted, got)| !wanted.is_uppercase() || wanted == got),
            _ => true,
        };
        self.find(thing, text)
            .into_iter()
            .map(|found| found.outer)
            .filter(keeps_case)
            .collect()
    }

    fn only(&self, thing: &Thing, text: &str) -> Outcome {
        let spans = self.find_exactly(thing, text);
        if spans.is_empty() || matches!(thing, Thing::Text(_)) && spans.len() > 1 {
            return Outcome::exact(false, format!("Found {}.", thing.counted(spans.len())));
        }
        let is_slack = |c: char| {
            c.is_whitespace()
                || ".*_".contains(c)
                || thing.size() > Size::Word && !c.is_alphanumeric()
                || spans.len() > 1 && c == ','
        };
        let mut start = 0;
        let mut gaps = spans
            .iter()
            .cloned()
            .chain(Some(text.len()..text.len()))
            .map(|span| slice(text, &(std::mem::replace(&mut start, span.end)..span.start)));
        let is_alone = gaps.all(|gap| gap.chars().all(is_slack));
        Outcome::exact(
            is_alone,
            format!(
                "It has {} text beside the {}.",
                if is_alone { "no" } else { "other" },
                thing.name()
            ),
        )
    }

    fn edge(&self, thing: &Thing, text: &str, is_start: bool) -> Outcome {
        let spans = self.find_exactly(thing, text);
        let outside = match is_start {
            true => spans.first().map(|span| slice(text, &(0..span.start))),
            false => spans
                .last()
                .map(|span| slice(text, &(span.end..text.len()))),
        };
        // Emphasis and quotation marks may stand outside, and so may a stop after a word.
        let is_wordy = thing.size() > Size::Character
            || matches!(thing, Thing::Text(words) if words.ends_with(char::is_alphanumeric));
        let is_slack = |c: char| {
            c.is_whitespace()
                || "*_\"“”".contains(c)
                || is_start && c == '#'
                || !is_start && is_wordy && ".!".contains(c)
                || thing.size() > Size::Word && !c.is_alphanumeric()
        };
        let holds = outside.is_some_and(|outside| outside.chars().all(is_slack));
        let verb = match (is_start, holds) {
            (true, true) => "starts",
            (true, false) => "does not start",
            (false, true) => "ends",
            (false, false) => "does not end",
        };
        let article = if thing.kind().is_some() { "any " } else { "" };
        Outcome::exact(
            holds,
            format!(
                "It {verb} with {}{}.",
                if holds && !article.is_empty() {
                    "one "
                } else {
                    article
                },
                thing.name()
            ),
        )
    }

    fn entries(&self, thing: &Thing, text: &str) -> Vec<String> {
        self.find(thing, text)
            .iter()
            .map(|found| bare(slice(text, &found.inner)))
            .collect()
    }

    fn named(&self, kind: Kind, names: &[String], text: &str) -> Outcome {
        let present = match kind {
            // A heading may be any line, or the label that a line starts with.
            Kind::Heading | Kind::Section => text
                .lines()
                .filter(|line| !line.ends_with('.') || line.contains(':'))
                .map(|line| {
                    bare(
                        line.split(':')
                            .next()
                            .unwrap_or_default()
                            .trim_start_matches(|c: char| !c.is_alphabetic()),
                    )
                })
                .collect(),
            _ => self.entries(&kind.into(), text),
        };
        let place = |name: &String| {
            present.iter().position(|entry| {
                entry
                    .strip_prefix(&bare(name))
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with(" ("))
            })
        };
        let missing: Vec<_> = names
            .iter()
            .filter(|name| place(name).is_none())
            .map(|name| format!("\"{name}\""))
            .collect();
        let noun = Thing::from(kind).name();
        if !missing.is_empty() {
            return Outcome::exact(false, format!("Found no {noun} {}.", missing.join(" or ")));
        }
        match !self.layout.is_ordered || names.iter().map(place).is_sorted() {
            true => Outcome::exact(true, format!("Found each {noun}.")),
            false => Outcome::exact(false, format!("The {noun}s are in another order.")),
        }
    }

    /// The model reads a paragraph at a time, since a short part is lost in a long text.
    fn about(&self, statement: &'a str, text: &'a str) -> Outcome {
        Outcome::any(
            text.split("\n\n")
                .filter(|passage| passage.contains(char::is_alphanumeric))
                .map(|passage| {
                    let Some(margin) = *self
                        .answers
                        .borrow_mut()
                        .entry((passage, statement))
                        .or_default()
                    else {
                        return Outcome::unknown();
                    };
                    let verb = if margin < 0.0 { "doubts" } else { "agrees" };
                    Outcome {
                        low: margin,
                        high: margin,
                        found: format!("The model {verb}: \"{statement}\""),
                    }
                }),
        )
    }

    fn within(&self, place: &Place, rule: &'a Rule, text: &'a str) -> Outcome {
        let told = |outcome: Outcome, place: String| Outcome {
            found: format!("In {place}: {}", outcome.found),
            ..outcome
        };
        let missing = |what: String| Outcome::exact(false, format!("Found no {what}."));
        match place {
            Place::Each(thing) => {
                let found = self.find(thing, text);
                let outcomes = found.iter().zip(1..).map(|(one, n)| {
                    told(
                        self.inside(rule, one, text),
                        format!("{} {n}", thing.name()),
                    )
                });
                if found.is_empty() {
                    missing(thing.name())
                } else {
                    Outcome::all(outcomes)
                }
            }
            Place::Nth(thing, n) => {
                let found = self.find(thing, text);
                let n = if *n == 0 { found.len().max(1) } else { *n };
                let name = format!("{} {n}", thing.name());
                found.get(n - 1).map_or_else(
                    || missing(name.clone()),
                    |one| told(self.inside(rule, one, text), name.clone()),
                )
            }
            Place::Opening | Place::Closing => {
                let is_start = *place == Place::Opening;
                let name = if is_start {
                    "opening prose"
                } else {
                    "closing prose"
                };
                let Some(prose) =
                    find::prose_at_edge(text, is_start).map(|span| slice(text, &span))
                else {
                    return missing(name.to_owned());
                };
                // In a text of one paragraph, its edge is a sentence.
                let sentences = self.find(&Kind::Sentence.into(), prose);
                let sentence = if is_start {
                    sentences.first()
                } else {
                    sentences.last()
                };
                let passage = sentence
                    .filter(|_| prose == text && matches!(rule, Rule::About(_)))
                    .map_or(prose, |one| slice(prose, &one.outer));
                told(self.apply(rule, passage), format!("the {name}"))
            }
            Place::Under(name) => {
                let is_it = |body: &&Found| {
                    let heading = slice(text, &(0..body.outer.start))
                        .trim_end()
                        .lines()
                        .next_back();
                    heading.is_some_and(|heading| bare(heading) == bare(name))
                };
                match self.find(&Kind::Body.into(), text).iter().find(is_it) {
                    Some(body) => told(self.inside(rule, body, text), format!("\"{name}\"")),
                    None => missing(format!("section \"{name}\"")),
                }
            }
            Place::After(thing) => match self.find(thing, text).first() {
                Some(first) => {
                    // A label's colon may stand inside its emphasis.
                    let end = slice(text, &(0..first.outer.end)).trim_end_matches('*');
                    let end = match end.strip_suffix(':') {
                        Some(label) if thing.is(STYLES) => label.len(),
                        _ => first.outer.end,
                    };
                    let rest = slice(text, &(end..text.len())).trim();
                    told(
                        self.apply(rule, rest),
                        format!("what follows the {}", thing.name()),
                    )
                }
                None => missing(thing.name()),
            },
            Place::Step(steps, at) => match self.stretch(steps, *at, text) {
                Some(stretch) => self.apply(rule, stretch.trim()),
                None => missing(format!(
                    "{} in that place",
                    steps
                        .get(*at)
                        .map(|(thing, _)| thing.name())
                        .unwrap_or_default()
                )),
            },
        }
    }

    /// A step runs from its first thing to the first thing of the next step that comes after it.
    fn stretch(&self, steps: &[(Thing, usize)], wanted: usize, text: &'a str) -> Option<&'a str> {
        let (mut start, mut end) = (0, 0);
        for (at, (thing, least)) in steps.iter().enumerate().take(wanted + 2) {
            let mut found = self.find(thing, text);
            let is_prose = thing.is(&[Kind::Sentence, Kind::Paragraph, Kind::Line])
                && steps.iter().any(|(other, _)| other.is(ITEMS));
            let lists = if is_prose {
                self.find(&Kind::List.into(), text)
            } else {
                Vec::new()
            };
            let is_listed = |one: &Found| {
                lists
                    .get(lists.partition_point(|list| list.outer.end <= one.outer.start))
                    .is_some_and(|list| list.outer.start <= one.outer.start)
            };
            found.retain(|one| one.outer.start >= end && !is_listed(one));
            if *least == 0 && at + 1 == steps.len() {
                // Otherwise a closing part would take in the paragraphs that the step before has too many of.
                let closing = find::prose_at_edge(text, false).unwrap_or_default();
                found.retain(|one| one.outer.start >= closing.start);
            }
            match found.first() {
                Some(first) if at > wanted => return text.get(start..first.outer.start),
                Some(first) if at > 0 => start = first.outer.start,
                None if at == wanted => return None,
                _ => {}
            }
            end = found
                .iter()
                .take(*least.max(&1))
                .next_back()
                .map_or(end, |last| last.outer.end);
        }
        text.get(start..)
    }
}

/// `marks` are opening and closing marks, in turn.
fn unwrapped<'t>(marks: &[String], text: &'t str) -> Option<&'t str> {
    marks
        .chunks(2)
        .find_map(|pair| text.strip_prefix(pair.first()?)?.strip_suffix(pair.last()?))
}

fn bare(text: &str) -> String {
    text.trim_matches(|c: char| !c.is_alphanumeric() && c != ')')
        .to_lowercase()
}

pub fn is_in_case(case: &str, text: &str) -> bool {
    let is_joined_by = |joint: char| {
        text.chars()
            .all(|c| c.is_lowercase() || c.is_ascii_digit() || c == joint)
    };
    let is_titled = |(at, word): (usize, &str)| {
        !word
            .trim_start_matches(|c: char| !c.is_alphanumeric())
            .starts_with(char::is_lowercase)
            || at > 0 && listed(MINOR_WORDS, word)
    };
    match case {
        "upper" => text.contains(char::is_uppercase) && !text.contains(char::is_lowercase),
        "lower" => text.contains(char::is_lowercase) && !text.contains(char::is_uppercase),
        "title" => {
            text.contains(char::is_lowercase) && text.split_whitespace().enumerate().all(is_titled)
        }
        "snake" => is_joined_by('_'),
        "kebab" => is_joined_by('-'),
        _ => text.starts_with(char::is_lowercase) && text.chars().all(char::is_alphanumeric),
    }
}

/// Each blank stands for some text within a line.
fn fits_template(fixed: &[String], text: &str) -> bool {
    let [first, middle @ .., last] = fixed else {
        return false;
    };
    let is_filled = |blank: &str| !blank.trim().is_empty() && !blank.contains('\n');
    let inside = text
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    let rest = inside.and_then(|inside| {
        middle.iter().try_fold(inside, |rest, part| {
            rest.split_once(part)
                .filter(|(blank, _)| is_filled(blank))
                .map(|(_, rest)| rest)
        })
    });
    rest.is_some_and(is_filled)
}
