//! Keeps a page from marking the wrong words of an output.
//!
//! A record gives each finding's position in the stored text. Those of 0.1.0 gave it in the text
//! before redaction, and an upload may have cut the text, so each is checked against its quote.

use crate::record::{Case, Verdict};

/// Sets `start` and `end` to 0 for each finding whose quote is not at that place.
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
    let units = Vec::from_iter(output.unwrap_or_default().encode_utf16());
    for finding in verdict.findings.iter_mut().chain(&mut verdict.parts) {
        let there = units.get(finding.start as usize..finding.end as usize);
        if !there.is_some_and(|there| finding.quote.encode_utf16().eq(there.iter().copied())) {
            (finding.start, finding.end) = (0, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Finding;

    #[test]
    fn only_a_place_that_holds_its_quote_is_kept() {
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
        check(&mut verdict, Some("🚀 free"));
        assert_eq!(
            verdict.findings,
            [(3, 7), (0, 0), (0, 0), (0, 0)].map(finding)
        );
    }
}
