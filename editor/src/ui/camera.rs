//! Which part of the arena is in view.

use egui::{Pos2, Rect, Vec2, vec2};
use tropism_sandbox::{BodyView, Scene};

/// A click this many points from a body still picks it.
const REACH: f32 = 9.0;
/// Room left round a fitted arena, for the cards at its top and bottom.
const MARGIN: Vec2 = vec2(22.0, 46.0);
/// Following from the whole-arena view moves in by this much, or there would be little to follow.
const FOLLOW_ZOOM: f32 = 1.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Fit,
    Free,
    Follow,
}

#[derive(Clone, Copy, Debug)]
pub struct Camera {
    mode: Mode,
    centre: Pos2,
    /// Screen points per unit of the arena.
    zoom: f32,
    fitted_zoom: f32,
    viewport: Rect,
}

impl Default for Camera {
    fn default() -> Self {
        Self { mode: Mode::Fit, centre: Pos2::ZERO, zoom: 1.0, fitted_zoom: 1.0, viewport: Rect::ZERO }
    }
}

impl Camera {
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    pub fn viewport(&self) -> Rect {
        self.viewport
    }

    pub fn to_screen(self, point: [f32; 2]) -> Pos2 {
        self.viewport.center() + (Pos2::from(point) - self.centre) * self.zoom
    }

    pub fn to_world(self, at: Pos2) -> [f32; 2] {
        (self.centre + (at - self.viewport.center()) / self.zoom).into()
    }

    pub fn rect_to_screen(&self, rect: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(rect.min.into()), self.to_screen(rect.max.into()))
    }

    /// The part of the arena's plane that is in view.
    pub fn visible(&self) -> Rect {
        Rect::from_center_size(self.centre, self.viewport.size() / self.zoom)
    }

    pub fn is_following(&self) -> bool {
        self.mode == Mode::Follow
    }

    pub fn fit(&mut self) {
        self.mode = Mode::Fit;
    }

    pub fn hold_still(&mut self) {
        if self.is_following() {
            self.mode = Mode::Free;
        }
    }

    /// Follows from near enough to see a body of this radius and its surroundings.
    pub fn close_in(&mut self, radius: f32) {
        (self.mode, self.zoom) = (Mode::Follow, 8.0 / radius.max(f32::EPSILON));
    }

    pub fn toggle_follow(&mut self) {
        if self.mode == Mode::Fit {
            self.zoom *= FOLLOW_ZOOM;
        }
        self.mode = if self.is_following() { Mode::Free } else { Mode::Follow };
    }

    pub(super) fn frame(&mut self, viewport: Rect, arena: Rect, followed: Option<[f32; 2]>) {
        self.viewport = viewport;
        self.fitted_zoom = ((viewport.size() - 2.0 * MARGIN.min(viewport.size() / 10.0)).max(Vec2::splat(40.0))
            / arena.size())
        .min_elem();
        match (self.mode, followed) {
            (Mode::Fit, _) => (self.centre, self.zoom) = (arena.center(), self.fitted_zoom),
            (Mode::Follow, Some(position)) => self.centre = position.into(),
            _ => {}
        }
    }

    pub(super) fn pan(&mut self, by: Vec2) {
        self.mode = Mode::Free;
        self.centre -= by / self.zoom;
    }

    /// Keeps the point under the pointer still, unless a bot is being followed.
    pub(super) fn zoom_about(&mut self, pointer: Pos2, factor: f32) {
        if factor == 1.0 {
            return;
        }
        let anchor = self.to_world(pointer);
        self.zoom = (self.zoom * factor).clamp(self.fitted_zoom * 0.25, self.fitted_zoom * 60.0);
        if !self.is_following() {
            self.pan(pointer - self.to_screen(anchor));
        }
    }
}

/// Bots win over other things, so that a pellet or a zone does not get in the way.
pub fn body_at<'a>(scene: &'a Scene, camera: &Camera, pointer: Pos2) -> Option<BodyView<'a>> {
    let gap = |body: &BodyView<'_>| camera.to_screen(body.position()).distance(pointer) - body.radius() * camera.zoom();
    let is_actor = |body: &BodyView<'_>| body.is_bot() || body.is_player();
    let near = scene.bodies().filter(|body| gap(body) < if is_actor(body) { REACH } else { 1.0 });
    near.min_by(|a, b| is_actor(b).cmp(&is_actor(a)).then(gap(a).total_cmp(&gap(b))))
}
