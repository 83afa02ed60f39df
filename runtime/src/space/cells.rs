//! Finds everything within a range, in the one order that sums are taken in: by cell, then by id.

use std::ops::Range;

use glam::Vec2;

use super::{Member, Sorted, sort_into_buckets};

pub(crate) struct CellIndex {
    /// Zero puts everything in one cell.
    cells_per_unit: f32,
    sorted: Sorted,
    lookup: Lookup,
}

enum Lookup {
    /// Where each cell of a rectangle starts.
    Table { min: [i32; 2], max: [i32; 2], starts: Vec<u32> },
    /// Each member's cell as y and x, for members too scattered for a table.
    Search(Vec<[i32; 2]>),
}

/// Ranges from 2 to this power upward have no cells.
const ENDLESS: i32 = 40;

impl CellIndex {
    /// The side of a cell for this range, as a power of two.
    pub fn scale_for(range: f32) -> i32 {
        ((range.to_bits() >> 23) as i32 - 127).clamp(-20, ENDLESS)
    }

    pub fn new(members: &[Member], scale: i32) -> Self {
        let cells_per_unit = if scale == ENDLESS { 0.0 } else { f32::from_bits(((127 - scale) as u32) << 23) };
        let cells: Vec<[i32; 2]> = members.iter().map(|member| cell_of(member.position, cells_per_unit)).collect();
        let (mut min, mut max) =
            (cells.first().copied().unwrap_or_default(), cells.first().copied().unwrap_or_default());
        for cell in &cells {
            min = [min[0].min(cell[0]), min[1].min(cell[1])];
            max = [max[0].max(cell[0]), max[1].max(cell[1])];
        }
        let [rows, columns] = [0, 1].map(|axis| u64::from(max[axis].abs_diff(min[axis])) + 1);
        if rows.saturating_mul(columns) <= 8 * members.len() as u64 + 64 {
            let bucket = |cell: &[i32; 2]| cell[0].abs_diff(min[0]) * columns as u32 + cell[1].abs_diff(min[1]);
            let buckets: Vec<u32> = cells.iter().map(bucket).collect();
            let (order, starts) = sort_into_buckets(&buckets, (rows * columns) as usize);
            return Self {
                cells_per_unit,
                sorted: Sorted::of(members, &order),
                lookup: Lookup::Table { min, max, starts },
            };
        }
        let mut order: Vec<u32> = (0..members.len() as u32).collect();
        order.sort_unstable_by_key(|&index| (cells[index as usize], index));
        let lookup = Lookup::Search(order.iter().map(|&index| cells[index as usize]).collect());
        Self { cells_per_unit, sorted: Sorted::of(members, &order), lookup }
    }

    /// Appends those nearer than `range` to a finite point, and may stop once past `limit`.
    pub fn within(&self, center: Vec2, range: f32, except: f32, limit: usize, found: &mut Vec<f32>) {
        let Sorted { xs, ys, entities } = &self.sorted;
        let reach = if self.cells_per_unit == 0.0 { 0.0 } else { range };
        let (low, high) = (cell_of(center - reach, self.cells_per_unit), cell_of(center + reach, self.cells_per_unit));
        let (first, squared_range, is_endless) = (found.len(), range * range, range == f32::INFINITY);
        for row in low[0]..=high[0] {
            let span = self.span(row, low[1], high[1]);
            for start in span.clone().step_by(1024) {
                let part = start..span.end.min(start + 1024);
                let mut count = found.len();
                found.resize(count + part.len(), 0.0);
                // Always written and sometimes kept, as a branch here would be a coin toss.
                for ((&x, &y), &entity) in xs[part.clone()].iter().zip(&ys[part.clone()]).zip(&entities[part]) {
                    let (dx, dy) = (x - center.x, y - center.y);
                    found[count] = entity;
                    count += usize::from(((dx * dx + dy * dy < squared_range) | is_endless) & (entity != except));
                }
                found.truncate(count);
                if count - first > limit {
                    return;
                }
            }
        }
    }

    /// The members of some neighbouring cells of one row.
    fn span(&self, row: i32, from: i32, to: i32) -> Range<usize> {
        match &self.lookup {
            Lookup::Table { min, max, starts } => {
                let (from, to) = (from.max(min[1]), to.min(max[1]));
                if row < min[0] || row > max[0] || from > to {
                    return 0..0;
                }
                let first = (row.abs_diff(min[0]) * (max[1].abs_diff(min[1]) + 1) + from.abs_diff(min[1])) as usize;
                starts[first] as usize..starts[first + to.abs_diff(from) as usize + 1] as usize
            }
            Lookup::Search(cells) => {
                cells.partition_point(|&cell| cell < [row, from])..cells.partition_point(|&cell| cell <= [row, to])
            }
        }
    }
}

/// As y and x. Far enough out, all share the last cell.
fn cell_of(point: Vec2, cells_per_unit: f32) -> [i32; 2] {
    [point.y, point.x].map(|coordinate| {
        let scaled = coordinate * cells_per_unit;
        let truncated = scaled as i32;
        truncated.saturating_sub(i32::from(truncated as f32 > scaled))
    })
}
