//! Shortcuts, and the controls of the arena's player.

use egui::{Context, Key, Modifiers, RichText, Ui};
use tropism_sandbox::PlayerInput;

use super::timeline::ask;
use super::view::Arrows;
use super::{Desk, theme};
use crate::session::TimeCommand;
use crate::workbench::{Command, Workbench};

struct Shortcut {
    keys: &'static [Key],
    written: &'static str,
    does: &'static str,
    act: fn(&mut Desk<'_>),
}

const fn shortcut(keys: &'static [Key], written: &'static str, does: &'static str, act: fn(&mut Desk<'_>)) -> Shortcut {
    Shortcut { keys, written, does, act }
}

/// None of these is a key that an arena may bind, or that moves the player.
const SHORTCUTS: &[Shortcut] = &[
    shortcut(&[Key::Space], "Space", "Play or pause", |desk| desk.commands.push(Command::TogglePause)),
    shortcut(&[Key::Period], ".", "Step forward", |desk| desk.commands.push(Command::StepForward)),
    shortcut(&[Key::Comma], ",", "Step back", |desk| desk.commands.push(Command::StepBack)),
    shortcut(&[Key::CloseBracket], "]", "Next decision", |desk| ask(desk, TimeCommand::NextDecision)),
    shortcut(&[Key::OpenBracket], "[", "Last decision", |desk| ask(desk, TimeCommand::PreviousDecision)),
    shortcut(&[Key::End], "End", "Go to the present", |desk| ask(desk, TimeCommand::Seek(u64::MAX))),
    shortcut(&[Key::M], "M", "Bookmark this tick", |desk| ask(desk, TimeCommand::ToggleBookmark)),
    shortcut(&[Key::C], "C", "Loop a range", |desk| ask(desk, TimeCommand::ToggleLoop)),
    shortcut(&[Key::Plus, Key::Equals], "+", "Faster", |desk| {
        desk.commands.push(Command::SetSpeed(desk.bench.session.transport.faster()));
    }),
    shortcut(&[Key::Minus], "-", "Slower", |desk| {
        desk.commands.push(Command::SetSpeed(desk.bench.session.transport.slower()));
    }),
    shortcut(&[Key::R], "R", "Restart with the same seed", |desk| restart(desk, 0)),
    shortcut(&[Key::N], "N", "Restart with the next seed", |desk| restart(desk, 1)),
    shortcut(&[Key::B], "B", "Select the next bot", |desk| desk.commands.push(Command::SelectNextBot)),
    shortcut(&[Key::F], "F", "Follow the selected bot", |desk| desk.view.camera.toggle_follow()),
    shortcut(&[Key::Z, Key::Home], "Z", "Fit the arena in view", |desk| desk.view.camera.fit()),
    shortcut(&[Key::V], "V", "Arrows: selected, all or off", |desk| {
        desk.view.shown.arrows = match desk.view.shown.arrows {
            Arrows::Selected => Arrows::All,
            Arrows::All => Arrows::Off,
            Arrows::Off => Arrows::Selected,
        };
    }),
    shortcut(&[Key::H], "H", "Next heatmap", |desk| desk.view.next_heat(desk.bench)),
    shortcut(&[Key::P], "P", "Play as the player", |desk| {
        desk.commands.push(Command::SetPlaying(!desk.bench.session.is_playing()));
    }),
    shortcut(&[Key::Escape], "Esc", "Stop playing, or close the drawer", |desk| {
        match desk.bench.session.is_playing() {
            true => desk.commands.push(Command::SetPlaying(false)),
            false => desk.view.docking.wants_drawer_closed = true,
        }
    }),
    shortcut(&[Key::F1, Key::Questionmark], "F1", "This list", |desk| desk.view.is_help_open ^= true),
];

const OTHER_CONTROLS: [(&str, &str); 9] = [
    ("Click", "Select a bot"),
    ("Double-click", "Follow it"),
    ("Drag", "Pan (middle button while playing)"),
    ("Wheel", "Zoom"),
    ("Ctrl+Space", "Complete a name in the text"),
    ("F12, Ctrl+click", "Go to a name's definition"),
    ("Ctrl + - 0", "Interface larger, smaller, as at first"),
    ("Esc while dragging", "Put it back"),
    ("WASD, arrows", "Move the player while playing"),
];

pub fn restart(desk: &mut Desk<'_>, seeds_on: u64) {
    desk.commands.extend(desk.bench.session.scene().map(|scene| Command::Restart(scene.seed().wrapping_add(seeds_on))));
}

pub fn shortcuts(ui: &Ui, desk: &mut Desk<'_>) {
    // Escape takes the focus from the text before it gets here, and should do no more than that.
    let is_busy = std::mem::take(&mut desk.kept.get::<super::text::Text>().had_focus)
        || desk.dialog.is_some()
        || desk.bench.documents.drag().is_some();
    if is_busy || ui.ctx().text_edit_focused() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    // The list of keys needs Escape to close itself.
    let is_help_open = desk.view.is_help_open;
    for shortcut in SHORTCUTS.iter().filter(|it| !(is_help_open && it.keys == [Key::Escape])) {
        for &key in shortcut.keys {
            for _ in 0..ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) {
                (shortcut.act)(desk);
            }
        }
    }
}

/// `aim` is the point of the arena under the pointer, if it is over the arena.
pub fn player_input(ui: &Ui, bench: &Workbench, aim: Option<[f32; 2]>) -> PlayerInput {
    let mut player = PlayerInput { aim, ..PlayerInput::default() };
    let Some(scene) = bench.session.scene().filter(|_| !ui.ctx().text_edit_focused()) else { return player };
    ui.input(|input| {
        let is_down = |key: Key| input.key_down(key) || input.key_pressed(key);
        let is_held =
            |button| aim.is_some() && (input.pointer.button_down(button) || input.pointer.button_pressed(button));
        let push = |keys: [Key; 2]| f32::from(keys.into_iter().any(is_down));
        player.movement = [
            push([Key::D, Key::ArrowRight]) - push([Key::A, Key::ArrowLeft]),
            push([Key::S, Key::ArrowDown]) - push([Key::W, Key::ArrowUp]),
        ];
        for (index, control) in scene.arena().controls().iter().enumerate() {
            let is_pressed = match control.key.as_str() {
                "Shift" => input.modifiers.shift,
                "MouseLeft" => is_held(egui::PointerButton::Primary),
                "MouseRight" => is_held(egui::PointerButton::Secondary),
                letter => Key::from_name(letter).is_some_and(is_down),
            };
            if is_pressed {
                player.press(index);
            }
        }
    });
    player
}

pub fn help(ctx: &Context, desk: &mut Desk<'_>) {
    if !desk.view.is_help_open {
        return;
    }
    let frame = egui::Frame::popup(&ctx.global_style()).inner_margin(20);
    let modal = egui::Modal::new(egui::Id::unique("keys")).frame(frame).show(ctx, |ui| {
        ui.label(RichText::new("Keys and mouse").font(theme::strong(ctx, 15.0)).color(theme::bright()));
        ui.add_space(8.0);
        egui::Grid::new("keys").spacing([24.0, 3.0]).min_row_height(18.0).show(ui, |ui| {
            let plain = SHORTCUTS.iter().map(|it| (it.written, it.does)).chain(OTHER_CONTROLS);
            let menus = super::shell::menus::ITEMS
                .iter()
                .map(|it| (ctx.format_shortcut(&it.keys), it.name.trim_end_matches('…')));
            let rows: Vec<_> = plain.map(|(keys, does)| (keys.to_owned(), does)).chain(menus).collect();
            let (left, right) = rows.split_at(rows.len().div_ceil(2));
            for (index, first) in left.iter().enumerate() {
                for (keys, does) in [first].into_iter().chain(right.get(index)) {
                    ui.label(RichText::new(keys).font(theme::CODE).color(theme::accent()));
                    ui.label(*does);
                }
                ui.end_row();
            }
        });
    });
    desk.view.is_help_open = !modal.should_close();
}
