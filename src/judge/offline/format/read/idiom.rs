//! Reads demands that are built round one mark, and whose other words come in any order:
//! "three ***-separated paragraphs", "3 paragraphs, with *** between them".

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::cursor::Reader;
use super::demand::Given;
use super::lexicon::Lexicon;
use super::tokens;
use crate::judge::offline::format::find::postscript_marker;
use crate::judge::offline::format::rule::{Bounds, Kind, Rule, Thing};

static IDIOMS: LazyLock<BTreeMap<&str, Lexicon>> =
    LazyLock::new(|| Lexicon::by_class(include_str!("../lists/idioms.txt")));

#[derive(Clone, Default)]
struct Idiom {
    mark: Option<String>,
    /// The first head, as it is written.
    head: Option<String>,
    bounds: Option<Bounds>,
    has_cue: bool,
}

impl Reader<'_> {
    pub fn idiom(&mut self) -> Option<Rule> {
        let readings: [fn(&mut Self) -> Option<Rule>; 8] = [
            Self::sections,
            Self::dividers,
            Self::placeholders,
            Self::title,
            Self::quotes,
            Self::postscript,
            Self::ending,
            Self::fence,
        ];
        readings.into_iter().find_map(|read| self.attempt(read))
    }

    fn sections(&mut self) -> Option<Rule> {
        let Idiom {
            mark, head, bounds, ..
        } = self.gather("series", |reader| reader.series(true))?;
        let is_topic = self
            .state
            .topic
            .as_ref()
            .is_some_and(|topic| topic.is(&[Kind::Section]));
        self.state.layout.series = mark.given(head.is_some() || is_topic)?;
        self.state.topic = Some(Kind::Section.into());
        Some(Rule::count(Kind::Section, bounds.unwrap_or(Bounds::SOME)))
    }

    fn dividers(&mut self) -> Option<Rule> {
        let Idiom {
            mark,
            head,
            bounds,
            has_cue,
        } = self.gather("divider", |reader| {
            let mark = match reader.thing()? {
                Thing::Text(mark) => mark,
                Thing::Mark(mark) => mark.to_owned(),
                _ => return None,
            };
            mark.trim()
                .to_owned()
                .given(mark.len() > 2 && !mark.contains(|c: char| c.is_alphanumeric() || c == ','))
        })?;
        let topic = self
            .state
            .topic
            .as_ref()
            .and_then(Thing::kind)
            .filter(|kind| matches!(kind, Kind::Paragraph | Kind::Section));
        let named = head.map(|head| {
            if head.starts_with("para") {
                Kind::Paragraph
            } else {
                Kind::Section
            }
        });
        let kind = topic.or(named).filter(|_| has_cue)?;
        self.state.layout.divider = Some((kind, mark?));
        self.state.topic = Some(kind.into());
        Some(Rule::count(kind, bounds.unwrap_or(Bounds::at_least(2.0))))
    }

    fn placeholders(&mut self) -> Option<Rule> {
        let idiom = self.gather("blank", Self::brackets)?;
        match idiom.mark.as_deref() {
            Some("[ ]") => Rule::count(Kind::Bracketed, idiom.bounds.unwrap_or(Bounds::SOME))
                .given(idiom.head.is_some()),
            _ => wrapped(Kind::Placeholder, idiom),
        }
    }

    fn title(&mut self) -> Option<Rule> {
        wrapped(
            Kind::Title,
            self.gather("title", Self::brackets)
                .filter(|idiom| idiom.mark.as_deref() == Some("<< >>"))?,
        )
    }

    fn quotes(&mut self) -> Option<Rule> {
        let idiom = self.gather("quotes", |reader| {
            let is_shown = matches!(reader.spelling(), "..." | "…") && reader.is_at("quoted");
            let is_quote = matches!(reader.thing()?, Thing::Mark(mark) if mark.starts_with('"'))
                || reader.since(reader.state.at - 1).trim_matches(['\'', '`']) == "\"";
            String::new().given(is_quote || is_shown)
        })?;
        Rule::Wrapped(["\"", "\"", "“", "”"].map(str::to_owned).to_vec()).given(idiom.has_cue)
    }

    fn postscript(&mut self) -> Option<Rule> {
        let idiom = self.gather("postscript", |reader| postscript_marker(&reader.word()?))?;
        let thing = Thing::Postscript(idiom.mark?);
        let rules = vec![
            Rule::count(thing.clone(), Bounds::SOME),
            Rule::Starts(thing).negated_if(true),
        ];
        Rule::All(rules).given(
            (idiom.head.is_some() || !idiom.has_cue)
                && idiom.bounds.is_none_or(|n| n.contains(1.0) && n.min > 0.0),
        )
    }

    fn ending(&mut self) -> Option<Rule> {
        let idiom = self.gather("ending", |reader| {
            match reader.is_at("quoted") && !reader.sees(|reader| reader.series(false)) {
                true => reader.thing().and_then(|thing| {
                    if let Thing::Text(words) = thing {
                        Some(words)
                    } else {
                        None
                    }
                }),
                false => None,
            }
        })?;
        Rule::Ends(Thing::Text(idiom.mark?)).given(idiom.has_cue)
    }

    /// "A code fence is fine", which is all that may stand round JSON.
    fn fence(&mut self) -> Option<Rule> {
        let idiom = self.gather("fence", |reader| {
            let is_ticks = reader.spelling().starts_with("``") || reader.spelling() == "`";
            let thing = reader.thing().filter(|thing| {
                is_ticks || thing.is(&[Kind::CodeBlock]) || *thing == Thing::Mark("`")
            });
            reader.takes_mark("json");
            thing.map(|_| String::new())
        })?;
        self.state.layout.allows_fence = true;
        Rule::MET.given(idiom.has_cue)
    }

    /// Brackets that are named, or shown round an example. Returns the two, with a space between.
    fn brackets(&mut self) -> Option<String> {
        if let Some(term) = self.take("pair") {
            return Some(term.value.to_owned());
        }
        self.takes_mark("square");
        if self.takes_mark("bracketed") || self.takes_mark("bracket") {
            return Some("[ ]".to_owned());
        }
        let (start, is_quoted) = (self.state.at, self.is_at("quoted"));
        let first = self.spelling().to_owned();
        let (open, close) = [("<<", ">>"), ("[", "]"), ("<", ">")]
            .into_iter()
            .find(|(open, _)| first.starts_with(open))?;
        self.state.at += 1 + if is_quoted {
            0
        } else {
            self.rest()
                .iter()
                .take(8)
                .position(|token| token.key == close)?
        };
        let shown = if is_quoted { &first } else { self.since(start) };
        format!("{open} {close}").given(shown.ends_with(close))
    }

    /// Takes as many words as make a whole clause with the mark in it.
    fn gather(&mut self, class: &str, mark: fn(&mut Self) -> Option<String>) -> Option<Idiom> {
        let words = IDIOMS.get(class)?;
        let (mut idiom, mut whole, mut awaits_head) = (Idiom::default(), None, false);
        loop {
            let (start, term) = (self.state.at, words.find(self.rest()));
            if let Some(found) = self.attempt(|reader| {
                mark(reader)
                    .filter(|found| idiom.mark.as_ref().is_none_or(|earlier| earlier == found))
            }) {
                idiom.mark = Some(found);
                // An example may be its own head, as in "a <<title>>".
                let shown = tokens::split(
                    self.since(start)
                        .trim_matches(['"', '\'', '`', '<', '>', '[', ']']),
                );
                if shown.len() == 1 && words.find(&shown).is_some_and(|term| term.value == "head") {
                    (idiom.head, awaits_head) = (idiom.head.or(Some(String::new())), false);
                }
            } else if let Some(bounds) = self.attempt(|reader| {
                reader.amount().filter(|n| {
                    idiom.bounds.is_none()
                        && term.is_none()
                        && (*n != Bounds::ONE || idiom.head.is_none())
                })
            }) {
                let is_counted = idiom.head.is_some() && self.takes("of-them times");
                (idiom.bounds, awaits_head) = (Some(bounds), !is_counted);
            } else if let Some(term) = term {
                self.state.at += term.length;
                idiom.has_cue |= term.value == "cue";
                if term.value == "head" {
                    idiom.head.get_or_insert(self.since(start).to_lowercase());
                    if std::mem::take(&mut awaits_head) {
                        idiom.bounds = idiom.bounds.map(|bounds| self.limit_after(bounds));
                    }
                }
            } else if self.takes("filler a the whole total genre")
                || !awaits_head && self.takes("be has with in of that format colon open close")
            {
                idiom.has_cue |= self.since(start).ends_with("into");
            } else if !(idiom.head.is_some() || idiom.mark.is_some())
                || !self.takes("comma")
                || idiom.mark.is_some()
                    && (idiom.head.is_some() || idiom.has_cue)
                    && !self.is_at("such-as")
                    && words.find(self.rest()).is_none_or(|term| term.length < 3)
            {
                break;
            }
            if idiom.mark.is_some()
                && !awaits_head
                && self.is_at("comma and then stop done")
                && !self.sees(|reader| reader.take("comma and").and_then(|_| reader.take("quoted")))
            {
                whole = Some((idiom.clone(), self.state.at));
            }
        }
        let (idiom, end) = whole?;
        self.state.at = end;
        Some(idiom)
    }
}

fn wrapped(kind: Kind, idiom: Idiom) -> Option<Rule> {
    let marks = idiom.mark?.split(' ').map(str::to_owned).collect();
    Rule::Count(
        kind.into(),
        idiom.bounds.unwrap_or(Bounds::SOME),
        vec![Rule::Wrapped(marks)],
    )
    .given(idiom.head.is_some())
}
