//! What a handful of runs can say about all runs.

use distrs::StudentsT;
use serde::{Deserialize, Serialize};

/// The chance of a false alarm that intervals and verdicts allow.
const RISK: f64 = 0.05;

/// A mean, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub mean: f64,
    /// A single run gives none.
    pub interval: Option<[f64; 2]>,
    pub runs: usize,
}

impl Estimate {
    /// By Student's t. `None` if there are no values.
    pub fn of(values: &[f64]) -> Option<Self> {
        let (mean, error) = mean_and_error(values)?;
        let margin = error.map(|error| error * StudentsT::ppf(1.0 - RISK / 2.0, (values.len() - 1) as f64));
        Some(Self { mean, interval: margin.map(|margin| [mean - margin, mean + margin]), runs: values.len() })
    }

    /// For wins and losses, by Wilson's interval, which stays honest when every match goes one way.
    pub fn of_wins(wins: &[f64]) -> Option<Self> {
        const Z: f64 = 1.959_964;
        let ((mean, _), count) = (mean_and_error(wins)?, wins.len() as f64);
        let pull = Z * Z / count;
        let margin = Z * (mean * (1.0 - mean) / count + pull / (4.0 * count)).sqrt();
        let interval = [-margin, margin].map(|side| ((mean + pull / 2.0 + side) / (1.0 + pull)).clamp(0.0, 1.0));
        Some(Self { mean, interval: Some([interval[0].min(mean), interval[1].max(mean)]), runs: wins.len() })
    }

    /// By whichever suits the statistic.
    pub fn of_statistic(name: &str, values: &[f64]) -> Option<Self> {
        let is_of_wins = (name.starts_with("win.") || name.ends_with(".win"))
            && values.iter().all(|value| [0.0, 0.5, 1.0].contains(value));
        if is_of_wins { Self::of_wins(values) } else { Self::of(values) }
    }

    pub fn admits(&self, value: f64) -> bool {
        self.interval.is_some_and(|[low, high]| (low..=high).contains(&value))
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&rounded(self.mean))?;
        self.interval.map_or(Ok(()), |[low, high]| write!(f, " ({} to {})", rounded(low), rounded(high)))
    }
}

/// For people.
pub fn rounded(number: f64) -> String {
    tropism::Value::Number(number as f32).to_string()
}

fn mean_and_error(values: &[f64]) -> Option<(f64, Option<f64>)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (count > 0.0).then(|| (mean, (count > 1.0).then(|| (squares / (count - 1.0) / count).sqrt())))
}

/// The chance that luck alone gives paired differences so far from zero.
pub(super) fn chance_of_noise(differences: &[f64]) -> f64 {
    match mean_and_error(differences) {
        Some((mean, Some(error))) if error > 1e-9 * mean.abs() => two_tails(mean / error, differences.len() - 1),
        // All alike, so there is no spread to judge by: each could have gone either way.
        Some((mean, Some(_))) if mean != 0.0 => 0.5f64.powf(differences.len() as f64 - 1.0),
        _ => 1.0,
    }
}

/// The chance of a Student's t at least this far from zero.
fn two_tails(t: f64, freedom: usize) -> f64 {
    // For whole degrees of freedom, `distrs` counts a series' terms in a byte, which can overflow from
    // 10 up. A fraction sends it to its asymptotic series, which is good to five places by then.
    let nudge = if freedom < 10 { 0.0 } else { 1e-9 };
    2.0 * StudentsT::cdf(-t.abs(), freedom as f64 + nudge)
}

/// Which of these chances are too small to be luck, given that so many were looked at (Holm's method).
pub(super) fn beyond_noise(chances: &[f64]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..chances.len()).collect();
    order.sort_by(|&a, &b| chances[a].total_cmp(&chances[b]));
    let passed = order.iter().enumerate().take_while(|&(rank, &at)| chances[at] <= RISK / (order.len() - rank) as f64);
    let mut are_real = vec![false; chances.len()];
    passed.for_each(|(_, &at)| are_real[at] = true);
    are_real
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_near(found: [f64; 2], expected: [f64; 2]) {
        assert!((found[0] - expected[0]).abs() + (found[1] - expected[1]).abs() < 2e-3, "{found:?}");
    }

    #[test]
    fn intervals_match_the_tables() {
        assert_near(Estimate::of(&[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap().interval.unwrap(), [1.0368, 4.9632]);
        assert_near(Estimate::of_wins(&[0.0; 10]).unwrap().interval.unwrap(), [0.0, 0.2775]);
        assert_eq!(Estimate::of(&[3.0]).unwrap().interval, None);
        assert!((chance_of_noise(&[1.0, 2.0, 3.0, 4.0, 5.0]) - 0.0132).abs() < 1e-3);
    }

    #[test]
    fn tails_match_the_tables_and_shrink_steadily_for_any_count_of_seeds() {
        for (t, freedom, chance) in [(2.262_157, 9, 0.05), (2.228_139, 10, 0.05), (2.860_935, 19, 0.01)] {
            assert!((two_tails(t, freedom) - chance).abs() < 1e-5, "{}", two_tails(t, freedom));
        }
        for freedom in 1..=210 {
            let chances: Vec<f64> = (0..=200).map(|tenths| two_tails(f64::from(tenths) / 10.0, freedom)).collect();
            assert!(chances.is_sorted_by(|a, b| a >= b && *b >= 0.0), "{freedom}");
        }
    }

    #[test]
    fn luck_is_seldom_taken_for_a_difference_among_many_statistics() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut finds = |shift: f64| {
            let mut chance = |_| chance_of_noise(&[(); 20].map(|()| random.f64() - random.f64() + shift));
            beyond_noise(&(0..20).map(&mut chance).collect::<Vec<_>>()).contains(&true)
        };
        assert!((0..400).filter(|_| finds(0.0)).count() <= 32);
        assert!((0..50).all(|_| finds(0.4)));
    }
}
