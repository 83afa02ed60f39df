//! The pieces that panels are made of.

use std::sync::Arc;

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, FontId, Frame, Galley, Margin, Painter, Pos2, Rect, Response, RichText, Role, ScrollArea, Sense,
    Stroke, Ui, WidgetInfo, pos2, vec2,
};
use tropism::Value;

use super::icons::Icon;
use super::theme;

pub const ROW_HEIGHT: f32 = 21.0;

/// Rounded for people, as everywhere else in Tropism.
pub fn number(number: f32) -> String {
    Value::Number(number).to_string()
}

/// Always as many decimals for numbers of one size, so a changing one does not flicker in width.
pub fn steady(number: f32) -> String {
    match number.abs() {
        ..0.005 => "0.00".to_owned(),
        ..10.0 => format!("{number:.2}"),
        ..100.0 => format!("{number:.1}"),
        _ => self::number(number),
    }
}

/// One line, cut short with an ellipsis if it is wider than `width`.
pub fn fitted(painter: &Painter, text: &str, font: FontId, colour: Color32, width: f32) -> Arc<Galley> {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), font, colour);
    job.wrap = TextWrapping::truncate_at_width(width.max(0.0));
    painter.layout_job(job)
}

pub fn put(painter: &Painter, at: Pos2, anchor: Align2, galley: Arc<Galley>) -> Rect {
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, theme::text());
    rect
}

/// The scrolling, padded inside of a panel.
pub fn panel_body(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical().id_salt(id).auto_shrink(false).show(ui, |ui| {
        Frame::new().inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.spacing_mut().interact_size.y = 16.0;
            ui.set_width(ui.available_width());
            contents(ui);
        });
    });
}

/// A heading that folds what is under it. `aside` goes at its right.
pub fn section(ui: &mut Ui, title: &str, aside: &str, contents: impl FnOnce(&mut Ui)) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::DisclosureTriangle, true, title));
    let is_open = is_unfolded(ui, title, true, response.clicked());
    let (painter, ink) = (ui.painter(), if response.hovered() { theme::bright() } else { theme::muted() });
    (if is_open { Icon::Unfolded } else { Icon::Folded }).paint(painter, rect.left_center() + vec2(9.0, 0.0), ink);
    let mut job = LayoutJob::simple_singleline(title.to_uppercase(), theme::strong(ui.ctx(), 10.5), ink);
    job.sections.iter_mut().for_each(|section| section.format.extra_letter_spacing = 0.8);
    let heading = put(painter, rect.left_center() + vec2(20.0, 0.0), Align2::LEFT_CENTER, painter.layout_job(job));
    let aside = fitted(painter, aside, theme::SMALL, theme::faint(), rect.right() - heading.right() - 16.0);
    put(painter, rect.right_center() - vec2(5.0, 0.0), Align2::RIGHT_CENTER, aside);
    if is_open {
        ui.push_id(title, contents);
        ui.add_space(6.0);
    }
}

/// Remembers a fold between frames, flipping it if it `was_clicked`.
pub fn is_unfolded(ui: &Ui, name: &str, at_first: bool, was_clicked: bool) -> bool {
    let id = ui.scope_id().with(("fold", name));
    let is_open = ui.data(|data| data.get_temp(id)).unwrap_or(at_first) != was_clicked;
    if was_clicked {
        ui.data_mut(|data| data.insert_temp(id, is_open));
    }
    is_open
}

/// Quiet text that wraps, in line with the rows around it.
pub fn note(ui: &mut Ui, text: &str) {
    Frame::new().inner_margin(Margin::symmetric(5, 3)).show(ui, |ui| {
        ui.add(egui::Label::new(RichText::new(text).font(theme::SMALL).color(theme::muted())).wrap());
    });
}

/// What an empty field shows, which must not be taken for something typed.
pub fn hint(text: &str) -> RichText {
    RichText::new(text).font(theme::BODY).italics().color(theme::faint())
}

/// A message in which `backticks` mark code.
pub fn prose(text: &str, colour: Color32) -> LayoutJob {
    let plain = egui::TextFormat { valign: egui::Align::Center, ..egui::TextFormat::simple(theme::BODY, colour) };
    let code =
        egui::TextFormat { font_id: theme::CODE, color: theme::bright(), background: theme::raised(), ..plain.clone() };
    let mut job = LayoutJob::default();
    for (part, format) in text.split('`').zip([plain, code].into_iter().cycle()) {
        job.append(part, 0.0, format);
    }
    job
}

/// A backing for things that float over the arena.
pub fn card() -> Frame {
    let fill = theme::bar().gamma_multiply(0.94);
    Frame::new()
        .fill(fill)
        .stroke(Stroke::new(1.0, theme::line()))
        .corner_radius(6)
        .inner_margin(Margin::symmetric(10, 7))
}

/// What stands before a row's name.
#[derive(Clone, Copy, Default)]
pub enum Mark {
    #[default]
    None,
    Dot(Color32),
    Ring(Color32),
    Icon(Icon),
}

/// A name, with an optional mark before it, and a bar and a value after it.
#[derive(Default)]
pub struct Row<'a> {
    pub name: &'a str,
    pub mark: Mark,
    pub value: String,
    pub value_colour: Option<Color32>,
    /// The stretch of the bar to fill, each end from 0 to 1.
    pub bar: Option<([f32; 2], Color32)>,
    /// A place on the bar to put a notch.
    pub notch: Option<f32>,
    pub is_selected: bool,
    pub is_dim: bool,
    pub indent: f32,
    /// Room to leave at the right for buttons.
    pub reserved: f32,
    /// For a list that the arrow keys go through.
    pub is_skipped_by_tab: bool,
}

impl Row<'_> {
    pub fn show(self, ui: &mut Ui) -> Response {
        let sense = if self.is_skipped_by_tab { Sense::CLICK } else { Sense::click() };
        let (whole, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), sense);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(self.value.clone()),
            ..WidgetInfo::selected(Role::Button, true, self.is_selected, self.name)
        });
        if !ui.is_rect_visible(whole) {
            return response;
        }
        let painter = ui.painter();
        if self.is_selected || response.hovered() || response.has_focus() {
            painter.rect_filled(whole, 4.0, if response.hovered() { theme::hover() } else { theme::raised() });
        }
        let (left, right, y) =
            (whole.left() + 5.0 + self.indent, whole.right() - 5.0 - self.reserved, whole.center().y);
        let fade = if self.is_dim { 0.45 } else { 1.0 };
        let centre = pos2(left + 4.0, y);
        match self.mark {
            Mark::None => {}
            Mark::Dot(colour) => _ = painter.circle_filled(centre, 4.0, colour.gamma_multiply(fade)),
            Mark::Ring(colour) => _ = painter.circle_stroke(centre, 3.2, (1.4, colour.gamma_multiply(fade))),
            Mark::Icon(icon) => icon.paint(painter, centre, theme::faint()),
        }
        let left = if matches!(self.mark, Mark::None) { left } else { left + 15.0 };
        let ink = match (self.is_selected, self.is_dim) {
            (true, _) => theme::bright(),
            (false, true) => theme::muted().gamma_multiply(0.85),
            (false, false) => theme::text(),
        };
        let value = fitted(painter, &self.value, theme::CODE, self.value_colour.unwrap_or(ink), (right - left) * 0.6);
        let mut name_end = put(painter, pos2(right, y), Align2::RIGHT_CENTER, value).left() - 8.0;
        if let Some((span, colour)) = self.bar {
            let start = whole.left() + whole.width() * 0.42;
            let track = Rect::from_x_y_ranges(start..=(right - 44.0).min(name_end).max(start), y - 3.0..=y + 3.0);
            paint_bar(painter, track, span, colour.gamma_multiply(fade));
            if let Some(notch) = self.notch {
                let x = track.left() + track.width() * notch.clamp(0.0, 1.0);
                painter.vline(x, y - 5.0..=y + 5.0, (1.0, theme::bright().gamma_multiply(0.7)));
            }
            name_end = start - 6.0;
        }
        let font = if self.is_selected { theme::strong(ui.ctx(), theme::BODY.size) } else { theme::BODY };
        put(painter, pos2(left, y), Align2::LEFT_CENTER, fitted(painter, self.name, font, ink, name_end - left));
        response
    }
}

pub fn paint_bar(painter: &Painter, track: Rect, span: [f32; 2], colour: Color32) {
    painter.rect_filled(track, 2.0, theme::void());
    let [a, b] = span.map(|share| track.left() + track.width() * share.clamp(0.0, 1.0));
    if (a - b).abs() > 0.3 {
        painter.rect_filled(Rect::from_x_y_ranges(a.min(b)..=a.max(b), track.y_range()), 2.0, colour);
    }
}

/// A row for each signed score, with bars that grow either way from the middle.
pub fn signed_row<'a>(name: &'a str, score: f32, largest: f32, colour: Color32) -> Row<'a> {
    let bar = Some(([0.5, 0.5 + 0.5 * score / largest.max(1e-6)], colour));
    Row { name, mark: Mark::Dot(colour), value: steady(score), bar, notch: Some(0.5), ..Row::default() }
}

/// A button that stays lit while something is on.
pub fn toggle(ui: &mut Ui, is_on: bool, text: &str, tip: &str) -> bool {
    let ink = if is_on { theme::accent() } else { theme::muted() };
    ui.add(egui::Button::selectable(is_on, RichText::new(text).color(ink))).on_hover_text(tip).clicked()
}

pub fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(9.0, 20.0), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, theme::line()));
}

/// Gives a control that has no text of its own a name, for screen readers.
pub fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// Shows a number as a file would have it, and takes a typed one only when it is finished.
pub fn number_field(field: egui::DragValue<'_>, speed: f32) -> egui::DragValue<'_> {
    let written = |number: f64, _| crate::documents::syntax::number_text(number as f32);
    let parse = |text: &str| text.trim().parse().ok().filter(|&number: &f64| (number as f32).is_finite());
    field.speed(speed).update_while_editing(false).custom_formatter(written).custom_parser(parse)
}

/// A reason, made into a sentence.
pub fn sentence(reason: &str) -> String {
    let (first, _) = reason.split_once(' ').unwrap_or_default();
    let is_plain_word = !first.is_empty() && first.bytes().all(|byte| byte.is_ascii_lowercase());
    let text = if is_plain_word { reason[..1].to_uppercase() + &reason[1..] } else { reason.to_owned() };
    if text.ends_with(['.', '?']) { text } else { text + "." }
}

/// Shows nothing if there are no presets. Returns whether the choice changed.
pub fn choose_preset(ui: &mut Ui, name: &str, chosen: &mut Option<String>, presets: &[&str]) -> bool {
    const NONE: &str = "no preset";
    if presets.is_empty() {
        return false;
    }
    let before = chosen.clone();
    let list = egui::ComboBox::from_id_salt(name).selected_text(before.as_deref().unwrap_or(NONE)).show_ui(ui, |ui| {
        ui.selectable_value(chosen, None, NONE);
        presets.iter().for_each(|&preset| _ = ui.selectable_value(chosen, Some(preset.to_owned()), preset));
    });
    named(list.response, name);
    *chosen != before
}
