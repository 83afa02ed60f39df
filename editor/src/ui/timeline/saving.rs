//! Asking where a recording or a GIF should go, or which recording to open.

use std::ops::Range;
use std::path::PathBuf;

use egui::{Align, Button, Context, Key, Layout, RichText, TextEdit};

use super::filming::Film;
use super::{ask, clock};
use crate::documents::file_stem;
use crate::platform::disk;
use crate::session::{RECORDING_EXTENSION, TimeCommand, Timeline};
use crate::ui::view::Departure;
use crate::ui::{Desk, theme};
use crate::workbench::Workbench;

/// With no range picked, a GIF is of this much before the playhead.
const GIF_SECONDS: f32 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Save,
    Gif,
    Open,
}

impl Job {
    pub fn title(self) -> &'static str {
        match self {
            Self::Save => "Save the recording",
            Self::Gif => "Save as a GIF",
            Self::Open => "Open a recording",
        }
    }

    fn extension(self) -> &'static str {
        if self == Self::Gif { "gif" } else { RECORDING_EXTENSION }
    }
}

pub struct Dialog {
    job: Job,
    path: String,
    is_new: bool,
}

impl Dialog {
    pub fn new(job: Job, bench: &Workbench) -> Self {
        let folder = disk::folder_for_output(bench.documents.project().root());
        let stem = bench.session.scene().map_or("run", |scene| file_stem(scene.arena().path()));
        let mut names = (1..10_000).map(|number| folder.join(format!("{stem}-{number}.{}", job.extension())));
        let path = if job == Job::Open { None } else { names.find(|path| !disk::is_taken(path)) };
        Self { job, path: path.unwrap_or(folder.join("")).display().to_string(), is_new: true }
    }

    /// What is saved always gets its own extension, so it cannot take the place of a behaviour.
    fn file(&self) -> PathBuf {
        let path = PathBuf::from(self.path.trim());
        let is_right = self.job == Job::Open || path.extension().is_some_and(|it| it == self.job.extension());
        if is_right { path } else { path.with_added_extension(self.job.extension()) }
    }

    fn ticks(&self, timeline: &Timeline) -> Range<u64> {
        let (held, length) = (timeline.ticks(), (GIF_SECONDS / timeline.scene().dt()).round() as u64);
        let start = timeline.tick().saturating_sub(length).max(held.start);
        let ticks = timeline.range().unwrap_or(if self.job == Job::Gif { start..start + length } else { held.clone() });
        ticks.start.min(held.end)..ticks.end.min(held.end)
    }

    fn description(&self, timeline: &Timeline) -> String {
        let ticks = self.ticks(timeline);
        let stretch = format!("From {} to {}", clock(timeline, ticks.start), clock(timeline, ticks.end));
        let hint = if timeline.range().is_none() { " Shift-drag on the timeline to pick another range." } else { "" };
        match self.job {
            Job::Save => format!("{stretch}, with every source that it ran.{hint}"),
            Job::Gif => format!("{stretch}, as the arena is shown now and at the present speed.{hint}"),
            Job::Open => "It takes the place of what is open now.".to_owned(),
        }
    }
}

pub fn show(ctx: &Context, desk: &mut Desk<'_>, timeline: &Timeline) {
    let Some(mut dialog) = desk.kept.get::<super::TimelineView>().dialog.take() else { return };
    let (mut is_confirmed, mut is_cancelled) = (false, false);
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20);
    let modal = egui::Modal::new(egui::Id::unique("recording file")).frame(frame).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 10.0;
        ui.label(RichText::new(dialog.job.title()).font(theme::strong(ctx, 15.0)).color(theme::bright()));
        ui.label(RichText::new(dialog.description(timeline)).color(theme::muted()));
        let field = ui.horizontal(|ui| {
            let label = ui.label("File");
            ui.add(TextEdit::singleline(&mut dialog.path).desired_width(f32::INFINITY)).labelled_by(label.id)
        });
        if std::mem::take(&mut dialog.is_new) {
            field.inner.request_focus();
        }
        let (verb, is_ready) = match (dialog.job, disk::is_file(&dialog.file())) {
            (Job::Open, exists) => ("Open", exists),
            (_, true) => ("Replace", true),
            (_, false) => ("Save", !dialog.path.trim().is_empty()),
        };
        ui.allocate_ui_with_layout(
            egui::vec2(ui.available_width(), 24.0),
            Layout::right_to_left(Align::Center),
            |ui| {
                let is_entered = field.inner.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
                let button = Button::new(RichText::new(verb).color(theme::floor())).fill(theme::accent());
                is_confirmed =
                    ui.add_enabled(is_ready, button).clicked() || is_entered && is_ready && verb != "Replace";
                is_cancelled = ui.button("Cancel").clicked();
            },
        );
    });
    match dialog.job {
        _ if is_cancelled || modal.should_close() => {}
        _ if !is_confirmed => desk.kept.get::<super::TimelineView>().dialog = Some(dialog),
        Job::Save => ask(desk, TimeCommand::Save(dialog.file())),
        Job::Open => desk.view.departure = Some(Departure::Open(Some(dialog.file()))),
        Job::Gif => {
            match Film::new(dialog.file(), dialog.ticks(timeline), timeline, desk.bench.session.transport.speed()) {
                Ok(film) => desk.kept.get::<super::TimelineView>().film = Some(film),
                Err(cause) => ask(desk, TimeCommand::Report(Err(cause))),
            }
        }
    }
}
