//! Reads one demand, such as "no commas", "ends with a question" or "in Title Case".

use super::cursor::Reader;
use super::noun::Noun;
use crate::judge::offline::format::rule::{Rule, Thing};
use crate::text::words::listed;

/// The small words before a demand.
#[derive(Clone, Default)]
pub struct Lead(pub Vec<&'static str>);

impl Lead {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, classes: &str) -> bool {
        self.0.iter().any(|class| listed(classes, class))
    }
}

pub enum Demand {
    /// Later words may say more of it.
    Thing(Noun),
    /// It is about the thing before it, if there is one.
    Quality(Rule),
    /// It names what it is about.
    Whole(Rule),
}

impl Reader<'_> {
    pub fn lead(&mut self) -> Option<Lead> {
        let mut lead = Lead(Vec::from_iter(
            std::mem::take(&mut self.state.is_denied).then_some("not"),
        ));
        loop {
            // "A summary of 50 words" names the output, but "includes a summary" asks for one.
            let names_output = !lead.has("has with")
                && self.state.scope.is_none()
                && (self.state.last.is_none() || lead.has("the"));
            let term = match self.is_at("genre") && names_output && !self.is_listed_next() {
                true => self.take("genre"),
                false => self.take("filler whole total a the be has with in of that format colon open close either not only all may allowed"),
            };
            match term {
                Some(term) if term.class == "not" && lead.has("not") => return None,
                // "Completely free of" says no more than "free of".
                Some(term) if term.class == "not" => {
                    lead.0.retain(|class| *class != "only");
                    lead.0.extend([term.class, term.value]);
                }
                Some(term) => lead.0.push(term.class),
                None if self.takes_letter() => lead.0.push("genre"),
                None if self.takes_listing() => lead.0.push("filler"),
                None if names_output && !lead.has("not") && self.takes_own_name() => {
                    lead.0.push("genre")
                }
                None => return Some(lead),
            }
        }
    }

    /// "A letter that opens with" is post, and "a letter from A to D" is not.
    fn takes_letter(&mut self) -> bool {
        self.attempt(|reader| {
            let is_first = reader.state.last.is_none()
                && reader.state.scope.is_none()
                && reader.is_just_after("a", 1);
            ().given(
                is_first && reader.takes_mark("letter") && reader.is_at("that with of start end"),
            )
        })
        .is_some()
    }

    /// The verb of "list five fruits".
    fn takes_listing(&mut self) -> bool {
        self.attempt(|reader| {
            let is_verb = reader.state.last.is_none()
                && ["list", "name", "suggest"]
                    .iter()
                    .any(|verb| reader.takes_mark(verb));
            ().given(is_verb && reader.sees(Self::amount))
        })
        .is_some()
    }

    /// A name for the output, unless it is the first of several parts.
    fn takes_own_name(&mut self) -> bool {
        self.attempt(|reader| {
            reader.own_noun()?;
            ().given(!reader.is_at("and or then"))
        })
        .is_some()
    }

    /// Whether the next term is the first of several, as in "a summary and a table".
    fn is_listed_next(&mut self) -> bool {
        self.sees(|reader| {
            reader.state.at += reader.term().length;
            reader.take("and then").or_else(|| {
                reader
                    .take("comma")
                    .and_then(|_| reader.take("a part thing"))
            })
        })
    }

    /// Applies the lead's "not" and "only" to all but a [`Demand::Thing`].
    pub fn demand(&mut self, lead: &Lead) -> Option<Demand> {
        let is_negated = lead.has("not");
        if let Some(rule) = self.attempt(|reader| reader.quality(lead)) {
            return Some(Demand::Quality(rule.negated_if(is_negated)));
        }
        if let Some(rule) = self.attempt(|reader| reader.remark(lead)) {
            return Some(Demand::Whole(rule));
        }
        let readings: [fn(&mut Self, &Lead) -> Option<Rule>; 5] = [
            Self::json,
            Self::divided,
            |reader, lead| reader.named(lead.has("only")),
            Self::wording,
            Self::content,
        ];
        for read in readings {
            if let Some(rule) = self.attempt(|reader| read(reader, lead)) {
                return Some(match rule {
                    // "No section A or B" and the like have more than one reading.
                    Rule::Named(_, names) if is_negated && names.len() > 1 => return None,
                    Rule::About(_) | Rule::Count(Thing::Text(_), ..) => {
                        Demand::Quality(rule.negated_if(is_negated))
                    }
                    _ => Demand::Whole(rule.negated_if(is_negated)),
                });
            }
        }
        self.things(lead)
    }
}

/// The first of the rules that `rule` is made of.
pub fn main_rule(rule: &Rule) -> &Rule {
    match rule {
        Rule::All(rules) | Rule::Any(rules) => rules.first().map_or(rule, main_rule),
        _ => rule,
    }
}

/// A value that stands only if a condition holds.
pub trait Given: Sized {
    fn given(self, condition: bool) -> Option<Self> {
        condition.then_some(self)
    }
}

impl<T> Given for T {}
