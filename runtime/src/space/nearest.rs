//! Finds the few nearest at any distance, by searching outward through a grid that fits the crowd.

use glam::Vec2;

use super::{Member, Sorted, sort_into_buckets};
use crate::graph::{greater, lesser};

/// With no more members than this, looking at them all is quicker.
const FEW: usize = 24;
const MEMBERS_PER_CELL: f32 = 2.0;

/// The outermost cells reach on for ever, so a stray member does not stretch the grid.
pub(crate) struct NearestIndex {
    origin: Vec2,
    cell: f32,
    size: [usize; 2],
    starts: Vec<u32>,
    sorted: Sorted,
    /// For each sorted member, its place in the list by id.
    ordinals: Vec<u32>,
    /// In the list by id.
    entities: Vec<f32>,
}

/// Orders by squared distance, then by id.
type Standing = u64;

struct Search<'a> {
    center: Vec2,
    except: f32,
    wanted: usize,
    /// Only what is below this can still be among the nearest.
    bar: Standing,
    found: &'a mut Vec<Standing>,
}

impl NearestIndex {
    pub fn new(members: &[Member]) -> Self {
        let (origin, cell, size) = fit_grid(members);
        let entities = members.iter().map(|member| member.entity).collect();
        let mut index =
            Self { origin, cell, size, starts: Vec::new(), sorted: Sorted::default(), ordinals: Vec::new(), entities };
        let bucket = |member: &Member| {
            let [x, y] = index.cell_of(member.position);
            (y * size[0] + x) as u32
        };
        let buckets: Vec<u32> = members.iter().map(bucket).collect();
        (index.ordinals, index.starts) = sort_into_buckets(&buckets, size[0] * size[1]);
        index.sorted = Sorted::of(members, &index.ordinals);
        index
    }

    fn cell_of(&self, point: Vec2) -> [usize; 2] {
        let scaled = (point - self.origin) / self.cell;
        [(scaled.x as u32 as usize).min(self.size[0] - 1), (scaled.y as u32 as usize).min(self.size[1] - 1)]
    }

    /// Appends up to `wanted` that are nearer than `range` to a finite point, nearest first.
    pub fn nearest(
        &self,
        center: Vec2,
        range: f32,
        except: f32,
        wanted: usize,
        scratch: &mut Vec<u64>,
        found: &mut Vec<f32>,
    ) {
        scratch.clear();
        let bar = if range == f32::INFINITY { Standing::MAX } else { u64::from((range * range).to_bits()) << 32 };
        let mut search = Search { center, except, wanted, bar, found: scratch };
        let ([x, y], [columns, rows]) = (self.cell_of(center), self.size);
        for ring in 1.. {
            let (left, right) = (x.saturating_sub(ring), (x + ring).min(columns - 1));
            let (top, bottom) = (y.saturating_sub(ring), (y + ring).min(rows - 1));
            for row in top..=bottom {
                if ring == 1 || row.abs_diff(y) == ring {
                    self.scan(row * columns + left, row * columns + right, &mut search);
                    continue;
                }
                for column in [left, right].into_iter().filter(|column| column.abs_diff(x) == ring) {
                    self.scan(row * columns + column, row * columns + column, &mut search);
                }
            }
            search.trim();
            let offset = center - self.origin;
            let sides = [
                (left > 0).then_some(offset.x - left as f32 * self.cell),
                (top > 0).then_some(offset.y - top as f32 * self.cell),
                (right + 1 < columns).then(|| (right + 1) as f32 * self.cell - offset.x),
                (bottom + 1 < rows).then(|| (bottom + 1) as f32 * self.cell - offset.y),
            ];
            let Some(unseen) = sides.into_iter().flatten().reduce(lesser) else { break };
            // Less a little, for rounding in which cell a member was put.
            let unseen = greater(0.0, unseen * 0.999 - self.cell * 0.01);
            if u64::from((unseen * unseen).to_bits()) << 32 > search.bar {
                break;
            }
        }
        scratch.sort_unstable();
        found.extend(scratch.iter().map(|&standing| self.entities[standing as u32 as usize]));
    }

    fn scan(&self, first_cell: usize, last_cell: usize, search: &mut Search) {
        let span = self.starts[first_cell] as usize..self.starts[last_cell + 1] as usize;
        let Sorted { xs, ys, entities } = &self.sorted;
        let positions = xs[span.clone()].iter().zip(&ys[span.clone()]);
        let standings =
            positions.zip(&entities[span.clone()]).zip(&self.ordinals[span]).map(|(((&x, &y), &entity), &ordinal)| {
                let (dx, dy) = (x - search.center.x, y - search.center.y);
                let standing = u64::from((dx * dx + dy * dy).to_bits()) << 32 | u64::from(ordinal);
                if entity == search.except { Standing::MAX } else { standing }
            });
        if search.wanted > 1 {
            search.found.extend(standings.filter(|&standing| standing < search.bar));
        } else if let Some(best) = standings.min().filter(|&best| best < search.bar) {
            search.bar = best;
            search.found.clear();
            search.found.push(best);
        }
    }
}

impl Search<'_> {
    fn trim(&mut self) {
        if self.wanted > 1 && self.found.len() >= self.wanted {
            self.bar = *self.found.select_nth_unstable(self.wanted - 1).1;
            self.found.truncate(self.wanted);
        }
    }
}

/// The origin, the side of a cell, and the cells along each axis.
fn fit_grid(members: &[Member]) -> (Vec2, f32, [usize; 2]) {
    const ONE_CELL: (Vec2, f32, [usize; 2]) = (Vec2::ZERO, 1.0, [1, 1]);
    if members.len() <= FEW {
        return ONE_CELL;
    }
    let [(left, right), (top, bottom)] = [0, 1].map(|axis| {
        let stride = members.len().div_ceil(128);
        let mut sample: Vec<f32> = members.iter().step_by(stride).map(|member| member.position[axis]).collect();
        let (strays, last) = (sample.len() / 50 + 1, sample.len() - 1);
        let low = *sample.select_nth_unstable_by(strays, f32::total_cmp).1;
        (low, *sample.select_nth_unstable_by(last - strays, f32::total_cmp).1)
    });
    let (extent, cells) = (Vec2::new(right - left, bottom - top), members.len() as f32 / MEMBERS_PER_CELL);
    let cell = greater((extent.x * extent.y / cells).sqrt(), greater(extent.x, extent.y) / lesser(cells, 4096.0));
    if !(cell > 1e-20 && cell.is_finite()) {
        return ONE_CELL;
    }
    (Vec2::new(left, top), cell, [(extent.x / cell) as usize + 1, (extent.y / cell) as usize + 1])
}
