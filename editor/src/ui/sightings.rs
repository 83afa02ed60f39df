//! Buttons that walk through the times when a fault was seen or a breakpoint was hit.

use egui::{RichText, Role, Ui, WidgetInfo};

use super::icons::Icon;
use super::{Desk, theme};
use crate::debugger::Sighting;
use crate::session::TimeCommand;
use crate::workbench::Command;

/// For a right-to-left layout. `sightings` are in order, and `subject` names them for screen readers.
pub fn stepper(ui: &mut Ui, desk: &mut Desk<'_>, sightings: &[Sighting], subject: &str) {
    let Some(scene) = desk.bench.session.scene() else { return };
    let here = Sighting { tick: scene.tick(), bot: desk.bench.session.focus.id().unwrap_or(0) };
    let (before, after) = (sightings.partition_point(|&it| it < here), sightings.partition_point(|&it| it <= here));
    let (previous, next) = (sightings[..before].last(), sightings.get(after));
    let show = ui.add_enabled(!sightings.is_empty(), egui::Button::new("Show me"));
    show.widget_info(|| WidgetInfo::labeled(Role::Button, !sightings.is_empty(), format!("Show me: {subject}")));
    let show = show.on_hover_text("Go to the latest time, and select the bot").clicked();
    let mut chosen = sightings.last().filter(|_| show);
    ui.spacing_mut().item_spacing.x = 0.0;
    for (icon, name, target) in [(Icon::StepForward, "Next", next), (Icon::StepBack, "Previous", previous)] {
        if ui.add_enabled_ui(target.is_some(), |ui| icon.button(ui, &format!("{name}: {subject}"), "")).inner.clicked()
        {
            chosen = target;
        }
    }
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.add_space(4.0);
    let count = match sightings.len() {
        count if after > before => format!("{after} of {count}"),
        0 => "not yet".to_owned(),
        1 => "once".to_owned(),
        count => format!("{count} times"),
    };
    ui.label(RichText::new(count).font(theme::SMALL).color(theme::muted()));
    if let Some(&Sighting { tick, bot }) = chosen {
        desk.commands.push(Command::Time(TimeCommand::Visit { tick, bot }));
        desk.view.open_panel(super::tabs::WHY);
    }
}
