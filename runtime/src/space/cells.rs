//! Finds everything within a range, in the one order that sums are taken in: by cell, then by id.

use std::ops::Range;

use glam::Vec2;

use super::sorted::Member;
use super::{Members, Sorted};
use crate::simd::{CHUNK, Chunk, Isa, Sieve, vectorised};
use crate::tape::{Askers, Items, MAX_ITEMS};

#[derive(Default)]
pub(crate) struct CellIndex {
    /// Zero puts everything in one cell.
    cells_per_unit: f32,
    sorted: Sorted,
    /// Whether each cell between `min` and `max`, as y and x, has a bucket.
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

impl CellIndex {
    /// The side of a cell for this range, as a power of two.
    #[inline(always)]
    pub fn scale_for(range: f32) -> i32 {
        ((range.to_bits() >> 23) as i32 - 127).clamp(-20, ENDLESS)
    }

    pub fn rebuild(&mut self, members: Members, scale: i32) {
        let per_unit = if scale == ENDLESS { 0.0 } else { f32::from_bits(((127 - scale) as u32) << 23) };
        let whole = self.sorted.take(members);
        self.cells_per_unit = per_unit;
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
                let [y, x] = cell_of(point, per_unit);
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
    }

    fn size(&self) -> [u64; 2] {
        [0, 1].map(|axis| u64::from(self.max[axis].abs_diff(self.min[axis])) + 1)
    }

    /// Lays a table over a box, and says whether it is small enough.
    fn fit_table(&mut self, corners: [Vec2; 2]) -> bool {
        [self.min, self.max] = corners.map(|corner| cell_of(corner, self.cells_per_unit));
        let is_near_origin =
            [self.min, self.max].as_flattened().iter().all(|cell| cell.abs() < super::WHOLE_LIMIT - MOAT as i32);
        is_near_origin
            && self.size().into_iter().fold(1, u64::saturating_mul) <= 8 * self.sorted.given(0).len() as u64 + 1024
    }

    /// The box round nearly all of them, if there is a moat between it and the rest.
    fn crowd(&self) -> Option<[Vec2; 2]> {
        if self.sorted.given(0).len() <= 4 * CHUNK {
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
            && (!self.has_table || cell_of(center, self.cells_per_unit).into_iter().enumerate().any(is_beyond))
    }

    /// Appends those nearer than `range` to a finite point, and may stop once past `limit`.
    #[inline(always)]
    pub fn within(&self, isa: Isa, center: Vec2, range: f32, except: f32, limit: usize, found: &mut Items) {
        let (per_unit, most, mut count) = (self.cells_per_unit, found.len + limit, found.len);
        let circle = Circle { center, range, except, most };
        if self.has_table && per_unit > 0.0 && !self.is_among_strays(center) {
            let (low, high) = (cell_of(center - range, per_unit), cell_of(center + range, per_unit));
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
    #[inline(always)]
    pub fn within_each(&self, isa: Isa, askers: &Askers, excepts: &Chunk, found: &mut Items) -> Option<[u32; CHUNK]> {
        let (per_unit, across, range) = (self.cells_per_unit, self.max[1] - self.min[1] + 1, askers.range);
        let is_astray = |lane: usize| self.is_among_strays(askers.center(lane));
        if !(self.has_table && per_unit > 0.0) || !self.cells.is_empty() && askers.lanes().any(is_astray) {
            return None;
        }
        // For each point: its first bucket, and how many more there are across and down.
        let (mut firsts, mut widths, mut heights) = ([0; CHUNK], [0; CHUNK], [0; CHUNK]);
        for lane in 0..CHUNK {
            let center = askers.center(lane);
            let (low, high) = (cell_of(center - range, per_unit), cell_of(center + range, per_unit));
            let inside =
                |cell: [i32; 2], axis: usize| cell[axis].max(self.min[axis]).min(self.max[axis]) - self.min[axis];
            firsts[lane] = inside(low, 0) * across + inside(low, 1);
            (heights[lane], widths[lane]) = (inside(high, 0) - inside(low, 0), inside(high, 1) - inside(low, 1));
        }
        // The same for all, so that the loop's end is predictable.
        let rows = heights.iter().fold(0, |most, &height| most.max(height)) + 1;
        let (start, sorted, buffer) = (found.len, self.sorted.view(), found.room_for(MAX_ITEMS + 2 * CHUNK));
        let ends = askers.ends(
            start,
            #[inline(always)]
            |lane, mut count| {
                let (center, except) = (askers.center(lane), excepts[lane]);
                for row in 0..rows {
                    let bucket = (firsts[lane] + row.min(heights[lane]) * across) as usize;
                    let Range { mut start, end } = sorted.span(bucket, bucket + widths[lane] as usize);
                    let end = if row <= heights[lane] { end } else { start };
                    loop {
                        let ((keys, values), out) =
                            (sorted.chunk(start, center), buffer.get_mut(count..)?.first_chunk_mut()?);
                        count +=
                            isa.sift(Sieve { values, keys, count: end - start, limit: range * range, except }, out);
                        start += CHUNK;
                        if start >= end {
                            break;
                        }
                    }
                }
                Some(count)
            },
        )?;
        (ends[CHUNK - 1] as usize <= start + MAX_ITEMS).then(|| {
            found.len = ends[CHUNK - 1] as usize;
            ends
        })
    }

    /// Writes what passes at `count` onward, and gives the new count.
    #[inline(always)]
    fn scan(&self, isa: Isa, span: Range<usize>, circle: &Circle, found: &mut Items, mut count: usize) -> usize {
        let mut start = span.start;
        loop {
            let (keys, values) = self.sorted.view().chunk(start, circle.center);
            let sieve = Sieve {
                values,
                keys,
                count: span.end - start,
                limit: circle.range * circle.range,
                except: circle.except,
            };
            count += isa.sift(sieve, found.room_at(count));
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
fn cell_of(point: Vec2, cells_per_unit: f32) -> [i32; 2] {
    [super::whole(point.y * cells_per_unit), super::whole(point.x * cells_per_unit)]
}
