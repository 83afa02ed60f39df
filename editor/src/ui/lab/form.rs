//! Controls that the lab's panels share.

use egui::{
    Button, ComboBox, DragValue, Frame, Margin, PopupCloseBehavior, ProgressBar, RichText, ScrollArea, TextEdit,
    TextWrapMode, Ui,
};
use tropism_sandbox::Arena;

use super::ask;
use crate::documents::{FileKind, file_stem};
use crate::lab::{Axis, full_name, params_of, preset_at};
use crate::lab::{LabCommand, Task, Trial};
use crate::ui::{Desk, theme, widgets};
use crate::workbench::Workbench;

/// A list with more choices than this can be searched.
const LONG_LIST: usize = 12;

pub fn page(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::both().id_salt(id).auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(14, 10)).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(8.0, 7.0);
            contents(ui);
        });
    });
}

pub fn quiet(ui: &mut Ui, text: impl Into<String>) {
    ui.label(RichText::new(text).color(theme::muted()));
}

/// The words that a line of a form starts with, in a column of their own.
pub fn lead(ui: &mut Ui, text: &str) {
    let start = ui.cursor().left();
    quiet(ui, text);
    ui.add_space((64.0 - (ui.cursor().left() - start)).max(0.0));
}

pub fn complain(ui: &mut Ui, reason: &str) {
    ui.label(widgets::prose(&widgets::sentence(reason), theme::error()));
}

/// Returns whether the choice changed. `choices` are values, each with what to call it.
pub fn choose(ui: &mut Ui, name: &str, value: &mut String, choices: &[(String, String)]) -> bool {
    let shown = choices.iter().find(|(choice, _)| choice == value).map_or("choose…", |(_, label)| label.as_str());
    let before = value.clone();
    let list = ComboBox::from_id_salt(name).selected_text(shown).width(150.0).height(380.0);
    let list = list.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        ui.spacing_mut().item_spacing.y = 1.0;
        let wanted = if choices.len() > LONG_LIST { search(ui) } else { String::new() };
        for (choice, label) in choices.iter().filter(|(_, label)| label.to_lowercase().contains(&wanted)) {
            if ui.selectable_value(value, choice.clone(), label).clicked() {
                ui.close();
            }
        }
    });
    widgets::named(list.response, name);
    *value != before
}

/// A field at the top of a list, which is empty each time that the list opens.
fn search(ui: &mut Ui) -> String {
    let (id, pass) = (ui.scope_id().with("search"), ui.ctx().cumulative_pass_nr());
    let kept = ui.data(|data| data.get_temp::<(u64, String)>(id)).filter(|(shown, _)| shown + 1 >= pass);
    let mut typed = kept.map(|(_, typed)| typed).unwrap_or_default();
    let hint = widgets::hint("type to search");
    ui.add(TextEdit::singleline(&mut typed).hint_text(hint).desired_width(170.0).margin(4)).request_focus();
    ui.data_mut(|data| data.insert_temp(id, (pass, typed.clone())));
    typed.trim().to_lowercase()
}

/// For choices that go by their own names.
pub fn plainly<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<(String, String)> {
    names.into_iter().map(|name| (name.to_owned(), name.to_owned())).collect()
}

pub fn number<T: egui::emath::Numeric>(ui: &mut Ui, name: &str, value: &mut T, range: [f64; 2]) {
    let speed = if T::INTEGRAL { 0.2 } else { value.to_f64().abs().max(1.0) / 100.0 };
    let field = DragValue::new(value).range(range[0]..=range[1]).speed(speed);
    widgets::named(ui.add(field.custom_formatter(|number, _| (number as f32).to_string())), name);
}

pub fn range(ui: &mut Ui, name: &str, [from, to]: &mut [f32; 2]) {
    for (word, end) in [("from", from), ("to", to)] {
        quiet(ui, word);
        number(ui, &format!("{name} {word}"), end, [-1e9, 1e9]);
    }
}

/// Returns whether Enter was pressed in it.
pub fn text(ui: &mut Ui, name: &str, typed: &mut String, example: &str, width: f32) -> bool {
    let field = ui.add(TextEdit::singleline(typed).hint_text(widgets::hint(example)).desired_width(width).margin(4));
    widgets::named(field, name).lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

/// What was typed in a field for measures.
pub fn measures(typed: &str) -> Vec<String> {
    typed.split('|').map(str::trim).filter(|text| !text.is_empty()).map(str::to_owned).collect()
}

pub const MEASURE_EXAMPLE: &str = "optional, such as: pace=mean(self.speed)";

/// Each behaviour of the project, those beside the arena's own first.
pub fn behaviours(bench: &Workbench, arena: &Arena) -> Vec<(String, String)> {
    let mut paths: Vec<&str> = bench.documents.library().files(FileKind::Behaviour).map(|(path, _)| path).collect();
    paths.sort_by_key(|path| !is_at_home(arena, path));
    let label = |path: &str| if is_at_home(arena, path) { file_stem(path) } else { path }.to_owned();
    paths.into_iter().map(|path| (path.to_owned(), label(path))).collect()
}

/// Whether a behaviour is in the same folder as one that the arena runs.
pub fn is_at_home(arena: &Arena, path: &str) -> bool {
    let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
    arena.behaviours().iter().any(|own| folder(own.path()) == folder(path))
}

/// The button that starts a task, or its progress. Returns whether it was pressed.
pub fn start<T: Send + 'static>(
    ui: &mut Ui,
    desk: &mut Desk<'_>,
    task: &Task<T>,
    verb: &str,
    runs: Option<u64>,
) -> bool {
    let mut is_pressed = false;
    ui.horizontal(|ui| {
        lead(ui, "");
        if let Some(crew) = task.crew() {
            if ui.button("Stop").clicked() {
                ask(desk, LabCommand::Cancel);
            }
            let (done, total) = crew.progress();
            ui.add(
                ProgressBar::new(done as f32 / total.max(1) as f32)
                    .desired_width(200.0)
                    .desired_height(8.0)
                    .fill(theme::accent()),
            );
            return quiet(ui, format!("{done} of {total} runs"));
        }
        let is_free = desk.bench.lab.crew().is_none();
        let button = ui.add_enabled(is_free && runs.is_some(), Button::new(verb).fill(theme::selected()));
        is_pressed = button.clicked();
        match runs {
            _ if !is_free => quiet(ui, "Another experiment is running"),
            Some(runs) => quiet(ui, format!("{runs} runs")),
            None => quiet(ui, "Fill in the rest first"),
        }
    });
    if let Some(Err(reason)) = &task.result {
        complain(ui, reason);
    }
    ui.separator();
    is_pressed
}

pub fn heading_row<'a>(ui: &mut Ui, headings: impl IntoIterator<Item = &'a str>) {
    headings.into_iter().for_each(|text| drop(ui.label(RichText::new(text).font(theme::SMALL).color(theme::faint()))));
    ui.end_row();
}

pub fn grid(ui: &mut Ui, id: &str, rows: impl FnOnce(&mut Ui)) {
    egui::Grid::new(id).striped(true).spacing([16.0, 5.0]).min_col_width(24.0).show(ui, rows);
}

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A line that picks one of a trial's params, and a range for it. An empty name is none.
pub fn choose_param(
    ui: &mut Ui,
    label: &str,
    trial: &Trial,
    name: &mut String,
    span: &mut [f32; 2],
    is_for_sweep: bool,
) {
    let params: Vec<_> = params_of(&trial.arena).map(|(owner, param)| (full_name(owner, param), param)).collect();
    let mut choices = plainly(params.iter().map(|(name, _)| name.as_str()));
    choices.insert(0, (String::new(), "nothing".to_owned()));
    let presets = Some(trial.arena.presets()).filter(|presets| is_for_sweep && !presets.is_empty());
    choices.extend(presets.map(|presets| (Axis::of_presets(&presets).name, "every preset".to_owned())));
    if choices.iter().all(|(known, _)| known != name) {
        // A sweep from the command line may vary a param in every behaviour that has it.
        match params.iter().any(|(_, param)| param.name == *name) || preset_at(name, 1.0).is_some() {
            true => choices.push((name.clone(), name.clone())),
            false => name.clear(),
        }
    }
    let has_changed = choose(ui, label, name, &choices);
    let Some((_, param)) = params.iter().find(|(known, param)| known == name || param.name == *name) else { return };
    if has_changed {
        *span =
            param.range.unwrap_or([0.0, if param.is_switch || param.value == 0.0 { 1.0 } else { 2.0 * param.value }]);
    }
    range(ui, label, span);
}
