//! Decides which matcher a labelled file is for, which columns feed it, and what a label means.
//!
//! A file with no argument column is one for PII. That guess is refused when a column looks like
//! some matcher's argument, since a misspelt `context` would else measure the wrong check.

use adjudge_verdict::options::nearest;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::analysis::summary::{counted, first, one_line};
use adjudge_verdict::{Error, Result};

const BY_COLUMN: [(&str, &str); 4] = [
    ("context", "toBeGroundedIn"),
    ("reference", "toSemanticMatch"),
    ("tone", "toMatchTone"),
    ("format", "toBeFormatCompliant"),
];
const WITHOUT_COLUMN: &str = "toBeFreeOfPII";
/// What other tools call an argument.
const OTHER_NAMES: [&str; 4] = ["expected", "passages", "documents", "ground_truth"];

/// A matcher, with its arguments' names where they are known.
#[derive(Debug, Deserialize, Tsify)]
pub struct Signature {
    pub name: String,
    #[tsify(type = "(string | undefined)[]")]
    pub arguments: Vec<Option<String>>,
}

/// What the user named.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct ColumnChoices {
    pub matcher: Option<String>,
    pub arguments: Vec<String>,
    pub output: Option<String>,
    pub label: Option<String>,
}

/// Columns are indices into the file's.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Columns {
    pub matcher: String,
    pub arguments: Vec<usize>,
    pub output: usize,
    pub label: usize,
}

pub fn choose(header: &[String], table: &[Signature], given: &ColumnChoices) -> Result<Columns> {
    let output = find(header, given.output.as_deref(), "output", "--output")?;
    let label = find(header, given.label.as_deref(), "label", "--label")?;
    let name = match &given.matcher {
        Some(name) => name,
        None if given.arguments.is_empty() => infer(header, &[output, label], table)?,
        None => return Err(Error::invalid("--argument needs --matcher.")),
    };
    let Some(matcher) = table.iter().find(|each| each.name == name) else {
        let known = Vec::from_iter(table.iter().map(|each| each.name.as_str()));
        let hint = nearest(name, &known).map(|near| format!(" Did you mean {near}?"));
        let (name, hint) = (quoted(name), hint.unwrap_or_default());
        let known = known.join(", ");
        return Err(Error::invalid(format!(
            "There is no matcher {name}.{hint} There are: {known}."
        )));
    };
    if given.arguments.len() > matcher.arguments.len() {
        let (takes, got) = (matcher.arguments.len(), given.arguments.len());
        let takes = counted(takes, "argument");
        return Err(Error::invalid(format!(
            "{name} takes {takes}, and --argument gave {got}."
        )));
    }
    let arguments = matcher.arguments.iter().enumerate().map(|(at, usual)| {
        let chosen = given.arguments.get(at).map(String::as_str);
        let usual = usual.as_deref().unwrap_or("argument");
        find(header, chosen, usual, "--argument")
    });
    Ok(Columns {
        matcher: name.into(),
        arguments: arguments.collect::<Result<_>>()?,
        output,
        label,
    })
}

fn infer(header: &[String], taken: &[usize], table: &[Signature]) -> Result<&'static str> {
    let free = (header.iter().enumerate()).filter(|(at, _)| !taken.contains(at));
    let free = Vec::from_iter(free.map(|(_, name)| name));
    let mut fitting =
        (BY_COLUMN.iter()).filter(|(column, _)| free.iter().any(|name| alike(name, column)));
    match (fitting.next(), fitting.next()) {
        (Some((_, matcher)), None) => return Ok(matcher),
        (Some((a, for_a)), Some((b, for_b))) => {
            return Err(Error::invalid(format!(
                "The column \"{a}\" is for {for_a}, and \"{b}\" for {for_b}. Choose with --matcher."
            )));
        }
        _ => {}
    }
    let arguments = table.iter().flat_map(|each| &each.arguments).flatten();
    let arguments = Vec::from_iter(arguments.map(String::as_str).chain(OTHER_NAMES));
    match free.iter().find(|name| nearest(name, &arguments).is_some()) {
        None => Ok(WITHOUT_COLUMN),
        Some(name) => Err(Error::invalid(format!(
            "Cannot tell which matcher the column {} is for. Give --matcher NAME and --argument \
             COLUMN, or --matcher {WITHOUT_COLUMN} alone.",
            quoted(name)
        ))),
    }
}

fn find(header: &[String], chosen: Option<&str>, usual: &str, flag: &str) -> Result<usize> {
    let wanted = chosen.unwrap_or(usual);
    let exact = header.iter().position(|name| name == wanted);
    let found = exact.or_else(|| header.iter().position(|name| alike(name, wanted)));
    found.ok_or_else(|| {
        let names = first(header.iter().map(|name| quoted(name)), 20).join(", ");
        Error::invalid(format!(
            "There is no column {}. Name the right one with {flag} COLUMN. The file has: {names}.",
            quoted(wanted)
        ))
    })
}

fn alike(a: &str, b: &str) -> bool {
    a.trim().eq_ignore_ascii_case(b.trim())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", one_line(text, 40))
}

/// Whether the label says that the output should pass.
pub fn read_label(label: &str) -> Result<bool> {
    match label.trim().to_ascii_lowercase().as_str() {
        // pandas writes 1.0 for a column that ever held a blank.
        "true" | "yes" | "y" | "1" | "1.0" | "pass" | "passed" => Ok(true),
        "false" | "no" | "n" | "0" | "0.0" | "fail" | "failed" => Ok(false),
        _ => Err(Error::invalid(format!(
            "the label is {}. Write true, yes, 1 or pass for an output that should pass, and \
             false, no, 0 or fail for one that should fail.",
            quoted(label)
        ))),
    }
}
