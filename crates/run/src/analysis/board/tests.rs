use serde_json::json;

use super::*;
use crate::analysis::compare::{ComparisonOutcome, compare};
use crate::analysis::summary::summarize;
use crate::record::Variant;
use crate::testing::{case, run};

/// The test `at` of a variant, in the slice `at % 10`.
fn of(variant: &str, at: usize, score: f64) -> Case {
    Case {
        id: format!("{variant}{at}"),
        name: at.to_string(),
        variant: Some(Variant {
            name: variant.into(),
            suite: "prompts".into(),
        }),
        metadata: Some(json!({ "topic": at % 10, "row": at })),
        ..case("a", &[Some(score)])
    }
}

fn variants(names: &[&str], count: usize, mut score: impl FnMut(&str, usize) -> f64) -> Vec<Case> {
    let tests = names
        .iter()
        .flat_map(|name| (0..count).map(move |at| (name, at)));
    tests
        .map(|(name, at)| of(name, at, score(name, at)))
        .collect()
}

fn by(name: &str) -> CompareOptions {
    CompareOptions {
        by: Some(name.into()),
        ..CompareOptions::default()
    }
}

#[test]
fn a_case_that_the_first_variant_lacks_has_one_row_and_no_difference() {
    let mut cases = variants(&["a", "b", "c"], 3, |_, at| at as f64 / 4.0);
    cases.remove(0);
    cases[2..5].reverse();
    let lineups = Lineup::all_in(&cases);
    let rows = [
        [Some(0), Some(3), Some(6)],
        [Some(1), Some(2), Some(7)],
        [None, Some(4), Some(5)],
    ];
    assert_eq!(lineups[0].rows, rows);
    let board = Board::new(&cases, &lineups[0]).unwrap();
    let cell = &board.lines[1].cells[1];
    let difference = cell.difference.as_ref().unwrap();
    assert_eq!((&*cell.mean, cell.count), ("0.250", 3));
    assert_eq!((&*difference.change, difference.pairs), ("0.000", 2));
}

#[test]
fn suites_are_one_lineup_only_with_the_same_title_and_variants() {
    let in_file = |file: &str, names: &[&str]| {
        let cases = variants(names, 1, |_, _| 1.0).into_iter();
        Vec::from_iter(cases.map(|case| Case {
            file: file.into(),
            ..case
        }))
    };
    let cases = [
        in_file("1", &["a", "b"]),
        in_file("2", &["x"]),
        in_file("3", &["a", "b"]),
    ];
    let lineups = Lineup::all_in(&cases.concat());
    let sizes = Vec::from_iter(lineups.iter().map(|it| (it.variants.len(), it.rows.len())));
    assert_eq!(sizes, [(2, 2), (1, 1)]);
}

#[test]
fn the_summary_stays_short_and_plain_with_any_number_of_variants() {
    for count in [1, 10, 120] {
        let names = Vec::from_iter((0..count).map(|at| format!("::\u{1b}{}{at}", "é".repeat(40))));
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let summary = summarize(
            &run(variants(&names, 8, |name, _| 1.0 / name.len() as f64)),
            &[],
        );
        assert!(summary.lines().count() <= 35 + count * 3, "{summary}");
        let is_plain = |line: &str| line.chars().count() <= 120 && !line.trim().starts_with("::");
        assert!(
            summary.lines().all(is_plain) && !summary.contains('\u{1b}'),
            "{summary}"
        );
    }
}

#[test]
fn many_variants_and_slices_make_no_more_false_alarms() {
    let mut random = fastrand::Rng::with_seed(17);
    let (mut in_variants, mut in_slices) = (0, 0);
    for _ in 0..100 {
        let names = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
        let cases = variants(&names, 12, |_, _| random.f64());
        let board = Board::new(&cases, &Lineup::all_in(&cases)[0]).unwrap();
        let mut differences = board
            .lines
            .iter()
            .flat_map(|line| &line.cells[1].difference);
        in_variants += usize::from(differences.any(|it| it.result.is_beyond_noise()));
        let [base, head] = [(); 2].map(|()| run(variants(&["a"], 120, |_, _| random.f64())));
        let sliced = compare(&base, &head, &by("topic")).unwrap().sliced.unwrap();
        let mut keys = sliced.slices.iter().flat_map(|slice| &slice.keys);
        in_slices += usize::from(keys.any(|it| it.result.is_beyond_noise()));
    }
    // Each tested alone at 5%, they would make 30 to 40 of these.
    assert!(
        in_variants <= 10 && in_slices <= 10,
        "{in_variants} {in_slices}"
    );
}

#[test]
fn a_loss_in_one_slice_shows_behind_the_others_gains() {
    let base = run(variants(&["a"], 150, |_, _| 0.5));
    let head = run(variants(&["a"], 150, |_, at| {
        if at % 10 == 7 { 0.05 } else { 0.55 }
    }));
    let outcome = |options| compare(&base, &head, &options).unwrap().outcome;
    assert_eq!(
        outcome(CompareOptions::default()),
        ComparisonOutcome::NoChange
    );
    assert_eq!(outcome(by("row")), ComparisonOutcome::NoChange);
    let result = compare(&base, &head, &by("topic")).unwrap();
    let sliced = result.sliced.unwrap();
    assert_eq!(
        (result.outcome, sliced.regressed),
        (ComparisonOutcome::Regression, 1)
    );
    assert_eq!(
        (&*sliced.slices[0].label, &*result.worst[0].id),
        ("7", "a7")
    );
}

#[test]
fn every_test_is_in_a_slice_and_the_slices_are_few() {
    let mut cases = variants(&["a"], 500, |_, _| 1.0);
    cases[0].metadata = None;
    cases[1].metadata = Some(json!({ "row": " " }));
    cases[2].metadata = Some(json!({ "row": ["3", 4] }));
    let slicing = Slicing::new(&cases, &Lineup::all_in(&cases), "row");
    let sizes = Vec::from_iter(slicing.slices.iter().map(|it| (&*it.label, it.tests.len())));
    assert_eq!(sizes[..2], [("3", 2), ("4", 2)]);
    assert_eq!(
        sizes[20..],
        [("(477 other values)", 477), ("(no value)", 2)]
    );
}
