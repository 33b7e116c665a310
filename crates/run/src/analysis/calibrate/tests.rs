use super::*;

fn trial(line: u32, label: bool, score: f64) -> Trial {
    let verdict = Verdict {
        pass: score >= 0.7,
        score: Some(score),
        threshold: 0.7,
        ..Verdict::default()
    };
    Trial {
        spent: None,
        matcher: "toMatchTone".into(),
        line,
        label,
        output: format!("output {line}"),
        verdict: Some(verdict),
        error: None,
    }
}

fn rows(count: u32, mut score: impl FnMut(bool) -> f64) -> Vec<Trial> {
    let row = |line| trial(line, line % 2 == 0, score(line % 2 == 0));
    (0..count).map(row).collect()
}

fn suggestion(trials: &[Trial]) -> Option<f64> {
    match calibrate(trials).advice {
        Advice::Found { best, gain, .. } if gain.low > 0.0 => Some(best),
        _ => None,
    }
}

#[test]
fn an_error_is_wrong_and_an_outage_is_neither() {
    let mut trials = rows(10, f64::from);
    trials[0].verdict = None;
    trials[1].verdict.as_mut().unwrap().outcome = Outcome::Inconclusive;
    trials[3] = trial(3, false, 0.9);
    let result = calibrate(&trials);
    assert_eq!(result.agreement.unwrap().value, 7.0 / 9.0);
    assert_eq!(result.false_alarms.unwrap().value, 0.2);
    assert_eq!(result.missed_faults.unwrap().value, 0.25);
    assert_eq!(result.balanced_accuracy.unwrap().value, 0.775);
    assert_eq!(result.advice, Advice::TooFewRows);
}

#[test]
fn the_balanced_interval_covers_the_truth() {
    let mut random = fastrand::Rng::with_seed(1);
    let covered = (0..1000).filter(|_| {
        let trials = rows(28, |label| {
            f64::from(random.f64() < if label { 0.9 } else { 0.3 })
        });
        let share = calibrate(&trials).balanced_accuracy.unwrap();
        (share.low..=share.high).contains(&0.8)
    });
    assert!((930..=985).contains(&covered.count()));
}

#[test]
fn finds_a_better_cut_in_any_order_of_rows() {
    let mut trials = rows(60, |label| if label { 0.6 } else { 0.2 });
    assert_eq!(suggestion(&trials), Some(0.41));
    let kept = calibrate(&rows(60, f64::from)).advice;
    assert!(matches!(kept, Advice::Found { best: 0.7, .. }));
    let mut random = fastrand::Rng::with_seed(2);
    trials = rows(80, |label| 0.3 * f64::from(label) + 0.5 * random.f64());
    let advice = calibrate(&trials).advice;
    random.shuffle(&mut trials);
    assert_eq!(calibrate(&trials).advice, advice);
}

#[test]
fn seldom_suggests_a_cut_for_scores_that_say_nothing() {
    let mut random = fastrand::Rng::with_seed(3);
    let misled = (0..200).filter(|_| suggestion(&rows(60, |_| random.f64())).is_some());
    assert!(misled.count() <= 10);
}

#[test]
fn a_threshold_in_edits_is_a_maximum() {
    let mut trials = rows(60, |_| 0.5);
    for trial in &mut trials {
        let verdict = trial.verdict.as_mut().unwrap();
        (verdict.threshold, verdict.edits) = (5.0, Some(if trial.label { 8 } else { 11 }));
    }
    assert_eq!(suggestion(&trials), Some(9.0));
}

#[test]
fn stops_for_a_bad_key_or_a_long_outage_and_not_for_a_bad_row() {
    let failing = |code: &str| Trial {
        error: Some(Problem::new(Some(code.into()), "Why.".into())),
        ..Trial::default()
    };
    let mut progress = Progress::default();
    assert_eq!(progress.add(failing("input_too_large")), None);
    assert_eq!(progress.add(failing("bad_key")), Some("Why.".into()));
    let mut outage = trial(1, true, 1.0);
    outage.verdict.as_mut().unwrap().outcome = Outcome::Inconclusive;
    let stop = (1..20).find(|_| progress.add(outage.clone()).is_some());
    assert_eq!(stop, Some(10));
}
