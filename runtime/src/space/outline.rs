//! The sides of pieces. Each runs with the inside of its piece on the side that angles fall toward,
//! and a floor's the other way, so that a solid is always on the same hand.

use glam::Vec2;

use super::geometry::{lines_cross, nearest_on_line};
use super::tree::{Band, sortable};
use super::{Extent, Tree};
use crate::sorting;
use crate::terrain::Tiles;

pub(super) type Side = [Vec2; 2];

/// How many pairs of the floors' sides may be tried against each other, for each side and in all.
const PAIRS_PER_SIDE: usize = 200;
const PAIRS_ANYWAY: usize = 5_000_000;

pub(super) fn of_rings(rings: &[Vec<[f32; 2]>], is_floor: bool) -> impl Iterator<Item = Side> {
    rings.iter().enumerate().flat_map(move |(index, ring)| {
        let sides = move || (0..ring.len()).map(move |at| [ring[at], ring[(at + 1) % ring.len()]].map(Vec2::from));
        let area = |[from, to]: Side| f64::from(from.x) * f64::from(to.y) - f64::from(from.y) * f64::from(to.x);
        let is_backward = (sides().map(area).sum::<f64>() > 0.0) != (is_floor == (index == 0));
        sides().filter(|[from, to]| from != to).map(move |[from, to]| if is_backward { [to, from] } else { [from, to] })
    })
}

/// Straight runs are one side each.
pub(super) fn of_tiles(tiles: &Tiles, mut add: impl FnMut(Side)) {
    let (columns, filled) = (tiles.columns as usize, &tiles.filled);
    let rows = filled.len() / columns;
    let corner = |x: usize, y: usize| Vec2::from(tiles.origin) + Vec2::new(x as f32, y as f32) * Vec2::from(tiles.size);
    let at = |x: usize, y: usize| i8::from(x < columns && y < rows && filled[y * columns + x]);
    let mut end_run = |hand: i8, from: Vec2, to: Vec2| match hand {
        1 => add([from, to]),
        -1 => add([to, from]),
        _ => {}
    };
    // For each line between columns, and for the line between rows: which side is filled, and since where.
    let mut downward = vec![(0, 0); columns + 1];
    for y in 0..=rows {
        let mut across = (0, 0);
        for (x, down) in downward.iter_mut().enumerate() {
            let here = at(x, y);
            let (above, beside) = (at(x, y.wrapping_sub(1)) - here, here - at(x.wrapping_sub(1), y));
            if above != across.0 {
                end_run(across.0, corner(across.1, y), corner(x, y));
                across = (above, x);
            }
            if beside != down.0 {
                end_run(down.0, corner(x, down.1), corner(x, y));
                *down = (beside, y);
            }
        }
    }
}

/// The parts of the floors' sides that have no floor beyond them, each with the number that it came
/// with. `None` if they cross each other too often to work that out.
pub(super) fn of_union(sides: Vec<(Side, u32)>, is_floor: impl Fn(Vec2) -> bool) -> Option<Vec<(Side, u32)>> {
    let sides = without_shared(sides);
    let tree = Tree::new(sides.len(), |index| (Extent::of(sides[index].0), 1));
    let (mut rim, mut cuts, mut pairs) = (Vec::new(), Vec::new(), PAIRS_ANYWAY + sides.len() * PAIRS_PER_SIDE);
    for (index, &([from, to], piece)) in sides.iter().enumerate() {
        // Engines' meshes meet to within rounding, and such a crack is no wall.
        let weld = (from.abs() + to.abs()).element_sum() * 1e-5;
        let band = Band::new(from, to, weld);
        cuts.clear();
        let cut_by = |other: usize| {
            let ends = sides[other].0;
            let before = cuts.len();
            cuts.extend(ends.into_iter().filter(|&end| end.distance(nearest_on_line(end, from, to)) <= weld));
            if cuts.len() == before && lines_cross([from, to], ends) {
                // Worked out alike for both, so that their parts meet exactly.
                cuts.push(crossing(sides[index.min(other)].0, sides[index.max(other)].0));
            }
            pairs -= 1;
            pairs == 0
        };
        if tree.any(1, |extent| band.meets(extent), cut_by) {
            return None;
        }
        sorting::sort_by_key(&mut cuts, |cut| sortable((*cut - from).dot(to - from)));
        let beyond = (from - to).perp().normalize_or_zero() * 2.0 * weld;
        let mut start = from;
        for end in cuts.iter().copied().filter(|cut| cut.distance(to) > weld).chain([to]) {
            if end == to || end.distance(start) > weld {
                rim.extend((!is_floor(start.midpoint(end) + beyond)).then_some(([start, end], piece)));
                start = end;
            }
        }
    }
    Some(rim)
}

/// Leaves out each side that another runs back along, as all the inner sides of a mesh do.
fn without_shared(sides: Vec<(Side, u32)>) -> Vec<(Side, u32)> {
    let bits = |side: Side| side.map(|end| end.to_array().map(sortable));
    let all: rustc_hash::FxHashSet<_> = sides.iter().map(|&(side, _)| bits(side)).collect();
    sides.into_iter().filter(|&([from, to], _)| !all.contains(&bits([to, from]))).collect()
}

fn crossing([from, to]: Side, [start, end]: Side) -> Vec2 {
    from + (to - from) * ((start - from).perp_dot(end - start) / (to - from).perp_dot(end - start))
}

/// Whether a side crosses the line from a point toward +x. Of two that meet on it, just one does.
pub(super) fn is_to_the_east([from, to]: Side, point: Vec2) -> bool {
    let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
    low.y <= point.y && point.y < high.y && (high - low).perp_dot(point - low) > 0.0
}
