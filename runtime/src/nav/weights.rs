//! A behaviour's own cost of the ground, sampled on a lattice round one route.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::graph::{greater, lesser};
use crate::reused::ReusedVec;
use crate::space::Extent;

const SIDE: usize = 40;
const MAX_WEIGHT: f32 = 1e6;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Weights {
    origin: Vec2,
    spacing: Vec2,
    /// Row after row. Each is how many times its length a way counts as there.
    rates: ReusedVec<f32>,
}

impl Weights {
    pub const POINTS: usize = SIDE * SIDE;

    /// `sample` appends a field's value at each point. The lattice leaves room to go well round what is in between.
    pub fn sample(from: Vec2, to: Vec2, within: Extent, sample: impl FnOnce(&[[f32; 2]], &mut Vec<f32>)) -> Self {
        let round = Extent::round(from, to, greater(1e-3, from.distance(to) * 0.6));
        let (min, max) = (round.min.max(within.min), round.max.min(within.max));
        let spacing = ((max - min) / SIDE as f32).max(Vec2::splat(1e-6));
        let mut weights = Self { origin: min + spacing / 2.0, spacing, rates: ReusedVec::default() };
        let points: ReusedVec<[f32; 2]> = (0..Self::POINTS).map(|index| weights.point(index).into()).collect();
        sample(&points, &mut weights.rates);
        weights.rates.iter_mut().for_each(|rate| *rate = 1.0 + lesser(MAX_WEIGHT, greater(0.0, *rate)));
        weights.rates.resize(Self::POINTS, 1.0);
        weights
    }

    /// For one that was read from a snapshot.
    pub fn is_sound(&self) -> bool {
        self.rates.len() == Self::POINTS && self.rates.iter().all(|rate| (1.0..=2.0 * MAX_WEIGHT).contains(rate))
    }

    pub(super) fn point(&self, index: usize) -> Vec2 {
        self.origin + Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) * self.spacing
    }

    /// How far the points that [`Weights::near`] gives may be.
    pub(super) fn reach(&self) -> f32 {
        self.spacing.max_element() * 2.5
    }

    /// The points round one, which lie in sixteen directions if it is of the lattice itself.
    pub(super) fn near(&self, point: Vec2) -> impl Iterator<Item = usize> {
        let middle = ((point - self.origin) / self.spacing + 0.5).floor().to_array().map(|part| i64::from(part as i32));
        let steps = (-2..=2_i64).flat_map(|y| (-2..=2_i64).map(move |x| [x, y]));
        steps.filter(|&[x, y]| (x | y) & 1 == 1 || (x | y) == 0).filter_map(move |[x, y]| {
            let [x, y] = [middle[0] + x, middle[1] + y].map(|part| usize::try_from(part).ok().filter(|&it| it < SIDE));
            Some(y? * SIDE + x?)
        })
    }

    /// The mean rate along a stretch, and how many samples that took.
    pub(super) fn along(&self, from: Vec2, to: Vec2) -> (f32, usize) {
        let [from, to] = [from, to].map(|end| (end - self.origin) / self.spacing);
        let count = (from.distance(to) as usize).min(2 * SIDE) + 2;
        let total =
            (0..count).fold(0.0, |sum, index| sum + self.at(from.lerp(to, (index as f32 + 0.5) / count as f32)));
        (total / count as f32, count)
    }

    fn at(&self, scaled: Vec2) -> f32 {
        let [x, y] = scaled.to_array().map(|part| lesser(SIDE as f32 - 1.001, greater(0.0, part)));
        let (cell, within) =
            (y as usize * SIDE + x as usize, Vec2::new(x - (x as usize) as f32, y - (y as usize) as f32));
        let row = |cell: usize| self.rates[cell] + (self.rates[cell + 1] - self.rates[cell]) * within.x;
        row(cell) + (row(cell + SIDE) - row(cell)) * within.y
    }
}
