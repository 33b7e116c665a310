//! The formats that are checked, in every draft: the standard's, and those of OpenAPI, Ajv,
//! Pydantic and Zod that come with no pattern. Each takes linear time.

use jsonschema::formats::*;
use jsonschema::{EmailOptions, ValidationOptions};
use serde_json::Number;

use crate::keywords::{lists, nearest};

const IN_EVERY_DRAFT: &str = "date date-time time email hostname ipv4 ipv6 uri regex";
/// They say how to show or store a value, and rule none out.
const HINTS: &str = "password binary float double decimal enum textarea";
/// Zod writes a pattern beside these. They are no slips for `uuid`.
const NEAR_MISSES: &str = "cuid ulid";

type Check = fn(&str) -> bool;

const OF_STRINGS: &[(&str, Check)] = &[
    ("duration", is_valid_duration),
    ("uuid", is_valid_uuid),
    ("uri-reference", is_valid_uri_reference),
    ("uri-template", is_valid_uri_template),
    ("iri", is_valid_iri),
    ("iri-reference", is_valid_iri_reference),
    ("json-pointer", is_valid_json_pointer),
    ("relative-json-pointer", is_valid_relative_json_pointer),
    ("idn-hostname", |text| is_valid_hostname(&as_ascii(text))),
    ("idn-email", |text| is_valid_email(&as_ascii(text))),
    ("url", is_url),
    ("iso-time", |text| {
        is_valid_time(text) || is_valid_time(&format!("{text}Z"))
    }),
    ("iso-date-time", is_iso_date_time),
    ("json-pointer-uri-fragment", |text| {
        text.strip_prefix('#').is_some_and(is_valid_json_pointer) && is_valid_uri_reference(text)
    }),
    ("byte", is_base64),
    ("base64", is_base64),
    ("uuid4", |text| {
        is_valid_uuid(text) && text.get(14..15) == Some("4")
    }),
    ("jwt", is_jwt),
];

const OF_INTEGERS: &[(&str, f64, f64)] = &[
    ("int32", i32::MIN as f64, i32::MAX as f64),
    ("int64", i64::MIN as f64, i64::MAX as f64),
    ("uint32", 0.0, u32::MAX as f64),
    ("uint64", 0.0, u64::MAX as f64),
];

pub fn add_to(mut options: ValidationOptions<'static>) -> ValidationOptions<'static> {
    for &(name, check) in OF_STRINGS {
        options = options.with_format(name, check);
    }
    for &(name, least, most) in OF_INTEGERS {
        let fits = move |number: f64| number.fract() == 0.0 && (least..=most).contains(&number);
        options = options.with_number_format(name, move |n: &Number| n.as_f64().is_some_and(fits));
    }
    let email = EmailOptions::default().with_required_tld();
    options
        .with_email_options(email)
        .should_validate_formats(true)
}

fn checked() -> impl Iterator<Item = &'static str> {
    let added = OF_STRINGS.iter().map(|&(name, _)| name);
    let added = added.chain(OF_INTEGERS.iter().map(|&(name, ..)| name));
    IN_EVERY_DRAFT.split(' ').chain(added)
}

pub fn is_checked(format: &str) -> bool {
    checked().any(|name| name == format)
}

/// `is_covered` says that something else checks the value, such as a pattern.
pub fn mistake(format: &str, is_covered: bool) -> Option<String> {
    if is_checked(format) || lists(HINTS, format) {
        return None;
    }
    match nearest(format, checked()).filter(|_| !lists(NEAR_MISSES, format)) {
        Some(meant) => Some(format!(
            "\"{format}\" is not a format. Did you mean \"{meant}\"?"
        )),
        None if is_covered => None,
        None => Some(format!(
            "the format \"{format}\" cannot be checked. Add a `pattern`, or use one of: {}.",
            checked().collect::<Vec<_>>().join(", ")
        )),
    }
}

/// Stands in for IDNA, whose tables are large.
fn as_ascii(text: &str) -> String {
    text.replace(
        |c: char| !c.is_ascii() && !c.is_whitespace() && !c.is_control(),
        "a",
    )
}

fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| {
        let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
        let host = authority.rsplit('@').next().unwrap_or_default();
        // Browsers leave these unescaped after the host.
        let tail = rest[authority.len()..].replace(['[', ']', '|', '{', '}', '^'], "_");
        lists("http https ftp", &scheme.to_ascii_lowercase())
            && host.starts_with(|c: char| c.is_alphanumeric() || c == '[')
            && is_valid_iri(&format!("{scheme}://{authority}{tail}"))
    })
}

fn is_iso_date_time(text: &str) -> bool {
    let text = text.replacen(' ', "T", 1);
    is_valid_datetime(&text) || is_valid_datetime(&format!("{text}Z"))
}

fn is_base64(text: &str) -> bool {
    let digits = text.trim_end_matches('=');
    text.len().is_multiple_of(4) && text.len() - digits.len() <= 2 && is_made_of(digits, "+/")
}

fn is_jwt(text: &str) -> bool {
    // A header is a JSON object, and `{` comes out as "e".
    text.starts_with('e') && text.split('.').count() == 3 && is_made_of(text, "-_.")
}

fn is_made_of(text: &str, signs: &str) -> bool {
    text.chars()
        .all(|c| c.is_ascii_alphanumeric() || signs.contains(c))
}
