//! Takes out of an upload what may not be stored, whatever its sender has done already.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::validate::timestamp;
use super::wire::Evaluation;
use crate::digest::digest;
use crate::record::{Case, Run};
use crate::upload::ingest::{fit, limits};
use adjudge_verdict::{Error, Result};

/// Hides keys and personal data in a JSON object, whose fields are named as a test's are.
pub type Redact<'a> = &'a dyn Fn(String) -> Result<String>;

/// Figures, times and hashes, which a rule might take for a card or a phone number.
const SAFE_IN_CASE: &[&str] = &[
    "id",
    "identity",
    "line",
    "status",
    "cost",
    "appCost",
    "startedAt",
    "durationMs",
];
const SAFE_IN_HEAD: &[&str] = &["id", "startedAt", "finishedAt", "group"];

pub fn case(case: &mut Case, redact: Redact) -> Result<()> {
    case.started_at = case.started_at.as_deref().and_then(timestamp);
    all_but(SAFE_IN_CASE, case, redact)
}

pub fn head(head: &mut Run, redact: Redact) -> Result<()> {
    let is_hash = |text: &mut String| text.bytes().all(|it| it.is_ascii_hexdigit());
    let hash = head.git.as_mut().and_then(|it| it.commit.take_if(is_hash));
    let url = head.ci.as_mut().and_then(|ci| ci.url.take());
    all_but(SAFE_IN_HEAD, head, redact)?;
    if let Some(git) = &mut head.git {
        git.commit = hash.or(git.commit.take());
        git.branch = (git.branch.as_ref()).map(|name| fit::text(name, limits::BRANCH));
    }
    if let Some(ci) = &mut head.ci {
        ci.url = url.as_deref().and_then(web_address);
    }
    // It is only ever compared, and placeholders would make those of two runs alike.
    if let Some(group) = &mut head.group {
        group.id = digest(&group.id);
    }
    Ok(())
}

pub fn evaluation(evaluation: &mut Evaluation, redact: Redact) -> Result<()> {
    // The rest of an absolute path names a person's home, and the id may be made of the title.
    evaluation.test_file = Some(evaluation.file());
    if let Some(added) = &mut evaluation.adjudge {
        added.test_id.clear();
    }
    let texts = evaluation.texts();
    let sent = fit::json(&serde_json::json!({ "texts": texts }));
    let hidden: Vec<String> = read(read_json(&redact(sent)?)?.remove("texts").into())?;
    if hidden.len() != texts.len() {
        return Err(Error::invalid("Redaction lost a text."));
    }
    (texts.into_iter().zip(hidden)).for_each(|(text, hidden)| *text = hidden);
    Ok(())
}

/// A field that is added to the record later is redacted until it is listed as safe.
fn all_but<T>(safe: &[&str], value: &mut T, redact: Redact) -> Result<()>
where
    T: Serialize + DeserializeOwned,
{
    let fields = read_json(&fit::json(value))?.into_iter();
    let (kept, rest): (Map<_, _>, Map<_, _>) =
        fields.partition(|(name, _)| safe.contains(&name.as_str()));
    let sent = fit::json(&rest);
    let hidden = redact(sent.clone())?;
    if hidden != sent {
        let mut fields = read_json(&hidden)?;
        fields.extend(kept);
        *value = read(fields.into())?;
    }
    Ok(())
}

fn read_json(json: &str) -> Result<Map<String, Value>> {
    serde_json::from_str(json).map_err(unreadable)
}

fn read<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(unreadable)
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::invalid(format!("Redaction gave what can't be stored: {error}"))
}

/// `None` for any other scheme. Credentials and the query may be secret, so they are left out.
fn web_address(url: &str) -> Option<String> {
    let (scheme, rest) = url.split(['?', '#']).next()?.split_once("://")?;
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = authority.rsplit('@').next()?;
    (matches!(scheme, "http" | "https") && !host.is_empty())
        .then(|| format!("{scheme}://{host}/{path}"))
}
