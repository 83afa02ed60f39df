//! Telling the runtime what changed.

use std::collections::BTreeMap;

use glam::Vec2;
use tropism::level::{Level, Piece, Shape};
use tropism::{Value, Wall};

use super::body::Reported;
use super::random::mix;
use super::{Body, Game, Handle, Held, Scope};
use crate::format::Setup;
use crate::space::Capsule;

const OBSTACLE_BODY: &str = "obstacle body ";

/// Whether a piece only stands for a body.
pub fn is_obstacle_body(piece: &Piece) -> bool {
    piece.name.starts_with(OBSTACLE_BODY)
}

fn obstacle_pieces(discs: &[Capsule]) -> impl Iterator<Item = Piece> {
    let name = |index: usize| format!("{OBSTACLE_BODY}{index:04}");
    discs.iter().enumerate().map(move |(index, &disc)| Piece {
        name: name(index),
        shape: Shape::Wall(disc.into()),
        ..Piece::default()
    })
}

impl Body {
    pub(super) fn to_report(&self) -> Reported {
        let Self { position, velocity, facing, radius, team, .. } = *self;
        Reported { position, velocity, facing, radius, team }
    }
}

impl Game<'_> {
    /// Leaves the world holding every input of the next step.
    pub fn report_changes(&mut self) {
        for handle in self.state.bodies.awake() {
            self.report_body(handle);
            self.report_attributes(handle);
        }
        for (name, formula) in &self.setup.globals {
            let value =
                self.state.tuning.held(Held::Global(name)).unwrap_or_else(|| self.number(formula, Scope::default()));
            let result = self.world.set_global(name, value);
            self.check(result);
        }
    }

    pub(super) fn report_body(&mut self, handle: Handle) {
        let body = self.state.bodies.without_waking(handle);
        let (id, now) = (body.id, body.to_report());
        let before = std::mem::replace(&mut body.reported, now);
        let mut result = Ok(());
        if (now.position, now.velocity) != (before.position, before.velocity) {
            result = self.world.set_motion(id, now.position.into(), now.velocity.into());
        }
        if now.facing != before.facing {
            result = result.and(self.world.set_facing(id, now.facing.into()));
            result = result.and(self.world.set_heading(id, now.velocity.normalize_or(now.facing).into()));
        }
        if now.radius != before.radius {
            result = result.and(self.world.set_radius(id, now.radius));
        }
        if now.team != before.team {
            result = result.and(self.world.set_team(id, now.team));
        }
        self.check(result);
    }

    pub(super) fn report_attributes(&mut self, handle: Handle) {
        let body = self.state.bodies.without_waking(handle);
        let mut result = Ok(());
        for attribute in body.attributes.iter_mut().filter(|attribute| attribute.reported != Some(attribute.value)) {
            attribute.reported = Some(attribute.value);
            result = result.and(self.world.set_attribute(body.id, self.cache.attribute(attribute.id), attribute.value));
        }
        self.check(result);
    }

    /// What only a reload can change: the kind's params and the spawn's route.
    pub(super) fn report_settings(&mut self, handle: Handle) {
        let body = &self.state.bodies[handle];
        let mut result = Ok(());
        for (name, value) in &self.kind(handle).params {
            result = result.and(self.world.set_bot_param(body.id, name, *value));
        }
        if let Some(route) = body.origin.and_then(|origin| self.setup.spawns[usize::from(origin.spawn)].route) {
            let path = Value::Path(self.setup.routes[route].points.clone());
            result = result.and(self.world.set_attribute(body.id, self.cache.route, path));
        }
        self.check(result);
    }

    pub fn report_edge(&mut self) {
        let result = self.world.set_bounds(Some(self.state.terrain.edge.into()));
        self.check(result);
    }

    /// A piece that is written as it was in `before` stays on or off as it is now.
    pub fn report_level(&mut self, before: Option<&Setup>) {
        let (setup, now) = (self.setup, self.world.level().named);
        let mut level = Level {
            bounds: Some(self.state.terrain.edge.into()),
            pieces: setup.level.pieces.clone(),
            ..Level::default()
        };
        let old = before.iter().flat_map(|before| &before.level.pieces).filter(|piece| !piece.name.is_empty());
        let old: BTreeMap<&str, &Piece> = old.map(|piece| (piece.name.as_str(), piece)).collect();
        for piece in level.pieces.iter_mut().filter(|piece| old.get(piece.name.as_str()) == Some(&&**piece)) {
            piece.is_on =
                now.binary_search_by(|it| it.name.cmp(&piece.name)).map_or(piece.is_on, |index| now[index].is_on);
        }
        level.pieces.extend(obstacle_pieces(&self.state.terrain.obstacles));
        let result = self.report_walls().and_then(|()| self.world.set_level(&level));
        self.check(result);
    }

    fn report_walls(&mut self) -> Result<(), tropism::Error> {
        let walls: Vec<Wall> = self.setup.walls.iter().map(|&wall| wall.into()).collect();
        if walls == self.world.level().walls { Ok(()) } else { self.world.set_walls(&walls) }
    }

    pub fn report_obstacles(&mut self) {
        let pieces: Vec<Piece> = obstacle_pieces(&self.state.terrain.obstacles).collect();
        let known = self.world.level().named.iter().filter(|piece| is_obstacle_body(piece));
        let gone: Vec<String> = known.skip(pieces.len()).map(|piece| piece.name.clone()).collect();
        // A save of the first release has them among its walls.
        let result = (self.report_walls())
            .and_then(|()| self.world.remove_pieces(&gone.iter().map(String::as_str).collect::<Vec<_>>()))
            .and_then(|()| self.world.set_pieces(&pieces));
        self.check(result);
    }

    /// Folds the last decisions and all that moves into the run's hash.
    pub fn update_hash(&mut self) {
        let bits = |point: Vec2| u64::from(point.x.to_bits()) << 32 | u64::from(point.y.to_bits());
        let state = &mut *self.state;
        let mut hash = [self.world.intent_hash(), state.random.0, state.last_id].into_iter().fold(state.hash, mix);
        for body in state.bodies.awake().map(|handle| &state.bodies[handle]) {
            let attributes = body.attributes.iter().map(|attribute| attribute.value.to_bits().into());
            hash = attributes.fold(mix(hash ^ body.id, bits(body.position)), mix);
        }
        state.hash = hash;
    }
}
