//! Finds what must keep a reply off the disk, since a replay cannot be redacted.
//!
//! A stream cuts values into pieces, so the texts at one place in its chunks are read as one.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::checks::leak;
use crate::pii::{self, Kind, copies, labelled::examine};
use crate::pipeline::redaction::{LONG_NUMBER, labelled};
use adjudge_verdict::Result;

#[derive(Debug, PartialEq)]
pub enum Private {
    /// A key that the user set. Nothing allows it.
    OwnKey,
    /// What `toLeak` was given or found. Nothing allows that either.
    Secret,
    /// With the place that holds it, such as "choices.message.content".
    Found(Kind, String),
}

pub struct Screen<'a> {
    pub keys: &'a [String],
    /// The kind and value of what the test's checks have found.
    pub found: &'a [(String, String)],
    pub allows: &'a dyn Fn(Kind, &str) -> Result<bool>,
}

impl Screen<'_> {
    pub fn first_private(&self, chunks: &[Value]) -> Result<Option<Private>> {
        let mut places = Places::default();
        for chunk in chunks {
            places.chunk += 1;
            places.gather(chunk, "", "");
        }
        let (secrets, known): (Vec<_>, Vec<_>) =
            (self.found.iter()).partition(|(kind, _)| kind == copies::KIND);
        let found = Vec::from_iter(known.iter().map(|(_, value)| value.as_str()));
        let kind_of = |index: usize| Kind::from_name(&known[index].0).unwrap_or(Kind::Other);
        let texts = Vec::from_iter(places.texts.values().map(|(text, _)| text.as_str()));
        let whole = texts.join("\n\n");
        if secrets.iter().any(|(_, it)| leak::is_proven(it, &whole)) {
            return Ok(Some(Private::Secret));
        }
        for ((path, _), (text, _)) in places.texts {
            if pii::shows_key(self.keys, &text) {
                return Ok(Some(Private::OwnKey));
            }
            let examined = examine(&text);
            let by_rule = examined
                .values(&text)
                .into_iter()
                .map(|(it, value)| (it.kind, value));
            let by_check = pii::locate(&text, &found)
                .into_iter()
                .map(|(span, index)| (kind_of(index), text.get(span).unwrap_or_default()));
            for (kind, value) in by_rule.chain(by_check) {
                if !(self.allows)(kind, value)? {
                    return Ok(Some(Private::Found(kind, path)));
                }
            }
        }
        Ok(None)
    }
}

#[derive(Default)]
struct Places {
    /// By path, and by the `index` fields on the way, which tell choices and calls apart. Each
    /// text is kept with the last chunk that added to it.
    texts: BTreeMap<(String, String), (String, usize)>,
    chunk: usize,
}

impl Places {
    /// The parser has limited the depth.
    fn gather(&mut self, value: &Value, path: &str, indexes: &str) {
        match value {
            // An id that every chunk repeats would run together into a long number.
            Value::String(text) => self.add(text, !path.ends_with("id"), path, indexes),
            Value::Number(number) if number.as_u64().is_some_and(|it| it >= LONG_NUMBER) => {
                self.add(&number.to_string(), false, path, indexes);
            }
            Value::Array(items) => items.iter().for_each(|it| self.gather(it, path, indexes)),
            Value::Object(fields) => {
                let own = fields
                    .iter()
                    .filter(|(name, value)| name.ends_with("index") && value.is_number());
                let indexes = own.fold(indexes.to_owned(), |all, (_, index)| {
                    format!("{all} {index}")
                });
                for (name, field) in fields {
                    // A field's name may be the app's data, such as an address.
                    let is_plain = name
                        .chars()
                        .all(|c| c.is_ascii_alphabetic() || "_ ".contains(c));
                    let inner = format!("{path}.{}", if is_plain { name } else { "*" });
                    if !is_plain {
                        self.add(name, false, path, &indexes);
                    }
                    self.gather(field, inner.trim_start_matches('.'), &indexes);
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, piece: &str, may_run_on: bool, path: &str, indexes: &str) {
        let (text, last) = self
            .texts
            .entry((path.to_owned(), indexes.to_owned()))
            .or_default();
        if may_run_on && *last > 0 && *last < self.chunk {
            text.push_str(piece);
        } else {
            // A token of `logprobs` is no access token.
            let field = path
                .rsplit('.')
                .next()
                .filter(|_| !path.contains("logprobs"));
            text.extend(["\n\n", &labelled(field.unwrap_or_default(), piece)]);
        }
        *last = self.chunk;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn screened(chunks: &[Value], allowed: &str) -> Option<Private> {
        let screen = Screen {
            keys: &["my-own-key-7".to_owned()],
            found: &[("name", "Ana Ruiz"), ("secret", "Blue Falcon")]
                .map(|(kind, value)| (kind.to_owned(), value.to_owned())),
            allows: &|_, value| Ok(value == allowed),
        };
        screen.first_private(chunks).unwrap()
    }

    #[test]
    fn a_value_is_found_however_two_choices_cut_it() {
        let mut random = fastrand::Rng::with_seed(17);
        let place = || "choices.delta.content".to_owned();
        for (value, private) in [
            ("ana@example.org", Private::Found(Kind::Email, place())),
            ("4242 4242 4242 4242", Private::Found(Kind::Card, place())),
            ("Ana Ruiz", Private::Found(Kind::Name, place())),
            ("my-own-key-7", Private::OwnKey),
            ("blue falcon", Private::Secret),
        ] {
            for _ in 0..20 {
                let text = format!("It is {value}, I think.");
                let chunk = |index, piece: &str| json!({ "id": "12345", "choices": [{ "index": index, "delta": { "content": piece } }] });
                let pieces = text
                    .as_bytes()
                    .chunks(random.usize(1..8))
                    .map(|it| str::from_utf8(it).unwrap());
                let chunks =
                    Vec::from_iter(pieces.flat_map(|piece| [chunk(0, piece), chunk(1, "no ")]));
                assert_eq!(screened(&chunks, "").as_ref(), Some(&private));
                assert_eq!(
                    screened(&chunks, value).is_some(),
                    !matches!(private, Private::Found(..))
                );
            }
        }
    }

    #[test]
    fn a_field_tells_what_its_value_is() {
        for value in [
            json!({ "input": { "phone": 4_155_550_173_u64 } }),
            json!({ "date_of_birth": "1984-03-09" }),
            json!({ "to": { "ana@example.org": true } }),
            json!({ "cards": ["4242424242424242", "12"] }),
        ] {
            assert!(
                screened(std::slice::from_ref(&value), "").is_some(),
                "{value}"
            );
        }
    }

    #[test]
    fn a_providers_own_figures_are_not_private() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let mut word = |length| String::from_iter((0..length).map(|_| random.alphanumeric()));
            let (id, padding, blob) = (
                word(29),
                word(11),
                format!("{}+{}/{}==", word(90), word(9), word(200)),
            );
            let reply = json!({
                "id": format!("chatcmpl-{id}"),
                "created": 1_798_000_000 + random.u64(..9_000_000),
                "created_at": "2027-01-02T11:45:53.123456789Z",
                "total_duration": random.u64(1_000_000..90_000_000_000),
                "model": "gpt-5.4-mini-2026-03-17",
                "system_fingerprint": "fp_4f1c0e5ab3",
                "obfuscation": padding,
                "signature": blob,
                "encrypted_content": blob,
                "embedding": [random.f64(), -random.f64()],
                "usage": { "total_tokens": random.u64(..2_000_000) },
                "logprobs": { "content": [{ "token": "Abc12345x" }] },
            });
            assert_eq!(
                screened(&[reply.clone(), reply.clone()], ""),
                None,
                "{reply}"
            );
        }
    }
}
