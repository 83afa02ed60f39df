//! The operations that run one lane at a time. Their arguments may be anything, NaN included, as
//! lanes that will be masked out run too.

use glam::Vec2;

use super::Surroundings;
use crate::graph::{Column, MAX_PATH_POINTS, Native, PATH_WIDTH, flag};
use crate::hashing::mix;
use crate::nav::Outcome;
use crate::space::{Capsule, Throw, paths};
use crate::store::{ClaimKey, Row};
use crate::tape::Host;
use crate::terrain::Blocks;

/// Deeper than a file can be. The codes of two behaviours' states could chance to make a loop.
const MAX_NESTING: usize = 64;

impl Surroundings<'_> {
    pub(super) fn native(&mut self, native: Native, bot: u8, args: &[f32], results: &mut [f32]) {
        if native.is_question() {
            // An explanation shows what a clause would give, even where the step has no need of it.
            if !(args[5] > 0.0 || self.is_tracing) {
                return results.fill(0.0);
            }
            if self.inquire(native, bot, args, results) {
                return;
            }
        }
        let (shared, row) = (self.shared, self.row(bot));
        let (entities, level) = (&shared.entities, &shared.level);
        let point = |index: usize| Vec2::new(args[index], args[index + 1]);
        let mut give = |values: &[f32]| results.copy_from_slice(values);
        match native {
            Native::Random(key) => give(&[self.draw(bot, key, args[0], args[1..].iter().copied())]),
            Native::Apart if point(0) != Vec2::ZERO => give(&args[..2]),
            Native::Apart => give(&self.parting_direction(bot, entities.id_of(args[2])).to_array()),
            Native::HasTag(set) => give(&[self.tag_test(set)(args[0])]),
            Native::IsWithin(outer) => {
                let mut outward =
                    std::iter::successors(Some(args[0] as u32), |code| shared.outer_states.get(code).copied());
                give(&[flag(outward.by_ref().take(MAX_NESTING).any(|code| code == outer))]);
            }
            Native::Barrier => give(&self.barrier(args[0], point(1).into())),
            Native::Event => give(&shared.events.get(args[0] as usize).map_or([0.0; 8], |(_, event)| {
                let ([x, y], [place_x, place_y]) = (event.position, event.place.unwrap_or_default());
                [
                    x,
                    y,
                    entities.entity_of(event.source),
                    event.team.into(),
                    event.value,
                    flag(event.place.is_some()),
                    place_x,
                    place_y,
                ]
            })),
            Native::Probe => give(&self.probes.get(args[0] as usize).copied().unwrap_or_default()),
            Native::Clear(blocks) => give(&[flag(level.is_clear(blocks, point(0), point(2), args[4]))]),
            Native::WallGap => give(&level.wall_gap(point(0)).map_or([0.0; 2], |gap| [1.0, gap])),
            Native::Cast => {
                let hit = point(2)
                    .try_normalize()
                    .and_then(|ahead| level.cast(Blocks::WALKING, point(0), ahead, args[4], args[5]));
                give(&hit.map_or([0.0; 4], |hit| [1.0, hit.distance, hit.normal.x, hit.normal.y]));
            }
            Native::Bounce(set) => {
                let rows = match set {
                    Some(set) => &self.searches.indexes.nearest(shared, self.binding, set).rows[..],
                    None => &[],
                };
                let disc = |&other: &Row| {
                    let center = entities.position(other);
                    (other != row).then(|| Capsule {
                        from: center,
                        to: center,
                        radius: entities.get(Column::RADIUS, other),
                    })
                };
                let throw = Throw {
                    from: point(0),
                    direction: point(2),
                    length: args[4],
                    bounces: args[5] as usize,
                    radius: args[6],
                };
                let (points, count) = level.bounce(throw, rows.iter().filter_map(disc));
                results[0] = count as f32;
                results[1..].copy_from_slice(points.map(|point| point.to_array()).as_flattened());
            }
            Native::Route | Native::Approach => {
                let found = level.route(point(0), point(2), args[4], native == Native::Approach).map(|route| {
                    let step = route.first_step(args[4]);
                    let place = if route.outcome == Outcome::EndsBeside { route.end() } else { point(2) };
                    [1.0, step.x, step.y, route.length(), place.x, place.y]
                });
                give(&found.unwrap_or_default()[..native.results()]);
            }
            Native::OpenPlace => give(&level.open_place(point(0), args[2]).to_array()),
            Native::Layer(code) => give(&[shared.layers.sample(code, entities.team(row), point(0), level)]),
            Native::Holders(code) => {
                let key = ClaimKey::new([code as f32, args[0], args[1], args[2], args[3]]);
                give(&[shared.claims.holders(key, row) as f32]);
            }
            Native::PathLength
            | Native::PathPoint
            | Native::PathCorner
            | Native::PathNearest
            | Native::PathCrosses
            | Native::PathOnward => {
                let mut points = [Vec2::ZERO; MAX_PATH_POINTS];
                measure_path(native, shared.path(args, &mut points), &args[PATH_WIDTH..], results);
            }
        }
    }

    /// Opposite for the two of a pair, and the same every time. It is never zero, and its caller
    /// normalises it: a pile asks for millions, and a sine would be most of their cost.
    pub(super) fn parting_direction(&self, bot: u8, other: Option<u64>) -> Vec2 {
        let own = self.id(bot);
        let other = other.unwrap_or(own);
        let bits = [own.min(other), own.max(other)].into_iter().fold(self.shared.seed, mix);
        // Sums of two draws are nearly as likely to point one way as another.
        let part = |bits: u64| f32::from(bits as i16) + f32::from((bits >> 16) as i16) + 0.5;
        Vec2::new(part(bits), part(bits >> 32)) * if own > other { -1.0 } else { 1.0 }
    }
}

fn measure_path(native: Native, path: &[Vec2], args: &[f32], results: &mut [f32]) {
    let point = |index: usize| Vec2::new(args[index], args[index + 1]);
    match native {
        Native::PathPoint => results.copy_from_slice(&paths::point_along(path, args[0]).to_array()),
        Native::PathCorner => results.copy_from_slice(&paths::corner(path, args[0] as usize).to_array()),
        Native::PathNearest => {
            let (nearest, along) = paths::nearest(path, point(0));
            results.copy_from_slice(&[nearest.x, nearest.y, along, paths::nearest_corner(path, point(0)) as f32]);
        }
        Native::PathOnward => {
            let (place, point) = paths::onward(path, args[0], args[1], args[2] > 0.0);
            results.copy_from_slice(&[place, point.x, point.y]);
        }
        Native::PathCrosses => results[0] = flag(paths::crosses(path, [point(0), point(2)])),
        _ => results[0] = paths::length(path),
    }
}
