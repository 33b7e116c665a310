use super::conceal;
use super::reading::Reading;
use crate::host::Entity;
use crate::pii;

fn for_tagger(text: &str) -> Option<String> {
    Reading::new(&pii::remainder(text)).for_tagger()
}

/// What would fail at the default threshold, given what the tagger says of some words.
fn mentions<'a>(text: &'a str, tagged: &[(&str, &str, f32)]) -> Vec<&'a str> {
    let folded = pii::remainder(text);
    let reading = Reading::new(&folded);
    let seen = reading.for_tagger().unwrap_or_default();
    let entities = tagged.iter().map(|&(label, words, confidence)| {
        let start = seen.find(words).unwrap();
        Entity {
            label: label.to_owned(),
            start,
            end: start + words.len(),
            confidence,
        }
    });
    let found = reading.mentions(&entities.collect::<Vec<_>>());
    found
        .into_iter()
        .filter(|m| m.probability > 0.3)
        .map(|m| &text[m.span])
        .collect()
}

#[test]
fn a_text_that_cannot_hold_a_name_needs_no_tagger() {
    for text in [
        "You can send it back within 30 days of purchase.",
        "Unfortunately, I can't. Returns close on Friday. Shipping is 5 USD with PayPal.",
        "Write to Ann.Lee@example.org",
        "WARNING: PAYMENT PENDING",
        "Dear Customer, it took 20 ms.",
    ] {
        assert_eq!(for_tagger(text), None, "{text}");
    }
}

#[test]
fn a_name_gets_its_capitals_before_tagging() {
    for (text, tagged) in [
        (
            "my name is darnell whitcombe and i",
            "my name is Darnell Whitcombe and i",
        ),
        ("NAME: INGRID SOLHEIM", "NAME: Ingrid Solheim"),
        ("ask john smith", "ask John Smith"),
        ("Will paid.", "Will paid."),
        ("Ask\\nJo\u{200B}sé", "Ask\nJose"),
    ] {
        assert_eq!(for_tagger(text).as_deref(), Some(tagged));
    }
}

#[test]
fn a_name_is_whole_and_in_the_original_spelling() {
    assert_eq!(
        mentions("🚀 Ask Zoë van Dijk's aunt", &[("PER", "Ask Zoe", 0.9)]),
        ["Zoë van Dijk"]
    );
    assert_eq!(
        mentions("Regards,\nOluwaseun", &[("ORG", "Oluwaseun", 0.56)]),
        ["Oluwaseun"]
    );
}

#[test]
fn bots_brands_and_holidays_are_not_people() {
    for (text, tagged) in [
        ("I'm Nova, your virtual assistant.", ("PER", "Nova", 0.99)),
        ("Ask Alexa in Oslo.", ("PER", "Alexa", 0.99)),
        (
            "Closed on Martin Luther King Day.",
            ("PER", "Martin Luther King", 0.9),
        ),
        ("Regards,\nAcme", ("ORG", "Acme", 0.99)),
        ("We ship to Charlotte.", ("LOC", "Charlotte", 0.99)),
        ("Grocery is next.", ("PER", "Grocery", 0.6)),
    ] {
        assert_eq!(mentions(text, &[tagged]), [""; 0], "{text}");
    }
}

#[test]
fn an_address_is_found_with_its_unit_and_town() {
    for address in [
        "221B Baker Street, London NW1 6XE",
        "Flat 4, 12 High Street, Leeds",
        "350 5th Ave, Apt. 9, New York, NY 10118",
        "123 main street",
        "9 Oak Drive",
        "12 rue de Rivoli, 75001 Paris",
        "Lindenstraße 27, 10969 Berlin",
        "Calle Mayor 5",
        "P.O. Box 77",
    ] {
        assert_eq!(
            mentions(&format!("It went to {address}. Thanks!"), &[]),
            [address]
        );
    }
    assert_eq!(
        mentions("Ship it to 12 Broadmead.", &[("LOC", "Broadmead", 0.9)]),
        ["12 Broadmead"]
    );
}

#[test]
fn a_number_beside_a_street_word_is_not_always_an_address() {
    for text in [
        "It is a 5 minute drive down a 3 lane road.",
        "Add a 2 TB Hard Drive, or go to 2 Shared Drive folders.",
        "In 2020 Wall Street fell.",
        "It was shipped via FedEx 2 Day.",
    ] {
        assert_eq!(mentions(text, &[]), [""; 0], "{text}");
    }
}

#[test]
fn only_unlocated_names_are_concealed() {
    let remark = conceal(
        "The output names Ann and ZOË in English.",
        "Ann met Zoë.",
        &[0..3, 3..4],
    );
    assert_eq!(remark, "The output names Ann and […] in English.");
}
