//! Moves each finding of a record to where its quote stands once the texts are redacted.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

use crate::pii::{Redactor, Shifts, pieces};

pub struct Redacted {
    pub text: String,
    shifts: Shifts,
    units: OnceCell<Vec<u16>>,
}

/// Redacts each distinct text once, since a record repeats its outputs and contexts.
pub struct Texts<'a> {
    pub redactor: &'a mut Redactor,
    done: HashMap<String, Rc<Redacted>>,
}

impl<'a> Texts<'a> {
    pub fn new(redactor: &'a mut Redactor) -> Self {
        let done = HashMap::new();
        Self { redactor, done }
    }

    pub fn get(&mut self, raw: &str) -> Rc<Redacted> {
        if let Some(done) = self.done.get(raw) {
            return done.clone();
        }
        let joined = pieces::has_events(raw).then(|| self.redactor.redact_pieces(raw));
        let (text, shifts) = (self.redactor).redact_recorded(joined.as_deref().unwrap_or(raw));
        let units = OnceCell::new();
        let redacted = Rc::new(Redacted {
            text,
            shifts,
            units,
        });
        self.done.insert(raw.to_owned(), redacted.clone());
        redacted
    }

    /// A string, or each string of a list at its own index.
    fn of(&mut self, value: &Value) -> Vec<Rc<Redacted>> {
        let items = value
            .as_array()
            .map_or(std::slice::from_ref(value), Vec::as_slice);
        let texts = items.iter().map(|item| item.as_str().unwrap_or_default());
        texts.map(|text| self.get(text)).collect()
    }

    /// Call it while `attempt` still holds the texts as they were judged.
    pub fn move_findings(&mut self, attempt: &mut Value) {
        for sample in items(attempt, "samples") {
            for assertion in items(sample, "assertions") {
                let arguments = assertion["arguments"].as_object().into_iter().flatten();
                let mut sources = vec![self.of(&assertion["output"])];
                sources.extend(arguments.map(|(_, argument)| self.of(argument)));
                self.move_verdict(assertion, &sources);
            }
            let sources = [self.of(&sample["output"])];
            for feedback in items(sample, "feedback") {
                let own = feedback.get("output").map(|output| [self.of(output)]);
                self.move_verdict(feedback, own.as_ref().unwrap_or(&sources));
            }
        }
    }

    /// The first of `sources` is the output. Evidence may stand in any of them.
    fn move_verdict(&mut self, owner: &mut Value, sources: &[Vec<Rc<Redacted>>]) {
        let Some(verdict) = owner.get_mut("verdict") else {
            return;
        };
        for list in ["findings", "parts"] {
            for finding in items(verdict, list) {
                self.move_quote(finding, sources.get(..1).unwrap_or_default());
                if let Some(evidence) = finding.get_mut("evidence") {
                    self.move_quote(evidence, sources);
                }
            }
        }
    }

    /// A quote from a text that was not recorded, or was cut, is left with no position.
    fn move_quote(&mut self, quoted: &mut Value, sources: &[Vec<Rc<Redacted>>]) {
        let index = |name| quoted[name].as_u64().unwrap_or_default() as usize;
        let (span, passage) = (index("start")..index("end"), index("passage"));
        let quote = self.get(quoted["quote"].as_str().unwrap_or_default());
        let mut texts = sources.iter().filter_map(|texts| texts.get(passage));
        let place = texts.find_map(|text| text.place(span.clone(), &quote.text));
        let Range { start, end } = place.unwrap_or(0..0);
        for (name, position) in [("start", start), ("end", end)] {
            if let Some(field) = quoted.get_mut(name) {
                *field = position.into();
            }
        }
    }
}

impl Redacted {
    fn place(&self, span: Range<usize>, quote: &str) -> Option<Range<usize>> {
        let span = self.shifts.apply(span);
        let units = self
            .units
            .get_or_init(|| self.text.encode_utf16().collect());
        let there = units.get(span.clone())?.iter().copied();
        there.eq(quote.encode_utf16()).then_some(span)
    }
}

fn items<'a>(owner: &'a mut Value, name: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    owner
        .get_mut(name)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}
