//! The flock as fast as it can be written: boids are in the lanes, and a tile of them visits each candidate once.

use glam::Vec2;
use multiversion::multiversion;

use crate::flock::{Boid, DT, MAX_SPEED, RANGE};

/// Cells are this many times narrower than the range, so that a tile reaches little further than it must.
const SLICES: usize = 4;

/// Boids sorted by cell into a column for each number, with a border of empty cells.
#[derive(Default)]
pub struct Sorted {
    starts: Vec<u32>,
    cells: Vec<u32>,
    order: Vec<u32>,
    columns: [Vec<f32>; 4],
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub fn think_in_tiles<const WIDTH: usize>(sorted: &mut Sorted, side: f32, boids: &[Boid], velocities: &mut [Vec2]) {
    let Sorted { starts, cells, order, columns } = sorted;
    let rows = (side / RANGE) as usize + 3;
    let across = rows * SLICES;
    let cell = |x: f32, y: f32| {
        ((y * (1.0 / RANGE)) as i32 + 1) * across as i32 + (x * (SLICES as f32 / RANGE)) as i32 + SLICES as i32
    };
    cells.clear();
    cells.extend(boids.iter().map(|boid| cell(boid.position.x, boid.position.y) as u32));
    starts.clear();
    starts.resize(rows * across + 2, 0);
    order.resize(boids.len(), 0);
    columns.iter_mut().for_each(|column| column.resize(boids.len() + WIDTH, 0.0));
    cells.iter().for_each(|&cell| starts[cell as usize + 2] += 1);
    starts.iter_mut().fold(0, |before, start| {
        *start += before;
        *start
    });
    let [xs, ys, vxs, vys] = columns;
    for ((boid, &cell), index) in boids.iter().zip(&*cells).zip(0..) {
        let next = &mut starts[cell as usize + 1];
        let at = std::mem::replace(next, *next + 1) as usize;
        (order[at], xs[at], ys[at], vxs[at], vys[at]) =
            (index, boid.position.x, boid.position.y, boid.velocity.x, boid.velocity.y);
    }
    for row in 1..rows - 1 {
        let end = starts[(row + 1) * across] as usize;
        for first in (starts[row * across] as usize..end).step_by(WIDTH) {
            let last = end.min(first + WIDTH) - 1;
            let tile = |column: &[f32]| -> [f32; WIDTH] { column[first..first + WIDTH].try_into().unwrap() };
            let (x, y, vx, vy, mut sums) = (tile(xs), tile(ys), tile(vxs), tile(vys), [[0.0f32; WIDTH]; 5]);
            let [low, high] = [first, last].map(|at| cell(xs[at], ys[at]) as usize);
            for shift in [0, across, 2 * across] {
                let near =
                    starts[low + shift - across - SLICES] as usize..starts[high + shift - across + SLICES + 1] as usize;
                let (places, speeds) =
                    (xs[near.clone()].iter().zip(&ys[near.clone()]), vxs[near.clone()].iter().zip(&vys[near]));
                for ((its_x, its_y), (its_vx, its_vy)) in places.zip(speeds) {
                    // Each counts itself too, and takes that out afterwards.
                    for lane in 0..WIDTH {
                        let (dx, dy) = (its_x - x[lane], its_y - y[lane]);
                        let squared = dx * dx + dy * dy;
                        let near = f32::from(u8::from(squared < RANGE * RANGE));
                        let push = near / if squared > 1e-12 { squared } else { 1e-12 };
                        sums[0][lane] += dx * push;
                        sums[1][lane] += dy * push;
                        sums[2][lane] += (its_vx + dx) * near;
                        sums[3][lane] += (its_vy + dy) * near;
                        sums[4][lane] += near;
                    }
                    // The compiler would otherwise vectorise across candidates.
                    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                }
            }
            let mut new = [[0.0; WIDTH]; 2];
            for lane in 0..WIDTH {
                let count = sums[4][lane] - 1.0;
                let steer = |push: f32, sum: f32, own: f32| {
                    own + if count > 0.0 { (-20.0 * push + 0.5 * ((sum - own) / count - own)) * DT } else { 0.0 }
                };
                let (x, y) =
                    (steer(sums[0][lane], sums[2][lane], vx[lane]), steer(sums[1][lane], sums[3][lane], vy[lane]));
                let share = MAX_SPEED / (x * x + y * y).sqrt();
                let share = if share < 1.0 { share } else { 1.0 };
                (new[0][lane], new[1][lane]) = (x * share, y * share);
            }
            for (lane, &index) in order[first..=last].iter().enumerate() {
                velocities[index as usize] = Vec2::new(new[0][lane], new[1][lane]);
            }
        }
    }
}
