//! Says how a request differs from the recorded one that is most like it.

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_json::{Value, json};

use super::entry::{Entry, ShownRequest};
use crate::host::Host;
use crate::pii::Redactor;
use crate::text::difference;

pub const PREFIX: &str = "call-";
const MAX_DIFFERENCES: usize = 3;

/// The recorded requests' words, read once: a new prompt makes every test miss.
#[derive(Default)]
pub struct Recorded {
    /// A folder, and when it last changed.
    source: RefCell<(String, Option<f64>)>,
    files: RefCell<Vec<File>>,
}

struct File {
    path: String,
    test: String,
    words: Vec<u64>,
}

impl Recorded {
    /// A paragraph for the error. `headers` names those that are part of the request's name.
    pub fn nearest(
        &self,
        request: &ShownRequest,
        headers: &[&str],
        folder: &str,
        host: &dyn Host,
    ) -> String {
        let read = |path: &str| <Entry>::from_json(&host.read_file(path).ok()??)?.request;
        let source = (folder.to_owned(), host.written_ms(folder));
        if self.source.replace(source.clone()) != source {
            let mut names = host.list_files(folder);
            names.retain(|name| name.starts_with(PREFIX) && name.ends_with(".json"));
            names.sort();
            let paths = names.iter().map(|name| format!("{folder}/{name}"));
            let file = |path: String| {
                let request = read(&path)?;
                Some(File {
                    words: words(&request),
                    test: request.test,
                    path,
                })
            };
            self.files.replace(paths.filter_map(file).collect());
        }
        let (own, files) = (words(request), self.files.borrow());
        // The same test's own earlier request usually explains a miss best.
        let distance = |file: &&File| {
            unshared(&own, &file.words) * if file.test == request.test { 1 } else { 2 }
        };
        let nearest = files.iter().min_by_key(distance);
        match nearest.and_then(|File { path, .. }| Some((path, read(path)?))) {
            Some((path, recorded)) => {
                format!(
                    "The nearest recording is {path}.\n{}",
                    differences(&recorded, request, headers)
                )
            }
            None => format!("No call is recorded in {folder}."),
        }
    }
}

/// Sorted hashes.
fn words(request: &ShownRequest) -> Vec<u64> {
    let ShownRequest {
        method,
        url,
        sample,
        repeat,
        headers,
        body,
        ..
    } = request;
    let headers = headers.as_deref().unwrap_or_default();
    let text = format!("{method} {url} sample{sample} repeat{repeat} {headers} {body}");
    let words = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let hasher = BuildHasherDefault::<DefaultHasher>::default();
    let mut hashes = Vec::from_iter(words.map(|word| hasher.hash_one(word)));
    hashes.sort_unstable();
    hashes
}

fn unshared(a: &[u64], b: &[u64]) -> usize {
    let (mut in_a, mut in_b, mut shared) = (0, 0, 0);
    while let (Some(x), Some(y)) = (a.get(in_a), b.get(in_b)) {
        shared += usize::from(x == y);
        in_a += usize::from(x <= y);
        in_b += usize::from(y <= x);
    }
    a.len() + b.len() - 2 * shared
}

fn differences(recorded: &ShownRequest, now: &ShownRequest, headers: &[&str]) -> String {
    let parts = |it: &ShownRequest| json!({ "method": it.method, "url": it.url, "body": it.body });
    let mut found = Vec::new();
    compare(Some(&parts(recorded)), Some(&parts(now)), "", &mut found);
    if found.len() > MAX_DIFFERENCES {
        found.truncate(MAX_DIFFERENCES);
        found.push("  There are more differences.".to_owned());
    }
    if recorded.headers != now.headers {
        found.push(match headers.is_empty() {
            true => "  A header differs: the recorded request had one that this lacks.".to_owned(),
            false => format!(
                "  A header differs, or is missing. Those that count here are: {:.300}.\n  If one \
                 changes on every run, add it in the function that you give recordedFetch as `fetch`.",
                headers.join(", ")
            ),
        });
    }
    match () {
        () if !found.is_empty() => format!("\n{}", found.join("\n")),
        () if recorded.sample != now.sample => format!(
            "It is the same request for sample {}, and this is sample {}. Each repetition has its own.",
            recorded.sample + 1,
            now.sample + 1
        ),
        () if recorded.repeat != now.repeat => format!(
            "It is the same request, which this test has now made {} times. Each time has its own.",
            now.repeat + 1
        ),
        () => "It differs only in a redacted value, or in the order or spacing of its JSON."
            .to_owned(),
    }
}

/// The parser has limited the depth.
fn compare(recorded: Option<&Value>, now: Option<&Value>, path: &str, found: &mut Vec<String>) {
    if recorded == now || found.len() > MAX_DIFFERENCES {
        return;
    }
    let title = path.trim_start_matches('.');
    match (recorded, now) {
        (Some(Value::Object(a)), Some(Value::Object(b))) => {
            for name in a
                .keys()
                .chain(b.keys().filter(|name| !a.contains_key(*name)))
            {
                compare(
                    a.get(name),
                    b.get(name),
                    &format!("{path}.{name:.60}"),
                    found,
                );
            }
        }
        (Some(Value::Array(a)), Some(Value::Array(b))) => {
            for index in 0..a.len().max(b.len()) {
                compare(
                    a.get(index),
                    b.get(index),
                    &format!("{path}[{index}]"),
                    found,
                );
            }
        }
        (Some(Value::String(a)), Some(Value::String(b))) => {
            let places = difference::show(LABELS, a, b, &mut Redactor::new(&[], true));
            let lines = places
                .iter()
                .take(MAX_DIFFERENCES)
                .flat_map(|place| place.body.lines());
            found.push(lines.fold(format!("  {title}"), |all, line| {
                format!("{all}\n    {line}")
            }));
        }
        _ => {
            let shown = |value: Option<&Value>| match value.map(Value::to_string) {
                Some(json) if json.chars().count() > 120 => format!("{json:.120}…"),
                json => json.unwrap_or_else(|| "(nothing)".to_owned()),
            };
            let ([first, second], a, b) = (LABELS, shown(recorded), shown(now));
            found.push(format!("  {title}\n    {first}  {a}\n    {second}  {b}"));
        }
    }
}

const LABELS: [&str; 2] = ["Recorded", "Now     "];
