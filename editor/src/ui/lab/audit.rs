//! Auditing the level, and the list of what was found.

use egui::{Color32, ProgressBar, Ui};

use super::{ask, form};
use crate::lab::{Audit, LabCommand, Trouble, is_made_up};
use crate::ui::tabs::{ARENA, AUDIT};
use crate::ui::widgets::{self, Mark, Row};
use crate::ui::{Desk, theme};

#[derive(Default)]
pub struct Form {
    kind: String,
}

pub fn colour(trouble: Trouble) -> Color32 {
    match trouble {
        Trouble::Unreachable => theme::error(),
        Trouble::Sticks => theme::warning(),
        Trouble::Jams => theme::builtin(),
    }
}

/// The last audit, while its level is shown.
pub fn shown<'a>(desk: &Desk<'a>) -> Option<&'a Audit> {
    let (audit, open) = (desk.bench.lab.audit.result.as_ref()?.as_ref().ok()?, desk.bench.documents.arena_path()?);
    (open == audit.arena || open == audit.scene().arena().path()).then_some(audit)
}

/// The open arena, or while one of an audit's trips is shown, the one that it was of.
fn arena<'a>(desk: &Desk<'a>) -> Option<&'a tropism_sandbox::Arena> {
    let path = shown(desk).map(|audit| audit.arena.as_str()).or(desk.bench.documents.arena_path());
    desk.bench.documents.library().arena(path.filter(|path| !is_made_up(path))?)
}

/// With the kind that was chosen, or else that of the selected bot.
pub fn start(desk: &mut Desk<'_>) {
    desk.view.open_panel(AUDIT);
    if let Some((arena, kind)) = arena(desk).zip(kind(desk)) {
        ask(desk, LabCommand::Audit { arena: arena.path().to_owned(), kind });
    }
}

fn kind(desk: &mut Desk<'_>) -> Option<String> {
    let (session, kinds) = (&desk.bench.session, Vec::from_iter(arena(desk)?.bot_kinds().map(|kind| kind.name)));
    let selected =
        session.scene().zip(session.focus.id()).and_then(|(scene, id)| scene.body(id)).map(|body| body.kind());
    let wanted = [Some(desk.kept.get::<Form>().kind.as_str()), selected, kinds.first().copied()];
    wanted.into_iter().flatten().find(|kind| kinds.contains(kind)).map(str::to_owned)
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let task = &desk.bench.lab.audit;
    widgets::panel_body(ui, "audit", |ui| {
        let Some((arena, mut kind)) = arena(desk).zip(kind(desk)) else {
            return widgets::note(ui, "An audit needs an arena file that has a bot in it.");
        };
        ui.spacing_mut().interact_size.y = 24.0;
        ui.horizontal(|ui| {
            form::quiet(ui, "Send");
            if form::choose(ui, "Kind to send", &mut kind, &form::plainly(arena.bot_kinds().map(|kind| kind.name))) {
                desk.kept.get::<Form>().kind = kind;
            }
            form::quiet(ui, "all over the level");
            if let Some((done, total)) = task.crew().map(|crew| crew.progress()) {
                if ui.button("Stop").clicked() {
                    ask(desk, LabCommand::DismissAudit);
                }
                let bar = ProgressBar::new(done as f32 / total.max(1) as f32);
                ui.add(bar.desired_width(160.0).desired_height(8.0).fill(theme::accent()));
            } else if ui.add(egui::Button::new("Start the audit").fill(theme::selected())).clicked() {
                start(desk);
            }
            if let Some(audit) = shown(desk) {
                let is_away = desk.bench.documents.arena_path() != Some(&audit.arena);
                if is_away && ui.button("Back to the game").clicked() {
                    desk.commands.push(crate::workbench::Command::Open(audit.arena.clone()));
                } else if !is_away && ui.button("Clear").clicked() {
                    ask(desk, LabCommand::DismissAudit);
                }
            }
        });
        ui.spacing_mut().interact_size.y = 16.0;
        match (&task.result, shown(desk)) {
            (Some(Err(reason)), _) => form::complain(ui, reason),
            (_, Some(audit)) => marks(ui, desk, audit),
            _ => widgets::note(ui, "It marks where that bot sticks, cannot reach, or jams with others of its kind."),
        }
    });
}

fn marks(ui: &mut Ui, desk: &mut Desk<'_>, audit: &Audit) {
    let verdict = if audit.marks.is_empty() { "It never sticks or jams." } else { "Click a mark to watch it happen." };
    widgets::note(ui, &format!("{} {verdict}", audit.summary()));
    for (index, mark) in audit.marks.iter().enumerate() {
        let name = format!(
            "{}. It {} ({:.0}, {:.0}): {}",
            index + 1,
            mark.trouble.name(),
            mark.at[0],
            mark.at[1],
            mark.detail
        );
        if (Row { name: &name, mark: Mark::Dot(colour(mark.trouble)), value: mark.counted(), ..Row::default() })
            .show(ui)
            .clicked()
        {
            open(desk, index);
        }
    }
}

pub fn open(desk: &mut Desk<'_>, mark: usize) {
    ask(desk, LabCommand::OpenMark(mark));
    desk.view.open_panel(ARENA);
}
