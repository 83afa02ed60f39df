//! The bottom bar: time, speed and seed, and how the files stand.

use egui::{Align, DragValue, Layout, RichText, Ui};
use tropism_sandbox::Scene;

use super::icons::Icon;
use super::widgets::{divider, toggle};
use super::{Desk, keys, theme};
use crate::session::Transport;
use crate::workbench::Command;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        if let Some(scene) = desk.bench.session.scene() {
            buttons(ui, desk);
            ui.add_space(8.0);
            clock(ui, scene);
            // A linked game sets its own pace.
            if !desk.bench.follows_game() {
                divider(ui);
                speeds(ui, desk);
            }
            if !scene.is_of_game() {
                divider(ui);
                seed(ui, desk, scene);
            }
        }
        super::link::status(ui, desk);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| super::problems::status(ui, desk));
    });
}

fn buttons(ui: &mut Ui, desk: &mut Desk<'_>) {
    if Icon::Restart.button(ui, "Restart", "R").clicked() {
        keys::restart(desk, 0);
    }
    let back = ui
        .add_enabled_ui(desk.bench.session.timeline().is_some_and(|it| it.tick() > it.ticks().start), |ui| {
            Icon::StepBack.button(ui, "Step back", ",")
        })
        .inner;
    if back.on_disabled_hover_text("This is the first tick on the timeline").clicked() {
        desk.commands.push(Command::StepBack);
    }
    let (icon, name) =
        if desk.bench.session.transport.is_paused() { (Icon::Play, "Play") } else { (Icon::Pause, "Pause") };
    if icon.button(ui, name, "Space").clicked() {
        desk.commands.push(Command::TogglePause);
    }
    if Icon::StepForward.button(ui, "Step forward", ".").clicked() {
        desk.commands.push(Command::StepForward);
    }
}

fn clock(ui: &mut Ui, scene: &Scene) {
    let hundredths = (scene.time() * 100.0).round() as u64;
    let time = format!("{:02}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100);
    ui.label(RichText::new(time).font(egui::FontId::monospace(13.0)).color(theme::bright()));
    ui.label(RichText::new(format!(" tick {:<5}", scene.tick())).font(theme::CODE).color(theme::faint()));
}

fn speeds(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 6.0;
        ui.spacing_mut().item_spacing.x = 1.0;
        for speed in Transport::SPEEDS {
            if toggle(ui, desk.bench.session.transport.speed() == speed, &format!("{speed}×"), "Speed  (+ and -)") {
                desk.commands.push(Command::SetSpeed(speed));
            }
        }
    });
}

fn seed(ui: &mut Ui, desk: &mut Desk<'_>, scene: &Scene) {
    let label = ui.label(RichText::new("Seed ").color(theme::faint()));
    let mut seed = scene.seed();
    let field = ui.add(DragValue::new(&mut seed).speed(0.05).update_while_editing(false)).labelled_by(label.id);
    if field.on_hover_text("Type a seed to restart with it").changed() && seed != scene.seed() {
        desk.commands.push(Command::Restart(seed));
    }
    if Icon::Dice.button(ui, "Restart with the next seed", "N").clicked() {
        keys::restart(desk, 1);
    }
}
