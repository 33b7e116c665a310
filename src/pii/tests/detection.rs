use crate::pii::labelled::examine;
use crate::pii::{AllowList, Detection, Kind, detect};

fn assert_finds(kind: Kind, cases: &[&str]) {
    assert_finds_with(detect, kind, cases);
    assert_finds_with(|text| examine(text).found, kind, cases);
}

/// Each case marks the values to find with «».
pub fn assert_finds_with(detect: fn(&str) -> Vec<Detection>, kind: Kind, cases: &[&str]) {
    let mut wrong = Vec::new();
    for case in cases {
        let text = case.replace(['«', '»'], "");
        let marked = case
            .split('«')
            .skip(1)
            .filter_map(|rest| rest.split('»').next());
        let expected: Vec<_> = marked.map(|value| (kind, value)).collect();
        let found: Vec<_> = detect(&text)
            .into_iter()
            .map(|d| (d.kind, &text[d.span]))
            .collect();
        if found != expected {
            wrong.push(format!("{case}: {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn finds_emails() {
    assert_finds(
        Kind::Email,
        &[
            "Write to «ann.lee+bills@mail.example.co.uk».",
            "<«o'brien@example.ie»>, '«b@example.org»'",
            "«inbox7@\u{200B}example.org»",
            "«ａｎｎ＠ｅｘａｍｐｌｅ．ｏｒｇ»",
            "«josé@correo.example» and «иван@пример.рф»",
            "メールは«ann@example.jp»です",
            r#"{"text":"Hi,\n«ann@example.org»\nBye"}"#,
            r"«ann\u0040example.org» and _«ann\_lee@example.org»_",
            "/signup?email=«ann%40example.org»&x=1",
            "«ann [at] example [dot] org»",
            "«a@example.org»...or «b@example.org»-thanks",
        ],
    );
}

#[test]
fn finds_phone_numbers() {
    assert_finds(
        Kind::Phone,
        &[
            "«(415) 555-0173», «415.555.0173» or «1-800-555-0173»",
            "«415 555 0173»",
            "«415\u{2011}555\u{2011}0173» and «+1\u{A0}415\u{A0}555\u{A0}0173»",
            "«+14155550173», «+44 (0)20 7946 0958», «(+34) 612 34 56 78»",
            "«020 7946 0958» or «07700 900461» or «07700900461»",
            "«01 23 45 67 89», «030/12345678», «0044 20 7946 0958»",
            "«(11) 91234-5678» and «(02) 9876 5432»",
            "Call «415-555-0173» 24 hours a day, or «+44 20 7946 0958» 7 days a week",
            "«415-555-0173» «415-555-0174»/«415-555-0175»",
            "«415-555-0173 ext. 12» and «415-555-0173x12»",
            "Call me back on «555-0173».",
            "Tel.«612 345 678»",
            r#"{"phoneNumber":"«4155550173»","mobile_no":«9876543210»}"#,
            "My number is «4155550173».",
            "You can reach the tenant at «4155550173».",
            "«612 345 678» (mobile)",
            "Ask about your order at «415-555-0173».",
            "電話は«０９０－１２３４－５６７８»です",
            r"Hello\n«415-555-0173»",
        ],
    );
}

#[test]
fn finds_cards() {
    assert_finds(
        Kind::Card,
        &[
            "«4242424242424242», «4242-4242-4242-4242» and «4242.4242.4242.4242»",
            "«3782 822463 10005» or «378282246310005»",
            "«5555 5555 5555 4444» 12/28 123",
            "«4242 4242 4242 4242» «5555 5555 5555 4444»",
            "1,«4242424242424242»,12",
            "«４２４２ ４２４２ ４２４２ ４２４２»",
            "«4242\u{200B}4242\u{200B}4242\u{200B}4242»",
            "Maestro card «675964982648»",
            "I paid for the order with «4242424242424242».",
            "Refund for your order: «4242 4242 4242 4242»",
            r"Saved:\n«4242424242424242»",
        ],
    );
}

#[test]
fn finds_ibans() {
    assert_finds(
        Kind::Iban,
        &[
            "«DE89 3704 0044 0532 0130 00» BIC COBADEFF",
            "IBAN:«GB29NWBK60161331926819».",
            "«fr14-2004-1010-0505-0001-3m02-606» and «NO9386011117947»",
        ],
    );
}

#[test]
fn finds_identity_numbers() {
    assert_finds(
        Kind::NationalId,
        &[
            "«536-90-4399» and «536 90 4399»",
            "SSN: «536904399»",
            "Her social security number is «536904399».",
            "«AB 12 34 56 C» or «AB123456C»",
            "«12345678Z», «X1234567L», «529.982.247-25»",
            "«11010519491231002X» and «RSSMRA85T10A562S»",
            "Aadhaar «2345 6789 0124», SIN «046 454 286», NHS number «943 476 5919»",
            r#"{"national_id":"«A1234567»","taxId":"«12-3456789»"}"#,
        ],
    );
    assert_finds(
        Kind::Passport,
        &[
            "Passport no. «C01X00T47» expires soon",
            "passport: «K 1234567»",
        ],
    );
    assert_finds(
        Kind::DriversLicense,
        &[
            "My driver's license number is «D123-4567-8901».",
            "Driving licence «MORGA753116SM9IJ»",
        ],
    );
}

#[test]
fn finds_ip_addresses() {
    assert_finds(
        Kind::IpAddress,
        &[
            "From «81.2.69.142», then «192.168.1.20»:8080.",
            "http://«203.0.113.9»/admin and DNS «8.8.8.8»",
            "«2001:db8::8a2e:370:7334». [«fe80::1»]:80 ip:«2001:db8::1»",
            "«2001:0db8:85a3:0000:0000:8a2e:0370:7334»: blocked",
            "We updated your IP to «10.4.2.1»",
        ],
    );
}

#[test]
fn finds_keys() {
    assert_finds(
        Kind::ApiKey,
        &[
            "Use «sk-test-abc123def456ghi789».",
            "https://llm.example/v1/«sk-test-abc123def456ghi789»/chat",
            "«AKIAIOSFODNN7EXAMPLE» «ghp_abcdefghijklmnopqrstuvwxyz»",
            "«eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.c2ln»",
            "Authorization: Bearer «9f8e7d6c5b4a39281706»",
            "Authorization: Basic «YW5uOnNlY3JldHdvcmQ=»",
            "postgres://«app:p@ss»@db.example.org/shop",
            r#"{"apiKey": "«0a1b2c3d4e5f6a7b8c9d»"} ?key=«0a1b2c3d4e5f6a7b8c9d»&q=1"#,
            "Your temporary password is «Tr0ub4dor&3».",
            "«-----BEGIN RSA PRIVATE KEY-----\nMIIBOgIBAAJBAKj34Gkx\nFhD9==\n-----END RSA PRIVATE KEY-----» ok",
            "«-----BEGIN PRIVATE KEY-----\nMIIBOgIBAAJBAKj34Gkx» and so on",
        ],
    );
}

#[test]
fn leaves_ordinary_numbers_and_codes() {
    assert_finds(
        Kind::Other,
        &[
            "created_at 1767225612343",
            "Order #4242424242424242, invoice 415-555-0173, ticket number is 536-90-4399",
            "Reference 4242 4242 4242 4241 and DE89 3704 0044 0532 0130 01",
            "Tracking 1Z999AA10123456784, 7712 3456 7890 or 9400 4242 4242 4242 4242 00",
            "Order 112-3456789-1234567, INV-2026-004417, ORD-415-555-0173",
            "Call us on 2026-03-14 or on 01.02.2026 14:30, 09.00-17.30",
            "2026-03-14T09:30:00.123+01:00 and 03/04/2026 0930",
            "The phone costs $1,299.00, 1 299 000 or 1299000 yen",
            "Contact sales on 10000-50000 seats. The phone's firmware is 5.1.23.104",
            "Called at 1767225612. Calls rose to 1234567",
            "The call lasted 1234567 ms, up +12345678.90 or +15%",
            "Version 10.4.2.1, v1.22.3.4, 2.1.0.5, Chrome/120.0.0.0 and 1.2.3.4.5",
            "http://127.0.0.1:8080, 0.0.0.0, 255.255.255.0, ::1",
            "a[1::2], Face::add, 12:30:45, 00:1A:2B:3C:4D:5E",
            "ISBN 978-0-306-40615-7 or 0-306-40615-2",
            "3f2b8c1e-9d47-4a6b-8e15-270935518842 12345678-1234-4242-4242-424242424242",
            "0.4242424242424242 at 37.7749295, -122.4194155, ZIP 02134-1234",
            "Sizes 100 200 3000, years 2019-2024, 1 2 3 4 5 6 7 8 9 10 11 12",
            "logo@2x.png, react@19.0.0-rc.next, @ann, git@github.com:a/b.git, 3@4.50",
            "The card ending in 4242, **** **** **** 4242, XXX-XX-4399",
            "Your passport expires on 2031-05-04. Passport 2031-05-04.",
            "api_key=YOUR_API_KEY_GOES_HERE, sk-xxxxxxxxxxxxxxxxxxxxxxxx, npm_config_registry_url",
            "The password is required. Bearer tokens expire. A risk-assessment-2026-report",
        ],
    );
}

fn allow(entries: &[&str]) -> Result<AllowList, Kind> {
    let entries: Vec<_> = entries.iter().map(|entry| entry.to_string()).collect();
    AllowList::new(&entries).map_err(|misspelt| misspelt.meant)
}

#[test]
fn allows_a_value_in_any_spelling_and_no_other_value() {
    let list = allow(&["+44 20 7946 0958", "Help@Example.org", "ipAddress", "Emil"]).unwrap();
    assert!(list.allows(Kind::Phone, "(020) 7946-0958"));
    assert!(list.allows(Kind::Email, "help@example.org"));
    assert!(list.allows(Kind::IpAddress, "81.2.69.142"));
    assert!(list.allows(Kind::Name, "EMIL"));
    assert!(!list.allows(Kind::Phone, "020 7946 0959"));
    assert!(!list.allows(Kind::Email, "self.help@example.org"));
    assert!(!list.allows(Kind::Name, "Emil Novak"));
}

#[test]
fn allows_part_of_an_allowed_name_or_address() {
    let list = allow(&["Ann Lee", "Lindenstraße 2", "bob@example.org"]).unwrap();
    assert!(list.allows(Kind::Name, "Ms. Lee"));
    assert!(list.allows(Kind::Address, "Lindenstraße 2, 10969 Berlin"));
    assert!(!list.allows(Kind::Name, "Bob"));
    assert!(!list.allows(Kind::Address, "Lindenstraße 27"));
}

#[test]
fn refuses_an_entry_that_is_almost_a_kind() {
    for (entry, meant) in [
        ("emial", Kind::Email),
        ("Emails", Kind::Email),
        ("adress", Kind::Address),
        ("credit_card", Kind::Card),
        ("SSN", Kind::NationalId),
        ("drivers_licence", Kind::DriversLicense),
    ] {
        assert_eq!(allow(&[entry]).err(), Some(meant), "{entry}");
    }
}
