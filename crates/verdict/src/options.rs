//! Reads users' arguments and options into typed values, with errors that name the option.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// `owner` is the path of `value` in the user's terms, such as "config", or "" for an argument.
pub fn read<T: DeserializeOwned>(owner: &str, value: Value) -> Result<T, String> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| explain(owner, &error.path().to_string(), &error.inner().to_string()))
}

fn explain(owner: &str, path: &str, problem: &str) -> String {
    let path = format!("{owner}.{path}");
    let path = path.trim_matches('.');
    if problem.starts_with("unknown field") {
        // serde quotes the unknown name and then each known one in backticks.
        let mut names = problem.split('`').skip(1).step_by(2);
        let name = names.next().unwrap_or_default();
        return unknown_option(path, name, &names.collect::<Vec<_>>());
    }
    // JSON has no undefined, so that is how such an argument arrives.
    if let ("", Some(name)) = (path, problem.strip_prefix("missing field ")) {
        return format!("The argument {name} is undefined.");
    }
    let problem = [
        ("expected f64", "expected a number"),
        ("expected usize", "expected a whole number"),
        ("expected u32", "expected a whole number"),
        ("expected a sequence", "expected an array"),
        ("expected a map", "expected an object"),
        ("expected struct", "expected an object of type"),
        ("invalid type: sequence", "got an array"),
        ("invalid type: map", "got an object"),
        ("invalid type:", "got"),
        ("invalid value:", "got"),
        ("unknown variant", "got"),
    ]
    .iter()
    .fold(problem.to_owned(), |text, (rust, plain)| {
        text.replace(rust, plain)
    });
    match path {
        "" => format!("{problem}."),
        _ => format!("`{path}`: {problem}."),
    }
}

pub fn unknown_option(path: &str, name: &str, known: &[&str]) -> String {
    let hint = nearest(name, known).map(|name| format!(" Did you mean `{name}`?"));
    let (hint, known) = (hint.unwrap_or_default(), known.join(", "));
    format!("Unknown option `{path}`.{hint} Known here: {known}.")
}

/// The known name that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.to_ascii_lowercase().chars().take(64).collect();
    let scored = known.iter().map(|&candidate| {
        let lower = candidate.to_ascii_lowercase();
        let contained = name.len() > 2 && (lower.contains(&name) || name.contains(&lower));
        let edits = strsim::osa_distance(&name, &lower);
        (if contained { edits.min(2) } else { edits }, candidate)
    });
    let (edits, candidate) = scored.min_by_key(|&(edits, _)| edits)?;
    (edits <= 2.max(candidate.len() / 3)).then_some(candidate)
}
