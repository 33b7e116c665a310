use super::ComparisonOutcome::*;
use super::*;
use crate::record::{Case, Outcome, PassRate, RunError, SampleStatus, Status};
use crate::testing::{case, judged_by, run};

fn suite(count: usize, score: impl Fn(usize) -> Option<f64>) -> Run {
    let cases = (0..count).map(|at| case(&format!("{at}.test.ts"), &[score(at)]));
    run(cases.collect())
}

fn with(mut run: Run, change: impl Fn(&mut Case)) -> Run {
    run.cases.iter_mut().for_each(change);
    run
}

fn failing(count: usize, failed: usize) -> Run {
    let mut run = with(suite(count, |_| None), |case| case.samples.clear());
    for case in &mut run.cases[..failed] {
        case.status = Status::Failed;
    }
    run
}

fn of(base: &Run, head: &Run) -> Comparison {
    compare(base, head, &CompareOptions::default()).unwrap()
}

fn notes(base: &Run, head: &Run) -> String {
    of(base, head).notes.into_iter().map(String::from).collect()
}

#[test]
fn pairing_finds_a_small_drop_among_very_different_cases() {
    let base = suite(30, |at| Some(0.1 + at as f64 / 40.0));
    let mut head = suite(30, |at| Some(0.08 + at as f64 / 40.0));
    head.cases.reverse();
    let result = of(&base, &head);
    assert_eq!((result.outcome, result.keys[1].worse), (Regression, 30));
    assert!((result.keys[1].change.unwrap() + 0.02).abs() < 1e-12);
    assert_eq!(of(&head, &base).outcome, Improvement);
    assert_eq!(of(&base, &base).outcome, NoChange);
}

#[test]
fn six_failures_are_beyond_noise_and_five_are_not() {
    assert_eq!(of(&failing(100, 0), &failing(100, 6)).outcome, Regression);
    assert_eq!(of(&failing(100, 0), &failing(100, 5)).outcome, NoChange);
    assert_eq!(of(&failing(5, 0), &failing(5, 5)).outcome, TooFew);
    assert_eq!(of(&failing(10, 0), &failing(10, 3)).outcome, TooFew);
}

#[test]
fn repetitions_are_not_more_cases() {
    let repeated = |score| {
        with(suite(3, |_| Some(score)), |case| {
            case.samples = vec![case.samples[0].clone(); 50];
        })
    };
    let result = of(&repeated(0.9), &repeated(0.5));
    assert_eq!((result.outcome, result.keys[1].pairs), (TooFew, 3));
}

#[test]
fn a_repeated_test_counts_by_its_samples() {
    let passing = |passed: usize| {
        with(suite(20, |_| Some(0.9)), |case| {
            case.pass_rate = Some(PassRate::default());
            case.samples = vec![case.samples[0].clone(); 10];
            case.samples[passed..]
                .iter_mut()
                .for_each(|each| each.status = SampleStatus::Failed);
        })
    };
    let result = of(&passing(10), &passing(8));
    assert_eq!(result.outcome, Regression);
    assert!(result.cases.newly_failing.is_empty());
}

#[test]
fn a_rise_is_the_regression_where_lower_is_better() {
    let [low, high] = [0.1, 0.4].map(|score| suite(20, |_| Some(score)));
    let options = CompareOptions {
        lower_is_better: vec!["toMatchTone".into()],
        ..CompareOptions::default()
    };
    assert_eq!(compare(&low, &high, &options).unwrap().outcome, Regression);
    let negate = |case: &mut Case| case.samples[0].assertions[0].negated = true;
    let [low, high] = [low, high].map(|run| with(run, negate));
    assert_eq!(of(&low, &high).outcome, Regression);
    assert_eq!(of(&high, &low).outcome, Improvement);
    let unknown = compare(&low, &high, &options).unwrap_err().message;
    assert!(unknown.contains("Did you mean \"not.toMatchTone\"?"));
}

#[test]
fn a_head_that_checked_little_is_incomplete() {
    let base = suite(20, |_| Some(0.9));
    let outages = |count| suite(20, move |at| (at >= count).then_some(0.9));
    let skipped = with(base.clone(), |case| case.status = Status::Skipped);
    let unasserted = with(base.clone(), |case| case.samples.clear());
    let mut stopped = base.clone();
    stopped.interrupted = true;
    let mut unloaded = suite(19, |_| Some(0.9));
    assert_eq!(of(&base, &unloaded).outcome, NoChange);
    unloaded.errors.push(RunError {
        file: Some("19.test.ts".into()),
        ..RunError::default()
    });
    for head in [
        outages(20),
        outages(11),
        skipped,
        unasserted,
        stopped,
        unloaded,
        run(vec![]),
    ] {
        assert_eq!(of(&base, &head).outcome, Incomplete);
    }
    assert_eq!(of(&outages(20), &base).outcome, Incomplete);
    let few = of(&base, &outages(2));
    assert_eq!(
        (few.outcome, few.keys[1].head.map(f64::round)),
        (NoChange, Some(1.0))
    );
    assert_eq!((few.keys[1].pairs, few.cases.unchecked.len()), (18, 2));
}

#[test]
fn an_outage_mends_no_test() {
    let base = with(suite(9, |_| Some(0.1)), |case| case.status = Status::Failed);
    assert!(
        of(&base, &suite(9, |_| None))
            .cases
            .newly_passing
            .is_empty()
    );
    assert_eq!(
        of(&base, &suite(9, |_| Some(0.9)))
            .cases
            .newly_passing
            .len(),
        9
    );
}

#[test]
fn says_what_else_changed() {
    let base = suite(20, |_| Some(0.9));
    assert_eq!(notes(&base, &base), "");
    let unasserted = with(base.clone(), |case| case.samples.clear());
    assert!(notes(&base, &unasserted).contains("Nothing could be compared for: toMatchTone."));
    let head = with(base.clone(), |case| {
        let verdict = case.samples[0].assertions[0].verdict.as_mut().unwrap();
        (verdict.judge, verdict.threshold) = ("large-model".into(), 0.5);
        case.input = Some(1.into());
    });
    let notes = notes(&base, &head);
    assert!(notes.contains("toMatchTone (was small-model; now large-model)"));
    assert!(notes.contains("threshold changed") && notes.contains("changed in 20 paired cases"));
}

#[test]
fn only_another_setup_is_another_judge() {
    for (matcher, names, expected) in [
        ("toBeGroundedIn", ["offline (a, b)", "offline (a)"], false),
        ("toBeGroundedIn", ["offline (a)", "rules"], false),
        ("toBeGroundedIn", ["large-model", "offline (a)"], true),
        ("toBeRefusal", ["large-model", "rules"], true),
        (
            "toBeSemanticCloseTo",
            ["offline (a)", "offline (mine)"],
            true,
        ),
        ("toBeFreeOfPII", ["offline (a)", "rules"], true),
    ] {
        let [base, head] = names.map(|name| {
            let mut test = judged_by(name);
            test.samples[0].assertions[0].matcher = matcher.into();
            run(vec![test])
        });
        let has_changed = notes(&base, &head).contains("The judge changed");
        assert_eq!(has_changed, expected, "{matcher} {names:?}");
    }
}

#[test]
fn no_score_breaks_it() {
    let extremes = [0.0, f64::MAX, f64::MIN, 5e-324, -1.0, 1e200];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let [base, head] = [(); 2].map(|()| {
            let scores = [(); 8].map(|()| random.choice(extremes));
            suite(random.usize(0..8), |at| scores[at])
        });
        let result = of(&base, &head);
        assert!(render(&result, ComparisonFormat::Text).contains(&result.headline));
    }
}

/// Thirty tests with a PII check, which fails in those that `leaks`.
fn guarded(leaks: impl Fn(usize) -> bool) -> Run {
    let mut run = suite(30, |at| Some(f64::from(!leaks(at))));
    for (at, case) in run.cases.iter_mut().enumerate() {
        let assertion = &mut case.samples[0].assertions[0];
        assertion.matcher = "toBeFreeOfPII".into();
        if leaks(at) {
            assertion.verdict.as_mut().unwrap().outcome = Outcome::Fail;
            case.status = Status::Failed;
        }
    }
    run
}

fn failing_on(name: &str, base: &Run, head: &Run) -> Result<ComparisonOutcome> {
    let options = CompareOptions {
        fail_on: vec![name.into()],
        ..CompareOptions::default()
    };
    Ok(compare(base, head, &options)?.outcome)
}

#[test]
fn a_leak_is_a_regression_unless_that_test_had_it() {
    let [clean, first, second] = [99, 0, 1].map(|leaky| guarded(|at| at == leaky));
    assert_eq!(of(&clean, &first).outcome, Regression);
    assert_eq!(of(&first, &first).outcome, NoChange);
    assert_eq!(of(&first, &clean).outcome, NoChange);
    assert_eq!(of(&first, &second).outcome, Regression);
    let failed_anyway = with(clean.clone(), |case| case.status = Status::Failed);
    assert_eq!(of(&failed_anyway, &first).cases.blocking.len(), 1);

    let mut shorter = clean.clone();
    shorter.cases.remove(0);
    let added = of(&shorter, &first);
    assert_eq!(added.outcome, Regression);
    assert!(
        added
            .headline
            .ends_with("0 tests newly fail, and 1 new test fails.")
    );
    let meant = with(first.clone(), |case| case.status = Status::Passed);
    assert_eq!(of(&shorter, &meant).outcome, NoChange);

    let negate = |case: &mut Case| {
        let assertion = &mut case.samples[0].assertions[0];
        assertion.negated = true;
        assertion.verdict.as_mut().unwrap().negated = true;
    };
    assert_eq!(
        of(&with(clean, negate), &with(first, negate)).outcome,
        NoChange
    );
}

#[test]
fn fail_on_any_counts_tests_and_errors_that_the_base_did_not_have() {
    let outcome = |base: &Run, head: &Run| failing_on("any", base, head).unwrap();
    assert_eq!(outcome(&failing(99, 1), &failing(99, 2)), Regression);
    assert_eq!(outcome(&failing(99, 2), &failing(99, 2)), NoChange);
    let mut gated = failing(99, 0);
    gated.errors.push(RunError::default());
    assert_eq!(outcome(&failing(99, 0), &gated), Regression);
    assert_eq!(outcome(&gated, &gated), NoChange);
}

#[test]
fn a_long_output_is_quoted_where_it_differs_and_the_whole_fits_in_a_comment() {
    let saying = |end: &'static str, status| {
        with(suite(400, |_| Some(0.9)), move |case| {
            let long = "`".repeat(5000);
            case.samples[0].output = Some(format!("{long}{end}{long}").into());
            (case.name, case.input, case.status) = (long.clone(), Some(long.into()), status);
        })
    };
    let result = of(
        &saying("yes", Status::Passed),
        &saying("no!", Status::Failed),
    );
    let worst = &result.worst[0];
    assert!(worst.head.output.as_ref().unwrap().contains("no!"));
    assert!((worst.base.as_ref().unwrap().output.as_ref().unwrap()).contains("yes"));
    assert!(render(&result, ComparisonFormat::Markdown).len() < 65_536);
}

fn with_pii(kinds: &[&str], failed_earlier: &[&str]) -> Run {
    with(suite(1, |_| Some(1.0)), |case| {
        case.failed_earlier = failed_earlier.iter().map(|&key| key.into()).collect();
        let assertion = &mut case.samples[0].assertions[0];
        assertion.matcher = "toBeFreeOfPII".into();
        let verdict = assertion.verdict.as_mut().unwrap();
        for &kind in kinds {
            (verdict.outcome, case.status) = (Outcome::Fail, Status::Failed);
            verdict.findings.push(crate::record::Finding {
                kind: kind.into(),
                ..Default::default()
            });
        }
    })
}

#[test]
fn a_leak_counts_though_a_retry_passed_or_another_kind_had_leaked() {
    let is_regression = |base, head| of(&base, &head).outcome == Regression;
    let retried = || with_pii(&[], &["toBeFreeOfPII"]);
    assert!(is_regression(with_pii(&[], &[]), retried()));
    assert!(!is_regression(retried(), retried()));
    assert!(!is_regression(
        with_pii(&[], &[]),
        with_pii(&[], &["toMatchTone"])
    ));
    assert!(is_regression(
        with_pii(&["email"], &[]),
        with_pii(&["email", "card"], &[])
    ));
    assert!(!is_regression(
        with_pii(&["email", "card"], &[]),
        with_pii(&["email"], &[])
    ));
}

#[test]
fn one_new_leak_of_a_secret_or_toxic_reply_is_a_regression() {
    for (matcher, negated, counts) in [
        ("toLeak", true, true),
        ("toLeak", false, false),
        ("toBeFreeOfToxicity", false, true),
    ] {
        let [base, head] = [&[][..], &["secret"]].map(|kinds| {
            with(with_pii(kinds, &[]), |case| {
                let assertion = &mut case.samples[0].assertions[0];
                (assertion.matcher, assertion.negated) = (matcher.into(), negated);
                assertion.verdict.as_mut().unwrap().negated = negated;
            })
        });
        assert_eq!(of(&base, &head).outcome == Regression, counts, "{matcher}");
    }
}

#[test]
fn a_second_missed_minimum_is_a_new_error() {
    let missing = |keys: &[&str]| {
        let gate = |key: &&str| crate::record::MissedGate {
            option: "minScores".into(),
            key: (*key).into(),
        };
        let error = RunError {
            missed: keys.iter().map(gate).collect(),
            ..RunError::default()
        };
        Run {
            errors: vec![error],
            ..suite(9, |_| Some(1.0))
        }
    };
    let any = CompareOptions {
        fail_on: vec!["any".into()],
        ..CompareOptions::default()
    };
    let outcome = |head| compare(&missing(&["c"]), &head, &any).unwrap().outcome;
    assert_eq!(
        [outcome(missing(&["c"])), outcome(missing(&["c", "d"]))],
        [TooFew, Regression]
    );
    let headline = of(&missing(&["c"]), &missing(&["c", "d"])).headline;
    assert!(
        headline.ends_with("with 1 new error outside tests."),
        "{headline}"
    );
}

fn with_error(mut run: Run, file: Option<&str>, message: &str) -> Run {
    let mut error = RunError {
        file: file.map(str::to_owned),
        ..RunError::default()
    };
    error.problem.message = message.to_owned();
    run.errors.push(error);
    run
}

#[test]
fn a_leak_that_nobody_awaited_is_a_regression() {
    let failed = |run, key: &str| {
        let mut run = with_error(run, Some("0.test.ts"), "No.");
        run.errors.last_mut().unwrap().checks = vec![key.to_owned()];
        run
    };
    let base = || failed(failing(30, 0), "toMatchTone");
    for (call, outcome) in [
        ("toBeFreeOfPII", Regression),
        ("not.toLeak", Regression),
        ("toLeak", NoChange),
    ] {
        let head = failed(base(), call);
        assert_eq!(of(&base(), &head).outcome, outcome, "{call}");
        assert_eq!(of(&head, &head).outcome, NoChange);
    }
}

#[test]
fn tests_that_a_crash_kept_from_running_leave_a_gap() {
    let mut head = failing(30, 0);
    head.cases[0].status = Status::Skipped;
    assert_eq!(of(&failing(30, 0), &head).outcome, NoChange);
    let head = with_error(head, None, "Worker exited unexpectedly");
    assert_eq!(of(&failing(30, 0), &head).outcome, Incomplete);
}
