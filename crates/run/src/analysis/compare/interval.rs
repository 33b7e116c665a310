//! The 95% interval of a key's mean change.
//!
//! It is the paired t interval over cases. Where few cases change, their spread understates what
//! the next ones may do, and with none it has no width. There, one case that got worse and one
//! that got better are added, as in Bonett and Price's interval for paired shares.

use distrs::StudentsT;

use super::scores::mean;

/// `binary` means that every score was 0 or 1, and `bounded` that each lay in that range. Needs
/// two cases.
pub fn of_mean(changes: &[f64], binary: bool, bounded: bool) -> Option<(f64, f64)> {
    let observed = mean(changes).filter(|_| changes.len() > 1)?;
    let changed = changes.iter().filter(|&&change| change != 0.0).count();
    let largest = changes.iter().fold(0.0, |most, each| each.abs().max(most));
    let mut padded = changes.to_vec();
    if binary || changed * 2 < changes.len() {
        let step = if binary && changed == 0 { 1.0 } else { largest };
        padded.extend([-step, step]);
    }
    let (centre, count) = (mean(&padded)?, padded.len() as f64);
    let squares: f64 = padded.iter().map(|each| (each - centre).powi(2)).sum();
    let reach = StudentsT::ppf(0.975, count - 1.0) * (squares / (count - 1.0) / count).sqrt();
    let bound = if bounded { 1.0 } else { f64::INFINITY };
    let (low, high) = ((centre - reach).max(-bound), (centre + reach).min(bound));
    (reach.is_finite()).then_some((low.min(observed), high.max(observed)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_the_textbook_t_interval() {
        let (low, high) = of_mean(&[1.0, 2.0, 3.0, 4.0, 5.0], false, false).unwrap();
        assert!((low - 1.0368).abs() < 1e-3 && (high - 4.9632).abs() < 1e-3);
        assert_eq!(of_mean(&[1.0], false, false), None);
    }

    #[test]
    fn shares_differ_by_at_most_one() {
        let changes = [-0.9, 0.0, -0.1];
        assert!(of_mean(&changes, false, false).unwrap().0 < -1.0);
        assert_eq!(of_mean(&changes, false, true).unwrap().0, -1.0);
    }

    #[test]
    fn covers_a_rare_change() {
        let mut random = fastrand::Rng::with_seed(1);
        for (cases, chance) in [(10, 0.1), (30, 0.05), (100, 0.02), (100, 0.3)] {
            let covered = (0..500).filter(|_| {
                let changes = (0..cases).map(|_| -f64::from(random.f64() < chance));
                let (low, high) = of_mean(&Vec::from_iter(changes), true, true).unwrap();
                (low..=high).contains(&-chance)
            });
            assert!(covered.count() >= 465, "{cases} cases");
        }
    }
}
