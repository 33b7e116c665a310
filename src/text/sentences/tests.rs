use super::*;

fn assert_units(text: &str, expected: &[&str]) {
    let units: Vec<_> = split(text).iter().map(|span| slice(text, span)).collect();
    assert_eq!(units, expected);
}

#[test]
fn abbreviations_and_decimals_end_nothing() {
    let sentences = [
        "Dr. J. Lee paid $4.99 at 2 p.m. on Jan. 5.",
        "See example.com, e.g. Pricing!",
        "We ship in the U.S.",
        "It is \"fast.\"",
        "Keep it at 25°C.",
        "Really?",
    ];
    assert_units(&sentences.join(" "), &sentences);
}

#[test]
fn cjk_stops_need_no_space() {
    assert_units(
        "返品できます。送料は無料！",
        &["返品できます。", "送料は無料！"],
    );
}

#[test]
fn other_languages_have_abbreviations_and_ordinals() {
    let [first, second] = [
        "Sie können z. B. bis zum 15. Januar zurücksenden.",
        "Das dauert ca. 5 Tage bzw. eine Woche.",
    ];
    assert_units(&format!("{first} {second}"), &[first, second]);
}

#[test]
fn an_overlong_sentence_is_cut_evenly() {
    let text = "a b c d e.";
    let parts: Vec<_> = cut(text, &(0..text.len()), 4)
        .iter()
        .map(|span| slice(text, span))
        .collect();
    assert_eq!(parts, ["a b c ", "d e."]);
}

#[test]
fn one_endless_word_is_cut_too() {
    let text = "日".repeat(100);
    let parts: Vec<_> = cut(&text, &(0..text.len()), 4)
        .iter()
        .map(|span| slice(&text, span))
        .collect();
    assert_eq!((parts.len(), parts.concat()), (5, text.clone()));
}
