use serde_json::json;

use super::*;

impl TestRedactor {
    fn redact(&mut self, document: Document, value: &mut Value) -> bool {
        self.read(document, value) && self.hide(document, value)
    }
}

fn knowing(found: &[(&str, &str)]) -> TestRedactor {
    let found = found
        .iter()
        .map(|&(kind, value)| (kind.into(), value.into()));
    let mut redactor = TestRedactor::default();
    redactor.evaluation(&mut Value::Null, &[], found.collect(), &[]);
    redactor
}

fn data(mut value: Value) -> Value {
    TestRedactor::default().redact(Document::Data, &mut value);
    value
}

#[test]
fn a_field_is_redacted_unless_it_is_marked_safe_at_that_place() {
    let attempt = |name: &str| {
        let verdict = json!({ "judge": "Claude", "added": [{ "later": name }] });
        let assertion = json!({ "verdict": verdict, "arguments": { "claude": { "judge": name } } });
        json!({ "new": name, "samples": [{ "output": { name: 1 }, "assertions": [assertion] }] })
    };
    let mut recorded = attempt("Claude");
    assert!(knowing(&[("name", "Claude")]).redact(Document::Attempt, &mut recorded));
    assert_eq!(recorded, attempt("[NAME_1]"));
}

#[test]
fn a_measure_with_the_digits_of_a_private_number_stays() {
    let with = |tel: Value, text: &str| {
        json!({
            "tel": tel, "copy": [tel], "usage": { "total_tokens": 1234567, "durationMs": "1234567" },
            "text": format!(r#"{{"rowCount":1234567}} is 1234567 tokens, says {text}"#),
        })
    };
    let hidden = with(json!("[PHONE_1]"), "[PHONE_1]");
    assert_eq!(data(with(json!(1234567), "1234567")), hidden);
    assert_eq!(
        data(json!({ "total": 4242424242424242_u64 })),
        json!({ "total": "[CARD_1]" })
    );
}

#[test]
fn what_is_left_of_a_value_that_was_cut_short_is_hidden() {
    for (cut, shown) in [
        ("'card 4242 4242 4242 4…' to be", "'card [OTHER_1]…' to be"),
        ("'Write to ana.ruiz@ex…'", "'Write to [EMAIL_1]…'"),
        ("josé@…", "[EMAIL_1]…"),
        ("call +44 20 794…", "call [OTHER_1]…"),
        ("'sk-proj-Ab3…'", "'[API_KEY_1]…'"),
    ] {
        assert_eq!(data(json!(cut)), shown);
    }
    for plain in [
        "pi is 3.1415926…",
        "on 2026-01-0…",
        "Hm… 12 345…",
        "1, 2, 3... @…",
        "……....",
    ] {
        assert_eq!(data(json!(plain)), plain);
    }
}

#[test]
fn no_cut_of_a_known_value_leaves_more_than_two_of_its_letters() {
    for (kind, value) in [
        ("name", "Ottilie Brandvold"),
        ("email", "ana.ruiz@example.org"),
        ("card", "4242 4242 4242 4242"),
        ("iban", "DE89 3704 0044 0532 0130 00"),
    ] {
        for length in 4..=value.len() {
            let mut message = json!(format!("expected 'é {}…' to be", &value[..length]));
            knowing(&[(kind, value)]).redact(Document::Data, &mut message);
            let shown = message.as_str().unwrap().replace("] …", "]…");
            let hidden = format!("expected 'é [{}_1]…' to be", kind.to_uppercase());
            assert_eq!(shown, hidden, "{}", &value[..length]);
        }
    }
}

#[test]
fn every_finding_is_moved_to_its_own_quote() {
    let length = |text: &str| text.encode_utf16().count();
    let pool = [
        ("It is free.", "It is free."),
        ("🚀", "🚀"),
        ("[1]", "[1]"),
        ("Al", "[NAME_1]"),
        ("ask someone@example.com", "ask [EMAIL_1]"),
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let (mut judged, mut stored) = ("Al, ".to_owned(), "[NAME_1], ".to_owned());
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for _ in 0..random.usize(1..12) {
            let (raw, hidden) = pool[random.usize(..pool.len())];
            for (text, quote, findings) in [
                (&mut judged, raw, &mut before),
                (&mut stored, hidden, &mut after),
            ] {
                let (start, end) = (length(text), length(text) + length(quote));
                let evidence = json!({ "quote": quote, "passage": 1, "start": start, "end": end });
                let finding =
                    json!({ "quote": quote, "start": start, "end": end, "evidence": evidence });
                findings.push(finding);
                *text += &format!("{quote}, ");
            }
        }
        let attempt = |text: &str, findings: &[Value]| {
            let verdict = json!({ "findings": findings, "parts": findings });
            let arguments = json!({ "context": ["Another.", text] });
            let assertion = json!({ "output": text, "arguments": arguments, "verdict": verdict });
            json!({ "samples": [{ "assertions": [assertion] }] })
        };
        let mut recorded = attempt(&judged, &before);
        knowing(&[("name", "Al")]).redact(Document::Attempt, &mut recorded);
        assert_eq!(recorded, attempt(&stored, &after));
    }
}

#[test]
fn a_quote_from_a_text_that_was_not_recorded_has_no_position() {
    let feedback = |end: u32| json!([{ "verdict": { "parts": [{ "quote": "Other", "start": 0, "end": end }] } }]);
    let mut recorded =
        json!({ "samples": [{ "output": "a@example.org", "feedback": feedback(5) }] });
    TestRedactor::default().redact(Document::Attempt, &mut recorded);
    assert_eq!(recorded["samples"][0]["feedback"], feedback(0));
}

#[test]
fn a_value_that_a_runner_printed_in_pieces_is_hidden() {
    let error = |printed: &str| data(json!({ "message": printed }))["message"].take();
    for (printed, shown) in [
        ("[ 'To ann@exa', 'mple.com now' ]", "[ 'To [EMAIL_1] now' ]"),
        (
            "[\n  \"4242 42\",\n  \"42 4242\",\n  \" 4242\",\n]",
            "[\n  \"[CARD_1]\",\n]",
        ),
        (
            "[ { id: 'a', text: 'ann@' }, { id: 'b', text: 'example.com' } ]",
            "[ { id: 'a', text: '[EMAIL_1]' } ]",
        ),
        (
            "  [\n    \"ann@exa\",\n-   \"ct\",\n+   \"mple.com\",\n  ]",
            "  [\n    \"[EMAIL_1]\",\n  ]",
        ),
        ("[ 'ann@', 'exa', …(2) ]", "[ '[EMAIL_1]', …(2) ]"),
        (
            "Buffer[ 255, 32, 97, 64, 98, 99, 46, 105, 111 ]",
            "Buffer[ 255, 32, [EMAIL_1] ]",
        ),
        ("<Buffer 61 40 62 63 2e 69 6f 20>", "<Buffer [EMAIL_1] 20>"),
        (
            "[ 'hello', 'ann@example.com', 'bo@example.com' ]",
            "[ 'hello', '[EMAIL_1]', '[EMAIL_2]' ]",
        ),
    ] {
        assert_eq!(error(printed), shown);
    }
    for plain in [
        "expected [ 'ann@' ] to equal [ 'example.com' ]",
        "it's [ 1, 2, 3, 300 ], isn't it",
    ] {
        assert_eq!(error(plain), plain);
    }
}

#[test]
fn no_way_of_cutting_a_value_up_leaves_it_readable() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..300 {
        let mut items = vec![String::new()];
        for c in "Für Zoë Brandvold, 4242 4242 4242 4242.".chars() {
            items.extend((random.u8(..4) == 0).then(String::new));
            items.last_mut().unwrap().push(c);
        }
        let bytes = json!(items.concat().as_bytes());
        let chunks: Value = items
            .iter()
            .map(|it| json!({ "delta": [{ "text": it }] }))
            .collect();
        for value in [json!(items), bytes, chunks] {
            let mut error = json!({ "actual": format!("{value:#}") });
            knowing(&[("name", "Zoë Brandvold")]).redact(Document::Data, &mut error);
            let shown = error["actual"].as_str().unwrap();
            let is_hidden = shown.contains("[NAME_1]") && shown.contains("[CARD_1]");
            assert!(is_hidden && !shown.contains("42"), "{shown}");
        }
        let soup = [
            "'", "\"", "[", "]", ",", ":", "\n-", " ", "é", "97", "\\", "…", "<Buffer ",
        ];
        let text: String = (0..40).map(|_| soup[random.usize(..soup.len())]).collect();
        data(json!({ "diff": text }));
    }
}

#[test]
fn a_column_that_is_named_as_a_secret_is_left_out() {
    let row = |secret: Value| json!({ "metadata": { "userPin": secret, "Client secret": secret, "shipping": "fast", "has_password": true } });
    for secret in [json!(4821), json!("correct horse")] {
        let mut attempt = row(secret);
        assert!(TestRedactor::default().redact(Document::Attempt, &mut attempt));
        assert_eq!(attempt, row("(left out)".into()));
    }
}

#[test]
fn a_value_that_is_cut_across_calls_events_or_items_is_hidden() {
    let mut random = fastrand::Rng::with_seed(16);
    for _ in 0..100 {
        let mut items = vec![String::new()];
        for c in "To zzzz.zz@zzz.org, 4242 4242 4242 4242.".chars() {
            let is_full = items.last().unwrap().len() == 5;
            items.extend((is_full || random.u8(..4) == 0).then(String::new));
            items.last_mut().unwrap().push(c);
        }
        let each =
            |form: &str| -> String { items.iter().map(|it| form.replace('%', it)).collect() };
        let calls = each("  1st vi.fn() call:\n\n  [\n-   \"x\",\n+   \"%\",\n  ]\n\n");
        let events = each("event: delta\ndata: {\"delta\":{\"text\":\"%\"}}\n\n");
        for value in [
            json!({ "message": format!("called with: [ 'x' ]\n\nReceived:\n\n{calls}") }),
            json!({ "output": events }),
            json!({ "output": each("data: %\n\n") }),
            json!({ "actual": each("{\"response\":\"%\"}\n") }),
            json!({ "message": format!("Expected: \"x\"\nReceived: {events:?}") }),
            json!({ "context": items }),
        ] {
            let shown = data(value);
            let length = shown["context"].as_array().map_or(items.len(), Vec::len);
            assert_eq!(length, items.len());
            let shown = shown.to_string();
            let is_hidden = shown.contains("[EMAIL_1]") && shown.contains("[CARD_1]");
            assert!(is_hidden && !shown.contains(['z', '4']), "{shown}");
        }
    }
    let whole = data(json!(["hello", "ann@example.com", "bye"]));
    assert_eq!(whole, json!(["hello", "[EMAIL_1]", "bye"]));
}

#[test]
fn the_items_of_a_list_that_is_shown_in_part_are_left_out() {
    let error = |printed: &str| data(json!({ "message": printed }))["message"].take();
    let diff =
        |lines: &str| format!("Error: no\n- Expected\n+ Received\n\n@@ -11,7 +11,6 @@\n{lines}");
    let chunk = |text: &str| format!("  {{\n  \"text\": \"{text}\",\n  \"type\": \"t\",\n  }},\n");
    for (printed, start) in [
        (
            diff("  \"c0Ba\",\n  \"LeWq\",\n  ]"),
            diff("  \"(left out)\",\n  ]"),
        ),
        (
            diff("  99,\n  111,\n  109,\n  ]"),
            diff("  (left out),\n  ]"),
        ),
        (
            diff(&(chunk("c0Ba") + &chunk("LeWq"))),
            diff(&chunk("(left out)").repeat(2)),
        ),
        (
            "\n[\"zed.\", \"qui\", …]".into(),
            "\n[\"(left out)\", …]".into(),
        ),
        ("\n[122, 101, 100, …]".into(), "\n[(left out), …]".into()),
        (
            "\n<Buffer 7a 65 64 ... 9 more bytes>".into(),
            "\n<Buffer (left out) ... 9 more bytes>".into(),
        ),
    ] {
        let shown = error(&printed);
        let shown = shown.as_str().unwrap();
        assert!(
            shown.starts_with(&(start + "\n\nadjudge left out")),
            "{shown}"
        );
        assert_eq!(error(shown), shown);
    }
    for plain in [
        diff("  \"city\": \"Oslo\",\n- \"plan\": \"free\",\n+ \"plan\": \"paid\",\n  }"),
        "[1, 2, 3, …]".into(),
        "expected [ 'apple', 'pear', …(2) ] to be".into(),
    ] {
        assert_eq!(error(&plain), plain);
    }
}
