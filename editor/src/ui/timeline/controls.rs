//! The row above the strip: whose life is shown, ways to move through it, and what is kept.

use egui::{Align, ComboBox, DragValue, Label, Layout, PopupCloseBehavior, RichText, ScrollArea, TextEdit, Ui};

use super::saving::{Dialog, Job};
use super::{ask, clock};
use crate::platform::IS_WEB;
use crate::session::{Cap, Life, SessionKind, TimeCommand, Timeline};
use crate::ui::view::PageErrand;
use crate::ui::widgets::{divider, toggle};
use crate::ui::{Desk, theme};
use crate::workbench::Command;

const MEGABYTE: usize = 1_000_000;

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline) {
    ui.spacing_mut().button_padding.x = 7.0;
    bot_picker(ui, desk, timeline);
    ui.add_enabled_ui(desk.bench.session.focus.id().is_some(), |ui| {
        if toggle(ui, false, "‹ Decision", "Back to the selected bot's last decision  ([)") {
            ask(desk, TimeCommand::PreviousDecision);
        }
        if toggle(ui, false, "Decision ›", "On to the selected bot's next decision  (])") {
            ask(desk, TimeCommand::NextDecision);
        }
    });
    divider(ui);
    if toggle(ui, timeline.bookmarks().contains(&timeline.tick()), "Bookmark", "Mark this tick, or unmark it  (M)") {
        ask(desk, TimeCommand::ToggleBookmark);
    }
    if toggle(
        ui,
        timeline.is_looping(),
        "Loop",
        "Play a range over and over. Shift-drag on the timeline to pick one  (C)",
    ) {
        ask(desk, TimeCommand::ToggleLoop);
    }
    if let Some(range) = timeline.range() {
        let text = format!("{} to {}  ×", clock(timeline, range.start), clock(timeline, range.end));
        if toggle(ui, true, &text, "The range that is looped and saved. Click to clear it") {
            ask(desk, TimeCommand::SetRange(None));
        }
    }
    if desk.kept.get::<super::TimelineView>().zoom.is_zoomed()
        && toggle(ui, false, "Show all", "Fit the whole past on the timeline")
    {
        desk.kept.get::<super::TimelineView>().zoom.fit();
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        recording_menu(ui, desk);
        memory_menu(ui, desk, timeline);
        divider(ui);
        let end_name = if timeline.kind() == SessionKind::Recording { "To the end" } else { "To the present" };
        if timeline.is_in_past() && toggle(ui, false, end_name, "Go to the last tick  (End)") {
            ask(desk, TimeCommand::Seek(u64::MAX));
        }
        status(ui, desk, timeline);
    });
}

/// Every bot that the timeline holds. Choosing one that is not here goes to where it is.
fn bot_picker(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline) {
    let (focus, now) = (&desk.bench.session.focus, timeline.tick());
    let menu =
        ComboBox::from_id_salt("bot").width(150.0).truncate().selected_text(focus.name().unwrap_or("Choose a bot"));
    let menu = menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        ui.set_min_width(250.0);
        let filter = &mut desk.kept.get::<super::TimelineView>().bot_filter;
        ui.add(TextEdit::singleline(filter).hint_text(crate::ui::widgets::hint("Find by name or id, or type “gone”")));
        let title = |id: u64, life: &Life| match life.ticks() {
            ticks if ticks.end <= now => format!("{} #{id}, gone at {}", life.kind, clock(timeline, ticks.end)),
            ticks if ticks.start > now => format!("{} #{id}, comes at {}", life.kind, clock(timeline, ticks.start)),
            _ => format!("{} #{id}", life.kind),
        };
        let all = timeline.lives().iter().map(|(&id, life)| (id, life.ticks(), title(id, life)));
        let mut bots: Vec<_> = all.filter(|bot| bot.2.to_lowercase().contains(&filter.trim().to_lowercase())).collect();
        bots.sort_by_key(|(_, ticks, _)| ticks.start.saturating_sub(now).max((now + 1).saturating_sub(ticks.end)));
        ScrollArea::vertical().max_height(300.0).auto_shrink([false, true]).show_rows(
            ui,
            24.0,
            bots.len(),
            |ui, rows| {
                for (bot, ticks, title) in &bots[rows] {
                    let ink = if ticks.contains(&now) { theme::text() } else { theme::faint() };
                    if ui.selectable_label(focus.id() == Some(*bot), RichText::new(title).color(ink)).clicked() {
                        desk.commands.push(match ticks.contains(&now) {
                            true => Command::Select(Some(*bot)),
                            false => Command::Time(TimeCommand::Visit {
                                tick: now.min(ticks.end.saturating_sub(1)).max(ticks.start),
                                bot: *bot,
                            }),
                        });
                        ui.close();
                    }
                }
            },
        );
    });
    menu.response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::ComboBox, true, "Bots, living and dead"));
    menu.response.on_hover_text("Every bot on the timeline, living or dead");
}

fn memory_menu(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline) {
    let used = timeline.byte_len() as f64 / MEGABYTE as f64;
    let title = RichText::new(format!("{used:.1} of {} MB", timeline.cap().bytes / MEGABYTE)).color(theme::muted());
    let button =
        ui.add(egui::Button::selectable(false, title)).on_hover_text("The memory that the past takes, and its cap");
    egui::Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        ui.set_width(250.0);
        ui.label("Everything is recorded. Beyond either cap, the oldest part is forgotten.");
        let Cap { bytes, minutes } = timeline.cap();
        if let Some(megabytes) = cap_field(ui, "Memory", " MB", (bytes / MEGABYTE) as u32) {
            ask(desk, TimeCommand::SetCap(Cap { bytes: (megabytes as usize).saturating_mul(MEGABYTE), minutes }));
        }
        if let Some(minutes) = cap_field(ui, "Game time", " min", minutes) {
            ask(desk, TimeCommand::SetCap(Cap { bytes, minutes }));
        }
    });
}

/// Gives a new figure only once it is settled: dragging past a low one must not cost the past.
fn cap_field(ui: &mut Ui, name: &str, unit: &str, now: u32) -> Option<u32> {
    let id = ui.scope_id().with(name);
    let mut figure = ui.data_mut(|data| data.remove_temp(id)).unwrap_or(now);
    let row = ui.horizontal(|ui| {
        let label = ui.label(name);
        let field = DragValue::new(&mut figure).range(1..=100_000).suffix(unit).update_while_editing(false);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.add(field).labelled_by(label.id).dragged()).inner
    });
    if row.inner {
        ui.data_mut(|data| data.insert_temp(id, figure));
    }
    (!row.inner && figure != now).then_some(figure)
}

fn recording_menu(ui: &mut Ui, desk: &mut Desk<'_>) {
    let button = ui.add(egui::Button::selectable(false, RichText::new("Recording").color(theme::muted())));
    egui::Popup::menu(&button).show(|ui| {
        for job in [Job::Save, Job::Gif, Job::Open] {
            match ui.button(format!("{}…", job.title())).clicked() {
                true if IS_WEB && job == Job::Open => desk.view.page_errand = Some(PageErrand::Open),
                true => desk.kept.get::<super::TimelineView>().dialog = Some(Dialog::new(job, desk.bench)),
                false => {}
            }
        }
        ui.separator();
        let again = ui.add_enabled(
            desk.bench.session.timeline().is_some_and(Timeline::is_in_past),
            egui::Button::new("Simulate again from here"),
        );
        if again.on_hover_text("A what-if with no change, to check that the future repeats").clicked() {
            ask(desk, TimeCommand::Resimulate);
        }
    });
}

/// Whatever is under way, or else what is wrong, or else what can be done here.
fn status(ui: &mut Ui, desk: &mut Desk<'_>, timeline: &Timeline) {
    let percent = |share: f32| format!("{:.0}%", 100.0 * share);
    let (held, extent) = (timeline.ticks(), timeline.extent());
    let (text, colour) =
        if let Some(progress) = desk.kept.get::<super::TimelineView>().film.as_ref().map(|film| film.progress()) {
            if ui.button("Cancel").clicked() {
                desk.kept.get::<super::TimelineView>().film = None;
            }
            (format!("Making the GIF: {}", percent(progress)), theme::accent())
        } else if let Some(progress) = desk.bench.session.saving_progress() {
            (format!("Saving: {}", percent(progress)), theme::accent())
        } else if timeline.is_loading() && !timeline.is_live() && timeline.what_if().is_none() {
            let share = (held.end - held.start) as f32 / (extent.end - extent.start).max(1) as f32;
            (format!("Reading the recording: {}", percent(share)), theme::accent())
        } else if !desk.bench.session.log.warnings().is_empty() {
            (desk.bench.session.log.warnings().join(". "), theme::warning())
        } else if timeline.is_in_past() && timeline.what_if().is_none() && !desk.bench.follows_game() {
            ("In the past: change a param or a file to see another future".to_owned(), theme::faint())
        } else {
            return;
        };
    ui.add_space(6.0);
    ui.add(Label::new(RichText::new(text).font(theme::SMALL).color(colour)).truncate());
}
