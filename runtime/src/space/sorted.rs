//! Entities sorted into buckets, and by id within each. Its buffers are kept between rebuilds.

use std::ops::Range;

use glam::Vec2;

use crate::graph::{greater, lesser};
use crate::simd::{CHUNK, Chunk};

/// Rows of the entity table, listed by id, and that table's positions.
#[derive(Clone, Copy)]
pub(crate) struct Members<'a> {
    pub rows: &'a [u32],
    pub xs: &'a [f32],
    pub ys: &'a [f32],
}

#[derive(Default)]
pub(super) struct Sorted {
    /// In the order of the members.
    given: [Vec<f32>; 2],
    buckets: Vec<u32>,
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
        let [x, y] = [0, 1].map(|axis| {
            let (given, table) = (&mut self.given[axis], [members.xs, members.ys][axis]);
            given.clear();
            given.extend(members.rows.iter().map(|&row| table[row as usize]));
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

    #[inline(always)]
    pub fn unsorted(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.given[0].iter().zip(&self.given[1]).map(|(&x, &y)| Vec2::new(x, y))
    }

    pub fn entities(&self) -> impl Iterator<Item = f32> {
        self.entities.iter().copied().take(self.given[0].len())
    }

    pub fn given(&self, axis: usize) -> &[f32] {
        &self.given[axis]
    }

    #[inline(always)]
    pub fn assign(&mut self, bucket_of: impl Fn(Vec2) -> u32) {
        self.buckets.resize(self.given[0].len(), 0);
        for ((bucket, &x), &y) in self.buckets.iter_mut().zip(&self.given[0]).zip(&self.given[1]) {
            *bucket = bucket_of(Vec2::new(x, y));
        }
    }

    fn make_room(&mut self, count: usize) {
        for (column, padding) in
            [(&mut self.xs, f32::INFINITY), (&mut self.ys, f32::INFINITY), (&mut self.entities, 0.0)]
        {
            column.resize(count + CHUNK, padding);
            column[count..].fill(padding);
        }
    }

    /// A stable counting sort, by the buckets that were assigned.
    pub fn sort(&mut self, members: Members, bucket_count: usize) {
        self.make_room(members.rows.len());
        // With room to spare, so that a crowd that drifts does not make it grow again.
        if self.starts.capacity() < bucket_count + 2 {
            self.starts = Vec::with_capacity(2 * bucket_count + 2);
        }
        self.starts.clear();
        self.starts.resize(bucket_count + 2, 0);
        let starts = &mut self.starts[..];
        self.buckets.iter().for_each(|&bucket| starts[bucket as usize + 2] += 1);
        starts.iter_mut().fold(0, |before, start| {
            *start += before;
            *start
        });
        let (xs, ys, entities) = (&mut self.xs[..], &mut self.ys[..], &mut self.entities[..]);
        for (((&bucket, &x), &y), &row) in self.buckets.iter().zip(&self.given[0]).zip(&self.given[1]).zip(members.rows)
        {
            let next = &mut starts[bucket as usize + 1];
            (xs[*next as usize], ys[*next as usize], entities[*next as usize]) = (x, y, row as f32);
            *next += 1;
        }
    }

    /// Takes the members in an order that is given as their places in the list.
    pub fn arrange(&mut self, members: Members, order: impl Iterator<Item = u32>) {
        self.make_room(members.rows.len());
        for (to, from) in order.map(|place| place as usize).enumerate() {
            (self.xs[to], self.ys[to], self.entities[to]) =
                (self.given[0][from], self.given[1][from], members.rows[from] as f32);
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

    /// The squared distances from a point of the members from `start` on, and those members.
    #[inline(always)]
    pub fn chunk(&self, start: usize, center: Vec2) -> (Chunk, &'a Chunk) {
        let (xs, ys) = (&self.xs[start..start + CHUNK], &self.ys[start..start + CHUNK]);
        let mut squared = [0.0; CHUNK];
        for lane in 0..CHUNK {
            let (dx, dy) = (xs[lane] - center.x, ys[lane] - center.y);
            squared[lane] = dx * dx + dy * dy;
        }
        (squared, &self.entities[start..start + CHUNK].as_chunks().0[0])
    }
}
