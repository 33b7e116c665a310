use super::*;
use crate::text::words::slice;

fn only(text: &str) -> Quantity {
    let mut found = find(text);
    found.retain(|quantity| !quantity.is_weak());
    assert_eq!(found.len(), 1, "{text}: {found:?}");
    found.remove(0)
}

#[test]
fn equal_amounts_match_however_they_are_written() {
    for (a, b) in [
        ("thirty days", "a 30-day window"),
        ("two weeks", "14 calendar days"),
        ("within a week", "7 days"),
        ("half an hour", "30 mins"),
        ("two years", "24 months"),
        ("a dozen", "12"),
        ("four point two five million", "4.25m"),
        ("1,500", "one thousand five hundred"),
        ("two hundred and twenty-five", "225"),
        ("$5k", "five thousand dollars"),
        ("$4.2M", "$4.2 million"),
        ("19,99 €", "19.99 euros"),
        ("£20", "twenty pounds"),
        ("20%", "20 per cent"),
        ("three to five business days", "3–5 days"),
        ("between $2 and $3 million", "$2m-$3m"),
        ("1 1/2 cups", "one and a half cups"),
        ("the twenty-first", "21st"),
        ("third-quarter", "Q3"),
        ("3 p.m.", "15:00"),
        ("3:30", "3:30pm"),
        ("7 to 10 am", "7am-10am"),
        ("8:00-23:00", "8 am to 11 pm"),
        ("14:30:00", "2:30 pm"),
        ("€0.15", "15 cents"),
        ("Mon-Fri", "Monday through Friday"),
        ("25°C", "25 degrees Celsius"),
        ("1TB", "1,000 GB"),
        ("$9/month", "$9 a month"),
        ("it is minus five", "-5"),
        ("{\"delta\":-5}", "−5"),
        (".5 mg", "0.5 mg"),
        ("$.50", "50 cents"),
        ("an hour and a half", "90 minutes"),
        ("1 hour 15 minutes", "75 min"),
        ("five dollars and fifty cents", "$5.50"),
        ("two thirds", "2/3"),
        ("a quarter of an hour", "15 minutes"),
        ("three quarters of an hour", "45 min"),
        ("a quarter of a million", "250,000"),
        ("25 basis points", "0.25 percentage points"),
        ("5 kilowatt-hours", "5,000 Wh"),
    ] {
        assert!(
            only(a).same_as(&only(b)) && only(b).same_as(&only(a)),
            "{a} / {b}"
        );
    }
}

#[test]
fn puts_iso_dates_in_words() {
    assert_eq!(
        with_dates_in_words(
            "From 2027-03-04T14:30:00Z to 2027-12-01, not 2027-13-01 or 2027-03-04-B."
        ),
        "From March 4, 2027 14:30:00 UTC to December 1, 2027, not 2027-13-01 or 2027-03-04-B."
    );
}

#[test]
fn puts_iso_durations_in_words() {
    assert_eq!(
        with_dates_in_words("PT2H9M, PT45S. Not PT, PT2, PT2X, PT2é, PTSD or P30D."),
        "2 hours 9 minutes, 45 seconds. Not PT, PT2, PT2X, PT2é, PTSD or P30D."
    );
}

#[test]
fn a_changed_value_unit_or_rate_is_not_supported() {
    for (source, claim) in [
        ("30 days", "ninety days"),
        ("30 days", "30 weeks"),
        ("30 items", "30 weeks"),
        ("$5", "£5"),
        ("$5", "5%"),
        ("4.2 million", "4.2 billion"),
        ("11 am", "11 pm"),
        ("600 per minute", "600 requests per hour"),
        ("at -5°C", "at 5°C"),
        ("-$50", "$50"),
        ("take .5 mg", "take 5 mg"),
        ("5 kW", "5 W"),
        ("2 basis points", "2 percentage points"),
        ("5 business days", "5 calendar days"),
        ("£20 per night", "£20 per stay"),
        ("two thirds", "two fifths"),
        ("3-5 days", "within 3 days"),
        ("3-5 days", "3-7 days"),
        ("in 1962", "around 1926"),
        ("$105", "under $100"),
        ("$50", "under $100"),
        ("$95", "not less than $100"),
        ("$95", "it never costs below $100"),
        ("after 28 days", "under 30 days"),
        ("28 days", "within 30 days"),
        ("under $95", "under $100"),
        ("Tuesday to Sunday", "on Mondays"),
    ] {
        assert!(!only(source).supports(&only(claim)), "{source} / {claim}");
    }
}

#[test]
fn a_looser_statement_is_supported_but_not_the_same() {
    for (source, claim) in [
        ("3-5 business days", "within 5 business days"),
        ("$4,180", "about $4,200"),
        ("8,214", "over 8,000"),
        ("$95", "under $100"),
        ("58 minutes", "less than an hour"),
        ("from May to September", "in July"),
        ("over $50", "under $50"),
    ] {
        assert!(only(source).supports(&only(claim)), "{source} / {claim}");
        assert!(!only(source).same_as(&only(claim)), "{source} / {claim}");
    }
}

#[test]
fn dates_match_part_by_part() {
    for source in ["2025-06-14T09:00", "14/6/2025", "14th Jun 2025"] {
        let supported = |claim| {
            find(claim)
                .iter()
                .all(|part| find(source).iter().any(|known| known.supports(part)))
        };
        assert!(supported("June 14, 2025"), "{source}");
        assert!(!supported("July 14, 2025"), "{source}");
    }
}

#[test]
fn spans_cover_the_sign_and_the_unit() {
    let text = "You may pay $5 or 10% within 3-5 business days.";
    let spans: Vec<_> = find(text)
        .iter()
        .map(|found| slice(text, &found.span))
        .collect();
    assert_eq!(spans, ["$5", "10%", "3-5 business days"]);
}

#[test]
fn figures_of_speech_are_weak() {
    assert!(
        find("First, wait a second and pick one of them.")
            .iter()
            .all(Quantity::is_weak)
    );
}
