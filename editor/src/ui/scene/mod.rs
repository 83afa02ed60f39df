//! The arena view. It draws from a sandbox and explanations, and knows no game.

mod art;
mod avoidance;
mod bodies;
mod canvas;
mod choices;
mod crowd;
mod findings;
mod ghosts;
mod heat;
mod heat_scale;
mod labels;
mod level;
mod marks;
mod overlays;
mod pieces;
mod probe;
mod questions;
mod routes;
mod senses;
mod sight;
mod steering;
mod swarm;

use egui::{PointerButton, Response, Role, Sense, Ui, WidgetInfo};
use tropism_sandbox::{BodyView, Scene};

pub use bodies::progress;
pub use heat::layer_at;
pub use pieces::has_pieces;

use super::camera::body_at;
use super::level::tools;
use super::view::Arrows;
use super::{Desk, lab, poking, theme};
use crate::session::{Edition, Timeline};
use crate::workbench::Command;
use canvas::Canvas;
use crowd::Crowd;
use heat::Heatmap;

/// What the view keeps between frames.
#[derive(Default)]
pub struct ArenaView {
    heatmap: Heatmap,
    crowd: Crowd,
    art: art::Art,
    pieces: pieces::Pieces,
    reach: routes::Reach,
    toast: overlays::Toast,
    pointer: Option<[f32; 2]>,
    /// The last of an audit's trips that the camera went to.
    trip: Option<Edition>,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let mut scene = std::mem::take(desk.kept.get::<ArenaView>());
    scene.show(ui, desk);
    *desk.kept.get::<ArenaView>() = scene;
}

impl ArenaView {
    /// The point of the arena under the pointer.
    pub fn pointer(&self) -> Option<[f32; 2]> {
        self.pointer
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Arena view"));
        ui.painter().rect_filled(rect, 0.0, theme::void());
        let bench = desk.bench;
        let Some(scene) = bench.session.scene() else { return overlays::nothing_running(ui, rect, desk) };

        let selected = bench.session.focus.id().and_then(|id| scene.body(id));
        let followed = scene.player().filter(|_| bench.session.is_playing()).or(selected);
        let (audit, edition) = (lab::audit::shown(desk), bench.session.timeline().map(Timeline::edition));
        let is_trip = audit.is_some_and(|audit| audit.arena != scene.arena().path());
        if let Some(body) = selected.filter(|_| is_trip && std::mem::replace(&mut self.trip, edition) != edition) {
            desk.view.camera.close_in(body.radius());
        }
        desk.view.camera.frame(rect, level::extent(scene.full_bounds()), followed.map(|body| body.position()));
        let is_building = tools::handle(ui, &response, desk, scene);
        let is_building =
            is_building || !bench.session.is_playing() && poking::arena::handle(ui, &response, desk, scene);
        navigate(ui, &response, desk, is_building);
        self.pointer = response.hover_pos().map(|at| desk.view.camera.to_world(at));
        let is_pointing = !bench.session.is_playing() && !response.dragged() && !is_building;
        let pointer = response.hover_pos().filter(|_| is_pointing);
        let hovered = pointer.and_then(|at| body_at(scene, &desk.view.camera, at));
        let mark =
            audit.zip(response.hover_pos()).and_then(|(audit, at)| findings::mark_at(audit, &desk.view.camera, at));
        if let Some(mark) = mark.filter(|_| response.clicked()) {
            lab::audit::open(desk, mark);
        } else if response.clicked() && is_pointing {
            desk.commands.push(Command::Select(hovered.map(|body| body.id())));
        }
        if response.double_clicked() && hovered.is_some() && !desk.view.camera.is_following() {
            desk.view.camera.toggle_follow();
        }
        if hovered.is_some() || mark.is_some() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
        }

        let source = desk.view.heat_shown.clone();
        self.heatmap.update(ui.ctx(), bench, source, &desk.view.camera);
        self.crowd.update(bench, scene, &desk.view.camera, desk.view.shown.arrows == Arrows::All);
        self.art.update(ui.ctx(), bench.documents.project(), scene);
        self.pieces.update(ui.ctx(), scene);
        self.reach.update(
            ui.ctx(),
            scene,
            bench.session.focus.explanation(),
            self.pointer.filter(|_| desk.view.shown.ground),
        );
        let claims = scene.world().claims();
        desk.view.palette.learn(claims.iter().map(|claim| claim.name.as_str()));
        let mut canvas = Canvas::new(ui.painter_at(rect), desk.view);
        self.paint(&mut canvas, desk, scene, hovered);
        marks::claims(&mut canvas, scene, &claims);
        audit.into_iter().for_each(|audit| findings::audit(&canvas, audit));
        if let Some(correction) = bench.lab.correcting.correction() {
            findings::ghosts(&mut canvas, correction, scene.arena().path());
        }
        let covered = overlays::show(ui, rect, desk, scene, &self.heatmap, &mut self.toast);
        canvas.finish(&covered);
        tools::paint(&ui.painter_at(rect), desk, scene, response.hover_pos());
        poking::arena::paint(&ui.painter_at(rect), desk, scene, response.hover_pos());
        if let Some(at) =
            pointer.filter(|at| !response.context_menu_opened() && !covered.iter().any(|rect| rect.contains(*at)))
        {
            probe::show(&response, desk, at, hovered, self.heatmap.source(), self.reach.of_pointer());
        }
    }

    /// From the floor up.
    fn paint(&self, canvas: &mut Canvas<'_>, desk: &Desk<'_>, scene: &Scene, hovered: Option<BodyView<'_>>) {
        let (focus, shown) = (&desk.bench.session.focus, &desk.view.shown);
        let why = focus.explanation();
        level::floor(canvas, scene);
        let has_art = !shown.ground && self.art.paint(canvas);
        self.heatmap.paint(canvas, scene.bounds());
        if !has_art {
            self.pieces.paint(canvas, scene);
        }
        level::markings(canvas, scene);
        level::zones(canvas, scene);
        if shown.senses {
            self.crowd.explanations().iter().for_each(|other| senses::cones_of_another(canvas, scene, other));
            why.iter().for_each(|why| senses::reaches(canvas, scene, why));
        }
        level::walls(canvas, scene);
        pieces::named(canvas, scene);
        if shown.ground {
            routes::of_all(canvas, scene);
        }
        if shown.trail {
            marks::trail(canvas, focus.history());
        }
        if let Some(why) = why.filter(|_| shown.senses) {
            senses::candidates(canvas, why);
        }
        if let Some(timeline) = desk.bench.session.timeline() {
            ghosts::show(canvas, timeline, focus.id());
        }
        bodies::show(canvas, scene, focus.id(), hovered.map(|body| body.id()));
        marks::flashes(canvas, scene);
        marks::selection_box(canvas, scene);
        if shown.arrows == Arrows::All {
            self.crowd.explanations().iter().for_each(|other| steering::of_another(canvas, scene, other));
        }
        let Some(why) = why else { return };
        bodies::state_timer(canvas, scene, why);
        if shown.senses {
            questions::show(canvas, why);
            choices::show(canvas, scene, why);
            marks::memories(canvas, scene, why);
        }
        if shown.arrows != Arrows::Off {
            self.reach.of_selected(canvas, why);
            avoidance::show(canvas, scene, why);
            steering::of_selected(canvas, scene, why, focus.history());
        }
        marks::pointed_value(canvas, scene, why);
    }
}

fn navigate(ui: &Ui, response: &Response, desk: &mut Desk<'_>, is_building: bool) {
    let camera = &mut desk.view.camera;
    // While a person plays, the other buttons are the arena's.
    if response.dragged_by(PointerButton::Middle)
        || (response.dragged() && !desk.bench.session.is_playing() && !is_building)
    {
        camera.pan(response.drag_delta());
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
    }
    if let Some(pointer) = response.hover_pos() {
        camera
            .zoom_about(pointer, ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta().y * 0.003).exp()));
    }
}
