//! Keeps a page from marking the wrong words of an output.
//!
//! A record gives each finding's position in the stored text. Those of 0.1.0 gave it in the text
//! before redaction, and an upload may have cut the text, so each is checked against its quote.
//! A quote that has moved is found again if the text has it only once.

use crate::record::{Case, Verdict};

/// For one verdict, since each search reads the whole text.
const MAX_SEARCHES: usize = 100;

/// Sets `start` and `end` to 0 for each finding whose quote has no sure place.
pub fn drop_wrong_places(case: &mut Case) {
    for sample in &mut case.samples {
        for assertion in &mut sample.assertions {
            if let Some(verdict) = &mut assertion.verdict {
                check(verdict, assertion.output.as_deref());
            }
        }
        for feedback in &mut sample.feedback {
            let output = feedback.output.as_ref().or(sample.output.as_ref());
            if let Some(verdict) = &mut feedback.verdict {
                check(verdict, output.and_then(|output| output.as_str()));
            }
        }
    }
}

fn check(verdict: &mut Verdict, output: Option<&str>) {
    if verdict.findings.is_empty() && verdict.parts.is_empty() {
        return;
    }
    let output = output.unwrap_or_default();
    let units = Vec::from_iter(output.encode_utf16());
    let mut searches = 0..MAX_SEARCHES;
    for finding in verdict.findings.iter_mut().chain(&mut verdict.parts) {
        let there = units.get(finding.start as usize..finding.end as usize);
        if !there.is_some_and(|there| finding.quote.encode_utf16().eq(there.iter().copied())) {
            let has_moved = finding.start < finding.end && searches.next().is_some();
            let place = has_moved.then(|| only_place(&finding.quote, output));
            (finding.start, finding.end) = place.flatten().unwrap_or_default();
        }
    }
}

fn only_place(quote: &str, text: &str) -> Option<(u32, u32)> {
    let at = text
        .find(quote)
        .filter(|&at| text.rfind(quote) == Some(at))?;
    let [start, length] = [&text[..at], quote].map(|it| it.encode_utf16().count() as u32);
    Some((start, start + length))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Finding;

    #[test]
    fn a_quote_is_marked_only_where_its_place_is_sure() {
        let finding = |(start, end)| Finding {
            quote: "free".into(),
            start,
            end,
            ..Finding::default()
        };
        let mut verdict = Verdict {
            findings: [(3, 7), (2, 6), (7, 3), (3, 99)].map(finding).into(),
            ..Verdict::default()
        };
        let mut twice = verdict.clone();
        check(&mut verdict, Some("🚀 free"));
        assert_eq!(
            verdict.findings,
            [(3, 7), (3, 7), (0, 0), (3, 7)].map(finding)
        );
        check(&mut twice, Some("🚀 free or free"));
        assert_eq!(
            twice.findings,
            [(3, 7), (0, 0), (0, 0), (0, 0)].map(finding)
        );
    }
}
