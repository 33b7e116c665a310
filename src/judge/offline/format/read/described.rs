//! Reads a thing with the demands that are about it: "a title of under ten words".

use super::cursor::Reader;
use super::demand::{Demand, Given, Lead};
use super::noun::Noun;
use crate::judge::offline::format::rule::{
    Bounds, DATA, ITEMS, Kind, LISTS, NUMBERS, Place, Rule, Size, Thing,
};

/// Things that are the whole output when they are all that is named, as in "a date".
const VALUES: &[Kind] = &[
    Kind::Number,
    Kind::Integer,
    Kind::Percentage,
    Kind::Date,
    Kind::Link,
    Kind::Email,
    Kind::Pair,
    Kind::Emoji,
    Kind::Letter,
    Kind::Digit,
    Kind::Question,
];
const PROSE: &[Kind] = &[Kind::Word, Kind::Sentence, Kind::Line, Kind::Paragraph];

impl Reader<'_> {
    /// Takes the demands that are about `noun`.
    pub fn qualities(&mut self, noun: &mut Noun) {
        while let Some(rule) = self.attempt(|reader| reader.quality_of(noun)) {
            noun.such.push(rule);
        }
    }

    fn quality_of(&mut self, noun: &Noun) -> Option<Rule> {
        // A comma ends the clause, but for "a title, wrapped in quotes".
        self.attempt(|reader| {
            reader
                .take("comma")
                .filter(|_| noun.thing.size() == Size::Entry && reader.is_at("wrapped"))
        });
        let is_closed = self.is_at("close") || self.is_just_after(")", 1);
        let lead = self
            .lead()
            .filter(|lead| !lead.has("whole total may allowed"))
            .filter(|_| !is_closed || noun.thing.size() >= Size::Sentence)?;
        // "Two paragraphs under 100 words" is a total, and "two paragraphs of 50 words" is not.
        let is_total =
            noun.thing
                .is(&[Kind::Word, Kind::Character, Kind::Sentence, Kind::Paragraph])
                && noun.is_plural
                && noun.bounds.is_some()
                && !lead.has("of that");
        let is_whole =
            noun.thing.is(DATA) || noun.thing.is(&[Kind::Markdown]) || noun.thing.kind().is_none();
        let rule = match self.demand(&lead).filter(|_| !is_whole)? {
            Demand::Quality(rule @ Rule::Case("upper")) if noun.thing.is(&[Kind::Word]) => rule,
            Demand::Quality(rule @ Rule::About(_)) if noun.thing.is(ITEMS) => {
                return rule.given(lead.has("that"));
            }
            // A number is found without the markup round it.
            Demand::Quality(Rule::Only(_)) if noun.thing.size() <= Size::Word => Rule::Unread,
            Demand::Quality(rule) if !is_total => rule,
            Demand::Whole(rule @ Rule::Not(_))
                if !is_total && noun.thing.size() >= Size::Sentence =>
            {
                rule
            }
            Demand::Thing(inner) => {
                let is_member = inner.thing.is(ITEMS)
                    || inner.thing.is(&[
                        Kind::Row,
                        Kind::HeaderRow,
                        Kind::Column,
                        Kind::Title,
                        Kind::Heading,
                    ]);
                let is_inside = inner.thing.size() < noun.thing.size()
                    && (!is_member || noun.thing.is(&[Kind::Section]));
                let is_measure = noun.thing.size() >= Size::Sentence
                    || inner
                        .thing
                        .is(&[Kind::Character, Kind::Letter, Kind::Digit]);
                let is_linked = !lead.is_empty() || inner.bounds.is_some();
                self.closed(
                    inner.given(is_linked && is_inside && is_measure && !is_total)?,
                    &lead,
                    false,
                )?
            }
            _ => return None,
        };
        let is_placed = self.sees(Self::scope_after) || self.sees(|reader| reader.reach("total"));
        rule.given(!is_placed)
    }

    /// A thing with all that is said of it.
    pub fn described(&mut self, mut noun: Noun, lead: &Lead) -> Option<Rule> {
        let is_scoped = self.state.scope.is_some() || self.sees(Self::scope_after);
        let is_only = self
            .attempt(|reader| {
                reader
                    .reach("only")
                    .filter(|_| reader.is_at_joint() || reader.is_at("open colon"))
            })
            .is_some();
        if !is_scoped && !lead.has("not") {
            self.adopt(&noun.thing);
        }
        if lead.has("not") {
            self.state.layout.forbids_title |= noun.thing.is(&[Kind::Title]);
            // What follows "no bullets:" is another demand or an example, and never narrows the ban.
            self.skip("filler");
            if self.is_at("colon open close") {
                let is_demand = self.sees(|reader| {
                    reader
                        .take("colon open")
                        .and_then(|_| reader.reach("only not spelt prose plain"))
                });
                return self
                    .closed(noun, lead, false)
                    .filter(|_| is_demand || self.is_at("close") || self.is_at_joint());
            }
            self.takes("may");
        }
        let mut rules = Vec::new();
        if noun.thing.is(LISTS) {
            rules.extend(self.attempt(Self::members));
        }
        let mut edge = self.attempt(Self::edge_after);
        self.qualities(&mut noun);
        edge = edge.or_else(|| self.attempt(Self::edge_after));
        self.qualities(&mut noun);
        // "No list with a title" could forbid either or both.
        if lead.has("not")
            && !self.is_at_joint()
            && !self.sees(|reader| reader.reach("nothing-else only allowed plain each per nth"))
            && !self.sees(Self::scope_after)
        {
            return None;
        }
        if lead.has("not") {
            self.reaches("allowed");
        }
        let thing = noun.thing.clone();
        if let Some(edge) = edge {
            match lead.has("not") {
                true => {
                    return edge(thing)
                        .negated_if(true)
                        .given(noun.bounds.is_none() && noun.such.is_empty());
                }
                false => rules.push(edge(thing.clone())),
            }
            if thing.size() >= Size::Sentence && !noun.such.is_empty() {
                let nth = usize::from(matches!(edge(thing.clone()), Rule::Starts(_)));
                rules.push(Rule::all(noun.such.clone()).within(Place::Nth(thing.clone(), nth)));
            }
        }
        let is_whole = edge.is_none() && self.is_whole(lead);
        if is_only {
            rules.push(Rule::Only(thing.clone()));
        }
        if thing.is(&[Kind::CodeBlock]) && !lead.has("not") {
            self.state.layout.allows_fence = true;
        }
        rules.insert(0, self.closed(noun, lead, is_whole)?);
        Some(Rule::all(rules))
    }

    /// Whether the thing just read is what the output is, and not something that it has.
    pub fn is_whole(&mut self, lead: &Lead) -> bool {
        let has_company = self.sees(|reader| {
            reader.take("and").and_then(|_| reader.take("a"))?;
            reader.noun()
        });
        let is_first = self.state.last.is_none() || lead.has("be");
        is_first
            && !has_company
            && !lead.has("has not")
            && !self.state.is_about_contents
            && (!lead.has("with") || self.state.scope.is_none())
    }

    /// Makes `thing` what "each" and "items" stand for.
    fn adopt(&mut self, thing: &Thing) {
        let member = match thing.kind() {
            Some(Kind::List) => Kind::Item.into(),
            Some(Kind::BulletList) => Kind::Bullet.into(),
            Some(Kind::NumberedList) => Kind::Numbered.into(),
            Some(Kind::Table | Kind::Csv | Kind::Column | Kind::HeaderRow) => Kind::Row.into(),
            _ if thing.size() < Size::Sentence && self.state.topic.is_some() => return,
            Some(Kind::Markdown) | None => return,
            _ => thing.clone(),
        };
        self.state.layout.has_blocks |=
            member.is(ITEMS) || member.is(&[Kind::Row, Kind::CodeBlock]);
        self.state.topic = Some(member);
    }

    /// The "of links" or "of 5 fruits" of a list, which says what each item is.
    fn members(&mut self) -> Option<Rule> {
        self.take("of")?;
        self.takes("the");
        if let Some(thing) = self.attempt(|reader| {
            reader
                .thing()
                .filter(|thing| thing.size() <= Size::Sentence && reader.is_at_joint())
        }) {
            let rules = vec![Rule::Only(thing.clone()), Rule::count(thing, Bounds::ONE)];
            return Some(Rule::All(rules).within(Place::Each(self.state.topic.clone()?)));
        }
        let count = self
            .amount()
            .map(|bounds| Some(Rule::count(self.state.topic.clone()?, bounds)));
        let subject = self.is_at("unknown part").then(|| self.subject())??;
        Some(Rule::all(
            count.flatten().into_iter().chain([subject]).collect(),
        ))
    }

    /// "At the end", with nothing after it.
    pub fn edge_after(&mut self) -> Option<fn(Thing) -> Rule> {
        let class = self.reach("start end")?.class;
        let is_last = self.is_at_joint() || self.sees(|reader| reader.reach("start"));
        is_last.then_some(if class == "start" {
            Rule::Starts
        } else {
            Rule::Ends
        })
    }

    /// The rule for a thing of which no more is said.
    pub fn closed(&mut self, noun: Noun, lead: &Lead, is_whole: bool) -> Option<Rule> {
        let Noun {
            thing,
            bounds,
            is_plural,
            such,
            place,
        } = noun;
        let is_only = lead.has("only") && (bounds.is_none() || !thing.is(PROSE));
        if lead.has("not") {
            // "Doesn't use a single comma" rules out two as well.
            let bounds = bounds.filter(|n| *n != Bounds::ONE || lead.has("be only"));
            let rule = match is_only || thing.is(DATA) && !lead.has("has") {
                true => Rule::Only(thing).given(such.is_empty() && bounds.is_none())?,
                false => Rule::Count(thing, bounds.unwrap_or(Bounds::SOME), such),
            };
            return rule.negated_if(true).given(place.is_none());
        }
        if thing.is(&[Kind::Markdown]) && bounds.is_none() {
            // A list that is asked for escapes "no Markdown", but is Markdown all the same.
            let rules = [thing, Kind::List.into()].map(|thing| Rule::count(thing, Bounds::SOME));
            return Rule::Any(rules.to_vec()).given(such.is_empty());
        }
        let is_value = is_whole
            && thing.is(VALUES)
            && (bounds.is_none_or(|n| n == Bounds::ONE) && !is_plural || thing.is(&[Kind::Pair]));
        let is_data =
            thing.is(DATA) && (!lead.has("has") || !thing.is(&[Kind::Json]) || !lead.has("a"));
        let is_all = place.is_none()
            && (is_only && (bounds.is_none() || !lead.has("has"))
                || is_value
                || is_data
                || is_whole && lead.has("all"));
        let is_one = !is_plural
            && !thing.is(&[Kind::Pair])
            && (is_value
                || lead.has("a")
                    && thing.is(PROSE)
                    && (is_whole || place.is_some() || lead.has("be")));
        let count = bounds.unwrap_or(if is_one { Bounds::ONE } else { Bounds::SOME });
        // "A bold title" and "two words in capitals" pick some out, and "3 short items" is about all.
        let picks = !is_all
            && (bounds.is_none() && !is_plural && !is_one
                || thing.size() < Size::Sentence
                    && !thing.is(NUMBERS)
                    && bounds.is_some_and(|n| n.min != n.max || !is_whole));
        let mut rules = Vec::new();
        if picks || such.is_empty() {
            rules.push(Rule::Count(thing.clone(), count, such));
        } else {
            rules.extend([
                Rule::count(thing.clone(), count),
                Rule::all(such).within(Place::Each(thing.clone())),
            ]);
        }
        if is_all {
            rules.insert(0, Rule::Only(thing.clone()));
        }
        if is_data && bounds.is_none() && rules.len() == 2 {
            rules.pop();
        }
        Some(match place {
            Some(place) => Rule::all(rules)
                .within(place)
                .given(thing.size() >= Size::Sentence)?,
            None => Rule::all(rules),
        })
    }
}
