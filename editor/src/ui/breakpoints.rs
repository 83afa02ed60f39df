//! The breakpoints, and a line for adding one.

use std::collections::BTreeSet;

use egui::{Align, Button, ComboBox, Frame, Key, Label, Layout, Margin, RichText, Role, TextEdit, Ui, WidgetInfo};
use tropism::{Behaviour, Value};

use super::icons::Icon;
use super::widgets::{self, prose};
use super::{Desk, sightings, theme, why};
use crate::debugger::{Breakpoint, DebugCommand, Trigger};
use crate::workbench::Command;

pub const TITLE: &str = "Breakpoints";

/// The breakpoint that is being written.
#[derive(Default)]
pub struct Draft {
    is_for_selected: bool,
    formula: String,
    /// Whether the field takes the keys when it is next shown. Otherwise they would be shortcuts.
    pub wants_keys: bool,
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let debugger = &desk.bench.debugger;
    Frame::new().inner_margin(Margin { left: 15, right: 10, top: 8, bottom: 0 }).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| adder(ui, desk));
    });
    widgets::panel_body(ui, "breakpoints", |ui| {
        if debugger.breakpoints().next().is_none() {
            widgets::note(
                ui,
                "A breakpoint pauses the game and selects the bot. It lasts through reloads and restarts.",
            );
        }
        for (index, breakpoint) in debugger.breakpoints().enumerate() {
            ui.push_id(index, |ui| entry(ui, desk, index, breakpoint));
            ui.add_space(3.0);
        }
    });
}

fn adder(ui: &mut Ui, desk: &mut Desk<'_>) {
    let bench = desk.bench;
    let Some(scene) = bench.session.scene() else { return };
    let own = bench.session.focus.id().zip(bench.session.focus.behaviour(scene));
    let own_name = own.map(|(id, _)| why::describe(desk, &Value::Entity(id)));
    let draft = desk.kept.get::<Draft>();
    let only = own.filter(|_| draft.is_for_selected);
    let label = ui.label(RichText::new("Stop when").color(theme::muted()));
    let who = ComboBox::from_id_salt("who").selected_text(only.and(own_name.as_deref()).unwrap_or("any bot"));
    let who = who.show_ui(ui, |ui| {
        ui.selectable_value(&mut draft.is_for_selected, false, "any bot");
        own_name.as_ref().map(|name| ui.selectable_value(&mut draft.is_for_selected, true, name));
    });
    who.response.labelled_by(label.id);

    let behaviours = || only.map_or_else(|| scene.world().behaviours().map(|it| it.1).collect(), |it| vec![it.1]);
    let mut trigger =
        pick(ui, "enters a state…", behaviours().into_iter().flat_map(Behaviour::states)).map(Trigger::Enters);
    trigger = pick(ui, "fires an action…", behaviours().into_iter().flat_map(Behaviour::actions))
        .map(Trigger::Fires)
        .or(trigger);
    let label = ui.label(RichText::new("or meets").color(theme::muted()));
    let field = TextEdit::singleline(&mut draft.formula)
        .font(theme::CODE)
        .hint_text(widgets::hint("a formula, such as self.speed < 5"))
        .margin(Margin::symmetric(6, 5));
    let field = ui
        .add(field.desired_width((ui.available_size_before_wrap().x - 70.0).clamp(130.0, 360.0)))
        .labelled_by(label.id);
    if std::mem::take(&mut draft.wants_keys) {
        field.request_focus();
    }
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let has_text = !draft.formula.trim().is_empty();
    if (ui.add_enabled(has_text, Button::new("Add")).clicked() || is_entered) && has_text {
        trigger = Some(Trigger::Becomes(std::mem::take(&mut draft.formula).trim().to_owned()));
    }
    let bot = only.map(|(id, _)| id);
    desk.commands.extend(trigger.map(|trigger| Command::Debug(DebugCommand::AddBreakpoint { trigger, bot })));
}

fn pick<'a>(ui: &mut Ui, title: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let names: BTreeSet<&str> = names.collect();
    let menu = |ui: &mut Ui| {
        let list = egui::ScrollArea::vertical().max_height(320.0);
        list.show(ui, |ui| names.iter().filter(|&&name| ui.button(name).clicked()).map(|&name| name.to_owned()).last())
            .inner
    };
    ui.add_enabled_ui(!names.is_empty(), |ui| ui.menu_button(title, menu).inner).inner.flatten()
}

fn entry(ui: &mut Ui, desk: &mut Desk<'_>, index: usize, breakpoint: &Breakpoint) {
    let (debugger, text) = (&desk.bench.debugger, breakpoint.to_string());
    let subject = text.replace('`', "");
    let mut command = None;
    let fill = if debugger.stopped_by() == Some(index) { theme::selected() } else { theme::well() };
    Frame::new().fill(fill).corner_radius(4).inner_margin(Margin::symmetric(8, 3)).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.set_min_height(26.0);
            let switch = ui.checkbox(&mut breakpoint.is_enabled(), "");
            switch.widget_info(|| {
                WidgetInfo::selected(Role::CheckBox, true, breakpoint.is_enabled(), format!("Stop: {subject}"))
            });
            command = switch
                .on_hover_text("Whether it stops the game")
                .clicked()
                .then_some(DebugCommand::ToggleBreakpoint(index));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if Icon::Close.button(ui, &format!("Remove: {subject}"), "").clicked() {
                    command = Some(DebugCommand::RemoveBreakpoint(index));
                }
                let progress = debugger.search_progress(index);
                let title =
                    progress.map_or("Search the past".to_owned(), |share| format!("Searching {:.0}%", share * 100.0));
                if ui.add_enabled(progress.is_none(), Button::new(title)).clicked() {
                    command = Some(DebugCommand::SearchPast(index));
                }
                sightings::stepper(ui, desk, &breakpoint.hits().iter().copied().collect::<Vec<_>>(), &subject);
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    ui.add(Label::new(prose(&text, theme::text())).truncate());
                });
            });
        });
        let Some(problem) = breakpoint.problem() else { return };
        ui.horizontal_wrapped(|ui| {
            ui.label(prose(problem, theme::warning()));
            if let Trigger::Becomes(formula) = breakpoint.trigger()
                && ui.link("Edit").clicked()
            {
                *desk.kept.get::<Draft>() =
                    Draft { is_for_selected: breakpoint.bot().is_some(), formula: formula.clone(), wants_keys: true };
                command = Some(DebugCommand::RemoveBreakpoint(index));
            }
        });
    });
    desk.commands.extend(command.map(Command::Debug));
}
