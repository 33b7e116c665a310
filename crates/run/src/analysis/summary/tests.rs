use super::summarize;
use crate::record::{AppCost, Cost, Feedback, FeedbackScore, PassRate, Problem};
use crate::testing::{case, judged_by, run};

#[test]
fn gives_scores_then_inconclusives_judges_and_cost() {
    let mut cases = vec![
        case("a.ts", &[Some(0.8), Some(0.1)]),
        case("b.ts", &[Some(0.6), None]),
    ];
    cases[0].samples[0].assertions[1].negated = true;
    cases[0].attempts = 2;
    cases[0].pass_rate = Some(PassRate {
        passed: 8,
        failed: 2,
        inconclusive: 0,
        minimum: 0.8,
    });
    cases[0].cost = Cost {
        usd: 0.0123,
        input_tokens: 900,
        output_tokens: 80,
        unpriced: 0,
    };
    cases[1].samples[0].assertions[0]
        .verdict
        .as_mut()
        .unwrap()
        .cached = true;
    let expected = "\
adjudge: 2 tests, 1 passed, 1 inconclusive, 1 retried. Run passed.

  Key                   Mean   Count  Std. error
  not.toMatchTone      0.100       1           -  lower is better
  toMatchTone          0.700       2       0.100  1 inconclusive

  Pass rates    80.0% (95% interval 49.0 to 94.3): a.ts > works
  Inconclusive  1 check in 1 test: timeout (1)
                b.ts > works
  Judges        small-model: 3 verdicts, 1 replayed with no request
  Judge cost    $0.0123 (900 tokens in, 80 out)
  Record        here.json";
    assert_eq!(
        summarize(&run(cases), &[("Record".into(), "here.json".into())]),
        expected
    );
}

#[test]
fn says_first_when_nothing_was_checked() {
    let summary = summarize(&run(vec![case("a", &[None, None]), case("b", &[])]), &[]);
    assert!(summary.starts_with("adjudge: NOTHING WAS CHECKED. No judge answered: 2 checks"));
    assert!(!summarize(&run(vec![case("a", &[])]), &[]).contains("NOTHING"));
}

#[test]
fn shows_errors_and_unknown_prices_as_such() {
    let mut test = case("a", &[None]);
    test.cost = Cost {
        usd: 0.0,
        input_tokens: 5,
        output_tokens: 1,
        unpriced: 1,
    };
    let assertion = &mut test.samples[0].assertions[0];
    assertion.verdict = None;
    assertion.error = Some(Problem::new(Some("bad_key".into()), "401".into()));
    let summary = summarize(&run(vec![test]), &[]);
    assert!(summary.contains("No verdict    1 check in 1 test: bad_key (1)"));
    assert!(summary.contains("unknown: no price for 1 verdict") && !summary.contains('$'));
}

#[test]
fn stays_short_and_plain_whatever_the_cases_hold() {
    let cases = (0..10_000).map(|index| {
        let text = format!(
            "\u{1b}[2J\r\n::error::\u{202e}{}{index}",
            "é".repeat(index % 200)
        );
        let mut test = case(&text, &[None, Some(0.5)]);
        test.samples[0].assertions[1]
            .verdict
            .as_mut()
            .unwrap()
            .judge = text.clone();
        let score = Some(FeedbackScore::Number(1e300));
        test.samples[0].feedback = vec![Feedback {
            key: text,
            score,
            ..Feedback::default()
        }];
        test
    });
    let summary = summarize(&run(cases.collect()), &[]);
    assert!(summary.lines().count() <= 40, "{summary}");
    assert!(
        summary.lines().all(|line| line.chars().count() <= 120),
        "{summary}"
    );
    assert!(!summary.contains(['\u{1b}', '\r', '\u{202e}']));
    assert!(
        summary
            .lines()
            .all(|line| !line.trim_start().starts_with("::"))
    );
}

#[test]
fn counts_the_apps_calls_once() {
    for (usd, unpriced, expected) in [
        (0.5, 0, "$0.5000 (9 tokens in, 3 out) for 4 calls"),
        (0.0, 4, "unknown: no price for 4 calls (9 tokens in, 3 out)"),
        (
            0.5,
            1,
            "$0.5000, plus 1 call with no known price (9 tokens in, 3 out), 4 calls in all",
        ),
    ] {
        let mut test = case("a", &[]);
        let cost = Cost {
            usd,
            input_tokens: 9,
            output_tokens: 3,
            unpriced,
        };
        test.app_cost = Some(AppCost {
            calls: 4,
            replayed: 0,
            cost,
        });
        let summary = summarize(&run(vec![test]), &[]);
        assert!(
            summary.ends_with(&format!("App cost      {expected}")),
            "{summary}"
        );
    }
}

#[test]
fn the_offline_judge_is_one_whatever_models_it_needed() {
    let names = ["offline (b, a)", "rules", "offline (a, b)", "offline (c)"];
    let summary = summarize(&run(names.map(judged_by).into()), &[]);
    let expected = "
  Judges        offline: 3 verdicts
                  a, b, c
                rules: 1 verdict";
    assert!(summary.ends_with(expected), "{summary}");
}
