//! Ball's field `carry` over the whole pitch, and the same nine terms as a vectorised loop.

use glam::Vec2;
use multiversion::multiversion;
use tropism::{Bounds, Spawn, World};

use crate::timing::{Timer, report};

const SIDE: usize = 256;
const SIZE: Vec2 = Vec2::new(1200.0, 700.0);
const ATHLETE: f32 = 16.0;
const BUMPER: f32 = 28.0;

struct Pitch {
    goals: [Vec2; 2],
    mates: Vec<Vec2>,
    opponents: Vec<Vec2>,
    bumpers: Vec<Vec2>,
}

type Row = [f32; SIDE];

#[inline(always)]
fn curve<const N: usize>(points: [(f32, f32); N], x: f32) -> f32 {
    let mut y = points[0].1;
    for index in 1..N {
        let ((x0, y0), (x1, y1)) = (points[index - 1], points[index]);
        y += clamp(x - x0, 0.0, x1 - x0) * ((y1 - y0) / (x1 - x0));
    }
    y
}

#[inline(always)]
fn clamp(x: f32, low: f32, high: f32) -> f32 {
    let x = if x > low { x } else { low };
    if x < high { x } else { high }
}

#[inline(always)]
fn add_around<const N: usize>(term: &mut Row, xs: &Row, y: f32, things: &[Vec2], points: [(f32, f32); N]) {
    for thing in things {
        for (score, &x) in term.iter_mut().zip(xs) {
            *score += curve(points, ((x - thing.x) * (x - thing.x) + (y - thing.y) * (y - thing.y)).sqrt());
        }
    }
}

/// Gives the total and then each term, as Tropism does.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn by_hand(pitch: &Pitch, xs: &Row, ys: &Row) -> Vec<Vec<f32>> {
    let mut columns: Vec<Vec<f32>> = (0..10).map(|_| Vec::with_capacity(SIDE * SIDE)).collect();
    let ([own, enemy], length) = (pitch.goals, pitch.goals[1].x - pitch.goals[0].x);
    for &y in ys {
        let mut rows = [[0.0; SIDE]; 10];
        let [total, enemy_goal, advance, pass_lines, opponents, end_lines, own_goal, bumpers, mates, sidelines] =
            &mut rows;
        add_around(enemy_goal, xs, y, &[enemy], [(0.0, 7.0), (120.0, 3.6), (300.0, 1.4), (700.0, 0.0)]);
        add_around(
            opponents,
            xs,
            y,
            &pitch.opponents,
            [(0.0, -3.0), (60.0, -1.8), (120.0, -0.7), (240.0, -0.5), (450.0, 0.0)],
        );
        add_around(own_goal, xs, y, &[own], [(0.0, -1.8), (550.0, 0.0)]);
        add_around(bumpers, xs, y, &pitch.bumpers, [(35.0, -2.0), (85.0, 0.0)]);
        add_around(mates, xs, y, &pitch.mates, [(0.0, -0.4), (220.0, 0.0)]);
        for mate in &pitch.mates {
            let (mut open, mut inverse) = ([1.0; SIDE], [0.0; SIDE]);
            for (inverse, &x) in inverse.iter_mut().zip(xs) {
                *inverse = 1.0 / clamp((mate.x - x) * (mate.x - x) + (mate.y - y) * (mate.y - y), 1e-12, f32::MAX);
            }
            for (thing, radius) in
                pitch.opponents.iter().map(|at| (at, ATHLETE)).chain(pitch.bumpers.iter().map(|at| (at, BUMPER)))
            {
                for ((open, &x), inverse) in open.iter_mut().zip(xs).zip(inverse) {
                    let ([ax, ay], [tx, ty]) = ([mate.x - x, mate.y - y], [thing.x - x, thing.y - y]);
                    let share = clamp((tx * ax + ty * ay) * inverse, 0.0, 1.0);
                    let gap =
                        ((ax * share - tx) * (ax * share - tx) + (ay * share - ty) * (ay * share - ty)).sqrt() - radius;
                    *open = clamp((gap - 10.0) * (1.0 / 50.0), 0.0, *open);
                }
            }
            pass_lines.iter_mut().zip(open).for_each(|(score, open)| *score += 0.35 * open);
        }
        sidelines.fill(curve([(0.0, -0.7), (90.0, 0.0)], y.min(SIZE.y - y)));
        for (index, &x) in xs.iter().enumerate() {
            let along = (x - own.x) * (1.0 / length);
            advance[index] = 5.0 * clamp(along, 0.0, 1.0);
            end_lines[index] = curve([(0.0, -3.0), (0.06, 0.0), (0.95, 0.0), (1.0, -1.0)], along);
        }
        for term in [enemy_goal, advance, pass_lines, opponents, end_lines, own_goal, bumpers, mates, sidelines] {
            total.iter_mut().zip(term).for_each(|(total, term)| *total += *term);
        }
        columns.iter_mut().zip(&rows).for_each(|(column, row)| column.extend_from_slice(row));
    }
    columns
}

pub fn run() {
    let random = &mut fastrand::Rng::with_seed(1);
    let mut points = |count: usize| (0..count).map(|_| crate::point_in(random, SIZE)).collect::<Vec<_>>();
    let pitch = Pitch {
        goals: [Vec2::new(0.0, 350.0), Vec2::new(1200.0, 350.0)],
        mates: points(2),
        opponents: points(3),
        bumpers: points(4),
    };
    let mut world = World::new(1);
    let behaviour = Some(world.add_behaviour(&crate::behaviour("ball/normal")));
    world.set_bounds(Some(Bounds::Box { min: [0.0; 2], max: SIZE.into() })).unwrap();
    world.spawn(0, Spawn { tags: &["athlete"], position: [400.0, 300.0], behaviour, ..Spawn::default() }).unwrap();
    let kinds = [
        ("goal", 0, 90.0, &pitch.goals[..1]),
        ("goal", 1, 90.0, &pitch.goals[1..]),
        ("athlete", 0, ATHLETE, &pitch.mates),
        ("athlete", 1, ATHLETE, &pitch.opponents),
        ("bumper", 2, BUMPER, &pitch.bumpers),
    ];
    let things = kinds
        .into_iter()
        .flat_map(|(tag, team, radius, points)| points.iter().map(move |&point| (tag, team, radius, point)));
    for (id, (tag, team, radius, point)) in (1..).zip(things) {
        world.spawn(id, Spawn { tags: &[tag], team, radius, position: point.into(), ..Spawn::default() }).unwrap();
    }
    let [xs, ys]: [Row; 2] =
        SIZE.to_array().map(|size| std::array::from_fn(|index| (index as f32 + 0.5) * size / SIDE as f32));
    let probes: Vec<[f32; 2]> = ys.iter().flat_map(|&y| xs.iter().map(move |&x| [x, y])).collect();

    let (mut inspector, mut timers) =
        (world.inspect(0, 1.0 / 60.0).unwrap(), ["Tropism", "vectorised by hand"].map(Timer::new));
    // Once a block this big has been freed, glibc keeps freed memory. Page faults would swamp both contenders.
    drop(std::hint::black_box(vec![0u8; 16 << 20]));
    for _ in 0..200 {
        let ours = timers[0].time(|| inspector.sample_field("carry", &probes).unwrap()).total;
        let theirs = timers[1].time(|| by_hand(&pitch, &xs, &ys)).swap_remove(0);
        theirs
            .iter()
            .zip(ours)
            .for_each(|(&found, expected)| crate::assert_same("the loop", Vec2::X * found, Vec2::X * expected));
    }
    report("Ball's `carry` as a 256 x 256 heatmap", "cell", &timers.each_ref().map(|timer| (timer, SIDE * SIDE)));
}
