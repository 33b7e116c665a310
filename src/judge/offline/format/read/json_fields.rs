//! Reads the fields of a JSON object: "id (number), an optional name, and tags as a list".

use super::cursor::Reader;
use super::demand::Given;
use super::json::GLUE;
use crate::judge::offline::format::rule::Bounds;
use crate::judge::offline::format::shape::{Field, Shape};

impl Reader<'_> {
    pub fn fields(
        &mut self,
        record: &mut Shape,
        is_only: bool,
        mut needs_proof: bool,
    ) -> Option<()> {
        let (mut is_optional, mut count, mut shared) = (false, None, None);
        record.is_closed |= is_only;
        let header = self.attempt(|reader| {
            let mut is_closed = false;
            loop {
                count = count.or_else(|| reader.amount());
                is_optional |= reader.take_json("optional").is_some();
                is_closed |= reader.takes("only exactly");
                if reader.take_json("field").is_some() {
                    reader.skip("named colon be open only");
                    let _ =
                        reader.takes_mark("—") || reader.takes_mark("–") || reader.takes_mark("-");
                    return is_closed.given(!reader.is_at("comma and stop done"));
                }
                if shared.is_none()
                    && let Some(term) = reader.take_json("type")
                {
                    shared = Some(Shape::of(term.value));
                } else if reader.take_json("nested").is_none()
                    && !reader.takes("filler the a only exactly")
                    && count.is_none_or(|_| !reader.sees(|reader| reader.take_json("field")))
                {
                    return None;
                }
            }
        });
        match header {
            Some(is_closed) => {
                (record.is_closed, needs_proof) = (record.is_closed || is_closed, false)
            }
            None => {
                (is_optional, shared) = (false, None);
                record.is_closed |= self.takes("only exactly");
                count = self.attempt(|reader| reader.amount().filter(|n| *n == Bounds::ONE));
            }
        }
        record.bounds = count.or(record.bounds);
        let (mut read, mut is_over) = (0, false);
        while let Some(mut field) = self.attempt(|reader| {
            let has_comma =
                reader.takes("comma") || reader.takes_mark("¶") || reader.takes_mark(";");
            let has_and = reader.takes("and");
            let is_new_sentence = reader.since(reader.state.at.saturating_sub(1)) == ";";
            let is_known = record
                .fields
                .iter()
                .any(|field| field.name == reader.spelling());
            let field = reader
                .field((needs_proof && read == 0 || is_over || is_new_sentence) && !is_known)
                .filter(|_| read == 0 || has_comma || has_and)?;
            is_over |= has_and;
            Some(field)
        }) {
            field.is_optional |= is_optional;
            if field.shape == Shape::default() {
                field.shape = shared.clone().unwrap_or_default();
            }
            record.add(field);
            read += 1;
        }
        // "Name and city, both strings".
        if let Some(shape) = self.attempt(|reader| {
            reader.skip("comma open that be");
            (reader.takes("all") || reader.takes_mark("both")).then_some(())?;
            reader.skip(GLUE);
            reader.shape()
        }) {
            record
                .fields
                .iter_mut()
                .for_each(|field| field.shape = shape.clone());
        }
        record.is_closed |= self
            .attempt(|reader| reader.take("only").filter(|_| reader.is_at_joint()))
            .is_some();
        (read > 0).then_some(())
    }

    /// "id (number)", "a string field called name", "an optional `tags` array".
    fn field(&mut self, needs_proof: bool) -> Option<Field> {
        self.attempt(|reader| {
            reader
                .take("a the that")
                .filter(|_| !reader.is_at("comma and colon open stop done"))
        });
        self.takes("the");
        if self.state.is_nested && self.rest().first()?.key == "top" {
            return None;
        }
        let is_optional = self
            .attempt(|reader| {
                reader
                    .take_json("optional")
                    .filter(|_| !reader.is_at("comma and colon stop done"))
            })
            .is_some();
        self.skip_json(&["required", "nested"]);
        let typed = self.attempt(|reader| {
            let shape = reader.scalar()?;
            let has_noun = reader.take_json("field").is_some();
            reader.takes("named");
            let is_name_next = !reader.is_at("with of be that has in")
                && !reader.sees(|reader| {
                    reader.take_json("type").filter(|term| {
                        !has_noun && matches!(term.value, "array" | "object" | "string")
                    })
                });
            reader.attempt(|reader| {
                reader
                    .field_named(is_optional, Some(shape), false)
                    .filter(|_| is_name_next)
            })
        });
        typed.or_else(|| {
            let has_noun = self
                .attempt(|reader| {
                    reader.take_json("field").and_then(|_| {
                        reader
                            .takes("named")
                            .then_some(())
                            .or(reader.is_at("quoted unknown").then_some(()))
                    })
                })
                .is_some();
            self.field_named(is_optional, None, needs_proof && !has_noun)
        })
    }

    pub fn skip_json(&mut self, classes: &[&str]) {
        while classes.iter().any(|class| self.take_json(class).is_some()) {}
    }

    fn field_named(
        &mut self,
        mut is_optional: bool,
        before: Option<Shape>,
        needs_proof: bool,
    ) -> Option<Field> {
        let is_quoted = self.is_at("quoted");
        let is_operator = self.is_at("not each all only nothing-else no-preamble nothing-after manner case n and or sorted unique with that be plain condition") && !self.sees(|reader| reader.word().and_then(|_| reader.take("colon open")));
        let name = self.word().filter(|_| !is_operator)?;
        let after = self.state.at;
        self.take_json("field");
        is_optional |= self.take_json("optional").is_some();
        let mut shape = before.clone().unwrap_or_default();
        let mut is_open = false;
        while self
            .attempt(|reader| {
                let opens = !is_open && reader.takes("open");
                if is_open {
                    reader.skip("comma and");
                } else if !opens {
                    let _ =
                        reader.takes_mark("-") || reader.takes_mark("—") || reader.takes_mark("–");
                }
                if reader.reach_json("optional").is_some() {
                    is_optional = true;
                } else if reader.reach_json("required").is_none() {
                    reader.refinement(&mut shape, is_open || opens)?;
                }
                is_open = (is_open || opens) && !reader.takes("close");
                Some(())
            })
            .is_some()
        {}
        let is_proven = is_quoted || before.is_some() || self.state.at > after;
        let is_ended = self.is_at("comma and stop done close only that")
            || self.spelling() == "}"
            || (is_proven || !needs_proof)
                && (self.is_at("not nothing-else in wrapped with open")
                    || self.sees(|reader| reader.take_json("closed")));
        Field {
            name,
            is_optional,
            shape,
        }
        .given(!is_open && is_ended && (is_proven || !needs_proof))
    }
}
