//! Decodes a file that is not UTF-8.
//!
//! A byte order mark or the user names its encoding. Failing that, it is Windows-1252, as Excel
//! saves it in the West. Any bytes decode as that, so Firefox's detector may object.

use std::collections::BTreeSet;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, WINDOWS_1252};

use crate::Fault;

const FIX: &str = "Save it as UTF-8 (in Excel, as \"CSV UTF-8\")";
/// How many different characters must be in dispute. The detector takes a lone £ for the Polish Ł.
const LEAST_EVIDENCE: usize = 3;
/// The detector is slow, and sure of itself long before this.
const SAMPLE_BYTES: usize = 200_000;

pub fn decode(bytes: &[u8], label: Option<&str>) -> Result<String, Fault> {
    let named = label.map(|label| {
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
            Fault::new("`encoding` must be a name such as \"windows-1250\" or \"shift_jis\"")
        })
    });
    let (encoding, start) = match (Encoding::for_bom(bytes), named.transpose()?) {
        (Some(marked), _) => marked,
        (None, Some(named)) => (named, 0),
        (None, None) => (unmarked(bytes)?, 0),
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[start..]);
    let invalid = || Fault::new(format!("it is not valid {}. {FIX}", encoding.name()));
    text.map(String::from).ok_or_else(invalid)
}

fn unmarked(bytes: &[u8]) -> Result<&'static Encoding, Fault> {
    refuse_mixed(bytes)?;
    let lines = bytes.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
    let telling = lines.filter(|line| !line.is_ascii()).flatten().copied();
    let sample = Vec::from_iter(telling.take(SAMPLE_BYTES));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample, sample.len() < SAMPLE_BYTES);
    let likely = detector.guess(None, Utf8Detection::Deny);
    let read = |encoding: &'static Encoding| {
        BTreeSet::from_iter(encoding.decode_without_bom_handling(&sample).0.chars())
    };
    let western = read(WINDOWS_1252);
    if western.difference(&read(likely)).count() < LEAST_EVIDENCE {
        let is_unassigned = western.range('\u{80}'..='\u{9f}').next().is_some();
        let neither = || {
            Fault::new(format!(
                "it is neither UTF-8 nor windows-1252. {FIX}, or give `encoding`"
            ))
        };
        return if is_unassigned {
            Err(neither())
        } else {
            Ok(WINDOWS_1252)
        };
    }
    Err(Fault::new(format!(
        "it is not UTF-8, and may be {0} or windows-1252. {FIX}, or name the right one, as in \
         `encoding: \"{0}\"`",
        likely.name().to_lowercase()
    )))
}

/// For the sake of a few stray bytes, every other accent would be garbled.
fn refuse_mixed(bytes: &[u8]) -> Result<(), Fault> {
    let (mut sound, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|it| !it.is_ascii()).count();
        stray += usize::from(!chunk.invalid().is_empty());
    }
    if sound < stray {
        return Ok(());
    }
    let before = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let line = before.matches('\n').count() as u64 + 1;
    let problem =
        "this line is not UTF-8, though others are. Type its accents again, or give `encoding`";
    Err(Fault::at(line, problem))
}
