//! Reads a description into rules.
//!
//! The grammar passes over linking words and nothing else. A clause with any other word left in it
//! becomes [`Rule::Unread`] as a whole, since that word may change what the rest means.

mod amount;
mod clause;
mod cursor;
mod demand;
mod described;
mod free;
mod idiom;
mod json;
mod json_fields;
mod json_value;
mod lexicon;
mod names;
mod noun;
mod quality;
mod remark;
mod scope;
mod things;
mod tokens;
mod unparsed;
mod wording;

use super::roles::Roles;
use super::rule::{Bounds, Format, Kind, Place, Rule, Size, Thing};
use cursor::Reader;
use demand::{Given, Lead, main_rule};

/// Several times the longest description that is written in practice.
const MAX_DESCRIPTION_BYTES: usize = 2_000;

struct Clause {
    words: String,
    rule: Rule,
    /// Whether "then" comes before it.
    follows: bool,
}

pub fn format(description: &str, roles: &Roles) -> Format {
    let description = description.trim();
    let mut reader = Reader::new(
        if description.len() > MAX_DESCRIPTION_BYTES {
            ""
        } else {
            description
        },
        roles,
    );
    let parts = reader.sentences().filter(|parts| {
        parts.iter().any(|(_, rule)| *rule != Rule::MET)
            && !reader.is_exhausted()
            && reader.state.early.is_none()
    });
    let mut parts = parts.unwrap_or_else(|| vec![(description.to_owned(), Rule::Unread)]);
    for (words, rule) in &mut parts {
        if unparsed::needs_a_parser(description, words, rule) {
            *rule = Rule::Unread;
        }
    }
    Format {
        parts,
        layout: reader.state.layout,
    }
}

impl Reader<'_> {
    /// None if a condition or an alternative leaves no part sure to be required.
    fn sentences(&mut self) -> Option<Vec<(String, Rule)>> {
        let mut parts = Vec::new();
        while !self.is_at("done") {
            let mut clauses = Vec::new();
            while !self.is_at("stop done") {
                let (mut has_comma, mut follows) = (false, false);
                self.state.is_denied =
                    !clauses.is_empty() && self.state.was_denied && self.goes_on_denying();
                while let Some(joint) = self.take(if self.state.is_denied {
                    "comma or"
                } else {
                    "comma and then"
                }) {
                    has_comma |= joint.class == "comma";
                    follows |= joint.class == "then";
                }
                if has_comma && !self.goes_on_in_scope() || self.leaves_scope() {
                    self.state.scope = None;
                }
                // A comma may stand before "so" and "because".
                if self.is_at("stop") && has_comma {
                    break;
                }
                match self.attempt(Self::outline) {
                    Some(outline) => clauses.extend(outline),
                    None => {
                        let start = self.state.at;
                        let rule = self.alternatives(clauses.is_empty())?;
                        clauses.push(Clause {
                            words: self.since(start).to_owned(),
                            rule,
                            follows,
                        });
                    }
                }
            }
            self.state.follows_reason = self
                .take("stop")
                .is_some_and(|stop| stop.value == "because");
            self.state.scope = None;
            (self.state.is_about_contents, self.state.is_denied) = (false, false);
            if std::mem::take(&mut self.state.is_ordered) {
                let mut steps = clauses
                    .iter_mut()
                    .filter(|clause| anchor(&clause.rule).is_some())
                    .skip(1)
                    .peekable();
                steps.peek()?;
                steps.for_each(|clause| clause.follows = true);
            }
            put_in_order(&mut clauses);
            parts.extend(
                clauses
                    .into_iter()
                    .filter(|clause| !clause.words.is_empty())
                    .map(|clause| (clause.words, clause.rule)),
            );
        }
        Some(parts)
    }

    /// In "no preamble, emoji or links", the "or" shows that the "no" runs on.
    fn goes_on_denying(&mut self) -> bool {
        self.sees(|reader| {
            while reader.takes("comma") {
                reader.skip(
                    "thing mark pair extra part first-part last-part genre unknown quoted filler",
                );
            }
            reader.take("or")
        })
    }

    /// After a comma, only a verb carries on what was said of "each item".
    fn goes_on_in_scope(&mut self) -> bool {
        self.sees(|reader| {
            let lead = reader.lead()?;
            (lead.has("has be") || reader.is_at("start end")).then_some(())
        })
    }

    /// In "each item under ten words and a title", the title is not the item's.
    fn leaves_scope(&mut self) -> bool {
        let size = self.scoped().map(Thing::size);
        self.sees(|reader| {
            reader.lead().filter(|lead| !lead.has("be"))?;
            reader
                .noun()
                .filter(|noun| Some(noun.thing.size()) >= size || noun.place.is_some())
        })
    }

    fn alternatives(&mut self, is_first: bool) -> Option<Rule> {
        // A reason may well be made of known words: "It goes in a table, so no line breaks."
        if is_first
            && self.is_at_reason()
            && let Some(rule) = self.attempt(Self::aside)
        {
            return Some(rule);
        }
        let mut choice = |may_guess| {
            self.attempt(|reader| {
                reader.state.may_guess = may_guess;
                let mut rules = vec![reader.clause()?];
                while !reader.state.was_denied && reader.takes("or") {
                    // "Not A or B" has two readings, and so has "A, B or C".
                    let is_clear = is_first
                        && !rules.iter().any(|rule| {
                            matches!(main_rule(rule), Rule::Not(_) | Rule::Within(..))
                                || *rule == Rule::MET
                        });
                    rules.push(
                        reader
                            .clause()
                            .filter(|rule| is_clear && *rule != Rule::MET)?,
                    );
                }
                Some(if rules.len() > 1 {
                    Rule::Any(rules)
                } else {
                    Rule::all(rules)
                })
            })
        };
        let read = choice(false).or_else(|| choice(true));
        self.state.may_guess = false;
        if let Some(rule) =
            read.or_else(|| self.attempt(|reader| reader.aside().filter(|rule| *rule == Rule::MET)))
        {
            return Some(rule);
        }
        // The rest of the sentence may lean on what was not understood.
        let start = self.state.at;
        while !self.is_at("stop done") {
            if self.is_at("condition") || self.is_at("or") && (self.state.at == start || !is_first)
            {
                return None;
            }
            self.state.at += self.term().length;
        }
        Some(Rule::Unread)
    }

    /// "Three paragraphs: overview, key features as bullet list, call to action".
    fn outline(&mut self) -> Option<Vec<Clause>> {
        let clause = |words: &str, rule| Clause {
            words: words.to_owned(),
            rule,
            follows: false,
        };
        let start = self.state.at;
        self.lead()
            .filter(|lead| !lead.has("not may allowed") && self.state.scope.is_none())?;
        let noun = self
            .noun()
            .filter(|noun| noun.such.is_empty() && noun.place.is_none())?;
        let is_headed = noun.thing.is(&[Kind::Heading])
            || noun.thing.is(&[Kind::Section]) && !self.since(start).ends_with("parts");
        let count = noun.bounds.filter(|n| {
            n.min == n.max && n.min > 1.0 && !is_headed && noun.thing.size() >= Size::Sentence
        })?;
        let mut clauses = vec![clause(
            self.since(start),
            Rule::count(noun.thing.clone(), count),
        )];
        self.take("colon open comma")
            .filter(|_| !self.since(start).ends_with(','))?;
        while (clauses.len() as f64) <= count.max {
            self.skip("comma and then");
            self.takes_mark(";");
            let (start, place) = (self.state.at, Place::Nth(noun.thing.clone(), clauses.len()));
            self.state.scope = Some(place.clone());
            self.skip("a the");
            self.attempt(|reader| {
                reader
                    .take("n nth")
                    .filter(|_| reader.reaches("topic in with") || reader.takes_mark("for"))
            });
            self.skip("a the");
            let subject = self
                .attempt(|reader| reader.content(&Lead::default()))
                .or_else(|| self.attempt(Self::subject));
            let is_thing = self.is_at("thing");
            let rest = self.clause().given(subject.is_some() || is_thing)??;
            let rules = subject
                .map(|rule| rule.within(place))
                .into_iter()
                .chain([rest])
                .collect();
            clauses.push(clause(self.since(start), Rule::All(rules)));
        }
        self.state.scope = None;
        self.state.topic = Some(noun.thing);
        self.state.last = clauses.last().map(|clause| clause.rule.clone());
        Some(clauses)
    }
}

/// Where a sentence has a "then", confines each of its steps to its own stretch of the output.
fn put_in_order(clauses: &mut [Clause]) {
    // Rows can only come after their header.
    for clause in clauses.iter_mut() {
        clause.follows &= anchor(&clause.rule).is_none_or(|(thing, _)| !thing.is(&[Kind::Row]));
    }
    if !clauses.iter().any(|clause| clause.follows) {
        return;
    }
    let is_step = |at: usize| {
        let is_linked = clauses.iter().skip(at).take(2).any(|clause| clause.follows);
        anchor(&clauses.get(at)?.rule).filter(|(thing, _)| {
            is_linked || thing.size() >= Size::Sentence && !thing.is(&[Kind::Row, Kind::HeaderRow])
        })
    };
    let anchors: Vec<_> = (0..clauses.len()).map(is_step).collect();
    let steps: Vec<_> = anchors.iter().flatten().cloned().collect();
    let mut step = 0;
    let is_gap = |step: usize| {
        steps
            .get(step)
            .is_some_and(|(thing, _)| thing.is(&[Kind::BlankLine]))
    };
    for (clause, anchor) in clauses.iter_mut().zip(anchors) {
        let is_last = matches!(
            main_rule(&clause.rule),
            Rule::Ends(_) | Rule::Within(Place::Closing, _)
        );
        if clause.follows && (step == 0 || anchor.is_none()) && !is_last {
            clause.rule = Rule::Unread;
        } else if anchor.is_some() {
            let rule = match &clause.rule {
                // Its stretch is empty, so that it is found is all there is to check.
                _ if is_gap(step) => Rule::MET,
                rule if is_gap(step + 1) && steps[step] == (Kind::Line.into(), 1) => {
                    Rule::All(vec![rule.clone(), Rule::count(Kind::Line, Bounds::ONE)])
                }
                rule => rule.clone(),
            };
            clause.rule = rule.within(Place::Step(steps.clone(), step));
        }
        step += usize::from(anchor.is_some());
    }
}

/// The thing by which a step is found, and how many of it there are at least. See [`Place::Step`].
fn anchor(rule: &Rule) -> Option<(Thing, usize)> {
    match rule {
        Rule::All(rules) => anchor(rules.first()?),
        Rule::Any(rules) => anchor(rules.first().given(rules.len() == 1)??),
        Rule::Count(thing, Bounds { min, .. }, _) => {
            Some((thing.clone(), min.ceil().max(1.0) as usize))
        }
        Rule::Starts(thing) | Rule::Only(thing) => Some((thing.clone(), 1)),
        Rule::Within(Place::Opening | Place::Closing, rule) => anchor(rule),
        Rule::Within(Place::Nth(thing, 1), _) => Some((thing.clone(), 1)),
        Rule::About(_) => Some((Kind::Sentence.into(), 0)),
        _ => None,
    }
}
