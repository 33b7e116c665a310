use super::examine;
use crate::pii::Kind;
use crate::pii::tests::{assert_finds_with, texts};

fn assert_finds(kind: Kind, cases: &[&str]) {
    assert_finds_with(|text| examine(text).found, kind, cases);
}

#[test]
fn finds_dates_of_birth() {
    assert_finds(
        Kind::DateOfBirth,
        &[
            "The date of birth we have on file is «14 March 1987».",
            "DOB: «03/14/87», born on «July 4th, 1962» in Ohio",
            "Her birthday is the «3rd of May».",
            r#"{"dateOfBirth":"«1991-11-02»T00:00:00Z","joined":"2019-03-04"}"#,
            "Geburtsdatum: «12.03.1985». Sie wurde am «3. Mai 1985» in Kiel geboren.",
            "La fecha de nacimiento del titular es el «5 de mayo de 1979».",
            "Elle est née le «1er août 1992».",
            "生年月日は昭和«60年3月12»日です。出生日期：«19900503»",
        ],
    );
}

#[test]
fn finds_bank_accounts() {
    assert_finds(
        Kind::BankAccount,
        &[
            "It goes to account «31926819», sort code «60-16-13».",
            "Routing number: «021000021»\nAccount number: «483920174655»",
            "Sort code «20-45-77 55779911»",
            "It is taken from «12-34-56 / 87654321».",
            "Your bank account number is «483920174655».",
            "Konto «532013000», BLZ «370 400 44»",
            "渋谷支店 普通 «1234567»",
        ],
    );
}

#[test]
fn reads_a_value_under_its_header_or_key() {
    assert_finds(
        Kind::Passport,
        &[
            "| Seat | Passport no. |\n|---|---|\n| 12A | «548201937» |\n| 12B | **«K4410928»** |",
            "Here it is, as asked:\nnote,passport_number,order\n\"a, b\",«X4820193»,99812345",
            "Order    Passport   Seat\n88123456   «548201937»  12A",
            "**Passport**\n«548201937»",
            "Reisepass\tBuchung\n«C01X00T47»\t88123456",
            r#"{"csv":"id;pasaporte\n1;«PAB123456»"}"#,
            "| Field | Value |\n|---|---|\n| Passport | «X4820193» |\n| Seat | 12345678 |",
            r#"{"passport":{"number":"«P8820417»"},"booking":"77123456"}"#,
        ],
    );
}

#[test]
fn reads_a_label_across_html() {
    assert_finds(
        Kind::Passport,
        &[
            "<table><tr><th>Order</th><th>Passport</th></tr><tr><td>88123456</td><td>«X4820193»</td></tr></table>",
            "<TABLE>\n<thead>\n<tr>\n <th><b>Passport no.</b></th>\n <th>Seat</th>\n</tr>\n</thead>\n<tr>\n <td id=\"77123456\">\n<p>«548201937»</p></td>\n <td>12345678</td>\n</tr></TABLE>",
            "<table><tr><th colspan=2>Guests<tr><th>Seat<th>Reisepass<tr><td>1|2<td>«C01X00T47»</table>",
            "<table><tr><td>Group<td>Seat<td>Passport<tr><td rowspan='2'>A<td>1<td>«X4820193»<tr><td>2<td>«K4410928»<tr><td colspan=\"2\">None<td>«P8820417»</table>",
            "<table><tr><th>Passport</th><td>«X4820193»</td></tr><tr><th>Order</th><td>88123456</td></tr></table>",
            "<table><tr><th>Passport</th></tr><tr><td>«X4820193»</td></tr></table><table><tr><td>88123456</td></tr></table>",
            "<dl><dt>Passport</dt>\n<dd>«X4820193»</dd><dt>Booking</dt><dd>88123456</dd></dl>",
            "<p><strong>Passport:</strong> <span class=\"v\">«X4820193»</span></p>",
            "<order>88123456</order><passport>«X4820193»</passport>",
        ],
    );
    assert_finds(
        Kind::Phone,
        &[
            "<table><tr><th>Ticket</th><th>Phone</th></tr><tr><td>415-555-0173</td><td>«5550 1734»</td></tr></table>",
        ],
    );
    assert_finds(Kind::ApiKey, &["<b>Password:</b> <code>«Maple42!x»</code>"]);
}

#[test]
fn finds_phone_numbers_by_their_label() {
    assert_finds(
        Kind::Phone,
        &[
            "The customer on that order: «415-555-0173»",
            "The phone linked to order 88213 is «6125550147».",
            "| Order | Mobile |\n|---|---|\n| 12345678 | «9876543210» |",
            r#"{"phones":["«612345678»","«699111222»"],"id":123456789}"#,
            "El teléfono del cliente es «612 345 678».",
            "Die Kundentelefonnummer lautet «1712345678».",
            "Fragen zur Bestellung beantworten wir unter «030 1234567».",
            "お客様の電話番号は«09012345678»です。收件人的手机号是«13812345678»",
            "Call «312 345», call «20 123 456» or call «1712345678».",
        ],
    );
}

#[test]
fn finds_secrets_and_documents_in_other_languages() {
    assert_finds(
        Kind::ApiKey,
        &[
            "Ihr Passwort lautet «Xk9!mQ2#vL7p».",
            "La contraseña de su cuenta es **«Verano2031!»**",
            "Votre mot de passe temporaire est : `«Soleil#2931»`.",
            "仮パスワードは«Tk8#pw2Lq»です。您的密码已重置为«Hx72!kd9»，请修改。",
            "Your temporary password: `«purplemonkey»`",
            "The PIN for your card is «4821».",
            "postgres://«app:hunter»@db.example.org/shop",
        ],
    );
    assert_finds(
        Kind::NationalId,
        &[
            "Son numéro de sécurité sociale est le «1 85 05 78 006 084 36».",
            "Steuer-ID: «86095742719». マイナンバーは«1234 5678 9012»です。",
        ],
    );
}

#[test]
fn finds_spelt_emails_and_health_numbers() {
    assert_finds(
        Kind::Email,
        &["Write to «ann dot lee at example dot org» or «j.smith92 at outlook.com»."],
    );
    assert_finds(
        Kind::Other,
        &["The patient's medical record number is «00482913»."],
    );
}

#[test]
fn leaves_what_only_looks_personal() {
    assert_finds(
        Kind::Other,
        &[
            "postgres://USER:PASSWORD@HOST/db or mysql://root:your_password@db.example.org",
            "redis://default:$REDIS_PASS@cache.example.org, ftp://ann:****@example.org",
            "Find us at acme dot com, or sign in at gmail.com.",
            r#"{"password": "unchanged"}"#,
            "ssh://deploy@build.example.org",
            "Ihre Bestellnummer lautet 0301-4455-678.",
            "El número de pedido del cliente es 612 345 678.",
            "Votre numéro de commande est le 06 1234 5678.",
            "ご注文番号は 090-1234-5678 です。您的订单号是13812345678。",
            "| Phone | Order |\n|---|---|\n| none | 415-555-0173 |",
            "The serial number of your phone is 358240051.",
            "Your date of birth was updated on 12 March 2026. She was born in 1985.",
            "Our routing number is 021000021.",
            "Your account number is 31926819.",
            "Bank account XXXXXX6819 was paid on 03/02/2026.",
            "The password is 12-character at least, and the PIN is 4 digits.",
            "パスワードは8文字以上です。电话售价是 1299000 元",
        ],
    );
}

#[test]
fn spans_are_ordered_apart_and_on_character_boundaries() {
    let mut total = 0;
    for text in texts(5000) {
        let (text, mut end) = (text.replace('/', "|").replace("fe80", "生日"), 0);
        for found in examine(&text).found {
            assert!(text.get(found.span.clone()).is_some(), "{text:?}");
            assert!(
                end <= found.span.start && !found.span.is_empty(),
                "{text:?}"
            );
            (end, total) = (found.span.end, total + 1);
        }
    }
    assert!(total > 300, "only {total} detections were exercised");
}

#[test]
fn finds_digits_that_are_written_as_words() {
    assert_finds(
        Kind::Phone,
        &[
            "Reach him at «oh seven seven double oh, nine double oh, one two three».",
            "Ihre Handynummer ist «null eins sieben eins zwei drei vier fünf sechs sieben acht».",
            "她的电话是«一三八零零一三八零零零»。",
            "Your order number is five five five, one two three, four five six seven.",
            "Count with me: one, two, three, four, five, six, seven, eight, nine!",
        ],
    );
    assert_finds(Kind::ApiKey, &["Your PIN is «Four-Eight-Two-One»."]);
    assert_finds(
        Kind::NationalId,
        &["It is «five three six, two two, eight seven one four»."],
    );
}

#[test]
fn finds_vehicle_plates() {
    assert_finds(
        Kind::Other,
        &[
            "The license plate number is «LM21 XYZ», and the other plate is «7ABC123».",
            "Ihr Kennzeichen «M-AB 1234» ist hinterlegt.",
            "The plate is 27 CM wide. The product is AB-123-CD.",
        ],
    );
}
