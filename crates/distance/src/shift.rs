//! Guesses the cost of a moved block from how far it shifts the middle of the text.
//!
//! Seen from its start, a text with a moved block looks unrelated, so the rate of edits forecasts
//! far too many. Its middle is intact, though, and only lies on another diagonal.

/// Symbols that must agree, which is too many for chance.
const PROBE: usize = 24;

/// Below this many rows, a wrong forecast costs less than the search.
const FEWEST_ROWS: usize = 512;

/// The edits needed to reach the nearest diagonal on which the middle of `columns` matches, and to
/// come back. Looks an eighth of the text to each side.
pub(crate) fn detour(rows: &[u32], columns: &[u32]) -> Option<usize> {
    if rows.len() < FEWEST_ROWS {
        return None;
    }
    let gap = rows.len() - columns.len();
    let (middle, sight) = (columns.len() / 2, columns.len() / 8);
    let probe = columns[middle..].first_chunk::<PROBE>()?;
    let found = |row: usize| {
        let text = rows[row..].first_chunk::<PROBE>();
        text.is_some_and(|text| (text[0] == probe[0]) & (text[7] == probe[7]) && text == probe)
    };
    let shift = (1..sight).find(|shift| found(middle - shift) || found(middle + gap + shift))?;
    Some(gap + 2 * shift)
}
