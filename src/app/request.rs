//! A request without its keys, and its name.
//!
//! CI has another key, or none, so no key may be part of the name.

use serde_json::Value;

use super::headers::Headers;
use crate::judge::digest::{digest, digest_bytes};
use crate::pii::secret_names::{names_a_credential, names_a_key};
use crate::text::words::listed;

/// Within these, such as an MCP server's headers, any name of a credential marks a key.
const KEY_HOLDERS: [&str; 4] = ["headers", "authentication", "auth", "credentials"];

pub struct Request {
    pub method: String,
    pub url: String,
    /// Null if it has none. One that is not JSON is a string.
    pub body: Value,
    pub(super) headers: Headers,
    /// The keys that were taken out.
    pub keys: Vec<String>,
    pub name: String,
}

impl Request {
    /// `headers` has one on each line.
    pub fn new(method: &str, url: &str, headers: &str, bytes: &[u8]) -> Self {
        let headers = Headers::new(headers);
        let content_type = &headers.content_type;
        let method = method.to_ascii_uppercase();
        let mut keys = Vec::new();
        let url = without_keys(url, !bytes.is_empty(), &mut keys);
        let in_url = keys.len();
        let bytes = without_boundary(bytes, content_type);
        let mut body = match str::from_utf8(&bytes) {
            Ok("") => Value::Null,
            Ok(text) if content_type.contains("x-www-form-urlencoded") => {
                let pairs = text
                    .split('&')
                    .map(|pair| pair.split_once('=').unwrap_or((pair, "")));
                pairs
                    .map(|(name, value)| serde_json::json!({ name: value }))
                    .collect()
            }
            Ok(text) => serde_json::from_str(text).unwrap_or_else(|_| text.into()),
            Err(_) => format!("({} bytes, {})", bytes.len(), digest_bytes(&bytes)).into(),
        };
        take_keys(&mut body, false, &mut keys);
        let content = match keys.len() > in_url {
            true => digest(&[&body.to_string()]),
            false => digest_bytes(&bytes),
        };
        let name = match headers.digest() {
            Some(headers) => digest(&[&method, &url, &content, &headers]),
            None => digest(&[&method, &url, &content]),
        };
        Self {
            name,
            headers,
            method,
            url,
            body,
            keys,
        }
    }

    /// Whether it asks a model's provider for something that uses no tokens.
    pub fn is_free(&self) -> bool {
        let path = self.url.split('?').next().unwrap_or_default();
        let last = path.rsplit(['/', ':']).next().unwrap_or_default();
        listed(
            "count_tokens countTokens input_tokens tokenize moderations",
            last,
        )
    }
}

/// Empties each key's place. The parser has limited the depth.
fn take_keys(value: &mut Value, is_held: bool, keys: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| take_keys(it, is_held, keys)),
        Value::Object(fields) => {
            for (name, field) in fields {
                match field {
                    Value::String(key)
                        if names_a_key(name) || is_held && names_a_credential(name) =>
                    {
                        keys.extend(key.split_whitespace().last().map(str::to_owned));
                        key.clear();
                    }
                    _ => {
                        let holds = KEY_HOLDERS.iter().any(|it| it.eq_ignore_ascii_case(name));
                        take_keys(field, is_held || holds, keys);
                    }
                }
            }
        }
        _ => {}
    }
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
        assert_eq!(with("real").url, "http://h/v1?alt=sse");
        assert_eq!(with("real").body.to_string(), r#"{"api_key":"","q":1}"#);
    }

    #[test]
    fn nor_is_one_deep_in_the_body_or_in_a_form() {
        let json = |key: &str| {
            let server = serde_json::json!({ "authorization": key, "headers": { "X-Token": key } });
            let search = serde_json::json!({ "authentication": { "type": "api_key", "key": key } });
            post(
                "http://h",
                &serde_json::json!({ "tools": [server, search] }).to_string(),
            )
        };
        let form = |key: &str| {
            let body = format!("scope=a&client_secret={key}");
            Request::new(
                "POST",
                "http://h",
                "content-type:application/x-www-form-urlencoded",
                body.as_bytes(),
            )
        };
        for [real, none] in [["hunter", "none"].map(json), ["hunter", "none"].map(form)] {
            assert_eq!(real.name, none.name);
            assert!(!real.body.to_string().contains("hunter"), "{}", real.body);
        }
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
}
