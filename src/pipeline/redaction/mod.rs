//! The redactor of one test.
//!
//! A value found in one of a test's texts is hidden in all of them, under one placeholder, so a
//! name that a check found in the output is gone from the input, the errors, later verdicts and
//! the judge's stored answers too. Each method that redacts returns whether anything changed.

mod found;
mod positions;
mod shape;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use crate::host::Host;
use crate::judge;
use crate::pii::secret_names::{each_secret, leave_out_secrets};
use crate::pii::{self, Redactor, cue, pieces};
pub use found::private_values;
use positions::Texts;
use shape::PRINTED;
pub use shape::{Document, LONG_NUMBER};

/// What is known of a test's texts besides their words.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Knowledge {
    /// Only read, never returned, such as the whole of a value that a message has cut short.
    pub hints: Vec<String>,
    /// The kind and value of what checks found.
    pub found: Vec<(String, String)>,
    /// Keys that no configuration holds, such as that of a LangSmith client.
    pub keys: Vec<String>,
    /// The layers of each configuration in use. PII is kept only if all of them say so.
    #[tsify(type = "unknown[][]")]
    pub configs: Vec<Vec<Value>>,
}

pub struct TestRedactor {
    redactor: Redactor,
    /// None until a configuration is known.
    keeps_pii: Option<bool>,
    found: Vec<(String, String)>,
    hints: Vec<String>,
}

impl Default for TestRedactor {
    fn default() -> Self {
        Self {
            redactor: Redactor::new(&[], false),
            keeps_pii: None,
            found: Vec::new(),
            hints: Vec::new(),
        }
    }
}

impl TestRedactor {
    pub fn learn(&mut self, known: Knowledge, host: &dyn Host) {
        let secrets = judge::secrets(known.configs.iter().flatten(), host);
        self.redactor.add_secrets(secrets.iter().chain(&known.keys));
        let mut learnt = self.found.len();
        for layers in &known.configs {
            let keeps = self.keeps_pii != Some(false) && keeps_pii(layers);
            if self.keeps_pii.replace(keeps) != Some(keeps) {
                self.redactor.keep_pii(keeps);
                learnt = 0;
            }
        }
        self.found.extend(known.found);
        for (kind, value) in self.found.iter().skip(learnt) {
            self.redactor.learn(kind, value);
        }
        self.hints.extend(known.hints);
    }

    /// A verdict counts its placeholders from 1, as `legend` lists them. This gives them the
    /// test's numbers and, unless the verdict's own `layers` keep PII, hides what the test has
    /// found, before or in this verdict.
    pub fn evaluation(
        &mut self,
        evaluation: &mut Value,
        legend: &[(String, String, String)],
        found: Vec<(String, String)>,
        layers: &[Value],
    ) -> bool {
        let own = |(theirs, kind, key): &(String, String, String)| {
            (theirs.clone(), self.redactor.placeholder(kind, key))
        };
        let placeholders: HashMap<_, _> = legend.iter().map(own).collect();
        for (kind, value) in &found {
            self.redactor.learn(kind, value);
        }
        self.found.extend(found);
        let keeps = keeps_pii(layers);
        shape::EVALUATION.convert(evaluation, &mut |text, _| {
            let shown = renumbered(text, &placeholders);
            changed(
                text,
                if keeps {
                    self.redactor.hide_secrets(&shown)
                } else {
                    self.redactor.hide_known(&shown)
                },
            )
        })
    }

    /// The rules have read a stored answer already, but not with what the test's other checks found.
    pub fn stored_answer(&mut self, answer: &mut Value) -> bool {
        shape::STORED_ANSWER.convert(answer, &mut |text, _| {
            changed(text, self.redactor.hide_known(text))
        })
    }

    /// Call it after [`Self::read`]. An attempt's findings then refer to its redacted texts.
    pub fn hide(&mut self, document: Document, value: &mut Value) -> bool {
        let has_split = self.hide_split(document, value);
        let mut texts = Texts::new(&mut self.redactor);
        if document == Document::Attempt {
            texts.move_findings(value);
        }
        let has_secrets = columns(document, value).is_some_and(leave_out_secrets);
        has_secrets
            | has_split
            | document.shape().convert(value, &mut |text, field| {
                let joined =
                    (PRINTED.contains(&field)).then(|| texts.redactor.redact_printed(text));
                let shown = changed(
                    text,
                    texts.get(joined.as_deref().unwrap_or(text)).text.clone(),
                )?;
                let line = labelled(field, text);
                (!pii::is_measure(&line, &(line.len() - text.len()..line.len()))).then_some(shown)
            })
    }

    /// Hides each value that is cut across a list's strings.
    fn hide_split(&mut self, document: Document, value: &mut Value) -> bool {
        let mut changed = false;
        document.shape().each_list(value, &mut |items| {
            if let Some(shown) = self.split_in(items) {
                for (item, text) in items.iter_mut().zip(shown) {
                    *item = text.into();
                }
                changed = true;
            }
        });
        changed
    }

    fn split_in(&mut self, items: &[Value]) -> Option<Vec<String>> {
        let texts: Option<Vec<_>> = items.iter().map(Value::as_str).collect();
        self.redactor.redact_items(&texts?)
    }

    /// One that hides the same keys, and no personal data.
    pub fn of_keys_only(&self) -> Self {
        let mut redactor = self.redactor.renewed();
        redactor.keep_pii(true);
        for (kind, value) in &self.found {
            redactor.learn(kind, value);
        }
        Self {
            redactor,
            ..Self::default()
        }
    }

    /// Teaches the redactor every value, since an earlier text may hold one with no cue. Returns
    /// false if there is surely nothing to hide, which is the usual case.
    pub fn read(&mut self, document: Document, value: &mut Value) -> bool {
        let mut seen = HashSet::new();
        let mut may_hold = false;
        if let Some(columns) = columns(document, value) {
            each_secret(columns, &mut |_| may_hold = true);
        }
        document.shape().convert(value, &mut |text, field| {
            // Only a short value with a digit in it is ever told by its field's name.
            let may_need_cue = (5..=80).contains(&text.len()) && text.contains(char::is_numeric);
            if may_need_cue && !field.is_empty() {
                self.hints.push(labelled(field, text));
            }
            if !seen.contains(text) {
                may_hold |= self.redactor.read(text);
                seen.insert(text.to_owned());
            }
            may_hold |= PRINTED.contains(&field) && self.redactor.redact_printed(text) != text;
            may_hold |= pieces::has_events(text) && self.redactor.redact_pieces(text) != text;
            None
        });
        document.shape().each_list(value, &mut |items| {
            may_hold |= self.split_in(items).is_some();
        });
        for hint in std::mem::take(&mut self.hints) {
            may_hold |= self.redactor.read(&hint) | (self.redactor.redact_pieces(&hint) != hint);
        }
        may_hold
    }
}

/// The rows of any `test.each` are recorded, a login test's too.
fn columns(document: Document, value: &mut Value) -> Option<&mut Value> {
    (value.get_mut("metadata")).filter(|_| document == Document::Attempt)
}

fn changed(text: &str, shown: String) -> Option<String> {
    (shown != text).then_some(shown)
}

/// As in "passport Number: X4401927".
pub(crate) fn labelled(field: &str, text: &str) -> String {
    cue::spaced(field) + ": " + text
}

fn renumbered(text: &str, placeholders: &HashMap<String, String>) -> String {
    let mut shown = String::new();
    for piece in text.split_inclusive(']') {
        let (before, last) = piece.split_at(piece.rfind('[').unwrap_or_default());
        shown.extend([before, placeholders.get(last).map_or(last, String::as_str)]);
    }
    shown
}

fn keeps_pii(layers: &[Value]) -> bool {
    let setting = |layer: &Value| layer.get("redact")?.as_bool();
    layers.iter().rev().find_map(setting) == Some(false)
}
