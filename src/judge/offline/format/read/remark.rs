//! Reads demands that refer to an earlier one, such as "nothing else" and "separated by commas".

use super::cursor::Reader;
use super::demand::{Given, Lead, main_rule};
use crate::judge::offline::format::rule::{
    Bounds, ITEMS, Kind, LISTS, NUMBERS, Place, Rule, Size, Thing,
};

impl Reader<'_> {
    /// Words that refer to an earlier part.
    pub fn remark(&mut self, lead: &Lead) -> Option<Rule> {
        if let Some(bounds) = self.attempt(|reader| {
            reader.amount().filter(|n| {
                let is_bare = n.min != n.max
                    || reader.is_just_after(", (", 3)
                        && lead.0.iter().all(|class| *class == "open");
                (reader.takes("of-them") || is_bare) && reader.is_at_joint()
            })
        }) {
            let rule = match main_rule(self.state.previous.as_ref()?) {
                Rule::Count(thing, _, such) if !thing.is(LISTS) && !thing.is(NUMBERS) => {
                    Rule::Count(thing.clone(), bounds, such.clone())
                }
                _ => Rule::count(
                    self.state.topic.clone().filter(|topic| topic.is(ITEMS))?,
                    bounds,
                ),
            };
            return Some(rule.negated_if(lead.has("not")));
        }
        let class = match lead.has("not") {
            false => {
                self.take("nothing-else nothing-after no-preamble in-order sorted unique own-line")?
                    .class
            }
            true if self.takes_mark("explanation") || self.takes("prose") => "nothing-else",
            true if self.takes_mark("intro") || self.takes_mark("introduction") => "no-preamble",
            true if self.takes_mark("outro") => "nothing-after",
            true if self.is_after_number() && self.takes_mark("unit") => "nothing-else",
            true if self.take("extra")?.value == "before" => "no-preamble",
            true => "nothing-else",
        };
        if class == "nothing-after" {
            self.reaches("keyword");
        }
        if class.starts_with("no") {
            // "Nothing after the last step" names again what it is about.
            self.attempt(|reader| {
                let _ = ["outside", "around", "after", "before"]
                    .iter()
                    .any(|word| reader.takes_mark(word));
                reader.takes("of");
                reader.take("the")?;
                reader.takes("nth");
                reader
                    .thing()
                    .filter(|thing| thing.size() >= Size::Entry && reader.is_at_joint())
            });
            if self.state.last.is_none() {
                return Rule::MET.given(self.state.early.replace(class).is_none());
            }
        }
        self.referring(class)
    }

    fn is_after_number(&self) -> bool {
        matches!(self.state.last.as_ref().map(main_rule), Some(Rule::Only(thing)) if thing.is(NUMBERS))
    }

    /// What a remark of this class means, after the parts that have been read.
    pub fn referring(&mut self, class: &str) -> Option<Rule> {
        let scoped = match class {
            "own-line" => self.scoped().cloned().inspect(|_| self.state.scope = None),
            _ => None,
        };
        let topic = scoped
            .or(self.state.topic.clone())
            .unwrap_or(Kind::Line.into());
        let last = self.state.last.clone();
        match (class, last.as_ref().map(main_rule)) {
            ("sorted", _) => Some(Rule::Sorted(topic)),
            ("unique", Some(_)) if self.is_at_joint() => {
                Some(Rule::Unique(self.state.topic.clone()?))
            }
            ("in-order", Some(Rule::Named(..) | Rule::Within(Place::Nth(..), _))) => {
                self.state.layout.is_ordered = true;
                Some(Rule::MET)
            }
            ("own-line", Some(edge @ (Rule::Starts(words) | Rule::Ends(words))))
                if words.kind().is_none() =>
            {
                let nth = usize::from(matches!(edge, Rule::Starts(_)));
                Some(Rule::Only(words.clone()).within(Place::Nth(Kind::Line.into(), nth)))
            }
            ("own-line", _) if topic == Kind::Item.into() => {
                self.state.layout.divider = Some((Kind::Item, "\n".to_owned()));
                Some(Rule::MET)
            }
            ("own-line", _) if topic.is(ITEMS) => {
                Some(Rule::count(Kind::Line, Bounds::ONE).within(Place::Each(topic)))
            }
            ("own-line", _) => {
                Some(Rule::count(topic, Bounds::ONE).within(Place::Each(Kind::Line.into())))
            }
            ("in-order", _) if self.state.parts.len() > 1 => {
                self.state.is_ordered = true;
                Some(Rule::MET)
            }
            ("in-order" | "unique", _) => None,
            ("nothing-else", _)
                if self.state.parts.len() > 1
                    && !matches!(
                        last.as_ref().map(main_rule),
                        Some(Rule::Ends(_) | Rule::Json(_) | Rule::Only(_))
                    ) =>
            {
                Some(Rule::MadeOf(self.state.parts.clone()))
            }
            ("nothing-after", Some(Rule::Starts(thing))) if thing.size() >= Size::Entry => {
                Some(Rule::Ends(thing.clone()))
            }
            (_, Some(Rule::Json(_) | Rule::Only(_) | Rule::Wrapped(_) | Rule::Template(_)))
            | ("nothing-after" | "nothing-else", Some(Rule::Ends(_)))
            | ("no-preamble", Some(Rule::Starts(_))) => Some(Rule::MET),
            (_, Some(Rule::Count(thing, ..))) if !matches!(thing, Thing::Mark(_)) => {
                Some(match class {
                    "nothing-else" => Rule::Only(thing.clone()),
                    "nothing-after" => Rule::Ends(thing.clone()),
                    _ => Rule::Starts(thing.clone()),
                })
            }
            _ => None,
        }
    }

    /// "Separated by ***" and "comma-separated".
    pub fn divided(&mut self, lead: &Lead) -> Option<Rule> {
        let mark = |reader: &mut Self| {
            reader.skip_links();
            reader.attempt(|reader| reader.take("n").filter(|term| term.value == "1"));
            let mark = match reader.thing()? {
                Thing::Text(mark) => mark.replace("\\n", "\n"),
                Thing::Mark(marks) => marks.split(' ').next()?.to_owned(),
                Thing::Of(Kind::BlankLine) => "\n\n".to_owned(),
                Thing::Of(Kind::LineBreak) => "\n".to_owned(),
                Thing::Of(Kind::Space) => " ".to_owned(),
                Thing::Of(Kind::Divider) => String::new(),
                _ => return None,
            };
            reader.attempt(|reader| {
                reader
                    .reach("quoted symbol")
                    .filter(|_| reader.since(reader.state.at - 1).contains(&mark))
            });
            Some(mark)
        };
        let mut own = None;
        let count = self.attempt(|reader| reader.amount().filter(|n| n.min > 1.0));
        let mark = match self.takes("separated") {
            true => {
                self.skip("each the filler");
                own = self
                    .attempt(|reader| reader.thing().filter(|thing| thing.size() >= Size::Entry));
                mark(self)?
            }
            false => {
                let mark = mark(self)?;
                if self.takes("between") {
                    self.skip("each the whole total filler");
                    self.attempt(|reader| {
                        reader
                            .thing()
                            .filter(|thing| Some(thing) == reader.state.topic.as_ref())
                    });
                } else {
                    self.reach("separated")?;
                    own = self.attempt(|reader| {
                        reader
                            .thing()
                            .or_else(|| reader.take("keyword").map(|_| Kind::Item.into()))
                    });
                }
                mark
            }
        };
        let topic = own
            .or(self.state.topic.clone())
            .filter(|_| !lead.has("not"))?;
        let kind = if topic.is(LISTS) {
            Kind::Item
        } else {
            topic.kind()?
        };
        if topic.size() == Size::Word && mark.len() == 1 {
            self.state.layout.divider = Some((Kind::Item, mark.clone()));
            let one = Rule::count(kind, Bounds::ONE).within(Place::Each(Kind::Item.into()));
            let rules = [one]
                .into_iter()
                .chain(count.map(|count| Rule::count(kind, count)));
            return Rule::all(rules.collect()).given(mark != "-");
        }
        let plural = Rule::count(kind, count.unwrap_or(Bounds::at_least(2.0)));
        self.state.topic = Some(kind.into());
        if kind == Kind::Paragraph && mark == "\n\n" {
            return Some(count.map_or(Rule::MET, |_| plural));
        }
        self.state.layout.divider = Some((kind, mark.clone()));
        match kind {
            Kind::Paragraph | Kind::Section => Some(plural),
            // Otherwise any prose with a comma in it would be a list.
            Kind::Item if mark.len() == 1 && mark != "\n" => Some(Rule::All(vec![
                plural,
                Rule::count(Kind::Line, Bounds::ONE),
                Rule::count(Kind::Word, Bounds::at_most(5.0)).within(Place::Each(kind.into())),
            ])),
            Kind::Item => Some(plural),
            _ => None,
        }
    }
}
