//! The link to a running game: its panel, and its corner of the bottom bar.

use egui::{Button, Label, RichText, TextEdit, Ui};
use tropism_link::DEFAULT_ADDRESS;

use super::settings::home;
use super::widgets::{divider, panel_body, prose};
use super::{Desk, theme};
use crate::documents::{FileKind, file_name};
use crate::session::{GameLink, LinkCommand, Listening, parse_address};
use crate::workbench::{Command, Workbench};

pub const TITLE: &str = "Game link";

const INTRODUCTION: &str = "Watch and tune the bots of your own game while it runs. Its development build connects to \
                            the editor, and takes the arena's place.";
const HOW_TO_CONNECT: &str = "Start the game with this key: in the environment variable `TROPISM_LINK`, or as the \
                              second argument of its `Link`. The key stays the same from day to day.";
const OPEN_TO_OTHERS: &str = "Other machines can reach this address, and the link is not encrypted.";

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    panel_body(ui, "link", |ui| {
        ui.spacing_mut().item_spacing = egui::vec2(8.0, 7.0);
        ui.spacing_mut().interact_size.y = 22.0;
        match desk.bench.link.as_ref() {
            Some(link) => listening(ui, desk, link),
            None => off(ui, desk),
        }
    });
}

fn ask(desk: &mut Desk<'_>, command: LinkCommand) {
    desk.commands.push(Command::Link(command));
}

fn off(ui: &mut Ui, desk: &mut Desk<'_>) {
    ui.label(prose(INTRODUCTION, theme::muted()));
    let id = ui.scope_id().with("address");
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| DEFAULT_ADDRESS.to_owned());
    let address = parse_address(&text);
    ui.horizontal(|ui| {
        let label = ui.label(RichText::new("Address").color(theme::faint()));
        ui.add(TextEdit::singleline(&mut text).font(theme::CODE).desired_width(150.0)).labelled_by(label.id);
        let listen = Button::new(RichText::new("Listen for a game").color(theme::floor())).fill(theme::accent());
        if let (true, Ok(address)) = (ui.add_enabled(address.is_ok(), listen).clicked(), address.clone()) {
            ask(desk, LinkCommand::Listen(Listening { address, origins: Vec::new(), home: home() }));
        }
    });
    ui.data_mut(|data| data.insert_temp(id, text));
    match address {
        Ok(address) if address.ip().is_loopback() => {}
        Ok(_) => _ = ui.label(prose(OPEN_TO_OTHERS, theme::warning())),
        Err(cause) => _ = ui.label(prose(&super::widgets::sentence(&cause), theme::error())),
    }
}

fn listening(ui: &mut Ui, desk: &mut Desk<'_>, link: &GameLink) {
    ui.horizontal_wrapped(|ui| {
        let (text, colour) = match link.game() {
            Some(game) => (format!("{game} is linked"), theme::accent()),
            None => (format!("Waiting for a game on {}", link.address()), theme::bright()),
        };
        ui.label(RichText::new(text).font(theme::strong(ui.ctx(), 13.0)).color(colour));
        if ui.button("Stop listening").on_hover_text("Let the game go, and go back to the project").clicked() {
            ask(desk, LinkCommand::Stop);
        }
        let mut pauses = link.pauses_game();
        let tip = "Ask the game to wait while the editor is paused or in the past. The game may ignore that";
        if ui.checkbox(&mut pauses, "Pause the game too").on_hover_text(tip).changed() {
            ask(desk, LinkCommand::SetPausesGame(pauses));
        }
    });
    if let Some(trouble) = link.trouble() {
        ui.label(prose(trouble, theme::warning()));
    }
    if !link.address().ip().is_loopback() {
        ui.label(prose(OPEN_TO_OTHERS, theme::warning()));
    }
    if link.game().is_some() && link.is_shown() {
        return files(ui, desk.bench);
    }
    ui.label(prose(HOW_TO_CONNECT, theme::muted()));
    ui.horizontal_wrapped(|ui| {
        ui.add(Label::new(RichText::new(link.key()).font(theme::CODE).color(theme::bright())).selectable(true));
        if ui.button("Copy the key").clicked() {
            ui.ctx().copy_text(link.key().to_owned());
        }
    });
}

fn files(ui: &mut Ui, bench: &Workbench) {
    let meaning =
        "A save or a slider changes the running game. In the past it is a what-if, and is sent if you keep it.";
    ui.label(prose(meaning, theme::muted()));
    let strays = strays(bench);
    if !strays.is_empty() {
        let text =
            format!("No file in this project matches {}, so those are the game's own copies.", strays.join(", "));
        ui.label(prose(&text, theme::warning()));
    }
}

/// The game's behaviours that have no file in the project.
fn strays(bench: &Workbench) -> Vec<&str> {
    let paths = bench.documents.library().files(FileKind::Behaviour).map(|(path, _)| path);
    paths.filter(|path| bench.documents.project().locate(path).is_none()).map(file_name).collect()
}

/// Whether a game is shown and the panel has no warning, so that it can give its room to the arena.
pub fn is_all_well(bench: &Workbench) -> bool {
    bench.link.as_ref().is_some_and(|link| link.is_shown() && link.trouble().is_none()) && strays(bench).is_empty()
}

/// Nothing, unless the editor is listening.
pub fn status(ui: &mut Ui, desk: &mut Desk<'_>) {
    let Some(link) = desk.bench.link.as_ref() else { return };
    divider(ui);
    let (text, colour) = match link.game() {
        None if link.is_shown() => ("Game gone", theme::warning()),
        None => ("Listening", theme::muted()),
        Some(_) if link.holds_game(&desk.bench.session) => ("Game asked to wait", theme::warning()),
        Some(_) if desk.bench.follows_game() && !desk.bench.session.transport.is_paused() => ("Live", theme::accent()),
        Some(_) => ("Game running", theme::muted()),
    };
    if ui.add(Button::selectable(false, RichText::new(text).color(colour))).on_hover_text(TITLE).clicked() {
        desk.view.toggle_panel(TITLE);
    }
    let is_trying = desk.bench.session.timeline().is_some_and(|timeline| timeline.what_if().is_some());
    let is_behind = link.is_shown() && link.game().is_some() && !desk.bench.follows_game() && !is_trying;
    if is_behind && ui.button("Go live").on_hover_text("Jump to the game's present, and let it run").clicked() {
        ask(desk, LinkCommand::GoLive);
    }
}
