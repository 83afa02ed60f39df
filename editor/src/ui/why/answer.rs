//! The answer to "Why not?", with a button for each change that would flip it.

use egui::{Align, Button, Frame, Label, Layout, Margin, RichText, Role, ScrollArea, Ui, WidgetInfo};
use tropism::trace::Explanation;

use super::tree::{self, describe, inset};
use crate::debugger::{DebugCommand, Flip, Inquiry, Question, Verdict};
use crate::documents::{Edit, file_name};
use crate::ui::icons::Icon;
use crate::ui::widgets::{self, prose};
use crate::ui::{Desk, theme};
use crate::workbench::Command;

/// Changes shown before "Other changes" is unfolded.
const FEW: usize = 2;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, why: &Explanation, inquiry: &Inquiry) {
    let card = Frame::new().fill(theme::well()).stroke((1.0, theme::line())).corner_radius(6);
    let tallest = ui.available_height() * 0.55;
    card.outer_margin(Margin { left: 10, right: 10, top: 8, bottom: 0 }).inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        title(ui, desk, inquiry.question());
        ui.spacing_mut().interact_size.y = 16.0;
        ScrollArea::vertical().id_salt("answer").max_height(tallest).auto_shrink([false, true]).show(ui, |ui| {
            for (at, hindrance) in inquiry.hindrances().iter().enumerate() {
                inset(ui, |ui| ui.label(prose(&hindrance.text, theme::text())));
                ui.push_id(at, |ui| tree::formulas(ui, desk, why, &hindrance.formulas));
                tree::jump(ui, desk, why, "The cause is", hindrance.since);
                if let Some(place) = &hindrance.place {
                    let text = RichText::new(format!("{}, line {}", file_name(&place.file), place.line));
                    if inset(ui, |ui| ui.link(text.font(theme::SMALL))).clicked() {
                        desk.view.show_place(place);
                    }
                }
            }
            remedies(ui, desk, inquiry);
        });
    });
}

fn title(ui: &mut Ui, desk: &mut Desk<'_>, question: &Question) {
    let text = match question {
        Question::State(name) | Question::Action(name) => format!("Why not {name}?"),
        Question::Candidate { sense, value } => format!("Why is {sense} not {}?", describe(desk, value)),
    };
    let text = RichText::new(text).font(theme::strong(ui.ctx(), 13.5)).color(theme::bright());
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if Icon::Close.button(ui, "Close the answer", "").clicked() {
                desk.commands.push(Command::Debug(DebugCommand::Ask(None)));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add_space(5.0);
                ui.add(Label::new(text).truncate());
            });
        });
    });
}

fn remedies(ui: &mut Ui, desk: &mut Desk<'_>, inquiry: &Inquiry) {
    let (tried, all) = inquiry.progress();
    let (text, ink) = match inquiry.verdict() {
        Verdict::Happens => ("That is what happens in this step.".to_owned(), theme::accent()),
        Verdict::AwaitsDecision => ("Nothing needs changing.".to_owned(), theme::accent()),
        Verdict::Searching if !desk.bench.session.transport.is_paused() => {
            ("Pause to look for a change that would flip it.".to_owned(), theme::muted())
        }
        Verdict::Searching => (format!("Trying param {} of {all}…", tried + 1), theme::muted()),
        Verdict::NoSingleChange if all == 0 => ("This behaviour has no params to change.".to_owned(), theme::warning()),
        Verdict::NoSingleChange => {
            (format!("No change to a single param flips it in this step ({all} tried)."), theme::warning())
        }
        Verdict::CanFlip => {
            let (first, rest) = inquiry.flips().split_at(inquiry.flips().len().min(FEW));
            first.iter().for_each(|flip| offer(ui, desk, flip));
            if !rest.is_empty() {
                let row = widgets::Row {
                    name: "Larger changes",
                    value: rest.len().to_string(),
                    is_dim: true,
                    ..Default::default()
                };
                let node = tree::Node { row, ..Default::default() };
                node.show(ui, desk, |ui, desk| rest.iter().for_each(|flip| offer(ui, desk, flip)));
            }
            return;
        }
    };
    inset(ui, |ui| ui.label(RichText::new(text).color(ink)));
}

fn offer(ui: &mut Ui, desk: &mut Desk<'_>, flip: &Flip) {
    let Some(behaviour) = desk.bench.session.scene().and_then(|scene| desk.bench.session.focus.behaviour(scene)) else {
        return;
    };
    ui.add_space(4.0);
    Frame::new().fill(theme::panel()).corner_radius(4).inner_margin(6).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                let button = Button::new(RichText::new("Apply").color(theme::accent())).fill(theme::selected());
                let button = ui.add_enabled(!flip.is_overridden(), button);
                let label = format!("Set {} to {}", flip.param.name, flip.to);
                button.widget_info(|| WidgetInfo::labeled(Role::Button, !flip.is_overridden(), &label));
                if button.on_hover_text(format!("{label} in {}", file_name(behaviour.path()))).clicked() {
                    let (file, name) = (behaviour.path().to_owned(), flip.param.name.clone());
                    desk.commands.push(Command::Edit(Edit::SetParam { file, name, value: flip.to }));
                }
                ui.with_layout(Layout::top_down(Align::Min), |ui| {
                    ui.add(Label::new(prose(&flip.to_string(), theme::text())).wrap());
                    let caveats = [
                        (flip.is_out_of_range(), "That is outside its range."),
                        (flip.is_overridden(), "The game sets this param for this bot, so change it there."),
                    ];
                    for (_, caveat) in caveats.into_iter().filter(|it| it.0) {
                        ui.add(Label::new(RichText::new(caveat).font(theme::SMALL).color(theme::warning())).wrap());
                    }
                });
            });
        });
    });
}
