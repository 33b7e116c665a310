use crate::pii::Redactor;

fn redactor() -> Redactor {
    Redactor::new(&[], false)
}

#[test]
fn each_value_keeps_its_own_placeholder() {
    let mut redactor = redactor();
    let first = redactor.redact("a@example.org, b@example.org, A@\u{200B}example.org");
    assert_eq!(first, "[EMAIL_1], [EMAIL_2], [EMAIL_1]");
    let second = redactor.redact("b@example.org, +1 415 555 0173, (415) 555-0173");
    assert_eq!(second, "[EMAIL_2], [PHONE_1], [PHONE_1]");
}

#[test]
fn a_value_is_hidden_again_without_its_cue() {
    let mut redactor = redactor();
    assert_eq!(
        redactor.redact("533380006 is passport 533380006"),
        "[PASSPORT_1] is passport [PASSPORT_1]"
    );
    assert_eq!(
        redactor.redact("It shows 533 380 006."),
        "It shows [PASSPORT_1]."
    );
}

#[test]
fn a_learned_name_is_hidden_in_any_case_and_in_parts() {
    let mut redactor = redactor();
    redactor.learn("name", "Dr. Will Muñoz");
    redactor.learn("name", "田中太郎");
    assert_eq!(
        redactor
            .redact("WILL  MUNOZ, or Will, will sign Muñoz's form. Willow won't. 私は田中太郎です"),
        "[NAME_1], or [NAME_1], will sign [NAME_1]'s form. Willow won't. 私は[NAME_2]です"
    );
}

#[test]
fn a_learned_address_is_hidden_by_its_street_too() {
    let mut redactor = redactor();
    redactor.learn("address", "48 Larkspur Lane, Boulder");
    assert_eq!(
        redactor.redact("48 larkspur lane\nBoulder is on Larkspur Lane."),
        "[ADDRESS_1] is on [ADDRESS_1]."
    );
}

#[test]
fn keys_are_hidden_even_when_pii_is_kept() {
    let mut redactor = Redactor::new(&["my/own+key".to_owned()], true);
    redactor.learn("name", "Ann");
    assert_eq!(
        redactor.redact("Ann a@example.org xmy/own+keyx my%2Fown%2Bkey sk-test-abc123def456ghi789"),
        "Ann a@example.org x[API_KEY_1]x [API_KEY_1] [API_KEY_2]"
    );
}

#[test]
fn a_dummy_key_leaves_ordinary_text_alone() {
    let mut redactor = Redactor::new(&["x", "none", "", "ollama"].map(String::from), false);
    assert_eq!(
        redactor.redact("Incorrect API key provided: none"),
        "Incorrect API key provided: [API_KEY_1]"
    );
    let text = "none of the six boxes, x or y, runs ollama";
    assert_eq!(redactor.redact(text), text);
}

#[test]
fn a_placeholder_is_never_redacted() {
    let mut redactor = redactor();
    redactor.learn("name", "Name Email");
    assert_eq!(
        redactor.redact("Name: a@example.org"),
        "[NAME_1]: [EMAIL_1]"
    );
}

#[test]
fn a_quote_never_shows_part_of_a_value() {
    let mut redactor = redactor();
    redactor.learn("name", "Ann Leeson");
    let text = "é 4242 4242 4242 4242 is for Ann Leeson.";
    assert_eq!(
        redactor.redact_span(text, 10..36),
        "[CARD_1] is for [NAME_1]"
    );
    assert_eq!(redactor.redact_span(text, 23..29), "is for");
    assert_eq!(redactor.redact_span(text, 1..2), "é");
    assert_eq!(redactor.redact_span(text, 90..99), "");
}

#[test]
fn a_text_that_changed_in_place_is_read_again() {
    let mut redactor = redactor();
    let mut text = String::from("no mail here.");
    assert_eq!(redactor.redact_span(&text, 0..13), text);
    text.replace_range(.., "a@example.org");
    assert_eq!(redactor.redact_span(&text, 0..13), "[EMAIL_1]");
}
