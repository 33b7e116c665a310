//! Gives a long text to the tagger in parts, which threads can share.

use std::ops::Range;

use adjudge_verdict::Result;

use crate::host::Entity;
use crate::judge::offline::models::Models;
use crate::text::words::slice;

/// A part ends at the first break after this many bytes.
const PART_BYTES: usize = 4_000;

pub async fn entities(models: &Models<'_>, text: &str) -> Result<Vec<Entity>> {
    let tag = async |part: Range<usize>| {
        let mut entities = models.tag(slice(text, &part)).await?;
        for entity in &mut entities {
            (entity.start, entity.end) = (entity.start + part.start, entity.end + part.start);
        }
        Ok(entities)
    };
    Ok(models
        .together("parts of the text", parts(text), tag)
        .await?
        .concat())
}

/// Cuts only at a line's end, or before a word in lower case that is too long to be a "van" or
/// a "de", since neither is inside a name.
fn parts(text: &str) -> Vec<Range<usize>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    let is_plain = |word: &[u8]| word.len() == 4 && word.iter().all(u8::is_ascii_lowercase);
    for (at, gap) in text.match_indices(['\n', ' ']) {
        let next = text.as_bytes().get(at + 1..at + 5).unwrap_or_default();
        if at - start >= PART_BYTES && (gap == "\n" || is_plain(next)) {
            parts.push(start..at);
            start = at;
        }
    }
    parts.push(start..text.len());
    parts
}
