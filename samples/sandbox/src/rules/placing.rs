//! Choosing where a body goes.

use glam::Vec2;
use tropism::level::Blocks;

use crate::format::{KindSet, Place};
use crate::game::Game;
use crate::space::Edge;

const TRIES: usize = 24;
/// Most of a map may be rock, so draws that miss the floor have a limit of their own.
const DRAWS: usize = 1000;
/// A place is only kept clear of this many bodies.
const MOST_AVOIDED: usize = 64;

/// What a place may depend on.
#[derive(Clone, Copy, Default)]
pub struct Request<'a> {
    pub radius: f32,
    /// Whether it may start over a pit.
    pub flies: bool,
    /// Which point of a list to take.
    pub member: u32,
    pub clear_of: Option<&'a (KindSet, f32)>,
    pub here: Vec2,
    pub direction: Vec2,
    pub target: Option<Vec2>,
}

/// A random place is drawn again while it is off the floor, in a wall or too near what it should be clear of.
pub fn choose(game: &mut Game, place: &Place, request: Request) -> Vec2 {
    let is_random = matches!(place, Place::Anywhere | Place::Edge | Place::Area(..) | Place::Near(..));
    let (mut point, mut tries) = (Vec2::ZERO, 0);
    let blocks = if request.flies { Blocks::SHOTS } else { Blocks::WALKING };
    for _ in 0..if is_random { DRAWS } else { 1 } {
        // A point that the file gives may be on the edge, as a goal is.
        let margin = if matches!(place, Place::Points(_)) { 0.0 } else { request.radius };
        let drawn = draw(game, place, &request);
        let (drawn, solids) =
            (game.state.terrain.edge.confine(drawn, margin), game.state.terrain.solids(game.world, blocks));
        if solids.buries(drawn) || (*place == Place::Anywhere && !game.setup.floor.is_in_play(drawn)) {
            point = if tries == 0 { drawn } else { point };
            continue;
        }
        (point, tries) = (drawn, tries + 1);
        if tries == TRIES || (solids.has_room(point, request.radius) && is_clear(game, point, request.clear_of)) {
            break;
        }
    }
    game.state.terrain.solids(game.world, blocks).surfaced(point, request.radius)
}

fn draw(game: &mut Game, place: &Place, request: &Request) -> Vec2 {
    let (random, edge) = (&mut game.state.random, game.state.terrain.edge);
    match (place, edge) {
        (Place::Anywhere, Edge::Box { min, max }) => random.in_box(min + request.radius, max - request.radius),
        (Place::Anywhere, Edge::Circle { center, radius }) => random.in_disc(center, radius - request.radius),
        (Place::Edge, Edge::Circle { center, radius }) => center + random.direction() * radius,
        (Place::Edge, Edge::Box { min, max }) => {
            let (inside, size) = (random.in_box(min, max), max - min);
            let side = if random.share() < 0.5 { min } else { max };
            let is_level = random.share() * (size.x + size.y) < size.x;
            if is_level { inside.with_y(side.y) } else { inside.with_x(side.x) }
        }
        (Place::Points(points), _) => points[request.member as usize % points.len()],
        (&Place::Area(from, to), _) => random.in_box(from, to),
        (&Place::Near(point, within), _) => random.in_disc(point, within),
        (Place::Here, _) => request.here,
        (Place::Target, _) => request.target.unwrap_or(request.here),
        (Place::Carried(name), _) => game.cause.point(name).unwrap_or(request.here),
        (&Place::Ahead(distance), _) => {
            game.state
                .terrain
                .solids(game.world, Blocks::WALKING)
                .fly(request.here, request.direction * distance, request.radius)
                .to
        }
    }
}

fn is_clear(game: &Game, point: Vec2, clear_of: Option<&(KindSet, f32)>) -> bool {
    clear_of.is_none_or(|(kinds, distance)| {
        // The body being placed is already among them, with no facing yet.
        let others = kinds.iter().flat_map(|kind| game.state.bodies.of(kind)).filter(|body| body.facing != Vec2::ZERO);
        others.take(MOST_AVOIDED).all(|body| body.position.distance(point) >= distance + body.radius)
    })
}
