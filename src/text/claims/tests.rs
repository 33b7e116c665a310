use super::*;
use crate::text::sentences;

fn claims(text: &str) -> Vec<&str> {
    select(text, &sentences::split(text))
        .iter()
        .map(|span| slice(text, span))
        .collect()
}

#[test]
fn courtesy_questions_and_abstentions_claim_nothing() {
    for text in [
        "Hi Sam! Thanks for getting in touch about your order.",
        "Thank you, Maria! I'm so sorry to hear about the delay.",
        "Did you buy it within the last 30 days? Is there anything else?",
        "If you have any other questions, please don't hesitate to ask.",
        "I'm sorry, but I don't know whether we ship to Peru, Chile or Cuba.",
        "Based on the passages, the context does not mention a fee.",
        "## Next steps\nHere is what to do:",
        "Best regards,\nAlex Kim",
        "Hello and welcome to Acme! I'm sorry the jacket didn't fit.",
        "Please provide your order number. I can't find anything about fees.",
    ] {
        assert_eq!(claims(text), [""; 0], "{text}");
    }
}

#[test]
fn a_fact_beside_them_is_kept() {
    for (text, claim) in [
        ("Thanks for asking, shipping is free!", "shipping is free!"),
        (
            "I'm happy to tell you that shipping is free.",
            "shipping is free.",
        ),
        ("Did you know that shipping is free?", "shipping is free?"),
        ("Shipping is free, right?", "Shipping is free"),
        (
            "Shipping is free, so would you like to order?",
            "Shipping is free",
        ),
        (
            "I'm not sure about cards, but students pay less.",
            "students pay less.",
        ),
        ("According to passage 2, $5 is the fee.", "$5 is the fee."),
        (
            "1. Feel free to return opened items.",
            "Feel free to return opened items.",
        ),
        (
            "Would you like your 20% discount?",
            "Would you like your 20% discount?",
        ),
        ("## Returns within 90 days", "Returns within 90 days"),
        ("I can't refund sale items.", "I can't refund sale items."),
        (
            "Thanks for choosing our lifetime plan.",
            "Thanks for choosing our lifetime plan.",
        ),
        ("Oslo", "Oslo"),
    ] {
        assert_eq!(claims(text), [claim]);
    }
}

#[test]
fn joined_statements_are_separate_claims() {
    assert_eq!(
        claims("Send it back today and we offer free shipping."),
        ["Send it back today", "we offer free shipping."]
    );
    assert_eq!(
        claims("Returns are free and shipping is fast."),
        ["Returns are free", "shipping is fast."]
    );
    assert_eq!(claims("Both the jar and the base are safe.").len(), 1);
    assert_eq!(
        claims("If it is late and we are at fault, shipping is free.").len(),
        1
    );
}

#[test]
fn a_table_claims_its_rows_but_not_its_header() {
    assert_eq!(
        claims("| Plan | Fee |\n|---|---|\n| Team | $9 |"),
        ["| Team | $9 |"]
    );
}
