//! Reads what is said of a text as a whole: its case, its wrapping, its opening and its ending.

use super::cursor::Reader;
use super::demand::{Given, Lead, main_rule};
use super::names::Names;
use super::noun::{Noun, short};
use super::wording::literal;
use crate::judge::offline::format::find::blanks;
use crate::judge::offline::format::rule::{Bounds, Kind, Place, Rule, STYLES, Size, Thing};

impl Reader<'_> {
    pub fn quality(&mut self, lead: &Lead) -> Option<Rule> {
        if let Some(rule) = self.attempt(|reader| reader.wrapped(lead)) {
            return Some(rule);
        }
        // In "the first starts with A and the second with B", the verb is not said again.
        if let (Some(Place::Nth(..)), Some(Rule::Within(Place::Nth(..), before))) =
            (&self.state.scope, &self.state.previous)
            && lead.0 == ["with"]
            && let verb @ (Rule::Starts(_) | Rule::Ends(_)) = main_rule(before)
        {
            return self.edge(matches!(verb, Rule::Starts(_)), false);
        }
        if lead.has("format") && self.is_at("quoted") && !blanks(self.spelling()).is_empty() {
            let template = self.word()?;
            let mut start = 0;
            let ends = blanks(&template)
                .into_iter()
                .chain(Some(template.len()..template.len()));
            let fixed = ends.filter_map(|blank| {
                template.get(std::mem::replace(&mut start, blank.end)..blank.start)
            });
            return Some(Rule::Template(fixed.map(str::to_owned).collect()));
        }
        let term =
            self.take("start end case capitalised short english plain prose spelt topic thing")?;
        let none = |kind: Kind| Rule::count(kind, Bounds::exactly(0.0));
        let is_adjective = self.is_at("thing");
        Some(match (term.class, term.value) {
            ("start" | "end", _) => return self.edge(term.class == "start", lead.has("not")),
            ("topic", _) => return self.mention(lead.has("not")),
            ("plain", _) => Rule::All(vec![
                none(Kind::Markdown),
                Rule::Only(Kind::Json.into()).negated_if(true),
            ]),
            ("spelt", _) => none(Kind::Digit),
            ("english", _) => Rule::English,
            _ if is_adjective => return None,
            // "Not in all caps" is about the whole, and "no all caps" about each word.
            ("case", "upper") if lead.has("any") || lead.has("not") && !lead.has("in be") => {
                let such = vec![
                    Rule::Case("upper"),
                    Rule::count(Kind::Letter, Bounds::at_least(2.0)),
                ];
                Rule::Count(Kind::Word.into(), Bounds::SOME, such)
            }
            ("case", case) => Rule::Case(case),
            ("capitalised", _)
                if lead.has("not") && self.state.scope.is_none() && self.state.topic.is_none() =>
            {
                Rule::count(Kind::Capital, Bounds::SOME)
            }
            ("capitalised", _) => Rule::Starts(Kind::Capital.into()),
            ("short", _) if !self.is_at("opening closing") => {
                if self.state.last.is_none() {
                    self.own_noun();
                }
                short(self.scoped().or(self.state.topic.as_ref()))
            }
            ("prose", _) if !lead.has("not") || lead.has("be in") => Rule::All(vec![
                none(Kind::List),
                none(Kind::Table),
                none(Kind::CodeBlock),
                Rule::Only(Kind::Json.into()).negated_if(true),
            ]),
            // "No capitals" counts them, but "not in capitals" is about the whole.
            (_, "capital letter" | "lower-case letter")
                if !lead.has("a")
                    && (!lead.has("not") || lead.has("in be all only") && !lead.has("any")) =>
            {
                let is_counted = self.sees(|reader| {
                    reader
                        .reach("not free count")
                        .filter(|_| reader.is_at_joint() || reader.is_at("allowed filler be has"))
                }) || self.sees(Self::times);
                Rule::Case(if term.value == "capital letter" {
                    "upper"
                } else {
                    "lower"
                })
                .given(!is_counted)?
            }
            (_, name) if lead.has("in be") && !lead.has("a has not") => Rule::Only(
                Thing::from(Kind::named(name)?)
                    .given(Kind::named(name).is_some_and(|kind| STYLES.contains(&kind)))?,
            ),
            _ => return None,
        })
    }

    fn mention(&mut self, is_negated: bool) -> Option<Rule> {
        let lead = self.attempt(|reader| {
            reader.lead().filter(|lead| {
                !lead.has("not only may allowed") && reader.is_at("quoted keyword thing")
            })
        });
        match lead {
            Some(mut lead) => {
                lead.0
                    .extend(["has"].into_iter().chain(is_negated.then_some("not")));
                self.wording(&lead)
            }
            None => self.subject(),
        }
    }

    fn wrapped(&mut self, lead: &Lead) -> Option<Rule> {
        if self.takes("quotation") {
            return Some(Rule::Wrapped(
                ["\"", "\"", "“", "”"].map(str::to_owned).to_vec(),
            ));
        }
        let is_said = self.takes("wrapped between both-ends") | self.takes_mark("within");
        self.skip("filler whole total genre the in with a be of format all");
        self.attempt(|reader| {
            reader
                .take("n")
                .filter(|term| term.value == "2" && reader.is_at("pair"))
        });
        let (term, open) = (self.term(), self.spelling().to_owned());
        let marks: Vec<String> = match term.class {
            "pair" if is_said || lead.has("in") => {
                term.value.split(' ').map(str::to_owned).collect()
            }
            "mark" if is_said => vec![term.value.split(' ').next()?.to_owned(); 2],
            "quoted"
                if open.starts_with('<')
                    && open.ends_with('>')
                    && !open.starts_with("<<")
                    && (is_said || lead.has("in") && !lead.has("format")) =>
            {
                vec![open.clone(), open.replacen('<', "</", 1)]
            }
            "symbol" | "quoted" if open.starts_with("<<") && (is_said || lead.has("in")) => {
                vec!["<<".to_owned(), ">>".to_owned()]
            }
            "thing" if is_said => {
                return self
                    .noun()
                    .filter(|noun| {
                        noun.bounds.is_none_or(|n| n == Bounds::ONE) && noun.such.is_empty()
                    })
                    .map(|noun| self.fenced(noun.thing));
            }
            _ => return None,
        };
        self.state.at += term.length;
        // The marks may be shown as well as named: "double angle brackets (<< >>)".
        while self
            .attempt(|reader| {
                reader.skip("open comma and such-as");
                let shown = reader.spelling().replace(' ', "");
                let (open, close) = (marks.first()?, marks.get(1)?);
                let is_shown = shown == *open
                    || shown == *close
                    || (shown.starts_with(open) && shown.ends_with(close));
                reader.state.at += 1;
                if shown == *open && open != close {
                    let inside = reader
                        .rest()
                        .iter()
                        .take(6)
                        .position(|token| token.key == *close);
                    reader.state.at += inside.map_or(0, |inside| inside + 1);
                }
                is_shown.then_some(())
            })
            .is_some()
        {}
        self.takes_mark("tag");
        Some(Rule::Wrapped(marks))
    }

    fn fenced(&mut self, thing: Thing) -> Rule {
        self.state.layout.allows_fence |= thing.is(&[Kind::CodeBlock]);
        Rule::Only(thing)
    }

    /// What follows "starts with" or "ends with".
    fn edge(&mut self, is_start: bool, is_negated: bool) -> Option<Rule> {
        let Some(rule) = self.attempt(|reader| reader.edge_thing(is_start, is_negated)) else {
            self.state.is_at_edge = true;
            let deed = self.deed();
            self.state.is_at_edge = false;
            return Some(deed?.within(if is_start {
                Place::Opening
            } else {
                Place::Closing
            }));
        };
        let followed = self.attempt(|reader| {
            let Rule::Any(openings) = &rule else {
                return None;
            };
            let next = reader.sequel().filter(|_| !is_negated)?;
            let followed = |opening: &Rule| match main_rule(opening) {
                Rule::Starts(first) if first.size() < Size::Sentence => Some(Rule::All(vec![
                    opening.clone(),
                    next.clone().within(Place::After(first.clone())),
                ])),
                _ => None,
            };
            openings.iter().map(followed).collect()
        });
        Some(followed.map_or(rule, Rule::Any))
    }

    /// The "followed by a colon" of "a bold label followed by a colon".
    fn sequel(&mut self) -> Option<Rule> {
        let mut rules = Vec::new();
        while let Some(rule) = self.attempt(|reader| {
            reader.takes("comma");
            reader.take("then").or_else(|| {
                reader.take("and").filter(|_| {
                    !rules.is_empty()
                        || reader.sees(|reader| reader.take("a").and_then(|_| reader.take("mark")))
                })
            })?;
            let lead = reader
                .lead()
                .filter(|lead| !lead.has("not may allowed has"))?;
            let noun = reader.noun().filter(|noun| {
                noun.thing.size() <= Size::Sentence && !noun.thing.is(&[Kind::BlankLine])
            })?;
            match noun.thing.size() < Size::Sentence && noun.bounds.is_none() && rules.is_empty() {
                true => Rule::Starts(noun.thing).given(noun.such.is_empty()),
                false => reader.closed(noun, &lead, false),
            }
        }) {
            rules.push(rule);
        }
        let is_read = !rules.is_empty();
        Rule::all(rules).given(is_read)
    }

    fn edge_thing(&mut self, is_start: bool, is_negated: bool) -> Option<Rule> {
        let (edge, place): (fn(Thing) -> Rule, _) = if is_start {
            (Rule::Starts, Place::Opening)
        } else {
            (Rule::Ends, Place::Closing)
        };
        let start = self.state.at;
        self.skip("of the whole total filler genre");
        if self.since(start).starts_with("of") || self.since(start).is_empty() {
            self.takes("comma");
        }
        let lead = self.lead().filter(|lead| !lead.has("not may allowed"))?;
        self.attempt(|reader| reader.take("exactly").filter(|_| !reader.is_at("n")));
        if let Some(word) = self.attempt(|reader| reader.series(false)) {
            return Some(edge(Thing::Series(word)));
        }
        if let Some(Names { names, is_choice }) =
            self.attempt(|reader| reader.own_words(&lead, true))
        {
            self.attempt(|reader| {
                reader
                    .take("keyword thing")
                    .filter(|term| term.value == "line" || term.class == "keyword")
            });
            let is_choice = is_choice || is_negated || names.len() == 1;
            return is_choice
                .then(|| Rule::Any(names.into_iter().map(|name| edge(literal(name))).collect()));
        }
        if let Some(rule) = self.attempt(|reader| reader.content(&lead)) {
            return Some(rule.within(place));
        }
        let rule = |noun: Noun| match (
            noun.thing.is(&[Kind::Sentence, Kind::Paragraph]),
            noun.bounds,
        ) {
            (true, bounds) => Rule::Count(noun.thing, bounds.unwrap_or(Bounds::SOME), noun.such)
                .within(place.clone()),
            (false, bounds) => {
                let bounds = bounds.filter(|n| *n != Bounds::ONE || !noun.thing.is(&[Kind::Line]));
                let count = bounds.map(|bounds| Rule::count(noun.thing.clone(), bounds));
                let such = noun
                    .such
                    .into_iter()
                    .map(|rule| rule.within(Place::Nth(noun.thing.clone(), usize::from(is_start))));
                Rule::all(
                    [edge(noun.thing.clone())]
                        .into_iter()
                        .chain(count)
                        .chain(such)
                        .collect(),
                )
            }
        };
        let mut nouns = self.nouns(is_negated)?;
        if let [noun] = &mut nouns[..]
            && noun.thing.size() >= Size::Sentence
        {
            self.qualities(noun);
        }
        Some(Rule::Any(nouns.into_iter().map(rule).collect()))
    }
}
