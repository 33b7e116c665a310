use super::*;

fn is_readable(text: &str) -> bool {
    require_english(&[text]).is_ok()
}

#[test]
fn refuses_other_languages() {
    for text in [
        "Puede devolverlo en un plazo de 30 días.",
        "Muchas gracias.",
        "Votre commande a été expédiée.",
        "Je ne sais pas.",
        "Ihre Bestellung wurde versandt.",
        "Der Hund schläft.",
        "O seu pedido foi enviado.",
        "Il tuo ordine è stato spedito.",
        "Uw bestelling is verzonden.",
        "Pesanan Anda sudah dikirim.",
        "Siparişiniz kargoya verildi.",
        "Twoje zamówienie zostało wysłane.",
        "Din beställning har skickats.",
        "Tilauksesi on lähetetty tänään.",
        "Đơn hàng của bạn đã được gửi.",
        "SU PEDIDO HA SIDO ENVIADO",
        "Ваш заказ отправлен.",
        "Η παραγγελία σας στάλθηκε.",
        "تم شحن طلبك.",
        "आपका ऑर्डर भेज दिया गया है।",
        "您的订单已发货。",
        "iPhoneは明日届きます。",
        "주문이 발송되었습니다.",
        r#"{"answer": "Su pedido ha sido enviado y llega el lunes."}"#,
    ] {
        let error = require_english(&["Fine.", text]).expect_err(text);
        assert_eq!(error.code, Code::UnsupportedLanguage);
    }
}

#[test]
fn refuses_a_foreign_passage_within_english() {
    let english = "You can return any item within thirty days of the purchase. ".repeat(20);
    let passage = "Les articles soldés ne sont pas repris. Merci de garder votre ticket de caisse.";
    assert!(!is_readable(&format!(
        "{english}\n\n{passage}\n\n{english}"
    )));
}

#[test]
fn reads_english_with_foreign_parts() {
    for text in [
        "",
        "42",
        "🎉🎉 👍",
        "OK",
        "Paris",
        "São Paulo",
        "José María de la Cruz met François van der Berg in Rio de Janeiro.",
        "Los Angeles, Las Vegas, El Paso",
        "Contact 田中太郎",
        "Customer: Владимир Иванович Петров",
        "In Japanese, thank you is ありがとう.",
        "Two die in Kosovo bus crash",
        "The parcel was lost again. C'est la vie.",
        "It has a certain je ne sais quoi.",
        "Smith et al. (2019)",
        "de facto standard",
        "Pico de gallo is in stock.",
        "Extra video data",
        "Chicken tikka masala",
        "OS error",
        "Dan sent extra data.",
        "Non refundable",
        "Try our crème brûlée or a café au lait.",
        "pasta, pizza, risotto, tiramisu",
        "α = 0.05, β = 0.2, Δ ≈ 3 μm",
        "for (const el of els) { el.y = de(x); }",
        "See https://example.com/es/la-casa-de-papel or mail ana@la.de",
        r#"{"name": "Zoë Müller", "city": "東京", "lang": "de", "x": 1, "y": 2}"#,
        "```sh\nsu - root\ndu -sh la el\n```",
        "professional, non-judgmental",
    ] {
        assert!(is_readable(text), "{text}");
    }
}

#[test]
fn a_short_foreign_phrase_never_outweighs_its_english() {
    let pieces = [
        "de ", "La ", "é", "語", "я", ". ", "\n", "'", "`", "-", "1", "\u{301}",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let phrase: String = (0..random.usize(..8))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let text = format!("This is what the sign on the door of the shop says: {phrase}");
        assert!(is_readable(&text), "{text}");
    }
}

#[test]
fn tells_the_languages_that_are_read_from_their_neighbours() {
    for text in [
        "Votre parfum Yves Saint Laurent sera expédié demain.",
        "Nuestro Plan Familiar incluye cuatro líneas y datos ilimitados.",
        "Ihre Bestellung wurde versandt.",
        "Frau Anna Roth eröffnet heute Hamburgs größte Buchhandlung zwischen Rathaus, Börse, Jungfernstieg, Gänsemarkt und Alster.",
        "您的订单已发货。",
    ] {
        assert_eq!(of(&[text]).ok(), Some(Language::Other), "{text}");
    }
    for text in [
        "A sua senha é Sole#2931 e pode ser alterada a qualquer momento.",
        "La consegna è prevista per domani in una delle nostre sedi.",
        "De bestelling is in een dag verzonden.",
        "Spotkanie jest jutro, a prowadzi je Anna Nowak oraz Jan Kowalski, więc proszę się nie spóźnić.",
        "Ваш заказ получил Иван Петров.",
    ] {
        assert!(of(&[text]).is_err(), "{text}");
    }
}
