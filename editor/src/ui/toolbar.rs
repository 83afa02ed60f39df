//! The top bar: what the arena shows, and how it is looked at.

use egui::{Align, ComboBox, Layout, RichText, Sense, Ui, vec2};

use super::icons::Icon;
use super::view::{Arrows, Heat, HeatSource};
use super::widgets::{divider, toggle};
use super::{Desk, theme};
use crate::workbench::Command;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let (logo, _) = ui.allocate_exact_size(vec2(24.0, 24.0), Sense::hover());
        Icon::Logo.paint(ui.painter(), logo.center(), theme::accent());
        super::shell::menus::show(ui, desk);
        ui.add_space((ui.available_width() - 1000.0).clamp(4.0, 80.0));
        arrows(ui, desk);
        divider(ui);
        heatmap(ui, desk);
        divider(ui);
        let shown = &mut desk.view.shown;
        shown.senses ^= toggle(ui, shown.senses, "Senses", "Ranges, cones, targets, candidates and memories");
        shown.names ^= toggle(ui, shown.names, "Names", "Each bot's personality and state");
        shown.trail ^= toggle(ui, shown.trail, "Trail", "Where the selected bot has been, coloured by state");
        if desk.bench.session.scene().is_some_and(super::scene::has_pieces) {
            let tip = "What blocks and what costs, in place of the artwork, and every bot's route. Point at a place to see \
                       whether the selected bot can get there";
            shown.ground ^= toggle(ui, shown.ground, "Ground", tip);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| right_end(ui, desk));
    });
}

fn arrows(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.label(RichText::new("Arrows ").color(theme::faint()));
    let choices = [
        (Arrows::Selected, "Selected", "Steering arrows on the selected bot  (V)"),
        (Arrows::All, "All", "Steering arrows on every bot in view  (V)"),
        (Arrows::Off, "Off", "No steering arrows  (V)"),
    ];
    for (choice, text, tip) in choices {
        if toggle(ui, desk.view.shown.arrows == choice, text, tip) {
            desk.view.shown.arrows = choice;
        }
    }
}

fn heatmap(ui: &mut Ui, desk: &mut Desk<'_>) {
    let label = ui.label(RichText::new("Heatmap ").color(theme::faint()));
    let (available, shown) = (HeatSource::available(desk.bench), desk.view.heat_shown.clone());
    let nothing = if available.is_empty() { "No fields" } else { "None" };
    let title = shown.as_ref().map_or(nothing.to_owned(), HeatSource::title);
    ui.add_enabled_ui(!available.is_empty(), |ui| {
        ui.set_max_width(168.0);
        let menu = ComboBox::from_id_salt("heatmap").width(168.0).truncate().selected_text(title).show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            if ui.selectable_label(shown.is_none(), "None").clicked() {
                desk.view.heat = Heat::Off;
            }
            let is_automatic = matches!(desk.view.heat, Heat::Any);
            if ui.selectable_label(is_automatic, "Whichever the bot is using").clicked() {
                desk.view.heat = Heat::Any;
            }
            for source in available.iter().flat_map(|whole| with_its_terms(desk, whole)).collect::<Vec<_>>() {
                if ui.selectable_label(!is_automatic && shown.as_ref() == Some(&source), source.title()).clicked() {
                    desk.view.heat = Heat::Chosen(source);
                }
            }
        });
        menu.response.labelled_by(label.id).on_disabled_hover_text("Select a bot whose behaviour has `fields`");
    });
}

fn with_its_terms(desk: &Desk<'_>, whole: &HeatSource) -> Vec<HeatSource> {
    let mut sources = vec![whole.clone()];
    if let HeatSource::Field { name, .. } = whole {
        let terms = desk.bench.session.sample_field(name, &[[0.0; 2]]).into_iter().flat_map(|samples| samples.terms);
        sources.extend(terms.map(|(term, _)| HeatSource::Field { name: name.clone(), term: Some(term) }));
    }
    sources
}

fn right_end(ui: &mut Ui, desk: &mut Desk<'_>) {
    let has_player = desk.bench.session.scene().is_some_and(|scene| scene.arena().has_player());
    let is_playing = desk.bench.session.is_playing();
    let button = egui::Button::new(if is_playing { "Stop playing" } else { "Play as player" }).selected(is_playing);
    let button = ui.add_enabled(has_player, button).on_hover_text("Take the controls of the arena's player  (P)");
    if button.on_disabled_hover_text("This arena has no `player`").clicked() {
        desk.commands.push(Command::SetPlaying(!is_playing));
    }
    divider(ui);
    if toggle(ui, false, "Fit", "Show the whole arena  (Z)") {
        desk.view.camera.fit();
    }
    if toggle(ui, desk.view.camera.is_following(), "Follow", "Keep the selected bot in the middle  (F)") {
        desk.view.camera.toggle_follow();
    }
}
