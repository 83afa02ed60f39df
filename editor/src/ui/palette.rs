//! One colour for each name, kept for as long as an arena is open.

use std::collections::BTreeMap;

use egui::{Color32, Rgba};
use glam::Vec3;

use super::theme;

const HUES: usize = 24;
/// Lightness and chroma in Oklab, most preferred first. All read well on the dark floor.
const TONES: [(f32, f32); 4] = [(0.78, 0.145), (0.68, 0.16), (0.88, 0.10), (0.74, 0.075)];
/// Colours this far apart in Oklab are told apart at a glance.
const DISTINCT: f32 = 0.14;

#[derive(Default)]
pub struct Palette {
    swatches: BTreeMap<String, usize>,
}

impl Palette {
    /// Gives a colour to each of these names that has none. They are seen together, so each gets
    /// one that is far from the others', starting from one that depends on the name alone.
    pub fn learn<'a>(&mut self, together: impl Iterator<Item = &'a str>) {
        let names: Vec<&str> = together.collect();
        for &name in &names {
            if self.swatches.contains_key(name) {
                continue;
            }
            let company: Vec<Vec3> =
                names.iter().filter_map(|&it| self.swatches.get(it)).map(|&it| oklab(it)).collect();
            let merit = |swatch: usize| {
                let gap = company.iter().map(|other| other.distance(oklab(swatch))).fold(DISTINCT, f32::min);
                let is_taken = self.swatches.values().any(|&taken| taken == swatch);
                if is_taken { gap - 1.0 } else { gap }
            };
            let first = name.bytes().fold(7, |hash: usize, byte| (hash * 31 + usize::from(byte)) % 65_521);
            let in_turn = (0..HUES * TONES.len()).map(|at| at / HUES * HUES + (first + at) % HUES);
            let best = in_turn.min_by(|&a, &b| merit(b).total_cmp(&merit(a)));
            self.swatches.extend(best.map(|swatch| (name.to_owned(), swatch)));
        }
    }

    pub fn colour(&self, name: &str) -> Color32 {
        self.swatches.get(name).map_or(theme::text(), |&swatch| theme::readable(to_colour(oklab(swatch))))
    }
}

fn oklab(swatch: usize) -> Vec3 {
    let (lightness, chroma) = TONES[swatch / HUES];
    let (sin, cos) = ((swatch % HUES) as f32 / HUES as f32 * std::f32::consts::TAU).sin_cos();
    Vec3::new(lightness, chroma * cos, chroma * sin)
}

fn to_colour(lab: Vec3) -> Color32 {
    let times = |rows: [[f32; 3]; 3], column: Vec3| Vec3::from(rows.map(|row| Vec3::from(row).dot(column)));
    let cones = times([[1.0, 0.39634, 0.21580], [1.0, -0.10556, -0.06385], [1.0, -0.08948, -1.29149]], lab);
    let to_linear = [[4.07674, -3.30771, 0.23097], [-1.26844, 2.60976, -0.34132], [-0.00420, -0.70342, 1.70761]];
    let linear = times(to_linear, cones * cones * cones).clamp(Vec3::ZERO, Vec3::ONE);
    Rgba::from_rgb(linear.x, linear.y, linear.z).into()
}

/// From the worst score at 0 to the best at 1, in a scale that reads with any colour vision.
pub fn of_score(share: f32) -> Color32 {
    let colour = colorous::PLASMA.eval_continuous(f64::from(0.3 + 0.7 * share.clamp(0.0, 1.0)));
    Color32::from_rgb(colour.r, colour.g, colour.b)
}

/// From none of something at 0, which is nearly black, to the most at 1.
pub fn of_amount(share: f32) -> Color32 {
    let colour = colorous::INFERNO.eval_continuous(f64::from(0.04 + 0.9 * share.clamp(0.0, 1.0)));
    Color32::from_rgb(colour.r, colour.g, colour.b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_seen_together_are_told_apart_and_keep_their_colours() {
        let names = ["chase", "flee", "wander", "powerup", "food", "threats", "walls", "prey"];
        let mut palette = Palette::default();
        palette.learn(names.into_iter());
        let before = names.map(|name| palette.colour(name));
        palette.learn(["added", "flee", "chase"].into_iter());
        assert_eq!(names.map(|name| palette.colour(name)), before);
        assert!(!before.contains(&palette.colour("added")));
        for (at, a) in names.iter().enumerate() {
            for b in &names[..at] {
                let gap = oklab(palette.swatches[*a]).distance(oklab(palette.swatches[*b]));
                assert!(gap > 0.1, "{a} and {b} are {gap} apart");
            }
        }
    }
}
