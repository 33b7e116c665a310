//! Opens stored records.
//!
//! The version is read before anything else, so a newer record asks for an upgrade rather than
//! naming some field.

use adjudge_verdict::printable;
use serde::Deserialize;

use super::{Run, VERSION};
use adjudge_verdict::{Error, Result};

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// `name` is what errors call the file.
pub fn read(name: &str, json: &[u8]) -> Result<Run> {
    let unreadable = |problem: String| {
        refuse(format!(
            "{name} is not a run record: {problem}. Run the tests again to write a new one."
        ))
    };
    let Versioned { version } =
        serde_json::from_slice(json).map_err(|error| unreadable(error.to_string()))?;
    if version > VERSION {
        return Err(refuse(format!(
            "{name} has format version {version}, and this adjudge reads up to {VERSION}. \
             Upgrade adjudge."
        )));
    }
    if version == 0 {
        return Err(unreadable("there is no version 0".into()));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
        .map_err(|error| unreadable(error.to_string()))
}

pub(super) fn refuse(message: String) -> Error {
    Error::invalid(printable(&message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::{case, run};

    fn problem(json: &str) -> String {
        read("a.json", json.as_bytes()).unwrap_err().message
    }

    #[test]
    fn keeps_every_value_and_ignores_later_fields() {
        let mut written = run(vec![case("a", &[Some(0.1 + 0.2), None])]);
        written.cases[0].input = Some(json!(null));
        let mut stored = json!(written);
        stored["cases"][0]["addedLater"] = json!([1]);
        assert_eq!(read("a", stored.to_string().as_bytes()), Ok(written));
    }

    #[test]
    fn says_what_is_wrong_with_a_file() {
        assert!(problem(r#"{"cases":7,"version":2}"#).contains("Upgrade adjudge"));
        assert!(problem(r#"{"version":0}"#).contains("no version 0"));
        assert!(problem("{}").starts_with("a.json is not a run record: missing field `version`"));
        assert!(problem(r#"{"version":1,"cases":[{"id":4}]}"#).contains("cases[0].id"));
        let deep = format!(
            r#"{{"version":1,"metadata":{{"a":{0}{1}}}}}"#,
            "[".repeat(9999),
            "]".repeat(9999)
        );
        assert!(problem(&deep).contains("recursion limit"));
    }

    #[test]
    fn a_cut_off_file_never_reads() {
        let whole = json!(run(vec![case("a", &[Some(1.0)])])).to_string();
        assert!((0..whole.len()).all(|end| read("a", &whole.as_bytes()[..end]).is_err()));
    }
}
