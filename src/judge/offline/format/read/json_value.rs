//! Reads what one JSON value is to be, from words or from a sketch such as `{ id: number }`.

use super::cursor::Reader;
use super::demand::Given;
use super::lexicon::JSON;
use super::names::Names;
use super::tokens;
use crate::judge::offline::format::rule::Bounds;
use crate::judge::offline::format::shape::{Field, Shape};

impl Reader<'_> {
    /// One thing that is said of a value: its type, its range or what it may be.
    pub fn refinement(&mut self, shape: &mut Shape, is_bracketed: bool) -> Option<()> {
        let start = self.state.at;
        while !self.sees(Self::scalar)
            && (self.take_json("typed").is_some()
                || self.takes("filler a be has that colon either with of"))
        {}
        let is_linked = is_bracketed || self.state.at > start;
        if self.take_json("filled").is_some() {
            shape.is_filled = true;
        } else if self.take_json("nullable").is_some() {
            shape.is_nullable = true;
        } else if shape.kind.is_empty()
            && let Some(read) = self.attempt(|reader| reader.shape().or_else(|| reader.sketch()))
        {
            *shape = Shape {
                is_filled: shape.is_filled || read.is_filled,
                is_nullable: shape.is_nullable || read.is_nullable,
                ..read
            };
            if shape.kind == "object"
                || shape
                    .element
                    .as_ref()
                    .is_some_and(|element| element.kind == "object")
            {
                let was_nested = std::mem::replace(&mut self.state.is_nested, true);
                while self
                    .attempt(|reader| {
                        reader
                            .addition(shape, false, false)
                            .filter(|()| is_bracketed || !reader.is_at("close"))
                    })
                    .is_some()
                    && is_bracketed
                {}
                self.state.is_nested = was_nested;
            }
        } else if let Some(bounds) =
            self.attempt(|reader| reader.amount().filter(|_| shape.bounds.is_none()))
        {
            let unit = self.take_json("element").map(|_| "array").or_else(|| {
                self.attempt(|reader| {
                    reader
                        .take("thing")
                        .filter(|term| term.value == "character")
                })
                .map(|_| "string")
            });
            let kind = unit.unwrap_or(if shape.kind == "integer" {
                "integer"
            } else {
                "number"
            });
            (shape.kind.is_empty() || shape.kind == kind).then_some(())?;
            (shape.kind, shape.bounds) = (kind, Some(self.limit_after(bounds)));
        } else {
            let is_announced = self.takes("one-of") || self.take_json("enum").is_some();
            self.skip("the filler colon of");
            let is_quoted = self.is_at("quoted") || self.spelling() == "[";
            let is_constant = matches!(self.spelling(), "true" | "false");
            let names = match is_constant {
                true => Names {
                    names: vec![self.word()?],
                    is_choice: true,
                },
                false => self.choices(is_announced || is_bracketed)?,
            };
            (shape.values.is_empty()
                && (is_announced || is_linked && (is_quoted || names.is_choice)))
                .then_some(())?;
            shape.values = names.names;
        }
        Some(())
    }

    /// Outside brackets, a comma leads to the next field unless an "or" closes the list.
    fn choices(&mut self, is_list: bool) -> Option<Names> {
        let start = self.state.at;
        let list = self.attempt(|reader| {
            let mut names = reader
                .names(|reader| reader.keyword().filter(|_| !reader.is_at("be filler has")))?;
            names.is_choice |= reader.since(start).contains('|')
                || is_list && names.names.len() > 1 && reader.since(start).starts_with(['"', '\'']);
            let has_and = reader.since(start).contains(" and ");
            (!has_and && (names.is_choice || is_list)).then_some(names)
        });
        list.or_else(|| {
            Some(Names {
                names: vec![self.quoted()?],
                is_choice: false,
            })
        })
    }

    fn letter_case(&mut self) -> Option<&'static str> {
        let term = self.take("case thing")?;
        match term.value {
            "capital letter" => Some("upper"),
            "lower-case letter" => Some("lower"),
            case => case.given(term.class == "case"),
        }
    }

    pub fn scalar(&mut self) -> Option<Shape> {
        self.attempt(|reader| {
            let is_filled = reader.take_json("filled").is_some();
            let is_nullable = reader.take_json("nullable").is_some();
            reader.skip_json(&["nested", "json"]);
            let text_case = reader.attempt(Self::letter_case);
            let bounds = reader.take_json("sign").map(|sign| {
                Bounds::at_least(if sign.value.is_empty() {
                    0.0
                } else {
                    f64::MIN_POSITIVE
                })
            });
            let kind = reader.take_json("type")?.value;
            Shape {
                is_filled,
                is_nullable,
                bounds,
                text_case,
                ..Shape::of(kind)
            }
            .given(bounds.is_none() || matches!(kind, "number" | "integer"))?
            .given(text_case.is_none() || kind == "string")
        })
    }

    /// "String", "array of 3 numbers", "string[]", "number or null".
    pub fn shape(&mut self) -> Option<Shape> {
        let mut shape = self.scalar()?;
        while self
            .attempt(|reader| (reader.takes_mark("[") && reader.takes_mark("]")).then_some(()))
            .is_some()
        {
            shape = Shape::array_of(shape);
        }
        if shape.kind == "array"
            && let Some(element) = self.attempt(Self::type_argument)
        {
            shape = Shape::array_of(element);
        }
        if self
            .attempt(|reader| {
                reader
                    .take_json("type")
                    .filter(|term| term.value == "array")
            })
            .is_some()
        {
            shape = Shape::array_of(shape);
        }
        if shape.kind == "array"
            && shape.element.is_none()
            && let Some((bounds, element)) = self.attempt(|reader| {
                reader.take("of has with")?;
                let bounds = reader.amount();
                reader.takes("only");
                let element = reader.shape().or_else(|| reader.sketch())?;
                reader.take_json("element");
                Some((bounds, element))
            })
        {
            (shape.bounds, shape.element) = (bounds, Some(Box::new(element)));
        }
        shape.is_nullable |= self
            .attempt(|reader| {
                (reader.takes("or") || reader.takes_mark("|")).then_some(())?;
                reader.take_json("type").filter(|term| term.value == "null")
            })
            .is_some();
        Some(shape)
    }

    /// The end of `list[str]` or `Array<string>`.
    fn type_argument(&mut self) -> Option<Shape> {
        let close = if self.takes_mark("[") {
            "]"
        } else {
            ">".given(self.takes_mark("<"))?
        };
        self.shape().filter(|_| self.takes_mark(close))
    }

    pub fn sketch(&mut self) -> Option<Shape> {
        if self.takes_mark("[") {
            let element = self.sketched_value()?;
            self.takes("comma");
            self.takes_mark("...");
            return Shape::array_of(element).given(self.takes_mark("]"));
        }
        let mut shape = Shape::of("object").given(self.takes_mark("{"))?;
        while !self.takes_mark("}") {
            let name = self.word()?;
            let is_optional = self.takes_mark("?");
            let value = if self.takes("colon") {
                self.sketched_value()?
            } else {
                Shape::default()
            };
            shape.add(Field {
                name,
                is_optional,
                shape: value,
            });
            self.skip("comma stop");
        }
        Some(shape)
    }

    /// A sketch gives a type, a choice of strings, or an example of which only the type counts.
    fn sketched_value(&mut self) -> Option<Shape> {
        if let Some(shape) = self
            .attempt(Self::shape)
            .or_else(|| self.attempt(Self::sketch))
        {
            return Some(shape);
        }
        if self.takes_mark("...") {
            return Some(Shape::default());
        }
        let kind = match self.term().class {
            "n" => "number",
            "quoted" => "string",
            _ => "boolean".given(matches!(self.spelling(), "true" | "false"))?,
        };
        let mut values = vec![self.word()?];
        while self.takes_mark("|") {
            values.push(self.word()?);
        }
        if let [example] = &values[..] {
            let named = JSON
                .find(&tokens::split(example.trim_matches(['<', '>'])))
                .filter(|term| term.class == "type" && !example.contains(' '));
            return Shape::of(named.map_or(kind, |term| term.value)).given(!example.contains('|'));
        }
        Some(Shape {
            values,
            ..Shape::of(kind)
        })
    }
}
