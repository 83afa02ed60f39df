//! Finds everything within a range, in the one order that sums are taken in: by cell, then by id.

use std::ops::Range;

use glam::Vec2;

use super::sorted::Member;
use super::{Members, Sorted};
use crate::graph::MAX_ITEMS;
use crate::simd::{CHUNK, Chunk, Isa, chunk_at, vectorised};
use crate::tape::{Askers, Items};

#[derive(Default)]
pub(crate) struct CellIndex {
    /// Zero puts everything in one cell.
    cells_per_unit: f32,
    /// A bucket is one cell, or a stretch of a row of them where members are thinly spread.
    buckets_per_unit: Vec2,
    sorted: Sorted,
    /// Whether there are buckets from `min` to `max`, as y and x.
    has_table: bool,
    min: [i32; 2],
    max: [i32; 2],
    /// Those that are in no bucket, which are sorted and searched instead: all if they are too scattered for a table, or
    /// else a few that are far from the rest. They come last.
    cells: Vec<([i32; 2], Member)>,
}

struct Circle {
    center: Vec2,
    range: f32,
    except: f32,
    /// The length of the list at which to give up.
    most: usize,
}

/// Ranges from 2 to this power upward have no cells.
const ENDLESS: i32 = 40;

/// No search spans this many cells, so none finds both a stray and one in the table.
const MOAT: f32 = 8.0;

/// A range is under two cells, so a circle touches no more rows than this, even with rounding.
const MOST_ROWS: usize = 6;

/// Where a chunk of members starts, and a bit for each that is in range.
pub(crate) type Sifting = (u32, u16);

const MOST_SIFTINGS: usize = MAX_ITEMS / CHUNK;

/// How often a bucket's width may be doubled, and how full one may then be before a binary search is quicker.
const MOST_STRETCHES: usize = 12;
const MOST_IN_STRETCH: u32 = 64;

impl CellIndex {
    /// The side of a cell for this range, as a power of two.
    #[inline(always)]
    pub fn scale_for(range: f32) -> i32 {
        ((range.to_bits() >> 23) as i32 - 127).clamp(-20, ENDLESS)
    }

    pub fn rebuild(&mut self, members: Members, scale: i32) {
        let per_unit = if scale == ENDLESS { 0.0 } else { f32::from_bits(((127 - scale) as u32) << 23) };
        let whole = self.sorted.take(members);
        let buckets_per_unit = Vec2::splat(per_unit);
        (self.cells_per_unit, self.buckets_per_unit) = (per_unit, buckets_per_unit);
        self.has_table = self.fit_table(whole);
        let crowd = if self.has_table { None } else { self.crowd() }.filter(|&crowd| self.fit_table(crowd));
        self.has_table |= crowd.is_some();
        let is_in_table = |point: Vec2| crowd.is_some_and(|crowd| is_inside(point, crowd));
        self.cells.clear();
        if crowd.is_some() || !self.has_table {
            let strays = self.sorted.unsorted().filter(|&(point, _)| !is_in_table(point));
            self.cells.extend(strays.map(|(point, member)| (far_cell_of(point, per_unit), member)));
            self.cells.sort_unstable_by_key(|&(cell, member)| (i128::from(packed(cell)) << 64) + i128::from(member));
        }
        if self.has_table {
            let (min, [rows, columns], covered) =
                (self.min, self.size().map(|side| side as u32), crowd.unwrap_or(whole));
            let bucket = |point: Vec2| {
                let [y, x] = cell_of(point, buckets_per_unit);
                let own =
                    (y.wrapping_sub(min[0]) as u32).wrapping_mul(columns).wrapping_add(x.wrapping_sub(min[1]) as u32);
                if is_inside(point, covered) { own } else { rows * columns }
            };
            vectorised(
                #[inline(always)]
                |_| self.sorted.assign(bucket),
            );
            self.sorted.sort((rows * columns) as usize + 1);
            self.sorted.order_by_id();
        }
        self.sorted.arrange_last(self.cells.iter().map(|&(_, member)| member));
        self.sorted.fill(members);
        if !self.has_table {
            self.stretch_buckets(whole);
        }
    }

    /// For members that are in order already, and too scattered for a bucket to each cell.
    fn stretch_buckets(&mut self, corners: [Vec2; 2]) {
        let fits = (0..MOST_STRETCHES).any(|_| {
            self.buckets_per_unit.x *= 0.5;
            self.fit_table(corners)
        });
        let (min, [rows, columns], buckets_per_unit) = (self.min, self.size(), self.buckets_per_unit);
        let bucket = |point: Vec2| {
            let [y, x] = cell_of(point, buckets_per_unit);
            (y - min[0]) as usize * columns as usize + (x - min[1]) as usize
        };
        if fits && self.sorted.divide((rows * columns) as usize, bucket) <= MOST_IN_STRETCH {
            self.has_table = true;
            self.cells.clear();
        }
    }

    fn size(&self) -> [u64; 2] {
        [0, 1].map(|axis| u64::from(self.max[axis].abs_diff(self.min[axis])) + 1)
    }

    /// Lays a table over a box, and says whether it is small enough.
    fn fit_table(&mut self, corners: [Vec2; 2]) -> bool {
        [self.min, self.max] = corners.map(|corner| cell_of(corner, self.buckets_per_unit));
        let is_near_origin =
            [self.min, self.max].as_flattened().iter().all(|cell| cell.abs() < super::WHOLE_LIMIT - MOAT as i32);
        is_near_origin
            && self.size().into_iter().fold(1, u64::saturating_mul) <= 8 * self.sorted.given(0).len() as u64 + 1024
    }

    /// The box round nearly all of them, if there is a moat between it and the rest.
    fn crowd(&self) -> Option<[Vec2; 2]> {
        if self.sorted.given(0).len() <= 64 {
            return None;
        }
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| self.sorted.bulk(axis));
        let (low, high, moat) = (Vec2::new(left, top), Vec2::new(right, bottom), MOAT / self.cells_per_unit);
        let fringe = (high - low) * 0.5 + moat;
        let (inner, outer) = ([low - fringe, high + fringe], [low - fringe - moat, high + fringe + moat]);
        let mut crowd = [low, high];
        for (point, _) in
            self.sorted.unsorted().filter(|&(point, _)| !is_inside(point, [low, high]) && is_inside(point, outer))
        {
            crowd = [crowd[0].min(point), crowd[1].max(point)];
        }
        crowd.iter().all(|&corner| is_inside(corner, inner)).then_some(crowd)
    }

    /// Whether a search from here may find a stray. If so, it finds nothing else.
    #[inline(always)]
    fn is_among_strays(&self, center: Vec2) -> bool {
        let is_beyond = |(axis, cell): (usize, i32)| {
            cell < self.min[axis] - MOAT as i32 / 2 || cell > self.max[axis] + MOAT as i32 / 2
        };
        !self.cells.is_empty()
            && (!self.has_table || cell_of(center, self.buckets_per_unit).into_iter().enumerate().any(is_beyond))
    }

    /// Appends those nearer than `range` to a finite point, and may stop once past `limit`.
    #[inline(always)]
    pub fn within(&self, isa: Isa, center: Vec2, range: f32, except: f32, limit: usize, found: &mut Items) {
        let (per_unit, buckets_per_unit) = (self.cells_per_unit, self.buckets_per_unit);
        let (most, mut count) = (found.len + limit, found.len);
        let circle = Circle { center, range, except, most };
        if self.has_table && per_unit > 0.0 && !self.is_among_strays(center) {
            let (low, high) = (cell_of(center - range, buckets_per_unit), cell_of(center + range, buckets_per_unit));
            let (from, to) = (low[1].max(self.min[1]) - self.min[1], high[1].min(self.max[1]) - self.min[1]);
            let (first, last, across) =
                (low[0].max(self.min[0]), high[0].min(self.max[0]), self.max[1] - self.min[1] + 1);
            if from > to || first > last {
                return;
            }
            // As many rows as this range can ever touch, so that the loop's end is predictable.
            for row in first..(first + super::whole(2.0 * range * per_unit) + 2).max(last + 1) {
                let cell = (row.min(last) - self.min[0]) * across;
                let span = self.sorted.view().span((cell + from) as usize, (cell + to) as usize);
                count =
                    self.scan(isa, span.start..if row <= last { span.end } else { span.start }, &circle, found, count);
            }
        } else if per_unit > 0.0 {
            let (low, high) = (far_cell_of(center - range, per_unit), far_cell_of(center + range, per_unit));
            for row in low[0]..high[0] + 1 {
                count = self.scan(isa, self.search(row, low[1], high[1]), &circle, found, count);
            }
        } else if range < f32::INFINITY {
            count = self.scan(isa, self.sorted.view().span(0, 0), &circle, found, count);
        } else {
            return found.extend(self.sorted.entities().filter(|&entity| entity != except).take(limit + 1));
        }
        found.len = count;
    }

    /// Like [`CellIndex::within`] for up to a chunk of points with one range, and with less work for
    /// each. Gives where each one's list ends, or `None`, having added nothing, in an unusual case.
    #[inline(never)]
    pub fn within_each(
        &self,
        askers: &Askers,
        excepts: &Chunk,
        siftings: &mut Vec<Sifting>,
        found: &mut Items,
    ) -> Option<[u32; CHUNK]> {
        let is_astray = |lane: usize| self.is_among_strays(askers.center(lane));
        if !(self.has_table && self.cells_per_unit > 0.0) || !self.cells.is_empty() && askers.lanes().any(is_astray) {
            return None;
        }
        siftings.resize(MOST_SIFTINGS + 1, (0, 0));
        vectorised(
            #[inline(always)]
            |isa| {
                // All tests come first. A processor may hold back each load until it knows where earlier stores go.
                let (sorted, limit, (spans, rows)) =
                    (self.sorted.view(), askers.range * askers.range, self.spans_of(askers)?);
                let (mut count, siftings) = (found.len as u32, siftings.first_chunk_mut::<{ MOST_SIFTINGS + 1 }>()?);
                let mut ends = askers.ends(
                    1,
                    #[inline(always)]
                    |lane, mut next| {
                        let (center, except) = (askers.center(lane), excepts[lane]);
                        for [starts, ends] in &spans[..rows] {
                            let (mut start, end) = (starts[lane] as usize, ends[lane] as usize);
                            loop {
                                *siftings.get_mut(next)? =
                                    (start as u32, sorted.sift(isa, start..end, center, limit, except));
                                (start, next) = (start + CHUNK, next + 1);
                                if start >= end {
                                    break;
                                }
                            }
                        }
                        Some(next)
                    },
                )?;
                let buffer = found.room_for(MOST_SIFTINGS * CHUNK);
                siftings[0].0 = count;
                for (place, bits) in &mut siftings[1..ends[CHUNK - 1] as usize] {
                    isa.compress(sorted.entities_from(*place as usize), *bits, chunk_at(buffer, count as usize));
                    count += bits.count_ones();
                    *place = count;
                }
                ends.iter_mut().for_each(|end| *end = siftings[*end as usize - 1].0);
                found.len = count as usize;
                Some(ends)
            },
        )
    }

    /// For each row of cells, where each point's members start and end; and the most rows that any point has. All are given that
    /// many, so that the end of a loop over them is predictable.
    #[inline(always)]
    fn spans_of(&self, askers: &Askers) -> Option<([[[u32; CHUNK]; 2]; MOST_ROWS], usize)> {
        let (buckets_per_unit, across, sorted) =
            (self.buckets_per_unit, self.max[1] - self.min[1] + 1, self.sorted.view());
        let (mut firsts, mut widths, mut heights) = ([0; CHUNK], [0; CHUNK], [0; CHUNK]);
        for lane in 0..CHUNK {
            let center = askers.center(lane);
            let (low, high) =
                (cell_of(center - askers.range, buckets_per_unit), cell_of(center + askers.range, buckets_per_unit));
            let inside =
                |cell: [i32; 2], axis: usize| cell[axis].max(self.min[axis]).min(self.max[axis]) - self.min[axis];
            firsts[lane] = inside(low, 0) * across + inside(low, 1);
            (heights[lane], widths[lane]) = (inside(high, 0) - inside(low, 0), inside(high, 1) - inside(low, 1) + 1);
        }
        let rows = heights.iter().fold(0, |most, &height| most.max(height)) as usize + 1;
        let mut spans = [[[0; CHUNK]; 2]; MOST_ROWS];
        for ([starts, ends], row) in spans.get_mut(..rows)?.iter_mut().zip(0..) {
            for lane in 0..CHUNK {
                let (first, is_there) = (firsts[lane] + row * across, row <= heights[lane]);
                (starts[lane], ends[lane]) =
                    if is_there { (first as u32, (first + widths[lane]) as u32) } else { (0, 0) };
            }
            for lane in askers.lanes() {
                (starts[lane], ends[lane]) = (sorted.start_of(starts[lane]), sorted.start_of(ends[lane]));
            }
        }
        Some((spans, rows))
    }

    /// Writes what passes at `count` onward, and gives the new count.
    #[inline(always)]
    fn scan(&self, isa: Isa, span: Range<usize>, circle: &Circle, found: &mut Items, mut count: usize) -> usize {
        let (mut start, sorted) = (span.start, self.sorted.view());
        loop {
            let bits = sorted.sift(isa, start..span.end, circle.center, circle.range * circle.range, circle.except);
            isa.compress(sorted.entities_from(start), bits, found.room_at(count));
            count += bits.count_ones() as usize;
            start += CHUNK;
            if start >= span.end || count > circle.most {
                return count;
            }
        }
    }

    #[inline(never)]
    fn search(&self, row: i32, from: i32, to: i32) -> Range<usize> {
        let start = self.cells.partition_point(|&(cell, _)| packed(cell) < packed([row, from]));
        let count = self.cells[start..].iter().take_while(|&&(cell, _)| packed(cell) <= packed([row, to])).count();
        let first = self.sorted.given(0).len() - self.cells.len() + start;
        first..first + count
    }
}

#[inline(always)]
fn is_inside(point: Vec2, [low, high]: [Vec2; 2]) -> bool {
    (low.x <= point.x) & (point.x <= high.x) & (low.y <= point.y) & (point.y <= high.y)
}

/// A number that sorts as the cell does.
fn packed([y, x]: [i32; 2]) -> i64 {
    (i64::from(y) << 32) + i64::from(x.abs_diff(i32::MIN))
}

/// The same as [`cell_of`], but slower, and good for two billion cells each way.
fn far_cell_of(point: Vec2, cells_per_unit: f32) -> [i32; 2] {
    [point.y, point.x].map(|along| ((along * cells_per_unit).floor() as i32).min(i32::MAX - 1))
}

/// As y and x.
#[inline(always)]
fn cell_of(point: Vec2, per_unit: Vec2) -> [i32; 2] {
    [super::whole(point.y * per_unit.y), super::whole(point.x * per_unit.x)]
}
