//! Which of some boxes another may overlap, in the order that they were given. Each axis is cut into
//! bands, with a bit for each box, so one question rules out 64 boxes at a time.

use glam::Vec2;

use crate::graph::greater;

const BANDS: usize = 64;
/// So few boxes are quicker to try than to rule out.
const FEW: usize = 12;
/// The bands stop here, so that their width stays finite.
const FAR: Vec2 = Vec2::splat(1e30);

#[derive(Clone, Default)]
pub(crate) struct Overlaps {
    count: usize,
    origin: Vec2,
    bands_per_unit: Vec2,
    /// For each axis and band, a row of bits for the boxes that start by it, and one for those that reach it.
    rows: Vec<u64>,
}

/// All that is within `reach` of the stretch between two points, with room for rounding.
pub(crate) fn box_round(from: Vec2, to: Vec2, reach: f32) -> [Vec2; 2] {
    let reach = reach.abs() + (from.abs() + to.abs() + reach.abs()).element_sum() * 1e-4;
    [from.min(to) - reach, from.max(to) + reach]
}

impl Overlaps {
    pub fn rebuild(&mut self, boxes: impl ExactSizeIterator<Item = [Vec2; 2]> + Clone) {
        let count = boxes.len();
        self.count = count;
        if count <= FEW {
            return;
        }
        let middles = boxes.clone().map(|[min, max]| min.midpoint(max)).map(|middle| middle.max(-FAR).min(FAR));
        let [origin, end] = middles.fold([FAR, -FAR], |[min, max], at| [min.min(at), max.max(at)]);
        (self.origin, self.bands_per_unit) = (origin, (end - origin).map(|side| BANDS as f32 / greater(side, 1e-20)));
        let words = count.div_ceil(64);
        self.rows.clear();
        self.rows.resize(4 * BANDS * words, 0);
        for (index, corners) in boxes.enumerate() {
            self.rows_of(corners).into_iter().for_each(|row| self.rows[row + index / 64] |= 1 << (index % 64));
        }
        for bands in self.rows.chunks_mut(BANDS * words) {
            (words..bands.len()).for_each(|word| bands[word] |= bands[word - words]);
        }
    }

    /// Where the rows are for a box's lowest x and y, and then its highest, whose bands run backward.
    /// What is not a number falls in the first band, so such a box is everywhere.
    fn rows_of(&self, [min, max]: [Vec2; 2]) -> [usize; 4] {
        let scaled = |point: Vec2| (point - self.origin) * self.bands_per_unit;
        let [low, high] = [scaled(min), BANDS as f32 - scaled(max)].map(|bands| bands.to_array());
        let bands = [low[0], low[1], high[0], high[1]].map(|band| (band as usize).min(BANDS - 1));
        std::array::from_fn(|side| (side * BANDS + bands[side]) * self.count.div_ceil(64))
    }

    /// Each that overlaps the box, and perhaps some others.
    #[inline]
    pub fn near(&self, area: impl FnOnce() -> [Vec2; 2]) -> impl Iterator<Item = usize> {
        // A box overlaps if it starts before this one ends, and the other way round.
        let area = (self.count > FEW).then(area).filter(|[min, max]| min.is_finite() && max.is_finite());
        let rows = area.map(|[min, max]| self.rows_of([max, min]));
        (0..self.count.div_ceil(64)).flat_map(move |word| {
            let all = u64::MAX >> (64 * (word + 1)).saturating_sub(self.count);
            let mut bits =
                rows.map_or(all, |rows| rows.into_iter().fold(all, |bits, row| bits & self.rows[row + word]));
            std::iter::from_fn(move || {
                let lowest = (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize);
                bits &= bits.wrapping_sub(1);
                lowest
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_misses_no_box_and_rules_out_most() {
        let mut random = fastrand::Rng::with_seed(1);
        for (count, outlier) in [(0, 1.0), (5, 1.0), (64, 1.0), (700, 1.0), (100, 1e30), (100, f32::MAX)] {
            let mut any = || {
                let scale = if random.u8(..20) == 0 { outlier } else { 1.0 };
                let from = Vec2::new(random.f32(), random.f32()) * scale;
                box_round(from, from + (random.f32() - 0.5) / 9.0, random.f32() / 30.0)
            };
            let boxes: Vec<_> = (0..count).map(|_| any()).collect();
            let (mut overlaps, mut listed) = (Overlaps::default(), 0);
            overlaps.rebuild(boxes.iter().copied());
            for _ in 0..200 {
                let [min, max] = any();
                let meets = |&index: &usize| boxes[index][0].cmple(max).all() && boxes[index][1].cmpge(min).all();
                assert!(overlaps.near(|| [min, max]).filter(meets).eq((0..count).filter(meets)));
                listed += overlaps.near(|| [min, max]).count();
            }
            assert!(count != 700 || listed < 200 * count / 10, "{listed}");
        }
    }
}
