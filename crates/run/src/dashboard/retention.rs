//! How long a project keeps its runs.

use adjudge_verdict::{Error, Result};

const MAX_DAYS: u32 = 36_500;

/// A blank field means for ever. A missing one is an error, so that no mistake changes the setting.
pub fn read_days(field: Option<&str>) -> Result<Option<u32>> {
    let text = field.map(str::trim);
    match text.and_then(|text| text.parse().ok()) {
        Some(days @ 1..=MAX_DAYS) => Ok(Some(days)),
        _ if text == Some("") => Ok(None),
        _ => Err(Error::invalid(format!(
            "The days must be a whole number from 1 to {MAX_DAYS}, or blank to keep every run."
        ))),
    }
}
