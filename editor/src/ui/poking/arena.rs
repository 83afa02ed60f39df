//! In the arena: dragging the selected body, and the menu of a place.

use egui::{Painter, PointerButton, Pos2, Rect, Response, Stroke, Ui};
use tropism::Value;
use tropism::contract::ValueType;
use tropism::level::{Piece, Shape};
use tropism::trace::Candidate;
use tropism_sandbox::{Poke, Scene};

use super::long_list;
use crate::lab::{LabCommand, Wish};
use crate::ui::camera::body_at;
use crate::ui::tabs::CHECKS;
use crate::ui::{Desk, theme};
use crate::workbench::Command;

#[derive(Default)]
pub struct Pointing {
    held: Option<u64>,
    /// Where the menu was opened, and the body that was there.
    spot: ([f32; 2], Option<u64>),
}

/// Returns whether a body is being dragged.
pub fn handle(ui: &Ui, response: &Response, desk: &mut Desk<'_>, scene: &Scene) -> bool {
    let (camera, selected, pointing) = (desk.view.camera, desk.bench.session.focus.id(), desk.kept.get::<Pointing>());
    let body_under = |at: Pos2| body_at(scene, &camera, at).map(|body| body.id());
    if response.drag_started_by(PointerButton::Primary) && !scene.is_of_game() {
        pointing.held =
            ui.input(|input| input.pointer.press_origin()).and_then(body_under).filter(|&id| Some(id) == selected);
    }
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.secondary_clicked()) {
        pointing.spot = (camera.to_world(at), body_under(at));
    }
    let (held, spot) = (pointing.held, pointing.spot);
    if let Some(body) = pointing.held.take_if(|_| !response.dragged()) {
        let to = response.interact_pointer_pos().filter(|at| response.rect.contains(*at)).map(|at| camera.to_world(at));
        desk.commands.extend(to.map(|to| Command::Poke(Poke::Move { body, to })));
    } else if held.is_some() {
        desk.view.camera.hold_still();
    }
    response.context_menu(|ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        let pokes = pokes(ui, desk, scene, spot).map(Command::Poke);
        desk.commands.extend(pokes);
        wishes(ui, desk, scene, spot);
    });
    held.is_some()
}

/// Where the body that is being dragged would land.
pub fn paint(painter: &Painter, desk: &mut Desk<'_>, scene: &Scene, pointer: Option<Pos2>) {
    let Some((body, to)) = desk.kept.get::<Pointing>().held.and_then(|id| scene.body(id)).zip(pointer) else { return };
    let (camera, stroke) = (desk.view.camera, Stroke::new(1.5, theme::accent()));
    painter.extend(egui::Shape::dashed_line(
        &[camera.viewport().clamp(camera.to_screen(body.position())), to],
        stroke,
        4.0,
        4.0,
    ));
    painter.circle(to, (body.radius() * camera.zoom()).max(4.0), theme::rgb(body.colour()).gamma_multiply(0.5), stroke);
}

fn name_of(scene: &Scene, id: u64) -> String {
    format!("{} #{id}", scene.body(id).map_or("body", |body| body.kind()))
}

fn pokes(ui: &mut Ui, desk: &Desk<'_>, scene: &Scene, (at, under): ([f32; 2], Option<u64>)) -> Option<Poke> {
    let (selected, mut chosen) = (desk.bench.session.focus.id().and_then(|id| scene.body(id)), Vec::new());
    let reach = 8.0 / desk.view.camera.zoom();
    for piece in scene.named_pieces().filter(|piece| extent(piece).expand(reach).contains(at.into())).take(4) {
        let is_door =
            piece.blocks.intersects(tropism::level::Blocks::WALKING) && !matches!(piece.shape, Shape::Link { .. });
        let verb = [["Switch on", "Switch off"], ["Shut", "Open"]][usize::from(is_door)][usize::from(piece.is_on)];
        if ui.button(format!("{verb} {}", piece.name)).clicked() {
            chosen.push(Poke::Switch { piece: piece.name.clone(), is_on: Some(!piece.is_on) });
        }
    }
    if !scene.is_of_game() {
        if let Some(body) =
            selected.filter(|body| ui.button(format!("Move {} here", name_of(scene, body.id()))).clicked())
        {
            chosen.push(Poke::Move { body: body.id(), to: at });
        }
        ui.menu_button("Spawn here", |ui| {
            chosen.extend(long_list(ui, scene.arena().kinds()).map(|kind| Poke::Spawn { kind, at }))
        });
        let removed = under.filter(|&id| ui.button(format!("Remove {}", name_of(scene, id))).clicked());
        chosen.extend(removed.map(|body| Poke::Remove { body }));
    }
    let (events, team) = (super::events(scene), selected.map_or(0, |body| body.team()));
    if !events.is_empty() {
        ui.menu_button("Fire an event here", |ui| {
            chosen.extend(long_list(ui, events.iter().map(String::as_str)).map(|name| Poke::Event { name, at, team }));
        });
    }
    let orders = desk.behaviour().map(|it| it.contract().orders).unwrap_or_default();
    if let Some(bot) = selected.map(|body| body.id()).filter(|_| !orders.is_empty()) {
        ui.menu_button(format!("Order {} to", name_of(scene, bot)), |ui| {
            for (name, wanted) in orders {
                let value = |kind| match kind {
                    ValueType::Vector => Some(Value::Vector(at)),
                    ValueType::Entity => under.map(Value::Entity),
                    _ => None,
                };
                let lacks_body = under.is_none() && wanted.iter().any(|it| it.1 == ValueType::Entity);
                let button = ui.add_enabled(!lacks_body, egui::Button::new(&name));
                if button.on_disabled_hover_text("Right-click the body that it is about").clicked() {
                    let values = wanted.into_iter().filter_map(|(key, kind)| Some((key, value(kind)?))).collect();
                    chosen.push(Poke::Order { bot, name, values });
                }
            }
        });
    }
    chosen.pop()
}

fn wishes(ui: &mut Ui, desk: &mut Desk<'_>, scene: &Scene, (at, under): ([f32; 2], Option<u64>)) {
    let Some((behaviour, bot)) = desk.behaviour().zip(desk.bench.session.focus.id()) else { return };
    ui.separator();
    let mut wishes = vec![("It should head here".to_owned(), Wish::Toward(at))];
    for (sense, _) in behaviour.contract().targets.into_iter().filter(|it| it.1 == ValueType::Entity) {
        let wish = |id| (format!("Its {sense} should be {}", name_of(scene, id)), Wish::Target(sense.clone(), id));
        wishes.extend(under.filter(|&id| id != bot && could_sense(desk, scene, &sense, id)).map(wish));
    }
    for (text, wish) in wishes {
        if ui.button(text).on_hover_text("Keep this moment as an example").clicked() {
            desk.commands.push(Command::Lab(LabCommand::SaveMoment(wish)));
            desk.view.open_panel(CHECKS);
        }
    }
}

/// Whether the sense considers bodies of that kind, as far as can be told from those that it has in view.
fn could_sense(desk: &Desk<'_>, scene: &Scene, sense: &str, id: u64) -> bool {
    let senses = desk.bench.session.focus.explanation().into_iter().flat_map(|why| &why.senses);
    let body = |it: &Candidate| if let Value::Entity(id) = it.found.value { scene.body(id) } else { None };
    let seen = Vec::from_iter(senses.filter(|it| it.name == sense).flat_map(|it| &it.candidates).filter_map(body));
    let is_common = |tag: &str| seen.iter().all(|other| other.tags().any(|theirs| theirs == tag));
    scene.body(id).is_some_and(|it| it.tags().any(is_common) || seen.iter().any(|other| other.kind() == it.kind()))
}

fn extent(piece: &Piece) -> Rect {
    let around = |points: &[[f32; 2]]| Rect::from_points(&Vec::from_iter(points.iter().map(|&point| point.into())));
    match &piece.shape {
        Shape::Polygon(rings) => rings.first().map_or(Rect::NOTHING, |ring| around(ring)),
        Shape::Wall(wall) => around(&[wall.from, wall.to]).expand(wall.radius),
        Shape::Link { from, to, .. } => around(&[*from, *to]),
        _ => Rect::NOTHING,
    }
}
