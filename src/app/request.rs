//! A request without its keys: what names it, and what a recording shows of it.
//!
//! CI has another key, or none, so no key may be part of the name.

use serde_json::Value;

use crate::judge::digest::{digest, digest_bytes};
use crate::text::words::listed;

/// Query parameters and top-level fields that hold a key, in lower case and without separators.
const KEY_NAMES: &str = "apikey xapikey accesstoken authtoken subscriptionkey sig signature";
/// A longer text, such as an image, is shown by its start and a hash.
const MAX_SHOWN_BYTES: usize = 20_000;

pub struct Request {
    pub method: String,
    url: String,
    /// Null if it has none. One that is not JSON is a string.
    pub body: Value,
    /// The keys that were taken out, to which the caller adds any others that it knows.
    pub keys: Vec<String>,
    pub name: String,
}

impl Request {
    pub fn new(method: &str, url: &str, content_type: &str, bytes: &[u8]) -> Self {
        let method = method.to_ascii_uppercase();
        let mut keys = Vec::new();
        let url = without_keys(url, !bytes.is_empty(), &mut keys);
        let in_url = keys.len();
        let bytes = without_boundary(bytes, content_type);
        let mut body = match str::from_utf8(&bytes) {
            Ok("") => Value::Null,
            Ok(text) => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            Err(_) => format!("({} bytes, {})", bytes.len(), digest_bytes(&bytes)).into(),
        };
        if let Value::Object(fields) = &mut body {
            fields.retain(|name, value| {
                let key = value.as_str().filter(|_| names_a_key(name));
                keys.extend(key.map(str::to_owned));
                key.is_none()
            });
        }
        let content = match keys.len() > in_url {
            true => digest(&[&body.to_string()]),
            false => digest_bytes(&bytes),
        };
        Self {
            name: digest(&[&method, &url, &content]),
            method,
            url,
            body,
            keys,
        }
    }

    /// A gateway may have a secret in its path.
    pub fn shown_url(&self) -> String {
        let pieces = self.url.split_inclusive(['/', '?', '&', '=']).enumerate();
        let shown = pieces.map(|(index, piece)| {
            let part = piece.trim_end_matches(['/', '?', '&', '=']);
            match index > 2 && looks_random(part) {
                true => format!("({:.8}){}", digest(&[part]), &piece[part.len()..]),
                false => piece.to_owned(),
            }
        });
        shown.collect()
    }
}

/// Call it after redaction, so that no private value is cut in two.
pub fn shorten(value: &mut Value) {
    match value {
        Value::String(text) if text.len() > MAX_SHOWN_BYTES => {
            let start: String = text.chars().take(MAX_SHOWN_BYTES / 10).collect();
            *text = format!("{start}… ({} bytes, {:.8})", text.len(), digest(&[text]));
        }
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}

fn names_a_key(name: &str) -> bool {
    listed(
        KEY_NAMES,
        &name.to_ascii_lowercase().replace(['_', '-'], ""),
    )
}

fn looks_random(part: &str) -> bool {
    let mut runs = part.split(|c: char| !c.is_ascii_alphanumeric());
    part.len() >= 20 && runs.any(|run| run.len() >= 12 && run.contains(char::is_numeric))
}

/// Google calls its key `key`. In a request with no body, that may as well name what is asked for.
fn without_keys(url: &str, has_body: bool, keys: &mut Vec<String>) -> String {
    let url = url.split('#').next().unwrap_or_default();
    let (path, query) = url.split_once('?').unwrap_or((url, ""));
    let mut kept = Vec::new();
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        match pair.split_once('=') {
            Some((name, key))
                if names_a_key(name)
                    || name == "key" && (has_body || path.contains(".googleapis.com/")) =>
            {
                keys.push(key.to_owned());
            }
            _ => kept.push(pair),
        }
    }
    match kept.is_empty() {
        true => path.to_owned(),
        false => format!("{path}?{}", kept.join("&")),
    }
}

/// A form's boundary is new each time.
fn without_boundary<'a>(bytes: &'a [u8], content_type: &str) -> std::borrow::Cow<'a, [u8]> {
    let Some((_, boundary)) = content_type.split_once("boundary=") else {
        return bytes.into();
    };
    let line = format!("--{}", boundary.trim_matches('"'));
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    let rests = lines.flat_map(|each| each.strip_prefix(line.as_bytes()).unwrap_or(each));
    rests.copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(url: &str, body: &str) -> Request {
        Request::new("post", url, "", body.as_bytes())
    }

    #[test]
    fn a_key_is_no_part_of_the_name() {
        let with = |key| {
            post(
                &format!("http://h/v1?key={key}&alt=sse"),
                &format!(r#"{{"api_key":"{key}","q":1}}"#),
            )
        };
        assert_eq!(with("real").name, with("none").name);
        assert_eq!(with("real").keys, ["real", "real"]);
        assert_eq!(with("real").shown_url(), "http://h/v1?alt=sse");
        assert_eq!(with("real").body.to_string(), r#"{"q":1}"#);
    }

    #[test]
    fn all_else_is() {
        let get = |url| Request::new("GET", url, "", &[]);
        let all = [
            post("http://h/v1", "{}"),
            post("http://h/v2", "{}"),
            post("http://h/v1?a=1", "{}"),
            post("http://h/v1", r#"{"key":"a"}"#),
            post("http://h/v1", r#"{"key":"b"}"#),
            post("http://h/v1", r#"{"seed":12345678901234567890123}"#),
            post("http://h/v1", r#"{"seed":12345678901234567890124}"#),
            Request::new("PUT", "http://h/v1", "", b"{}"),
            Request::new("PUT", "http://h/v1", "", &[0xfe]),
            Request::new("PUT", "http://h/v1", "", &[0xff]),
            get("http://h/v1?key=a"),
            get("http://h/v1?key=b"),
        ];
        let names = std::collections::BTreeSet::from_iter(all.iter().map(|each| &each.name));
        assert_eq!(names.len(), all.len());
    }

    #[test]
    fn a_secret_in_the_path_is_not_shown_and_a_model_is() {
        let model = "models/gemini-2.5-flash-preview-05-20:generateContent";
        let shown = post(&format!("https://h/9f8e7d6c5b4a39281706f5e4/{model}"), "").shown_url();
        assert!(
            !shown.contains("9f8e7d6c") && shown.ends_with(model),
            "{shown}"
        );
    }
}
