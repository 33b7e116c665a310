//! What a recording or a message shows of a request: no key, secret, personal data or file.

use serde_json::Value;

use super::request::Request;
use crate::host::Host;
use crate::judge::digest::digest;
use crate::judge::hosted::looks_like_token;
use crate::pii::secret_names::{LEFT_OUT, leave_out_secrets, names_a_secret};
use crate::pipeline::redaction::{Document, Knowledge, TestRedactor};

/// A text this long with no space or punctuation is a file.
const MIN_ENCODED_BYTES: usize = 60;
/// A longer text is shown by its start and a hash.
const MAX_SHOWN_BYTES: usize = 20_000;
/// It begins each field of a multipart form, once the boundaries are gone.
const FORM_FIELD: &str = "Content-Disposition: form-data; name=\"";

pub fn url_and_body(
    request: &Request,
    keys: &[String],
    found: &[(String, String)],
    host: &dyn Host,
) -> (String, Value) {
    let mut redactor = TestRedactor::default();
    let known = Knowledge {
        found: found.to_vec(),
        keys: keys.to_vec(),
        ..Knowledge::default()
    };
    redactor.learn(known, host);
    let mut both = Value::from(vec![url(&request.url).into(), request.body.clone()]);
    hide_unread(&mut both);
    if redactor.read(Document::Data, &mut both) {
        redactor.hide(Document::Data, &mut both);
    }
    // After redaction, so that no private value is cut in two.
    each_text(&mut both, shorten);
    let url = both[0].as_str().unwrap_or_default().to_owned();
    (url, both[1].take())
}

/// A gateway may have a secret in its path.
fn url(url: &str) -> String {
    const SEPARATORS: [char; 4] = ['/', '?', '&', '='];
    let mut shown = String::new();
    let mut is_secret = false;
    for (index, piece) in url.split_inclusive(SEPARATORS).enumerate() {
        let part = piece.trim_end_matches(SEPARATORS);
        let end = &piece[part.len()..];
        match () {
            () if is_secret && end != "&" && !end.is_empty() => continue,
            () if is_secret => shown += LEFT_OUT,
            () if index > 2 && is_token(part) => shown += &format!("({:.8})", digest(&[part])),
            () => shown += part,
        }
        shown += end;
        is_secret = end == "=" && names_a_secret(part);
    }
    shown
}

/// A model's name is as long and has digits too, but in short runs.
fn is_token(part: &str) -> bool {
    let mut runs = part.split(|c: char| !c.is_ascii_alphanumeric());
    looks_like_token(part) && runs.any(|run| run.len() >= 12 && run.contains(char::is_numeric))
}

/// Leaves out what the PII rules cannot judge: files, and values that are named as secrets.
fn hide_unread(value: &mut Value) {
    leave_out_secrets(value);
    each_text(value, |text| {
        if is_encoded(text) {
            return Some(format!("({} bytes, {:.8})", text.len(), digest(&[text])));
        }
        // A tool's arguments and its result are JSON in a string.
        match serde_json::from_str(text) {
            Ok(mut inner) => leave_out_secrets(&mut inner).then(|| inner.to_string()),
            Err(_) => text.contains(FORM_FIELD).then(|| without_secrets(text)),
        }
    });
}

fn without_secrets(form: &str) -> String {
    let fields = form
        .split(FORM_FIELD)
        .map(|field| match field.split_once('"') {
            Some((name, _)) if names_a_secret(name) => format!("{name}\"\r\n\r\n{LEFT_OUT}\r\n"),
            _ => field.to_owned(),
        });
    Vec::from_iter(fields).join(FORM_FIELD)
}

fn is_encoded(text: &str) -> bool {
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    text.starts_with("data:") && text.contains(";base64,")
        || text.len() >= MIN_ENCODED_BYTES && text.bytes().all(is_digit)
}

fn shorten(text: &str) -> Option<String> {
    (text.len() > MAX_SHOWN_BYTES).then(|| {
        let start: String = text.chars().take(MAX_SHOWN_BYTES / 10).collect();
        format!("{start}… ({} bytes, {:.8})", text.len(), digest(&[text]))
    })
}

/// The parser has limited the depth.
fn each_text(value: &mut Value, replace: fn(&str) -> Option<String>) {
    match value {
        Value::String(text) => {
            if let Some(shown) = replace(text) {
                *text = shown;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| each_text(it, replace)),
        Value::Object(fields) => fields.values_mut().for_each(|it| each_text(it, replace)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_file_and_a_password_are_not_shown() {
        let file = "UGF0aWVudC".repeat(9);
        let mut body = json!([file, "data:text/plain;base64,UGF0", { "dbPassword": "UGF0" }, "Hi"]);
        hide_unread(&mut body);
        assert!(
            !body.to_string().contains("UGF0") && body[3] == "Hi",
            "{body}"
        );
    }

    #[test]
    fn a_secret_in_the_url_is_not_shown_and_a_model_is() {
        let model = "models/gemini-2.5-flash-preview-05-20:generateContent";
        let shown = url(&format!("https://h/9f8e7d6c5b4a39281706f5e4/{model}"));
        assert!(
            !shown.contains("9f8e7d6c") && shown.ends_with(model),
            "{shown}"
        );
        assert_eq!(
            url("https://h/pin/1?token=a/b==&n=2&pin=3"),
            "https://h/pin/1?token=(left out)&n=2&pin=(left out)"
        );
    }
}
