//! Entities sorted into buckets, and by id within each. Its buffers are kept between rebuilds.

use std::ops::Range;

use glam::Vec2;

use super::tree::{sortable, unsortable};
use crate::graph::{Motion, greater, lesser};
use crate::simd::{CHUNK, Chunk, Isa, first_bits, unrolled};

/// Rows of the entity table, listed by id, and that table's positions.
#[derive(Clone, Copy)]
pub(crate) struct Members<'a> {
    pub rows: &'a [u32],
    pub motions: &'a [Motion],
    /// Whether they are those of the index's last rebuild.
    pub are_the_same: bool,
}

/// A member's place in the list by id, in the upper half, and its row.
pub(super) type Member = u64;

/// More members than this fall out of the cache when they are visited by id. They are then visited in their last
/// sorted order, in which hardly any have changed buckets.
const MANY: usize = 16_384;

#[derive(Default)]
pub(super) struct Sorted {
    /// The members in the order that they are visited in, with their positions and buckets.
    visited: Vec<Member>,
    given: [Vec<f32>; 2],
    buckets: Vec<u32>,
    is_visited_by_id: bool,
    /// The members once they are sorted.
    order: Vec<Member>,
    /// For each of those: the bucket that starts there, or `u32::MAX`.
    boundaries: Vec<u32>,
    /// Where each bucket starts, and one past the last.
    starts: Vec<u32>,
    /// The rest are sorted, and have a chunk of padding that is infinitely far away.
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// As a tape holds them.
    entities: Vec<f32>,
}

impl Sorted {
    /// Copies the members' positions, and gives the corners of the box round them.
    pub fn take(&mut self, members: Members) -> [Vec2; 2] {
        self.is_visited_by_id = !(members.are_the_same && self.order.len() > MANY);
        if !self.is_visited_by_id {
            std::mem::swap(&mut self.visited, &mut self.order);
        } else if !members.are_the_same {
            self.visited.clear();
            self.visited.extend(members.rows.iter().zip(0u64..).map(|(&row, place)| place << 32 | u64::from(row)));
        }
        self.given.iter_mut().for_each(|given| given.resize(members.rows.len(), 0.0));
        let [xs, ys] = &mut self.given;
        for ((x, y), &member) in xs.iter_mut().zip(ys).zip(&self.visited) {
            [*x, *y, _, _] = members.motions[member as u32 as usize];
        }
        let [x, y] = self.given.each_ref().map(|given| {
            // As integers that sort like the numbers, for which the compiler can use vectors.
            let ordered = |bits: i32| bits ^ ((bits >> 31) as u32 >> 1) as i32;
            let keys = || given.iter().map(|number| ordered(number.to_bits() as i32));
            crate::simd::vectorised(
                #[inline(always)]
                |_| [keys().fold(i32::MAX, i32::min), keys().fold(i32::MIN, i32::max)],
            )
            .map(|key| if given.is_empty() { 0.0 } else { f32::from_bits(ordered(key) as u32) })
        });
        [Vec2::new(lesser(x[0], x[1]), lesser(y[0], y[1])), Vec2::new(greater(x[0], x[1]), greater(y[0], y[1]))]
    }

    /// A whole rebuild, into one bucket. It is only good for a [`View`].
    pub fn take_in_order(&mut self, members: Members) {
        self.order.clear();
        self.order.extend(members.rows.iter().map(|&row| Member::from(row)));
        self.starts.clear();
        self.starts.extend([0, members.rows.len() as u32]);
        self.fill(members);
    }

    #[inline(always)]
    pub fn unsorted(&self) -> impl ExactSizeIterator<Item = (Vec2, Member)> {
        self.given[0].iter().zip(&self.given[1]).map(|(&x, &y)| Vec2::new(x, y)).zip(self.visited.iter().copied())
    }

    pub fn entities(&self) -> impl Iterator<Item = f32> {
        self.entities.iter().copied().take(self.given[0].len())
    }

    pub fn given(&self, axis: usize) -> &[f32] {
        &self.given[axis]
    }

    /// Where nearly all of them lie along an axis, going by a sample. There must be dozens of them.
    pub fn bulk(&self, axis: usize) -> [f32; 2] {
        let mut buffer = [0; 128];
        let numbers = self.given[axis].iter().step_by(self.given[axis].len().div_ceil(buffer.len()));
        let taken = buffer.iter_mut().zip(numbers).map(|(out, &number)| *out = sortable(number)).count();
        let (sample, strays) = (&mut buffer[..taken], taken / 64 + 1);
        [strays, taken - 1 - strays].map(|place| unsortable(crate::sorting::select_by_key(sample, place, |&bits| bits)))
    }

    #[inline(always)]
    pub fn assign(&mut self, bucket_of: impl Fn(Vec2) -> u32) {
        self.buckets.resize(self.given[0].len(), 0);
        for ((bucket, &x), &y) in self.buckets.iter_mut().zip(&self.given[0]).zip(&self.given[1]) {
            *bucket = bucket_of(Vec2::new(x, y));
        }
    }

    /// A stable counting sort, by the buckets that were assigned.
    pub fn sort(&mut self, bucket_count: usize) {
        self.clear_starts(bucket_count);
        let starts = &mut self.starts[..];
        self.buckets.iter().for_each(|&bucket| starts[bucket as usize + 2] += 1);
        starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        self.order.resize(self.visited.len(), 0);
        let order = &mut self.order[..];
        for (&bucket, &member) in self.buckets.iter().zip(&self.visited) {
            let next = &mut starts[bucket as usize + 1];
            order[*next as usize] = member;
            *next += 1;
        }
    }

    fn clear_starts(&mut self, bucket_count: usize) {
        // With room to spare, so that a crowd that drifts does not make it grow again.
        if self.starts.capacity() < bucket_count + 2 {
            self.starts = Vec::with_capacity(2 * bucket_count + 2);
        }
        self.starts.clear();
        self.starts.resize(bucket_count + 2, 0);
    }

    /// After a rebuild: divides the members into buckets, which must be in their order. Gives how many the fullest has.
    pub fn divide(&mut self, bucket_count: usize, bucket_of: impl Fn(Vec2) -> usize) -> u32 {
        self.clear_starts(bucket_count);
        for (&x, &y) in self.xs.iter().zip(&self.ys).take(self.order.len()) {
            self.starts[bucket_of(Vec2::new(x, y)) + 1] += 1;
        }
        let (mut before, mut most) = (0, 0);
        for start in &mut self.starts {
            (most, before) = (most.max(*start), before + *start);
            *start = before;
        }
        most
    }

    /// Puts each bucket in order of id. Only those that a member has moved into can be out of it.
    pub fn order_by_id(&mut self) {
        if self.is_visited_by_id {
            return;
        }
        let (order, buckets) = (&mut self.order[..], &mut self.boundaries);
        buckets.resize(order.len() + 1, 0);
        // An empty bucket's mark is overwritten by that of the next, which starts in the same place.
        buckets.fill(u32::MAX);
        self.starts.iter().zip(0..).for_each(|(&start, bucket)| buckets[start as usize] = bucket);
        let mut place = 1;
        while place < order.len() {
            if (buckets[place] == u32::MAX) & (order[place] < order[place - 1]) {
                let first = buckets[..place].iter().rposition(|&bucket| bucket != u32::MAX).unwrap_or(0);
                place = self.starts[buckets[first] as usize + 1] as usize;
                order[first..place].sort_unstable();
            }
            place += 1;
        }
    }

    /// Puts the last members in this order, after [`Sorted::sort`] or in place of it.
    pub fn arrange_last(&mut self, order: impl ExactSizeIterator<Item = Member>) {
        self.order.resize(self.visited.len() - order.len(), 0);
        self.order.extend(order);
    }

    /// Ends a rebuild.
    pub fn fill(&mut self, members: Members) {
        let count = self.order.len();
        for (column, padding) in
            [(&mut self.xs, f32::INFINITY), (&mut self.ys, f32::INFINITY), (&mut self.entities, 0.0)]
        {
            column.resize(count + CHUNK, padding);
            column[count..].fill(padding);
        }
        for (((x, y), entity), &member) in self.xs.iter_mut().zip(&mut self.ys).zip(&mut self.entities).zip(&self.order)
        {
            [*x, *y, _, _] = members.motions[member as u32 as usize];
            *entity = member as i32 as f32;
        }
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        let count = self.xs.len();
        View { starts: &self.starts, xs: &self.xs, ys: &self.ys[..count], entities: &self.entities[..count] }
    }
}

/// For searching, with nothing left to look up.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    starts: &'a [u32],
    xs: &'a [f32],
    ys: &'a [f32],
    entities: &'a [f32],
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn span(&self, first_bucket: usize, last_bucket: usize) -> Range<usize> {
        self.starts[first_bucket] as usize..self.starts[last_bucket + 1] as usize
    }

    #[inline(always)]
    pub fn start_of(&self, bucket: u32) -> u32 {
        self.starts[bucket as usize]
    }

    /// Each one's place, and the entity.
    #[inline(always)]
    pub fn members(self) -> impl ExactSizeIterator<Item = (Vec2, f32)> + use<'a> {
        let count = self.xs.len() - CHUNK;
        self.xs[..count].iter().zip(self.ys).zip(self.entities).map(|((&x, &y), &entity)| (Vec2::new(x, y), entity))
    }

    /// A bit for each of the first chunk of a span whose squared distance is below `limit`, other than `except`.
    #[inline(always)]
    pub fn sift(&self, isa: Isa, span: Range<usize>, center: Vec2, limit: f32, except: f32) -> u16 {
        let (squared, entities) = self.chunk(span.start, center);
        isa.sift(squared, limit, entities, except) & first_bits(span.end - span.start)
    }

    #[inline(always)]
    pub fn entities_from(&self, start: usize) -> &'a Chunk {
        &self.entities[start..start + CHUNK].as_chunks().0[0]
    }

    /// The squared distances from a point of the members from `start` on, and those members.
    #[inline(always)]
    pub fn chunk(&self, start: usize, center: Vec2) -> (Chunk, &'a Chunk) {
        let (xs, ys) = (&self.xs[start..start + CHUNK], &self.ys[start..start + CHUNK]);
        let mut squared = [0.0; CHUNK];
        unrolled!(lane < CHUNK, {
            let (dx, dy) = (xs[lane] - center.x, ys[lane] - center.y);
            squared[lane] = dx * dx + dy * dy;
        });
        (squared, self.entities_from(start))
    }
}
