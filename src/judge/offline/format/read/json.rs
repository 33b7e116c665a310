//! Reads a demand for JSON, and what later clauses add to it.

use super::cursor::Reader;
use super::demand::{Given, Lead, main_rule};
use super::lexicon::{JSON, Term};
use crate::judge::offline::format::rule::{Kind, Rule};
use crate::judge::offline::format::shape::Shape;

pub const GLUE: &str = "filler a the be has with of that colon whole total format in";

impl Reader<'_> {
    pub fn json(&mut self, lead: &Lead) -> Option<Rule> {
        let earlier = match self.state.last.as_ref().map(main_rule) {
            Some(Rule::Json(shape)) => Some(shape.clone()),
            Some(Rule::Only(thing)) if thing.is(&[Kind::Json]) => Some(Shape::default()),
            _ => None,
        };
        let earlier = earlier.filter(|_| self.state.scope.is_none());
        if let Some(mut shape) = earlier.clone().filter(|_| lead.has("not")) {
            self.take_json("others")?;
            shape.record()?.is_closed = true;
            self.reaches("allowed");
            // The caller applies the "no".
            return Some(Rule::Json(shape).negated_if(true));
        }
        let start = self.state.at;
        let mut shape = match earlier.clone() {
            // A later clause adds to what was said: "Return JSON. It has the keys a and b."
            Some(shape) => shape,
            None if matches!(self.spelling(), "{" | "[") => {
                let is_json = self.state.last.is_none() || self.mentions("json");
                self.sketch().filter(|_| is_json)?
            }
            None => {
                self.attempt(|reader| reader.take("n").filter(|term| term.value == "1"));
                self.take_json("nested");
                let is_named = self.sees(|reader| reader.take_json("json"))
                    || self
                        .rest()
                        .iter()
                        .take_while(|token| token.key != ".")
                        .any(|token| token.key == "json")
                        && self.sees(|reader| reader.take_json("type"));
                let is_bare = self.sees(|reader| {
                    reader.take_json("type").filter(|term| {
                        matches!(term.value, "object" | "array")
                            && reader.since(start).to_lowercase() == term.value
                    })
                });
                self.take_json("json");
                self.skip("whole total format filler");
                self.attempt(|reader| reader.take("in be").and_then(|_| reader.reach("a")));
                self.attempt(Self::shape)
                    .or(is_named.then(Shape::default))
                    .filter(|_| is_named || is_bare)?
            }
        };
        let is_only = earlier.is_some() && lead.has("only");
        while self
            .attempt(|reader| reader.addition(&mut shape, is_only, earlier.is_some()))
            .is_some()
        {}
        self.attempt(|reader| reader.skip_to_json());
        let is_read =
            self.state.at > start && Some(&shape) != earlier.as_ref() && shape != Shape::default();
        Rule::Json(shape).given(is_read)
    }

    /// The "in JSON" of "an array of strings in JSON".
    fn skip_to_json(&mut self) -> Option<Term> {
        self.skip("in be filler");
        self.take_json("json")
    }

    pub fn take_json(&mut self, class: &str) -> Option<Term> {
        let term = JSON
            .find(self.rest())
            .filter(|term| term.class == class && !self.is_at("done") && !self.is_exhausted())?;
        self.state.at += term.length;
        Some(term)
    }

    pub fn reach_json(&mut self, class: &str) -> Option<Term> {
        self.attempt(|reader| {
            loop {
                if let Some(term) = reader.take_json(class) {
                    return Some(term);
                }
                reader.take(GLUE)?;
            }
        })
    }

    /// Fields, a count or "no other keys", said of `shape` after its type.
    pub fn addition(
        &mut self,
        shape: &mut Shape,
        is_only: bool,
        is_new_clause: bool,
    ) -> Option<()> {
        let start = self.state.at;
        self.skip("comma and");
        let is_joined = self.state.at > start;
        if self.reach_json("closed").is_some() {
            shape.record()?.is_closed = true;
            return Some(());
        }
        if shape.kind == "array" && self.reaches("unique") {
            shape.is_unique = true;
            return Some(());
        }
        if let Some((count, case)) = self.attempt(|reader| {
            reader.skip("filler has with all");
            let (count, case) = (reader.amount(), reader.take("case").map(|term| term.value));
            reader.take_json("field")?;
            let case = case.or_else(|| reader.reach("case").map(|term| term.value));
            (count, case)
                .given((count.is_some() || case.is_some()) && reader.is_at("comma and stop done"))
        }) {
            shape.case = case.or(shape.case);
            if count.is_some() {
                shape.record()?.bounds = count;
            }
            return Some(());
        }
        self.skip("comma that");
        let is_each = self
            .attempt(|reader| {
                reader.reach("each all")?;
                reader.takes_mark("one");
                let _ = reader.take_json("element").or_else(|| {
                    reader.attempt(|reader| {
                        reader
                            .take_json("type")
                            .filter(|term| term.value == "object")
                    })
                });
                (shape.kind == "array"
                    || shape
                        .fields
                        .last()
                        .is_some_and(|field| field.shape.kind == "array"))
                .then_some(())
            })
            .is_some();
        let shape = if is_each && shape.kind != "array" {
            &mut shape.fields.last_mut()?.shape
        } else {
            shape
        };
        if let Some(sketch) = self.attempt(|reader| {
            reader.skip("filler a the be has with of that colon whole total format in such-as");
            reader.sketch()
        }) {
            let target = if is_each || shape.kind == "array" && sketch.kind == "object" {
                shape.element()
            } else {
                shape
            };
            return (target.fields.is_empty()).then(|| *target = sketch);
        }
        if !is_each
            && shape.kind == "array"
            && shape.bounds.is_none()
            && let Some(count) = self.attempt(|reader| {
                reader.skip(GLUE);
                let count = reader.amount()?;
                let is_counted = reader.take_json("element").is_some() || reader.takes("of-them");
                reader
                    .limit_after(count)
                    .given(is_counted || reader.is_at_joint())
            })
        {
            shape.bounds = Some(count);
            return Some(());
        }
        let lead = self.attempt(|reader| {
            let start = reader.state.at;
            reader.skip("filler be has with that colon whole total open of");
            Some(reader.since(start).to_owned())
        })?;
        // With no word to bring them in, only names that are plainly fields are taken for them.
        let needs_proof = (is_new_clause || is_joined || lead.is_empty()) && !is_each;
        let mut record = shape.clone();
        self.fields(record.record()?, is_only, needs_proof)?;
        *shape = record;
        Some(())
    }
}
