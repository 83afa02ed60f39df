//! The pointer in the arena, while the level is being edited.

use egui::{Align2, CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui, Vec2, vec2};
use tropism_sandbox::Scene;

use super::Tool;
use crate::documents::Edit;
use crate::documents::level::{Grab, Level, Outline, Piece, snapped};
use crate::ui::camera::{Camera, body_at};
use crate::ui::tabs::LEVEL;
use crate::ui::{Desk, theme};
use crate::workbench::Command;

const REACH: f32 = 8.0;
/// In bodies.
const NEW_RADIUS: f32 = 3.0;

/// What is under the pointer.
struct Hit {
    piece: Option<Piece>,
    part: Option<usize>,
    grab: Result<Grab, String>,
}

fn level(desk: &Desk<'_>) -> Option<Level> {
    desk.bench.documents.level().filter(|_| desk.view.docking.is_in_front(LEVEL) && !desk.bench.session.is_playing())
}

/// Returns whether it has taken the pointer, which then neither pans nor selects.
pub fn handle(ui: &Ui, response: &Response, desk: &mut Desk<'_>, scene: &Scene) -> bool {
    let Some(level) = level(desk) else { return false };
    let is_free = !ui.ctx().text_edit_focused() && desk.dialog.is_none();
    let is_pressed = |key| is_free && ui.input(|input| input.key_pressed(key));
    let (camera, building) = (desk.view.camera, desk.kept.get::<super::Building>());
    let (body_radius, power_of_ten) = (scene.arena().body_radius(), |length: f32| 10f32.powf(length.log10().floor()));
    let coarse = power_of_ten(body_radius * 3.0);
    let step = if ui.input(|input| input.modifiers.shift) {
        coarse
    } else {
        power_of_ten(5.0 / camera.zoom()).min(coarse / 10.0)
    };
    if is_pressed(Key::Escape) {
        (building.tool, building.drawn) = (Tool::Move, Vec::new());
    }
    if (is_pressed(Key::Delete) || is_pressed(Key::Backspace))
        && let Some((piece, part)) = building.selected.take()
    {
        desk.commands.push(Command::Edit(level.delete(&piece, part)));
    }
    if building.tool == Tool::Move {
        return move_things(ui, response, desk, scene, &level, step);
    }
    response.clone().on_hover_cursor(CursorIcon::Crosshair);
    let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
    let point = clicked.map(|at| camera.to_world(at).map(|it| snapped(it, step)));
    // A second click on the last point ends the line.
    let is_repeat =
        clicked.zip(building.drawn.last()).is_some_and(|(at, &last)| camera.to_screen(last).distance(at) < REACH);
    let added = match (&building.tool, point) {
        (Tool::Place(kind), Some(point)) => Some(level.add_spawn(kind, point)),
        (Tool::Obstacle, Some(point)) => Some(level.add_obstacle(point, snapped(NEW_RADIUS * body_radius, step))),
        (tool, _) if (is_repeat || is_pressed(Key::Enter)) && building.drawn.len() > 1 => {
            let points = std::mem::take(&mut building.drawn);
            Some(if *tool == Tool::Wall { level.add_wall(&points) } else { level.add_route(&points) })
        }
        _ => {
            building.drawn.extend(point.filter(|_| !is_repeat));
            None
        }
    };
    if let Some((piece, edit)) = added {
        building.selected = Some((piece, None));
        desk.commands.push(Command::Edit(edit));
    }
    !response.dragged()
}

fn move_things(ui: &Ui, response: &Response, desk: &mut Desk<'_>, scene: &Scene, level: &Level, step: f32) -> bool {
    let (camera, building) = (desk.view.camera, desk.kept.get::<super::Building>());
    let is_start = response.drag_started_by(PointerButton::Primary);
    let pointer = ui.input(|input| if is_start { input.pointer.press_origin() } else { input.pointer.latest_pos() });
    let hit = pointer
        .filter(|_| is_start || (response.hovered() && !response.dragged()))
        .and_then(|at| hit(level, scene, &camera, at));
    let is_over_thing = hit.is_some();
    if is_over_thing {
        ui.ctx().set_cursor_icon(CursorIcon::Grab);
    }
    if is_start || response.clicked() {
        building.selected = hit.as_ref().and_then(|hit| Some((hit.piece.clone()?, hit.part)));
        building.refusal = hit.as_ref().and_then(|hit| hit.grab.as_ref().err().cloned()).unwrap_or_default();
        building.held = hit.and_then(|hit| hit.grab.ok()).zip(pointer.map(|at| camera.to_world(at)));
        if building.held.is_some() && is_start {
            // A camera that follows what is dragged would run away from the pointer.
            desk.view.camera.hold_still();
        }
    }
    building.held.take_if(|_| !response.dragged());
    if let Some(((grab, from), at)) = building.held.as_ref().zip(response.interact_pointer_pos()) {
        let to = camera.to_world(at);
        let edit: Edit = grab.moved_by([to[0] - from[0], to[1] - from[1]], step);
        desk.commands.push(Command::Drag(edit));
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
    }
    // The selected bot stays selected while the things around it are moved.
    let is_over_bot = pointer.and_then(|at| body_at(scene, &camera, at)).is_some_and(|body| body.is_bot());
    building.held.is_some() || (response.clicked() && !is_over_bot) || (is_over_thing && !is_over_bot)
}

/// Points first, then bodies, then lines and obstacles.
fn hit(level: &Level, scene: &Scene, camera: &Camera, at: Pos2) -> Option<Hit> {
    let outlines = level.outlines();
    let of =
        |outline: &Outline, part| Hit { piece: Some(outline.piece.clone()), part, grab: Ok(level.grab(outline, part)) };
    let point_of = |is_spawn: bool| {
        let near = |outline: &Outline| on_screen(outline, camera).iter().position(|point| point.distance(at) < REACH);
        let wanted = outlines.iter().filter(|outline| (outline.piece.section == "spawns") == is_spawn);
        wanted.into_iter().find_map(|outline| Some(of(outline, Some(near(outline)?))))
    };
    let body = || {
        let body = body_at(scene, camera, at)?;
        let piece = body.spawn().map(|(name, _)| Piece { section: "spawns", name: name.to_owned() });
        Some(Hit { piece, part: body.spawn().map(|(_, member)| member as usize), grab: level.grab_body(scene, body) })
    };
    let is_on = |outline: &&Outline| {
        let points = on_screen(outline, camera);
        match (outline.piece.section, level.number(&outline.piece.keys(&["radius"]))) {
            ("spawns", _) => false,
            (_, Some(radius)) => points.iter().any(|centre| centre.distance(at) < radius * camera.zoom()),
            _ => points.windows(2).any(|ends| gap(at, ends[0], ends[1]) < REACH),
        }
    };
    point_of(false)
        .or_else(body)
        .or_else(|| point_of(true))
        .or_else(|| outlines.iter().find(is_on).map(|it| of(it, None)))
}

fn on_screen(outline: &Outline, camera: &Camera) -> Vec<Pos2> {
    outline.points.iter().map(|(_, point)| camera.to_screen(*point)).collect()
}

fn gap(point: Pos2, from: Pos2, to: Pos2) -> f32 {
    let along = (point - from).dot(to - from) / (to - from).length_sq().max(1e-6);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// The handles, and the line that is being drawn.
pub fn paint(painter: &Painter, desk: &mut Desk<'_>, scene: &Scene, pointer: Option<Pos2>) {
    let Some(level) = level(desk) else { return };
    let (camera, building) = (&desk.view.camera, desk.kept.get::<super::Building>());
    for outline in level.outlines() {
        let selected = building.selected.as_ref().filter(|(piece, _)| *piece == outline.piece);
        let stroke = Stroke::new(1.4, if selected.is_some() { theme::accent() } else { theme::muted() });
        let (points, is_spawn) = (on_screen(&outline, camera), outline.piece.section == "spawns");
        if selected.is_some() && !is_spawn {
            painter.line(points.clone(), stroke);
        }
        for (index, &at) in points.iter().enumerate() {
            let fill =
                if selected.is_some_and(|(_, part)| *part == Some(index)) { theme::accent() } else { theme::floor() };
            if is_spawn {
                [Vec2::X, Vec2::Y]
                    .into_iter()
                    .for_each(|arm| _ = painter.line_segment([at - arm * 6.0, at + arm * 6.0], stroke));
            } else {
                painter.rect(Rect::from_center_size(at, Vec2::splat(8.0)), 1.0, fill, stroke, egui::StrokeKind::Middle);
            }
        }
        if let Some(&first) = points.first().filter(|_| selected.is_some() && !is_spawn) {
            painter.text(
                first + vec2(8.0, -8.0),
                Align2::LEFT_BOTTOM,
                &outline.piece.name,
                theme::SMALL,
                theme::accent(),
            );
        }
    }
    let spawn =
        building.selected.as_ref().filter(|(piece, _)| piece.section == "spawns").map(|(piece, _)| piece.name.as_str());
    for body in scene.bodies().filter(|body| spawn.is_some() && body.spawn().map(|(name, _)| name) == spawn).take(200) {
        let around = Rect::from_center_size(
            camera.to_screen(body.position()),
            Vec2::splat(body.radius() * camera.zoom() * 2.0 + 10.0),
        );
        painter.rect_stroke(around, 2.0, (1.0, theme::accent()), egui::StrokeKind::Middle);
    }
    let drawn: Vec<Pos2> = building.drawn.iter().map(|&point| camera.to_screen(point)).collect();
    drawn.iter().for_each(|&at| _ = painter.circle_filled(at, 3.5, theme::accent()));
    painter.line(drawn.into_iter().chain(pointer).collect(), (2.0, theme::accent()));
    if let Some(at) = pointer.filter(|_| building.tool == Tool::Obstacle) {
        painter.circle_stroke(at, NEW_RADIUS * scene.arena().body_radius() * camera.zoom(), (1.4, theme::accent()));
    }
}
