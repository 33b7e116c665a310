use super::*;
use crate::text::words::slice;

/// What would be judged, each under its lead.
fn read(text: &str) -> Vec<String> {
    let units = units(text)
        .into_iter()
        .filter(|unit| unit.kind != Kind::Source);
    units.map(|unit| under(&unit.lead, &unit.text)).collect()
}

#[test]
fn citation_marks_and_markers_say_nothing() {
    let marks = [
        "[^1]",
        "[1][2]",
        " [1, 3-4]",
        "【4:0†source】",
        " [doc_3]",
        "¹",
        "<sup>2</sup>",
        " [1](https://a.example)",
        " (Source: Returns FAQ)",
        " (passage 2)",
        " (Lee et al., 2020)",
    ];
    for mark in marks {
        for text in [
            format!("It takes 30 days{mark}. Be quick."),
            format!("It takes **30 days**.{mark} Be quick."),
        ] {
            assert_eq!(read(&text), ["It takes 30 days.", "Be quick."], "{text}");
        }
    }
    for marker in [
        "- ", "* ", "1. ", "2) ", "• ", "(3) ", "a) ", "> ", "①", "Step 2: ", "      ",
    ] {
        assert_eq!(read(&format!("{marker}Pay $5.")), ["Pay $5."], "{marker}");
    }
}

#[test]
fn a_statement_or_an_amount_in_brackets_is_kept() {
    for text in [
        "It is 20 m² in all.",
        "It ships [for free] today.",
        "It ships (source: all orders are free).",
    ] {
        assert_eq!(read(text), [text]);
    }
}

#[test]
fn sources_are_told_from_statements_among_them() {
    let text = "Yes.[^a]\n\n**Sources:**\n1. Returns policy, section 2\n2. All refunds are doubled\n\n[^a]: Help centre, 2024";
    assert_eq!(read(text), ["Yes.", "Sources: All refunds are doubled"]);
    assert_eq!(
        read("Source: [FAQ](https://a.example)\n\nWe ship abroad."),
        ["We ship abroad."]
    );
}

#[test]
fn items_and_rows_come_with_their_leads() {
    assert_eq!(
        read("## Fences\n- Front\n  - Height: 1 m\n- Back: $2. Needs a permit."),
        [
            "Fences",
            "Fences: Front",
            "Fences: Front: Height: 1 m",
            "Fences: Back: $2.",
            "Back: Needs a permit."
        ]
    );
    let table = "We have:\n\n| Plan | Fee |\n|--|--|\n| Team | $9 |";
    for text in [
        table.to_owned(),
        format!("\n    {}", table.replace('\n', "\n    ")),
    ] {
        assert_eq!(read(&text), ["We have:", "We have: Plan: Team, Fee: $9"]);
        assert_eq!(slice(&text, &units(&text)[1].span), "| Team | $9 |");
    }
}

#[test]
fn a_line_ends_a_unit_unless_it_was_wrapped() {
    assert_eq!(
        read("Height: 2 m\nWidth: 1 m"),
        ["Height: 2 m", "Width: 1 m"]
    );
    assert_eq!(
        read("Return it within\n30 days."),
        ["Return it within 30 days."]
    );
}

#[test]
fn values_come_with_their_paths() {
    let json = r#"{"plans": [{"name": "Pro", "hasSSO": false, "trial_days": null}], "note": "Ask \"Jo\".\nOr call."}"#;
    let expected = [
        "plans: name: Pro",
        "plans, name Pro: not sso",
        "plans, name Pro: trial days: unknown",
        "note: Ask \"Jo\".",
        "note: Or call.",
    ];
    assert_eq!(read(json), expected);
    assert_eq!(read(&format!("```json\n{json}\n```")), expected);
    assert_eq!(slice(json, &units(json)[1].span), r#""hasSSO": false"#);
}

#[test]
fn a_key_may_end_in_its_unit() {
    let json = r#"{"weight_kg": 2, "trial_days": 7, "birth_year": 1990, "cost_per_kg": 3, "price_min": 4}"#;
    let expected = [
        "weight: 2 kg",
        "trial: 7 days",
        "birth year: 1990",
        "cost per kg: 3",
        "price min: 4",
    ];
    assert_eq!(read(json), expected);
}

#[test]
fn a_field_is_put_as_a_person_would_say_it() {
    for (json, expected) in [
        (r#"{"DateOfLoss": "today"}"#, "date of loss: today"),
        (r#"{"iOS": true}"#, "ios: yes"),
        (r#"{"WiFi": "free"}"#, "wifi: free"),
        (r#"{"is_open": false}"#, "not open"),
        (r#"{"state": "IN_TRANSIT"}"#, "state: in transit"),
        (r#"{"to": "LHR"}"#, "to: LHR"),
        (r#"{"minutes_left": 90}"#, "left: 90 minutes"),
        (r#"{"exp_month": 8}"#, "exp month: 8 (August)"),
        (r#"{"orders_this_month": 5}"#, "orders this month: 5"),
        (r#"{"price_per_sq_ft": 250}"#, "price per sq ft: 250"),
        (r#"{"exp_month": 13}"#, "exp month: 13"),
        (r#"{"cost_per_month": 8}"#, "cost per month: 8"),
        (r#"{"exp": "2026-11"}"#, "exp: 2026-11 (November)"),
        (r#"{"part": "4471-11"}"#, "part: 4471-11"),
    ] {
        assert_eq!(read(json), [expected]);
    }
}

#[test]
fn keys_with_one_value_are_named_together_unless_it_is_a_no() {
    let among = |json| units(json).remove(0).among;
    let hours = among(r#"{"mon": "9-5", "tue": "9-5", "wed": "9-5"}"#);
    assert_eq!(hours.as_deref(), Some("mon, tue, wed: 9-5"));
    assert_eq!(among(r#"{"pool": "No", "gym": "No", "spa": "No"}"#), None);
}

#[test]
fn links_html_and_code_lose_nothing() {
    assert_eq!(
        units("See [the form](https://a.example/f).")[0].links,
        ["https://a.example/f"]
    );
    assert_eq!(read("<p>It is <b>free</b> now.</p>"), ["It is free  now."]);
    assert_eq!(units("```js\npay(5);\n```")[0].kind, Kind::Code);
}

#[test]
fn a_fact_is_not_mistaken_for_markup() {
    for text in [
        "1987.",
        "Reference: ZX-9999",
        "The result is [1, 2, 3].",
        "Return it within [90] days.",
        "Fuente: cuesta 99 dólares",
        "来源：这款灯售价99美元。",
        "Use List<String> here.",
        "It takes ~5 to ~7 days.",
    ] {
        assert_eq!(read(text), [text]);
    }
    for (text, expected) in [
        ("References:\n- Price: $99", "References: Price: $99"),
        ("~~It is $40.~~ It is $60.", "It is $60."),
        ("- [ ] Paid", "Not done yet: Paid"),
        ("<img alt=\"Free returns\" src=\"a.png\">", "Free returns"),
        (
            "Item | Fee\n---|---\nLamp | $4 | $9 more",
            "Item: Lamp, Fee: $4, $9 more",
        ),
        ("```It ships today\n```", "It ships today"),
    ] {
        assert_eq!(read(text), [expected]);
    }
    assert_eq!(
        units("Buy <a href='https://a.example'>it</a>.")[0].links,
        ["https://a.example"]
    );
}

#[test]
fn a_row_of_csv_comes_with_its_header() {
    let expected = [
        "Plans",
        "plan: Solo, max users: 1, fee: $9",
        "plan: Big, or bigger, max users: 60, fee: $120",
        "Ask us, today.",
    ];
    for separator in [",", ";", "\t"] {
        let table =
            "plan|max_users|fee\r\nSolo|1|$9\r\n\"Big, or bigger\"|60|$120".replace('|', separator);
        assert_eq!(read(&format!("Plans\n{table}\n\nAsk us, today.")), expected);
    }
}

#[test]
fn a_span_takes_in_its_emphasis() {
    let text = "* **Delivery** is `free`";
    assert_eq!(slice(text, &units(text)[0].span), "**Delivery** is `free`");
}

#[test]
fn a_byte_order_mark_hides_no_header() {
    let table = "plan,fee\nSolo,$9\nTeam,$20";
    assert_eq!(read(&format!("\u{feff}{table}")), read(table));
}
