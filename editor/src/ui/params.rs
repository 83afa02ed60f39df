//! The params of the selected bot and of the arena, as sliders that write to their files.

use egui::{Align, DragValue, Frame, Label, Layout, Margin, RichText, Sense, Slider, SliderClamping, Ui};
use tropism::Param;

use super::icons::Icon;
use super::{Desk, theme, widgets};
use crate::documents::syntax::{Key, Lineage, number_text};
use crate::documents::{Edit, file_name, file_stem};
use crate::workbench::Command;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    widgets::panel_body(ui, "params", |ui| {
        preset(ui, desk);
        of_bot(ui, desk);
        let Some(scene) = desk.bench.session.scene().filter(|scene| !scene.arena().params().is_empty()) else { return };
        widgets::section(ui, "Arena", file_name(scene.arena().path()), |ui| {
            scene.params().for_each(|(param, value)| tune(ui, desk, scene.arena().path(), param, value));
        });
    });
}

fn preset(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some(scene) = desk.bench.session.scene() else { return };
    let (presets, mut chosen) = (scene.arena().presets(), scene.preset().map(str::to_owned));
    if presets.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        ui.add_space(5.0);
        ui.label("Preset");
        // A game that is linked picks its own.
        ui.add_enabled_ui(!scene.is_of_game(), |ui| {
            if widgets::choose_preset(ui, "Preset in force", &mut chosen, &presets) {
                desk.commands.push(Command::SetPreset(chosen));
            }
        });
    });
}

fn of_bot(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some(behaviour) = desk.behaviour() else { return widgets::note(ui, "Select a bot to tune its params.") };
    let has_parent = desk.bench.documents.lineage(behaviour.path()).is_some_and(|it| it.paths().nth(1).is_some());
    destination(ui, desk, behaviour.path(), has_parent);
    if behaviour.params().is_empty() {
        widgets::note(ui, "This behaviour has no params. Add one from its outline.");
    }
    let in_force = desk.bench.session.focus.explanation().map_or(&[][..], |why| &why.params);
    for param in behaviour.params() {
        let value = in_force.iter().find(|(name, _)| *name == param.name).map_or(param.value, |it| it.1);
        tune(ui, desk, behaviour.path(), param, value);
    }
}

fn tune(ui: &mut Ui, desk: &mut Desk<'_>, path: &str, param: &Param, value: f32) {
    let tuning = Tuning::of(desk, path, desk.bench.documents.lineage(path).as_deref(), param);
    // If the selection moves on in the middle of a drag, the drag must not move with it.
    ui.push_id((path, &param.name), |ui| {
        Frame::new().inner_margin(Margin::symmetric(5, 4)).show(ui, |ui| row(ui, desk, param, value, &tuning));
    });
}

/// Names the file, and lets a person choose where changes to what it inherits go.
pub fn destination(ui: &mut Ui, desk: &mut Desk<'_>, path: &str, has_parent: bool) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if has_parent {
                let tip = "Change inherited values in the parent that sets them, and so for all its personalities. \
                           Otherwise this file gets an override.";
                ui.checkbox(&mut desk.view.edits_parents, RichText::new("Edit parent").font(theme::SMALL))
                    .on_hover_text(tip);
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(5.0);
                let name = Label::new(RichText::new(file_name(path)).font(theme::CODE).color(theme::muted()));
                if ui.add(name.truncate().sense(Sense::click())).on_hover_text("Show its text").clicked() {
                    desk.view.show_file(path);
                }
            });
        });
    });
    ui.add_space(3.0);
}

/// Where a param's value comes from, and where a new one goes.
struct Tuning {
    file: String,
    /// Set if the bot's kind overrides it in the arena, or the preset does.
    overridden_at: Option<Vec<Key>>,
    origin: String,
    explanation: String,
    is_inherited: bool,
    reset: Option<(String, Edit)>,
}

impl Tuning {
    fn of(desk: &Desk<'_>, path: &str, lineage: Option<&Lineage>, param: &Param) -> Self {
        let (name, writer) = (&param.name, &param.place.file);
        let own = Self {
            file: path.to_owned(),
            overridden_at: None,
            origin: String::new(),
            explanation: format!("Set in {}.", file_name(writer)),
            is_inherited: false,
            reset: None,
        };
        let body = desk.bench.session.scene().zip(desk.bench.session.focus.id()).and_then(|(scene, id)| scene.body(id));
        if let Some((body, arena)) =
            body.zip(desk.bench.documents.arena_path().and_then(|path| desk.bench.documents.lineage(path)))
            && arena.path() != path
            && let Some(keys) = arena.through_likes(body.kind(), &Key::path(&["params", name]))
        {
            let (file, back) = (arena.path().to_owned(), number_text(param.value));
            let reset = Some((back, Edit::Remove { file: file.clone(), keys: keys.clone() }));
            let explanation = format!("The arena overrides it for the kind {}.", keys[1].text());
            return Self { file, overridden_at: Some(keys), origin: "arena".to_owned(), explanation, reset, ..own };
        }
        if let Some(preset) = desk.bench.session.scene().and_then(|scene| scene.preset())
            && let keys = Key::name(name).after(&Key::path(&["presets", preset]))
            && let Some(written) = lineage.and_then(|lineage| lineage.get(&keys))
        {
            let file = if desk.view.edits_parents { written.span.file().path().to_owned() } else { own.file.clone() };
            let explanation =
                format!("The preset {preset} sets it. A change is written to that, in {}.", file_name(&file));
            return Self { file, overridden_at: Some(keys), origin: preset.to_owned(), explanation, ..own };
        }
        if writer != path && name.contains('.') {
            let explanation =
                format!("From the part {}. A change is written to {}.", file_name(writer), file_name(path));
            return Self { explanation, is_inherited: true, ..own };
        } else if writer != path {
            let file = if desk.view.edits_parents { writer.clone() } else { own.file.clone() };
            let explanation =
                format!("Inherited from {}. A change is written to {}.", file_name(writer), file_name(&file));
            return Self { file, origin: format!("↑ {}", file_stem(writer)), explanation, is_inherited: true, ..own };
        }
        let Some(parents) = lineage.and_then(|lineage| lineage.inherited_param(name)) else { return own };
        let (back, parent) = (parents.span.text().to_owned(), file_name(parents.span.file().path()));
        let explanation = format!("Overrides the {back} in {parent}.");
        Self { explanation, reset: Some((back, Edit::ResetParam { file: path.to_owned(), name: name.clone() })), ..own }
    }

    fn edit(&self, param: &Param, value: f32) -> Edit {
        match self.overridden_at.clone() {
            Some(keys) if param.is_switch => {
                Edit::Set { file: self.file.clone(), keys, value: (value != 0.0).to_string() }
            }
            Some(keys) => Edit::Set { file: self.file.clone(), keys, value: number_text(value) },
            None => Edit::SetParam { file: self.file.clone(), name: param.name.clone(), value },
        }
    }
}

fn row(ui: &mut Ui, desk: &mut Desk<'_>, param: &Param, before: f32, tuning: &Tuning) {
    let (mut value, range) = (before, span(ui, param, before));
    let colour = if tuning.is_inherited { theme::muted() } else { theme::accent() };
    ui.spacing_mut().item_spacing = egui::vec2(4.0, 1.0);
    ui.spacing_mut().button_padding = egui::vec2(5.0, 1.0);
    let heading = |ui: &mut Ui| {
        if param.is_switch {
            let mut is_on = value != 0.0;
            widgets::named(ui.add(egui::Checkbox::without_text(&mut is_on)), &param.name);
            value = f32::from(is_on);
        } else {
            ui.visuals_mut().override_text_color = Some(colour);
            let field = widgets::number_field(DragValue::new(&mut value), (range[1] - range[0]) / 200.0);
            widgets::named(ui.add(field), &format!("{} = {}", param.name, widgets::number(before)));
            ui.visuals_mut().override_text_color = None;
        }
        if let Some((back, reset)) = &tuning.reset
            && Icon::Restart.small_button(ui, &format!("Reset {} to {back}", param.name)).clicked()
        {
            desk.commands.push(Command::Edit(reset.clone()));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let name = ui.add(Label::new(&param.name).truncate().sense(Sense::click()));
            if name.on_hover_text(format!("{} Click to see the line.", tuning.explanation)).clicked() {
                desk.view.show_place(&param.place);
            }
            let ink = if tuning.overridden_at.is_some() { theme::warning() } else { theme::faint() };
            ui.add(Label::new(RichText::new(&tuning.origin).font(theme::SMALL).color(ink)).truncate());
        });
    };
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 19.0), Layout::right_to_left(Align::Center), heading);
    if !param.doc.is_empty() {
        ui.add(Label::new(RichText::new(&param.doc).font(theme::SMALL).color(theme::faint())).wrap());
    }
    if !param.is_switch {
        ui.horizontal(|ui| slider(ui, &param.name, &mut value, range, colour));
    }
    if value != before {
        desk.adjust(ui, tuning.edit(param, value));
    }
}

fn slider(ui: &mut Ui, name: &str, value: &mut f32, [low, high]: [f32; 2], colour: egui::Color32) {
    let end =
        |ui: &mut Ui, number: f32| ui.label(RichText::new(widgets::number(number)).size(9.5).color(theme::faint()));
    ui.spacing_mut().interact_size.y = 13.0;
    ui.spacing_mut().slider_rail_height = 4.0;
    let left = ui.cursor().left();
    let used = end(ui, low).rect.right() - left;
    ui.add_space((14.0 - used).max(0.0));
    ui.spacing_mut().slider_width = ui.available_width() - 28.0;
    let visuals = ui.visuals_mut();
    visuals.selection.bg_fill = colour;
    for widget in [&mut visuals.widgets.inactive, &mut visuals.widgets.hovered, &mut visuals.widgets.active] {
        widget.fg_stroke.color = colour;
    }
    let slider = Slider::new(value, low..=high).clamping(SliderClamping::Never).show_value(false).trailing_fill(true);
    widgets::named(ui.add(slider.handle_shape(egui::style::HandleShape::Circle)), &format!("{name} slider"));
    end(ui, high);
}

/// A param with no range gets one around its value, which holds still while the slider is in use.
fn span(ui: &Ui, param: &Param, value: f32) -> [f32; 2] {
    let is_held = ui.input(|input| input.pointer.any_down());
    let id = ui.scope_id().with("span");
    let kept =
        ui.data(|data| data.get_temp::<[f32; 2]>(id)).filter(|[low, high]| is_held || (*low..=*high).contains(&value));
    let span = param.range.or(kept).unwrap_or_else(|| {
        let twice = if value == 0.0 { 1.0 } else { (value.abs() * 2.0).min(1e30) };
        let unit = 10f32.powf(twice.log10().floor());
        let end = (twice / unit).ceil() * unit;
        [if value < 0.0 { -end } else { 0.0 }, end]
    });
    ui.data_mut(|data| data.insert_temp(id, span));
    span
}
