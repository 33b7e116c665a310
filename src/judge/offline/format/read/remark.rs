//! Reads demands that refer to an earlier one, such as "nothing else" and "separated by commas".

use super::cursor::Reader;
use super::demand::{Lead, main_rule};
use crate::judge::offline::format::rule::{Bounds, ITEMS, Kind, LISTS, Place, Rule, Size, Thing};

impl Reader<'_> {
    /// Words that refer to an earlier part.
    pub fn remark(&mut self, lead: &Lead) -> Option<Rule> {
        if let Some(bounds) = self.attempt(|reader| {
            reader
                .amount()
                .filter(|_| reader.takes("of-them") && reader.is_at_joint())
        }) {
            let Rule::Count(thing, _, such) = main_rule(self.state.previous.as_ref()?) else {
                return None;
            };
            return Some(
                Rule::Count(thing.clone(), bounds, such.clone()).negated_if(lead.has("not")),
            );
        }
        let class = match lead.has("not") {
            false => {
                self.take("nothing-else nothing-after no-preamble in-order sorted unique own-line")?
                    .class
            }
            true if self.takes_mark("explanation") || self.takes("prose") => "nothing-else",
            true if self.take("extra")?.value == "before" => "no-preamble",
            true => "nothing-else",
        };
        if class == "nothing-after" {
            self.reaches("keyword");
        }
        let topic = self.state.topic.clone().unwrap_or(Kind::Line.into());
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
            ("in-order" | "unique", _) => None,
            (_, Some(Rule::Json(_) | Rule::Only(_) | Rule::Wrapped(_) | Rule::Template(_)))
            | ("nothing-after" | "nothing-else", Some(Rule::Ends(_)))
            | ("no-preamble", Some(Rule::Starts(_))) => Some(Rule::MET),
            (_, Some(Rule::Count(thing, ..))) => Some(match class {
                "nothing-else" => Rule::Only(thing.clone()),
                "nothing-after" => Rule::Ends(thing.clone()),
                _ => Rule::Starts(thing.clone()),
            }),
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
        let plural = Rule::count(kind, Bounds::at_least(2.0));
        self.state.topic = Some(kind.into());
        if kind == Kind::Paragraph && mark == "\n\n" {
            return Some(Rule::MET);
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
