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
fn markdown_blocks_are_units() {
    assert_units(
        "# Steps\n1. Open it. Wait\n- Go\n\n| a. B | c |\n|---|---|\n```sh\nls. Cd\npwd\n```\nDone",
        &[
            "# Steps",
            "1. Open it.",
            "Wait",
            "- Go",
            "| a. B | c |",
            "```sh\nls. Cd\npwd\n```",
            "Done",
        ],
    );
}

#[test]
fn a_wrapped_sentence_stays_whole() {
    assert_units(
        "Send it within\n30 days.\nThanks",
        &["Send it within\n30 days.", "Thanks"],
    );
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

#[test]
fn json_is_split_into_members() {
    assert_units(
        r#"{"a": "One, \"two\". Three.", "b": [1, {"c": null}]}"#,
        &[
            r#""a": "One, \"two\"."#,
            r#"Three.""#,
            r#""b":"#,
            "1",
            r#""c": null"#,
        ],
    );
}
