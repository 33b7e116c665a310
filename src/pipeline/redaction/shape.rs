//! Which fields of our own documents are safe to leave unredacted.
//!
//! A field that is not listed is redacted, so a new one cannot escape. A mark holds only at its
//! own place: a user's data may have a field called `kind` too.

use serde_json::Value;

/// A number this long may be a phone, card or id number.
pub const LONG_NUMBER: u64 = 100_000;

/// Of a list, it is the shape of each item.
pub enum Shape {
    /// Words or figures of our own.
    Safe,
    /// A user's value, where even the names of fields may be private.
    Data,
    /// An object whose fields we named. Those that are not listed hold data.
    Ours(&'static [(&'static str, Shape)]),
}

use Shape::{Data, Ours, Safe};

const FINDING: Shape = Ours(&[
    ("kind", Safe),
    ("start", Safe),
    ("end", Safe),
    (
        "evidence",
        Ours(&[("start", Safe), ("end", Safe), ("line", Safe)]),
    ),
]);

const VERDICT: Shape = Ours(&[
    ("outcome", Safe),
    ("threshold", Safe),
    ("thresholdSource", Safe),
    ("judge", Safe),
    ("findings", FINDING),
    ("parts", FINDING),
    ("edits", Safe),
    ("latencyMs", Safe),
    ("usage", Safe),
    ("failureReason", Safe),
    ("backoffMs", Safe),
    ("exchanges", Ours(&[("judge", Safe)])),
]);

const STACK: Shape = Ours(&[("file", Safe), ("line", Safe), ("column", Safe)]);

/// A static, since a cause is a problem too.
static PROBLEM_FIELDS: [(&str, Shape); 3] = [
    ("code", Safe),
    ("stack", STACK),
    ("cause", Ours(&PROBLEM_FIELDS)),
];

const PROBLEM: Shape = Ours(&PROBLEM_FIELDS);

const REPLY: Shape = Ours(&[("role", Safe), ("tools", Ours(&[]))]);

const FEEDBACK: Shape = Ours(&[
    ("score", Safe),
    ("verdict", VERDICT),
    ("reply", REPLY),
    ("expectation", Safe),
]);

const ASSERTION: Shape = Ours(&[
    ("matcher", Safe),
    ("kind", Safe),
    ("arguments", Ours(&[])),
    ("verdict", VERDICT),
    ("error", PROBLEM),
    ("spent", Safe),
    ("reply", REPLY),
]);

const SAMPLE: Shape = Ours(&[
    ("status", Safe),
    ("error", PROBLEM),
    ("assertions", ASSERTION),
    ("reply", REPLY),
    ("feedback", FEEDBACK),
    (
        "calls",
        Ours(&[
            ("source", Safe),
            ("usage", Safe),
            ("costUsd", Safe),
            ("latencyMs", Safe),
        ]),
    ),
]);

const ATTEMPT: Shape = Ours(&[("errors", PROBLEM), ("samples", SAMPLE), ("passRate", Safe)]);

/// What one assertion shows.
pub const EVALUATION: Shape = Ours(&[("verdict", VERDICT)]);

/// A judge's answer in the cache or a recording.
pub const STORED_ANSWER: Shape = Ours(&[
    ("matcher", Safe),
    ("judge", Safe),
    ("endpoint", Safe),
    ("sealed", Safe),
    ("parts", FINDING),
]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Document {
    /// What one try at a test recorded.
    Attempt,
    /// Any value of the user's.
    Data,
}

impl Document {
    pub(super) fn shape(self) -> &'static Shape {
        match self {
            Self::Attempt => &ATTEMPT,
            Self::Data => &Data,
        }
    }
}

/// The fields of an error in which a runner prints values.
pub const PRINTED: [&str; 4] = ["message", "diff", "expected", "actual"];

/// Takes a text and the name of its field, if that is the user's or one of [`PRINTED`], and gives
/// the text to put there.
type Convert<'a> = dyn FnMut(&str, &str) -> Option<String> + 'a;

impl Shape {
    /// Converts every text and long number that is not safe. Returns whether any changed.
    pub fn convert(&self, value: &mut Value, convert: &mut Convert) -> bool {
        self.convert_in("", value, convert)
    }

    /// Calls `visit` with every list that is not safe.
    pub fn each_list(&self, value: &mut Value, visit: &mut dyn FnMut(&mut [Value])) {
        match (self, value) {
            (Safe, _) => {}
            (_, Value::Array(items)) => {
                visit(items);
                for item in items {
                    self.each_list(item, visit);
                }
            }
            (_, Value::Object(fields)) => {
                for (name, item) in fields {
                    self.of_field(name).each_list(item, visit);
                }
            }
            _ => {}
        }
    }

    fn of_field(&self, name: &str) -> &Self {
        let Ours(marks) = self else { return &Data };
        let mark = marks.iter().find(|(marked, _)| *marked == name);
        mark.map_or(&Data, |(_, shape)| shape)
    }

    /// The parser has limited the depth.
    fn convert_in(&self, field: &str, value: &mut Value, convert: &mut Convert) -> bool {
        let mut changed = false;
        let converted = match (self, &mut *value) {
            (Safe, _) => None,
            (_, Value::String(text)) => convert(text, field),
            (_, Value::Number(number)) => {
                // Past 2^53, JavaScript hands over an integer as a float.
                let large = || {
                    number
                        .as_f64()
                        .filter(|n| (9e15..1e19).contains(n))
                        .map(|n| n as u64)
                };
                let long = number
                    .as_u64()
                    .or_else(large)
                    .filter(|&number| number >= LONG_NUMBER);
                long.and_then(|number| convert(&number.to_string(), field))
            }
            (_, Value::Array(items)) => {
                for item in items {
                    changed |= self.convert_in(field, item, convert);
                }
                None
            }
            (Ours(_), Value::Object(fields)) => {
                for (name, item) in fields {
                    let field = PRINTED.into_iter().find(|printed| printed == name);
                    changed |=
                        self.of_field(name)
                            .convert_in(field.unwrap_or_default(), item, convert);
                }
                None
            }
            (Data, Value::Object(fields)) => {
                for (name, mut item) in std::mem::take(fields) {
                    let renamed = convert(&name, "");
                    changed |= Data.convert_in(&name, &mut item, convert) || renamed.is_some();
                    fields.insert(renamed.unwrap_or(name), item);
                }
                None
            }
            _ => None,
        };
        converted.map(|text| *value = Value::String(text)).is_some() || changed
    }
}
