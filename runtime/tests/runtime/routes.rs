//! Routes, held to a slow search that shares no code with them.

use fastrand::Rng;
use glam::{DVec2, Vec2};
use tropism::level::{Level, Piece, Shape, Tiles};
use tropism::{Bounds, Wall, World};

const SIDE: f64 = 200.0;

/// A level, and the same as plain geometry.
#[derive(Default)]
struct Scene {
    pieces: Vec<Piece>,
    edges: Vec<(DVec2, DVec2, f64)>,
    /// Convex, with angles growing.
    solids: Vec<Vec<DVec2>>,
}

fn point(random: &mut Rng) -> DVec2 {
    Vec2::new(random.f32(), random.f32()).as_dvec2() * SIDE
}

fn narrow(point: DVec2) -> [f32; 2] {
    point.as_vec2().into()
}

fn to_line(point: DVec2, from: DVec2, to: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / (to - from).length_squared().max(1e-30);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

fn between_lines(a: DVec2, b: DVec2, c: DVec2, d: DVec2) -> f64 {
    let straddles = |a: DVec2, b: DVec2, c: DVec2, d: DVec2| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let ends = to_line(a, c, d).min(to_line(b, c, d)).min(to_line(c, a, b)).min(to_line(d, a, b));
    if straddles(a, b, c, d) && straddles(c, d, a, b) { 0.0 } else { ends }
}

impl Scene {
    fn random(random: &mut Rng, kind: u64) -> Self {
        let mut scene = Self::default();
        if matches!(kind, 0 | 4) {
            let filled: Vec<bool> = (0..100).map(|_| random.f32() < if kind == 0 { 0.28 } else { 0.1 }).collect();
            for tile in (0..100).filter(|&tile| filled[tile]) {
                let corner = DVec2::new((tile % 10) as f64, (tile / 10) as f64) * 20.0;
                scene.add_solid([DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y].map(|it| corner + it * 20.0).to_vec());
            }
            scene.add(Shape::Tiles(Tiles { origin: [0.0; 2], size: [20.0; 2], columns: 10, filled }), false);
        }
        let mut last = point(random);
        for _ in 0..[0, 16, 16, 9, 8][kind as usize] {
            let from = if random.bool() { last } else { point(random) };
            let (is_named, reach) = (kind == 4 && random.bool(), point(random) * 0.6 - 60.0);
            if kind == 3 || (kind == 4 && random.u8(..3) == 0) {
                let corners = vec![from, from + reach, from + reach.perp() * 0.7 + reach * random.f64()];
                scene.add(Shape::Polygon(vec![corners.iter().copied().map(narrow).collect()]), is_named);
                scene.add_solid(corners);
            } else {
                let radius = if kind == 1 { 1.0 } else { [0.0, 0.0, 2.0, 7.0, 16.0][random.usize(..5)] };
                last = if radius > 10.0 { from } else { from + reach };
                scene.add(Shape::Wall(Wall { from: narrow(from), to: narrow(last), radius: radius as f32 }), is_named);
                scene.edges.push((from, last, radius));
            }
        }
        scene
    }

    fn add(&mut self, shape: Shape, is_named: bool) {
        let name = if is_named { format!("piece {}", self.pieces.len()) } else { String::new() };
        self.pieces.push(Piece { name, shape, ..Piece::default() });
    }

    fn add_solid(&mut self, corners: Vec<DVec2>) {
        self.edges.extend((0..corners.len()).map(|at| (corners[at], corners[(at + 1) % corners.len()], 0.0)));
        self.solids.push(corners);
    }

    fn world(&self) -> World {
        let (mut world, bounds) = (World::new(0), Some(Bounds::Box { min: [0.0; 2], max: [SIDE as f32; 2] }));
        world.set_level(&Level { bounds, pieces: self.pieces.clone(), ..Level::default() }).unwrap();
        world
    }

    fn fits(&self, from: DVec2, to: DVec2, radius: f64) -> bool {
        let is_in =
            |it: &Vec<DVec2>| (0..it.len()).all(|at| (it[(at + 1) % it.len()] - it[at]).perp_dot(from - it[at]) > 0.0);
        let (low, high) = (from.min(to), from.max(to));
        let is_clear = |&(a, b, thickness): &(DVec2, DVec2, f64)| {
            (a.min(b) - high).max(low - a.max(b)).max_element() > radius + thickness
                || between_lines(from, to, a, b) >= radius + thickness
        };
        low.min_element() >= radius
            && high.max_element() <= SIDE - radius
            && self.edges.iter().all(is_clear)
            && !self.solids.iter().any(is_in)
    }

    fn free_point(&self, random: &mut Rng, radius: f64) -> DVec2 {
        std::iter::repeat_with(|| point(random)).find(|&at| self.fits(at, at, radius)).unwrap()
    }

    /// Points round every corner, each with the length of the shortest way to it through the others.
    fn flood(&self, from: DVec2, radius: f64) -> Vec<(DVec2, f64)> {
        let mut ends: Vec<_> =
            self.edges.iter().flat_map(|&(a, b, thickness)| [(a, thickness), (b, thickness)]).collect();
        ends.sort_by(|a, b| (a.0.x, a.0.y, a.1).partial_cmp(&(b.0.x, b.0.y, b.1)).unwrap());
        ends.dedup();
        let round = |(at, thickness): (DVec2, f64)| {
            let count = if thickness > 5.0 { 64 } else { 24 };
            let (step, out) = (std::f64::consts::TAU / f64::from(count), radius + thickness);
            (0..count)
                .map(move |index| at + DVec2::from_angle(f64::from(index) * step) * out * 1.001 / (step / 2.0).cos())
        };
        let points = ends.into_iter().flat_map(round).filter(|&at| self.fits(at, at, radius));
        let (mut open, mut done): (Vec<_>, _) =
            (points.map(|at| (at, f64::INFINITY)).chain([(from, 0.0)]).collect(), Vec::new());
        while let Some(best) =
            (0..open.len()).filter(|&it| open[it].1.is_finite()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1))
        {
            let (at, length) = open.swap_remove(best);
            for (other, known) in &mut open {
                if length + at.distance(*other) < *known && self.fits(at, *other, radius) {
                    *known = length + at.distance(*other);
                }
            }
            done.push((at, length));
        }
        done
    }

    fn shortest(&self, flood: &[(DVec2, f64)], to: DVec2, radius: f64) -> Option<f64> {
        flood
            .iter()
            .filter(|(at, _)| self.fits(*at, to, radius))
            .map(|(at, length)| length + at.distance(to))
            .reduce(f64::min)
    }
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("ROUTE_SEEDS").map_or(40, |count| count.parse().unwrap())
}

#[test]
fn a_route_fits_the_body_and_is_within_three_percent_of_the_shortest() {
    let (mut detours, mut refusals) = (0, 0);
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let scene = Scene::random(random, seed % 5);
        let (world, radius) = (scene.world(), [0.05, 2.0, 5.0, 9.4][random.usize(..4)]);
        let from = scene.free_point(random, radius * 1.03);
        let flood = scene.flood(from, radius * 1.02);
        for _ in 0..20 {
            let to = scene.free_point(random, radius * 1.03);
            let (route, shortest) = (
                world.ground().route(narrow(from), narrow(to), radius as f32),
                scene.shortest(&flood, to, radius * 1.02),
            );
            let case = format!("seed {seed}, radius {radius}, {from} to {to}: {route:?} against {shortest:?}");
            let Some(route) = route else {
                assert_eq!(shortest, None, "{case}");
                refusals += 1;
                continue;
            };
            let points: Vec<DVec2> = route.points.iter().map(|&at| Vec2::from(at).as_dvec2()).collect();
            let length: f64 = points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
            assert!(points[0].distance(from) < 1e-3 && points[points.len() - 1].distance(to) < 1e-3, "{case}");
            assert!(points.windows(2).all(|leg| scene.fits(leg[0], leg[1], radius * 0.94)), "{case}");
            assert!(
                (length - f64::from(route.length)).abs() < 0.01 && length <= shortest.unwrap_or(f64::MAX) * 1.03,
                "{case}"
            );
            detours += usize::from(length > from.distance(to) * 1.1);
        }
    }
    assert!(detours > 150 && refusals > 10, "{detours} detours, {refusals} refusals");
}

#[test]
fn a_bot_that_cannot_arrive_ends_as_near_as_any_place_that_it_can_reach() {
    let mut short = 0;
    for seed in seeds() {
        let random = &mut Rng::with_seed(seed);
        let scene = Scene::random(random, seed % 5);
        let radius = [2.0, 5.0, 9.4][random.usize(..3)];
        let from = scene.free_point(random, radius * 1.03);
        let (flood, mut game) =
            (scene.flood(from, radius * 1.02), crate::journeys::traveller(&scene.pieces, narrow(from), radius as f32));
        game.set_bounds(scene.world().level().bounds).unwrap();
        game.set_planning_budget(u32::MAX).unwrap();
        for _ in 0..8 {
            let (goal, mut game) = (point(random) * 1.2 - 20.0, game.clone());
            game.set_global("goal", narrow(goal)).unwrap();
            game.advance();
            let intent = game.intent(1).unwrap();
            if !intent.falls_short() {
                continue;
            }
            let points: Vec<DVec2> =
                [narrow(from)].into_iter().chain(intent.route()).map(|at| Vec2::from(at).as_dvec2()).collect();
            let miss = points[points.len() - 1].distance(goal);
            assert!(points.windows(2).all(|leg| scene.fits(leg[0], leg[1], radius * 0.94)), "seed {seed}: {points:?}");
            let tried =
                (0..150).map(|_| goal + DVec2::from_angle(random.f64() * 7.0) * (miss - 0.5) * random.f64().powf(0.2));
            let mut free = tried.filter(|&at| miss > 0.5 && scene.fits(at, at, radius * 1.03));
            let nearer = free.find(|&at| scene.shortest(&flood, at, radius * 1.02).is_some());
            assert_eq!(nearer, None, "seed {seed}, radius {radius}: for {goal} it ends {miss} away by {points:?}");
            short += 1;
        }
    }
    assert!(short > 100, "{short} fell short");
}

#[test]
fn a_gap_five_percent_wider_than_the_body_is_open_and_a_narrower_one_is_shut() {
    for (rock, radius, angle) in
        [(150.0, 12.0, 0.0), (60.0, 12.0, 0.4), (0.0, 0.47, 1.0), (3.0, 0.47, 0.0), (0.0, 900.0, 2.0)]
    {
        let passes = |width: f32| {
            let (across, mut world) = (Vec2::from_angle(angle), World::new(0));
            let (end, far) = (across * (width * radius + rock), across * 50.0 * (rock + radius));
            let wall = |side: f32| Wall { from: (end * side).into(), to: (far * side).into(), radius: rock };
            world.set_walls(&[wall(1.0), wall(-1.0)]).unwrap();
            let start = (across.perp() * 2.0 + across * 3.0) * (rock + radius);
            world.ground().route(start.into(), (-start).into(), radius).unwrap().length < 20.0 * (rock + radius)
        };
        assert!(passes(1.05) && !passes(0.97), "rocks of {rock}, a body of {radius}");
    }
}
