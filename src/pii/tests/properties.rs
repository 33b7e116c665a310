use crate::pii::census::Census;
use crate::pii::fold::{self, Folded};
use crate::pii::{Redactor, SCANNERS, detect};

const PIECES: &str = "4242|415|555|0173|0|12|2026| | | |-|.|@|+|(|)|:|/|\\|\\n|%40|\n|x|a|é|\u{200B}|\u{301}|\
    🚀|田|example.org|call |card |passport |order |Bearer |password=|sk-|abc123def456|DE89|::|fe80|\
    https://|-----BEGIN PRIVATE KEY-----|-----END|[EMAIL_1]|Ann|4242424242424242|81.2.69.142";

/// Seeded texts made of the pieces that the scanners react to.
pub fn texts(count: usize) -> impl Iterator<Item = String> {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut rng = fastrand::Rng::with_seed(7);
    (0..count).map(move |_| {
        (0..rng.usize(..24))
            .map(|_| pieces[rng.usize(..pieces.len())])
            .collect()
    })
}

#[test]
fn spans_are_ordered_apart_and_on_character_boundaries() {
    let mut total = 0;
    for text in texts(5000) {
        let mut end = 0;
        for found in detect(&text) {
            assert!(
                end <= found.span.start && !found.span.is_empty(),
                "{text:?}"
            );
            assert!(text.get(found.span.clone()).is_some(), "{text:?}");
            end = found.span.end;
            total += 1;
        }
    }
    assert!(total > 300, "only {total} detections were exercised");
}

#[test]
fn redacted_text_holds_nothing_to_find_or_to_redact() {
    for text in texts(5000) {
        let mut redactor = Redactor::new(&["abc123def456".to_owned()], false);
        redactor.learn("name", "Ann");
        let once = redactor.redact(&text);
        assert!(!once.contains("abc123def456"), "{text:?}");
        assert_eq!(detect(&once), [], "{text:?}");
        assert_eq!(redactor.redact(&once), once, "{text:?}");
    }
}

#[test]
fn invisible_characters_change_no_detection() {
    let kinds = |text: &str| {
        detect(text)
            .into_iter()
            .map(|found| found.kind)
            .collect::<Vec<_>>()
    };
    for text in texts(2000).filter(|text| !text.contains(['\\', '%'])) {
        let padded: String = text.chars().flat_map(|c| [c, '\u{2060}']).collect();
        assert_eq!(kinds(&padded), kinds(&text), "{text:?}");
    }
}

#[test]
fn folding_in_runs_agrees_with_reading_each_character() {
    let spellings = [
        "a [at] b (dot) c",
        "x[at]y&amp;z &#64;",
        "a\r\nb",
        "e\u{301} (",
        " ",
    ];
    for text in texts(3000).chain(spellings.map(String::from)) {
        let folded = Folded::new(&text);
        assert_eq!(folded.bytes().len(), fold::chars(&text).count(), "{text:?}");
        for (index, (c, source)) in fold::chars(&text).enumerate() {
            assert_eq!(folded.original(&(index..index + 1)), source, "{text:?}");
            assert!(
                !c.is_ascii() || folded.bytes()[index] == c as u8,
                "{text:?}"
            );
        }
    }
}

#[test]
fn no_scanner_is_spared_a_text_in_which_it_would_find_something() {
    let barest = [
        "a@b.co",
        "pwd abcdef1",
        "pwd aBcDefg",
        "a://b:c@",
        "eyJabc.de.fg",
        "Authorization Basic abcdefghijklmnop",
        "NO9386011117947",
        "fe80::a",
        "81.2.69.14",
        "passport AB1234",
        "QQ123456C",
        "card 501800000009",
        "call 555-0173",
    ];
    for text in barest {
        assert_eq!(detect(text).len(), 1, "{text:?}");
    }
    for text in texts(5000) {
        let folded = Folded::new(&text);
        let census = Census::of(folded.bytes());
        for (scan, applies) in SCANNERS {
            assert!(
                applies(&census) || scan(folded.bytes()).is_empty(),
                "{text:?}"
            );
        }
    }
}
