//! The heatmap's colours: blue where a field attracts and orange where it repels, which any
//! colour vision tells apart. Zero is the bare floor, and contrast with it rises with strength.

use egui::Color32;

use crate::ui::theme;

/// On a dark floor, and on a light one.
const ATTRACTS: [[[u8; 3]; 3]; 2] = [
    [[0x15, 0x2C, 0x4A], [0x1A, 0x4A, 0x7A], [0x2A, 0x72, 0xAC]],
    [[0xD8, 0xE8, 0xF7], [0xB0, 0xD1, 0xEF], [0x80, 0xB5, 0xE4]],
];
const REPELS: [[[u8; 3]; 3]; 2] = [
    [[0x3E, 0x24, 0x1C], [0x70, 0x38, 0x1A], [0xA8, 0x5A, 0x1C]],
    [[0xFC, 0xE9, 0xD6], [0xF9, 0xD0, 0xA8], [0xF2, 0xAF, 0x72]],
];
/// The weaker side is stretched, but not so far that a trace looks like a peak.
const LEAST_SHARE: f32 = 0.4;
const CONTOURS: i8 = 8;

/// The scores at the two ends of the legend.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HeatScale {
    pub low: f32,
    pub high: f32,
}

impl HeatScale {
    /// Rounded outward, so that it stays still while scores wobble.
    pub fn covering(scores: impl Iterator<Item = f32>) -> Self {
        let finite = scores.filter(|score| score.is_finite()).map(|score| (score, score));
        let (low, high) = finite.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        if high - low < 1e-6 {
            return Self { low: low.min(0.0), high: high.max(0.0) };
        }
        let step = 10f32.powf((high - low).log10().floor()) / 2.0;
        Self { low: (low / step + 1e-3).floor() * step, high: (high / step - 1e-3).ceil() * step }
    }

    /// The score that is left as bare floor: zero, or the end of the scale nearest to it.
    pub fn neutral(self) -> f32 {
        0f32.max(self.low).min(self.high)
    }

    /// Evenly spaced scores that straddle the neutral one: a field is often flat there, and a line
    /// along the edge of a plateau would be ragged.
    pub fn contours(self) -> impl Iterator<Item = f32> {
        let gap = (self.high - self.low) / CONTOURS as f32;
        let levels = (-CONTOURS..CONTOURS).map(move |step| self.neutral() + (step as f32 + 0.5) * gap);
        levels.filter(move |&level| self.low < level && level < self.high)
    }

    pub fn colour(self, score: f32) -> Color32 {
        let (above, below) = (self.high - self.neutral(), self.neutral() - self.low);
        let (stops, own, other) =
            if score > self.neutral() { (ATTRACTS, above, below) } else { (REPELS, below, above) };
        let stops = stops[usize::from(theme::is_light())].map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
        let strength = (score - self.neutral()).abs() / own.max(other * LEAST_SHARE);
        if strength.is_nan() {
            return theme::floor();
        }
        let along = strength.min(0.999) * stops.len() as f32;
        let from = (along as usize).checked_sub(1).map_or(theme::floor(), |stop| stops[stop]);
        from.lerp_to_gamma(stops[along as usize], along.fract())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_the_floor_and_strength_is_lighter_either_way() {
        let scale = HeatScale::covering([-2.7, 0.2, f32::NAN, 1.4].into_iter());
        assert_eq!(scale, HeatScale { low: -3.0, high: 1.5 });
        assert_eq!(scale.colour(0.0), theme::floor());
        for end in [scale.low, scale.high] {
            let lightness = [0.0, 0.3, 0.6, 1.0].map(|share| scale.colour(end * share).intensity());
            assert!(lightness.is_sorted_by(|a, b| a < b), "{lightness:?}");
        }
        assert_eq!(HeatScale::covering([0.0; 4].into_iter()).colour(0.0), theme::floor());
    }
}
