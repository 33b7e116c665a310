//! Decides whether a key's change is beyond noise.
//!
//! If both runs are of one system, each case's change is as likely to have had the other sign.
//! So the p-value is the share of all ways to flip the signs that give a total as far from zero.
//! That needs no assumption about the scores, and for pass-or-fail scores it is the exact McNemar
//! test. Sizes are rounded to whole weights, whatever their signs, so that the ways can be
//! counted and the test stays exact.

use distrs::Normal;

/// The chance, for two runs of one system, that any key is called better or worse.
const FAMILY_LEVEL: f64 = 0.05;
/// The weight of a change of typical size.
const RESOLUTION: f64 = 16.0;
/// Counting takes quadratic time. Past this many changed cases, the total is close to normal.
const MAX_COUNTED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SignFlip {
    /// Two-sided.
    pub p_value: f64,
    /// What it would be had every change gone the same way.
    pub least_p_value: f64,
}

pub fn least_p_value(changed_cases: usize) -> f64 {
    (1.0 - changed_cases as f64).exp2().min(1.0)
}

pub fn test(changes: &[f64]) -> SignFlip {
    // In units of the largest, so that no square overflows.
    let largest = changes.iter().fold(0.0, |most, each| each.abs().max(most));
    let changes = changes.iter().filter(|&&change| change != 0.0);
    let changes = Vec::from_iter(changes.map(|change| change / largest));
    let total: f64 = changes.iter().sum();
    let spread = changes.iter().map(|each| each * each).sum::<f64>().sqrt();
    if changes.len() > MAX_COUNTED {
        let step = changes
            .iter()
            .fold(1.0, |least, each| each.abs().min(least));
        return SignFlip {
            p_value: (2.0 * Normal::cdf((step - total.abs()) / spread, 0.0, 1.0)).min(1.0),
            least_p_value: 0.0,
        };
    }
    let unit = spread / (changes.len() as f64).sqrt() / RESOLUTION;
    let weight = |change: &f64| (change.abs() / unit).round() as usize;
    let against = changes.iter().filter(|&change| change * total <= 0.0);
    let weights = Vec::from_iter(changes.iter().map(weight).filter(|&weight| weight > 0));
    SignFlip {
        p_value: (2.0 * chance_of_at_most(against.map(weight).sum(), &weights)).min(1.0),
        least_p_value: least_p_value(weights.len()),
    }
}

/// The chance that `weights`, each taken on a coin's toss, sum to no more than `limit`.
fn chance_of_at_most(limit: usize, weights: &[usize]) -> f64 {
    let mut chances = vec![0.0; limit + 1];
    chances[0] = 1.0;
    for &weight in weights {
        for sum in (0..=limit).rev() {
            let taken = if sum >= weight {
                chances[sum - weight]
            } else {
                0.0
            };
            chances[sum] = (chances[sum] + taken) / 2.0;
        }
    }
    chances.iter().sum()
}

/// The p-value that one key must reach. The keys share [`FAMILY_LEVEL`] equally, except that one
/// with too few changed cases to reach its share takes none (Tarone's correction). So keys that
/// hardly move cost the others nothing.
pub fn level(tests: &[SignFlip]) -> f64 {
    let mut least = Vec::from_iter(tests.iter().map(|test| test.least_p_value));
    least.sort_by(f64::total_cmp);
    let share = |keys: usize| FAMILY_LEVEL / keys as f64;
    let is_enough = |&keys: &usize| least.get(keys).is_none_or(|&next| next > share(keys));
    share((1..=least.len()).find(is_enough).unwrap_or(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(worse: usize, better: usize) -> SignFlip {
        test(&[vec![-1.0; worse], vec![1.0; better], vec![0.0; 50]].concat())
    }

    #[test]
    fn for_pass_or_fail_it_is_the_exact_mcnemar_test() {
        assert_eq!(of(0, 0).p_value, 1.0);
        assert_eq!(of(4, 4).p_value, 1.0);
        assert_eq!(of(6, 0).p_value, 2.0 / 64.0);
        assert_eq!(of(2, 10).p_value, 2.0 * (1.0 + 12.0 + 66.0) / 4096.0);
        let (counted, normal) = (of(532, 468).p_value, of(533, 469).p_value);
        assert!((counted - normal).abs() < 0.0005 && (counted - 0.0463).abs() < 0.0005);
    }

    #[test]
    fn of_all_ways_to_flip_the_signs_at_most_the_level_reach_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for power in 0..12 {
            let sizes = [(); 10].map(|()| random.f64().powi(power) * 1e200);
            let flagged = (0..1024).filter(|signs| {
                let signed = |at: usize| {
                    if signs >> at & 1 == 1 {
                        sizes[at]
                    } else {
                        -sizes[at]
                    }
                };
                test(&Vec::from_iter((0..10).map(signed))).p_value <= 0.05
            });
            let flagged = flagged.count();
            assert!(flagged <= 51 && (power != 1 || flagged >= 40), "{flagged}");
        }
    }

    #[test]
    fn only_keys_that_could_reach_the_level_share_it() {
        assert_eq!(level(&[]), 0.05);
        assert_eq!(level(&[of(6, 0), of(1, 1), of(0, 0)]), 0.05);
        assert_eq!(level(&[of(20, 20); 10]), 0.005);
    }
}
