//! Where things are: indexes of entities, and the geometry of walls, bounds and paths.

mod cache;
mod cells;
mod geometry;

mod level;
mod nearest;
pub(crate) mod paths;
mod routes;

pub(crate) use cache::Cache;
pub(crate) use cells::CellIndex;
pub(crate) use geometry::{Capsule, Contact};
pub(crate) use level::{Level, SIDES, Throw};
pub(crate) use nearest::NearestIndex;

use glam::Vec2;

/// An entity as an index takes it. They are always listed by id.
#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub position: Vec2,
    /// Its row, as a tape holds it.
    pub entity: f32,
}

/// Members in the order of their buckets, and by id within each, a column for each part.
#[derive(Default)]
struct Sorted {
    xs: Vec<f32>,
    ys: Vec<f32>,
    entities: Vec<f32>,
}

impl Sorted {
    fn of(members: &[Member], order: &[u32]) -> Self {
        let column = |part: fn(&Member) -> f32| order.iter().map(|&index| part(&members[index as usize])).collect();
        Self {
            xs: column(|member| member.position.x),
            ys: column(|member| member.position.y),
            entities: column(|member| member.entity),
        }
    }
}

/// A stable counting sort. Gives the order, and where each bucket starts, with one past the last.
fn sort_into_buckets(buckets: &[u32], count: usize) -> (Vec<u32>, Vec<u32>) {
    let mut starts = vec![0u32; count + 2];
    for &bucket in buckets {
        starts[bucket as usize + 2] += 1;
    }
    for bucket in 2..starts.len() {
        starts[bucket] += starts[bucket - 1];
    }
    let mut order = vec![0; buckets.len()];
    for (index, &bucket) in buckets.iter().enumerate() {
        let next = &mut starts[bucket as usize + 1];
        order[*next as usize] = index as u32;
        *next += 1;
    }
    starts.pop();
    (order, starts)
}
