//! Finds the few nearest at any distance, by searching outward through a grid that fits the crowd.

use glam::Vec2;

use super::{Members, Sorted, whole};
use crate::graph::{greater, lesser};
use crate::simd::{CHUNK, Chunk, Isa, bits_where, keep_rounds_apart, unrolled, vectorised};
use crate::tape::{Askers, Items, row_of};

/// With no more members than this, looking at them all is quicker.
const FEW: usize = 96;
const MEMBERS_PER_CELL: f32 = 3.0;

#[derive(Default)]
pub(crate) struct NearestIndex {
    grid: Grid,
    sorted: Sorted,
}

/// The outermost cells reach on for ever, so a stray member does not stretch it.
#[derive(Clone, Copy, Default)]
struct Grid {
    origin: Vec2,
    cell: f32,
    cells_per_unit: f32,
    /// The last cell along each axis.
    last: [usize; 2],
}

/// What to look for. The point is finite.
pub(crate) struct Search<'a> {
    pub center: Vec2,
    pub range: f32,
    pub except: f32,
    pub wanted: usize,
    /// Of each row, to settle ties.
    pub ids: &'a [u64],
}

/// The bits of a squared distance, an id and a row. They sort nearest first.
pub(crate) type Standing = crate::sorting::Key;

impl Grid {
    #[inline(always)]
    fn cell_of(&self, point: Vec2) -> [usize; 2] {
        let scaled = (point - self.origin) * self.cells_per_unit;
        [whole(scaled.x).clamp(0, self.last[0] as i32) as usize, whole(scaled.y).clamp(0, self.last[1] as i32) as usize]
    }

    fn fitting(sorted: &Sorted) -> Self {
        let count = sorted.given(0).len();
        let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
            let [low, high] = sorted.bulk(axis);
            // Takes in the fringe that the sample left out, or the outermost cells would be crowded.
            let fringe = (high - low) * 0.05;
            (low - fringe, high + fringe)
        });
        let (extent, cells) = (Vec2::new(right - left, bottom - top), count as f32 / MEMBERS_PER_CELL);
        let cell = greater((extent.x * extent.y / cells).sqrt(), greater(extent.x, extent.y) / lesser(cells, 4096.0));
        if !(cell > 1e-20 && cell.is_finite()) {
            return Self::default();
        }
        Self {
            origin: Vec2::new(left, top),
            cell,
            cells_per_unit: 1.0 / cell,
            last: [extent.x, extent.y].map(|side| (side / cell) as usize),
        }
    }

    /// How far the nearest place outside a block of cells is, or `None` if there is no such place.
    #[inline(always)]
    fn reach(&self, center: Vec2, [left, top]: [usize; 2], [right, bottom]: [usize; 2]) -> Option<f32> {
        let offset = center - self.origin;
        let side = |is_there: bool, distance: f32| if is_there { distance } else { f32::INFINITY };
        let edge = |cells: usize| cells as u32 as f32 * self.cell;
        let across =
            lesser(side(left > 0, offset.x - edge(left)), side(right < self.last[0], edge(right + 1) - offset.x));
        let down =
            lesser(side(top > 0, offset.y - edge(top)), side(bottom < self.last[1], edge(bottom + 1) - offset.y));
        // Less a little, for rounding in which cell a member was put.
        ([left, top] != [0; 2] || [right, bottom] != self.last)
            .then(|| greater(0.0, lesser(across, down) * 0.999 - self.cell * 0.01))
    }
}

impl NearestIndex {
    pub fn rebuild(&mut self, members: Members) {
        if members.rows.len() <= FEW {
            self.grid = Grid::default();
            return self.sorted.take_in_order(members);
        }
        self.sorted.take(members);
        let grid = Grid::fitting(&self.sorted);
        let bucket = |point: Vec2| {
            let [x, y] = grid.cell_of(point);
            y as u32 * (grid.last[0] as u32 + 1) + x as u32
        };
        vectorised(
            #[inline(always)]
            |_| self.sorted.assign(bucket),
        );
        self.sorted.sort((grid.last[0] + 1) * (grid.last[1] + 1));
        self.sorted.fill(members);
        self.grid = grid;
    }

    /// Whether a circle of this radius is expected to hold only a few members.
    #[inline(always)]
    pub fn is_sparse_within(&self, range: f32) -> bool {
        self.grid.cell > 0.0 && range * self.grid.cells_per_unit < 2.5
    }

    /// Appends up to `wanted` that are nearer than `range`, nearest first.
    #[inline(always)]
    pub fn nearest(&self, isa: Isa, search: &Search, scratch: &mut Vec<Standing>, found: &mut Items) {
        match (search.wanted == 1).then(|| self.nearest_close_by(isa, search)).flatten() {
            Some(0.0) => {}
            Some(entity) => found.push(entity),
            None => self.nearest_anywhere(search, scratch, found),
        }
    }

    /// Among so few that it is quickest to take them in turn, for a chunk of points at once. Gives 0 for a point that has none in
    /// range, and `None` if there are too many, or if it cannot tell.
    #[inline(always)]
    pub fn nearest_of_few(&self, askers: &Askers, excepts: &Chunk) -> Option<Chunk> {
        let members = self.sorted.view().members();
        if self.grid.cell > 0.0 || members.len() > FEW.min(16 * askers.wanted.count_ones() as usize) {
            return None;
        }
        let ([xs, ys], mut best, mut owners) = (askers.centers, [askers.range * askers.range; CHUNK], [0.0; CHUNK]);
        // They are in order of id, which settles ties.
        for (point, entity) in members {
            unrolled!(lane < CHUNK, {
                let (dx, dy) = (point.x - xs[lane], point.y - ys[lane]);
                let squared = if entity == excepts[lane] { f32::INFINITY } else { dx * dx + dy * dy };
                owners[lane] = if squared < best[lane] { entity } else { owners[lane] };
                best[lane] = lesser(best[lane], squared);
            });
            keep_rounds_apart();
        }
        // One whose distance overflows is still within an endless range.
        (bits_where(&best, |squared| squared == f32::INFINITY) & askers.wanted == 0).then_some(owners)
    }

    /// The usual case, with hardly a branch: one clear winner in the cells next to the point. Gives
    /// 0 if nothing is in range, and `None` if it cannot tell.
    #[inline(always)]
    fn nearest_close_by(&self, isa: Isa, search: &Search) -> Option<f32> {
        let ([x, y], last) = (self.grid.cell_of(search.center), self.grid.last);
        let (low, high) = ([x.saturating_sub(1), y.saturating_sub(1)], [last[0].min(x + 1), last[1].min(y + 1)]);
        let (mut best, mut owners, mut ties) = ([f32::INFINITY; CHUNK], [0.0; CHUNK], [f32::INFINITY; CHUNK]);
        let sorted = self.sorted.view();
        for row in low[1]..high[1] + 1 {
            let span = sorted.span(row * (last[0] + 1) + low[0], row * (last[0] + 1) + high[0]);
            let mut start = span.start;
            loop {
                let ((squared, entities), left) = (sorted.chunk(start, search.center), (span.end - start) as u32);
                unrolled!(lane < CHUNK, {
                    let counts = ((lane as u32) < left) & (entities[lane] != search.except);
                    let squared = if counts { squared[lane] } else { f32::INFINITY };
                    ties[lane] = lesser(ties[lane], greater(squared, best[lane]));
                    owners[lane] = if squared < best[lane] { entities[lane] } else { owners[lane] };
                    best[lane] = lesser(best[lane], squared);
                });
                start += CHUNK;
                if start >= span.end {
                    break;
                }
            }
        }
        let (squared, seen) = (isa.least(best), self.grid.reach(search.center, low, high).unwrap_or(f32::INFINITY));
        if squared >= search.range * search.range {
            return (search.range <= seen && search.range * search.range < f32::INFINITY).then_some(0.0);
        }
        let just_over = f32::from_bits(squared.to_bits() + 1);
        let (winners, tied) = (isa.sift(best, just_over, &owners, 0.0), isa.sift(ties, just_over, &owners, -1.0));
        (winners.is_power_of_two() && tied == 0 && squared < seen * seen)
            .then(|| owners[winners.trailing_zeros() as usize])
    }

    #[inline(never)]
    fn nearest_anywhere(&self, search: &Search, scratch: &mut Vec<Standing>, found: &mut Items) {
        scratch.clear();
        // Only what is below this can still be among the nearest.
        let mut bar =
            (if search.range == f32::INFINITY { u32::MAX } else { (search.range * search.range).to_bits() }, 0, 0);
        let ([x, y], last) = (self.grid.cell_of(search.center), self.grid.last);
        for ring in 1.. {
            let (low, high) =
                ([x.saturating_sub(ring), y.saturating_sub(ring)], [last[0].min(x + ring), last[1].min(y + ring)]);
            for row in low[1]..=high[1] {
                let mut scan = |from: usize, to: usize| {
                    self.scan([from, to].map(|column| row * (last[0] + 1) + column), search, &mut bar, scratch)
                };
                if ring == 1 || row.abs_diff(y) == ring {
                    scan(low[0], high[0]);
                } else {
                    [low[0], high[0]]
                        .into_iter()
                        .filter(|column| column.abs_diff(x) == ring)
                        .for_each(|column| scan(column, column));
                }
            }
            trim(scratch, search.wanted, &mut bar);
            if self.grid.reach(search.center, low, high).is_none_or(|seen| (seen * seen).to_bits() > bar.0) {
                break;
            }
        }
        scratch.sort_unstable();
        found.extend(scratch.iter().map(|&(_, _, row)| row as f32));
    }

    fn scan(&self, [first, last]: [usize; 2], search: &Search, bar: &mut Standing, found: &mut Vec<Standing>) {
        let span = self.sorted.view().span(first, last);
        for start in span.clone().step_by(CHUNK) {
            let (squared, entities) = self.sorted.view().chunk(start, search.center);
            for (squared, &entity) in squared.into_iter().zip(entities).take(span.end - start) {
                if squared.to_bits() <= bar.0 && entity != search.except {
                    let standing = (squared.to_bits(), search.ids[row_of(entity)], row_of(entity) as u32);
                    found.extend((standing < *bar).then_some(standing));
                }
            }
            if found.len() >= 4 * search.wanted {
                trim(found, search.wanted, bar);
            }
        }
    }
}

fn trim(found: &mut Vec<Standing>, wanted: usize, bar: &mut Standing) {
    if found.len() >= wanted {
        *bar = crate::sorting::select_by_key(found, wanted - 1, |&standing| standing);
        found.truncate(wanted);
    }
}
