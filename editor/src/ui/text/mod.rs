//! The text editor.

mod colours;
mod completion;
mod finding;
mod margins;
mod past;

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::text_edit::TextEditState;
use egui::{Align, Context, Event, Frame, Id, Key, Label, Layout, Margin, Rect, RichText, ScrollArea, TextEdit, Ui};
use tropism_text::Span;

pub use colours::coloured;
pub use finding::has_focus as is_finding;

use super::widgets::{self, toggle};
use super::{Desk, theme};
use crate::documents::syntax::{self, Splice};
use crate::documents::{FileCommand, FileKind};
use crate::platform::IS_WEB;
use crate::workbench::Command;

/// Laying out more at each key would stall the window.
const MAX_BYTES: usize = 200_000;

/// What the text editor keeps between frames.
#[derive(Default)]
pub struct Text {
    /// Without one, it follows the selected bot.
    pinned: Option<String>,
    /// The line that was asked for, and whether it has been scrolled to.
    marked: Option<(u32, bool)>,
    /// The path and text of the last frame.
    last: (String, String),
    /// Whether to show the present text at a tick that had another.
    prefers_present: bool,
    pub had_focus: bool,
    /// The room that it had in the last frame.
    height: f32,
    colours: colours::Colours,
    completion: completion::Popup,
    finder: finding::Finder,
    wants_finder: bool,
    /// A definition that was gone to, which is selected once its file is shown.
    definition: Option<Span>,
}

fn id() -> Id {
    Id::unique("text editor")
}

pub fn has_focus(ctx: &Context) -> bool {
    ctx.memory(|memory| memory.has_focus(id()))
}

pub fn find(desk: &mut Desk<'_>) {
    desk.kept.get::<Text>().wants_finder = true;
    desk.view.open_panel(super::tabs::TEXT);
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    if let Some((path, line)) = desk.view.line_to_show.take() {
        let text = desk.kept.get::<Text>();
        (text.pinned, text.marked) = (Some(path), line.map(|line| (line, false)));
    }
    let bench = desk.bench;
    let followed = desk.behaviour().map(|it| it.path()).or(bench.documents.arena_path());
    let Some(path) = desk.kept.get::<Text>().pinned.clone().or(followed.map(str::to_owned)) else {
        return widgets::panel_body(ui, "no text", |ui| widgets::note(ui, "Double-click a file to edit it."));
    };
    Frame::new().inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| ui.horizontal(|ui| header(ui, desk, &path)));
    if past::show(ui, desk, &path) {
        return;
    }
    match bench.documents.text(&path) {
        Some(text) if text.len() <= MAX_BYTES => body(ui, desk, &path, syntax::for_typing(text)),
        Some(_) => widgets::note(ui, "This file is too long to edit here. Saves from any other editor still load."),
        None => widgets::note(ui, "This file cannot be read."),
    }
}

fn header(ui: &mut Ui, desk: &mut Desk<'_>, path: &str) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        desk.view.docking.is_text_enlarged ^=
            toggle(ui, desk.view.docking.is_text_enlarged, "Enlarge", "Give the text most of the window");
        if toggle(ui, desk.kept.get::<Text>().finder.is_open, "Find", "Find and replace") {
            let state = desk.kept.get::<Text>();
            (state.wants_finder, state.finder.is_open) = (!state.finder.is_open, false);
        }
        let is_following = desk.kept.get::<Text>().pinned.is_none();
        if toggle(ui, is_following, "Follow the bot", "Show the file of whichever bot is selected") {
            (desk.kept.get::<Text>().pinned, desk.kept.get::<Text>().marked) =
                (is_following.then(|| path.to_owned()), None);
        }
        if let Some(file) = desk.bench.documents.project().locate(path).filter(|_| !IS_WEB)
            && toggle(ui, false, "Copy path", "A click on a line number opens it in your own text editor")
        {
            ui.ctx().copy_text(file.display().to_string());
        }
        let is_unsaved = desk.bench.documents.draft(path).is_some();
        if is_unsaved && toggle(ui, false, "Revert", "Go back to the saved text") {
            desk.commands.push(Command::File(FileCommand::Discard(path.to_owned())));
        }
        if is_unsaved
            && ui.button("Save").on_hover_text("What you type runs at once, and is written when you save").clicked()
        {
            super::dialogs::save(desk);
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(RichText::new(path).font(theme::CODE).color(theme::text())).truncate());
            if is_unsaved {
                ui.label(RichText::new("unsaved").font(theme::SMALL).color(theme::warning()));
            }
        });
    });
}

fn body(ui: &mut Ui, desk: &mut Desk<'_>, path: &str, mut text: String) {
    let (bench, state) = (desk.bench, desk.kept.get::<Text>());
    let problems: Vec<_> = bench.documents.library().problems().iter().filter(|it| it.place.file == path).collect();
    let jump = (state.last.0 == path && state.last.1 != text && has_focus(ui.ctx())).then(|| {
        // An undo or a slider has changed it, so the caret goes to see.
        let change = Splice::between(&state.last.1, &text);
        change.bytes.start + change.text.len()
    });
    let before = text.clone();
    if std::mem::take(&mut state.wants_finder) {
        state.finder.open(&text, selection(ui.ctx(), &text).unwrap_or_default());
    }
    let found = state.finder.show(ui, &mut text, bench.documents.is_editable(path));
    margins::first_problem(ui, &problems, state);
    let whole = ui.available_rect_before_wrap();
    ui.painter().rect_filled(whole, 0.0, theme::well());
    let live = crate::debugger::live_values(&bench.session, &bench.documents, path);
    let margins = margins::Margins::within(
        whole,
        bench.documents.library().file(path).is_some_and(|it| it.kind == FileKind::Behaviour),
    );

    let mut moved = jump.inspect(|&at| set_caret(ui.ctx(), &text, at));
    let definition = state.definition.take_if(|span| span.file().path() == path).map(|span| as_typed(&span));
    if definition.is_some() || found.is_closed {
        definition.or(found.present.clone()).into_iter().for_each(|bytes| select(ui.ctx(), id(), &text, bytes));
        ui.memory_mut(|memory| memory.request_focus(id()));
    }
    moved = found.present.as_ref().filter(|_| found.has_moved).map(|bytes| bytes.start).or(moved);
    if has_focus(ui.ctx()) {
        moved = state.completion.take_keys(ui, &mut text).inspect(|&at| set_caret(ui.ctx(), &text, at)).or(moved);
        indent_as_typed(ui, &text);
    }
    // The line that reports a problem must not cover the line that is being typed.
    let has_shrunk = std::mem::replace(&mut state.height, whole.height()) > whole.height() && has_focus(ui.ctx());
    let area = ScrollArea::both().id_salt(path).auto_shrink(false);
    let output = ui.scope_builder(egui::UiBuilder::new().max_rect(margins.text), |ui| {
        area.show(ui, |ui| {
            let mut layouter = |ui: &Ui, text: &dyn egui::TextBuffer, _: f32| state.colours.lay_out(ui, text.as_str());
            let filter = egui::EventFilter {
                tab: true,
                escape: state.completion.is_open(),
                horizontal_arrows: true,
                vertical_arrows: true,
            };
            let editor = TextEdit::multiline(&mut text)
                .id(id())
                .font(theme::CODE)
                .event_filter(filter)
                .frame(Frame::new().inner_margin(4));
            let editor = editor
                .desired_width(f32::INFINITY)
                .min_size(ui.available_size())
                .interactive(bench.documents.is_editable(path));
            let output = editor.layouter(&mut layouter).show(ui);
            let rect_at =
                |at: usize| output.galley.pos_from_cursor(cursor_at(&text, at)).translate(output.galley_pos.to_vec2());
            let covered = output.cursor_range.filter(|_| has_shrunk).map(|range| byte_at(&text, range.primary));
            if let Some(at) = moved.or(covered) {
                ui.scroll_to_rect(rect_at(at).expand(20.0), None);
            } else if let Some((line, is_seen @ false)) = &mut state.marked {
                let start = text.split_inclusive('\n').take(*line as usize - 1).map(str::len).sum();
                ui.scroll_to_rect_animation(rect_at(start), Some(Align::Center), egui::style::ScrollAnimation::none());
                *is_seen = true;
            }
            output
        })
    });
    let output = output.inner.inner;
    let file = bench.documents.project().locate(path).filter(|_| !IS_WEB);
    let clicked = margins.paint(ui, &output, &problems, &live, state.marked.map(|(line, _)| line), file.is_some());
    margins.paint_matches(ui, &output, &text, &found);

    let caret = output.cursor_range.and_then(|range| range.single()).filter(|_| has_focus(ui.ctx())).map(|caret| {
        let place: Rect = output.galley.pos_from_cursor(caret).translate(output.galley_pos.to_vec2());
        (byte_at(&text, caret), place)
    });
    if let Some(at) = state.completion.show(ui, bench, path, &mut text, caret) {
        set_caret(ui.ctx(), &text, at);
        output.response.request_focus();
    }
    let is_asked =
        ui.input(|input| input.key_pressed(Key::F12) || input.modifiers.command && output.response.clicked());
    if let Some(selected) = selection(ui.ctx(), &text).filter(|_| is_asked && has_focus(ui.ctx())) {
        state.definition = bench.documents.definition(path, &text, selected.start);
    }
    let gone_to = state.definition.as_ref().map(Span::place);
    state.had_focus = has_focus(ui.ctx()) || is_finding(ui.ctx()) || found.is_closed;
    if state.had_focus {
        // The file must not change under someone's fingers when their bot dies.
        state.pinned.get_or_insert_with(|| path.to_owned());
    }
    if text != before {
        state.marked = None;
        desk.commands.push(Command::File(FileCommand::Type { path: path.to_owned(), text: text.clone() }));
    }
    state.last = (path.to_owned(), text);
    gone_to.iter().for_each(|place| desk.view.show_place(place));
    file.into_iter().zip(clicked).for_each(|(file, line)| super::dialogs::open_in_text_editor(desk, file, line));
}

/// Its bytes in the text as the box holds it.
fn as_typed(span: &Span) -> Range<usize> {
    let start = syntax::for_typing(&span.file().text()[..span.bytes().start]).len();
    start..start + span.text().len()
}

fn cursor_at(text: &str, byte: usize) -> CCursor {
    CCursor::new(text[..text.floor_char_boundary(byte)].chars().count())
}

fn byte_at(text: &str, cursor: CCursor) -> usize {
    text.char_indices().nth(cursor.index.0).map_or(text.len(), |(at, _)| at)
}

fn set_caret(ctx: &Context, text: &str, byte: usize) {
    select(ctx, id(), text, byte..byte);
}

fn select(ctx: &Context, field: Id, text: &str, bytes: Range<usize>) {
    let mut state = TextEditState::load(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor_at(text, bytes.start), cursor_at(text, bytes.end))));
    state.store(ctx, field);
}

fn selection(ctx: &Context, text: &str) -> Option<Range<usize>> {
    let [start, end] =
        TextEditState::load(ctx, id())?.cursor.char_range()?.sorted_cursors().map(|it| byte_at(text, it));
    Some(start..end)
}

/// Enter keeps the indentation, and Tab gives spaces unless the file uses tabs.
fn indent_as_typed(ui: &Ui, text: &str) {
    let Some(selected) = selection(ui.ctx(), text) else { return };
    let line = text[..selected.start].rsplit('\n').next().unwrap_or_default();
    let step = if text.contains("\n\t") { "\t" } else { "    " };
    let deeper = if line.trim_end().ends_with(['(', '[', '{']) { step } else { "" };
    let new_line = format!("\n{}{deeper}", &line[..line.len() - line.trim_start().len()]);
    ui.input_mut(|input| {
        for event in &mut input.events {
            match *event {
                Event::Key { key: Key::Enter, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    *event = Event::Paste(new_line.clone())
                }
                Event::Key { key: Key::Tab, pressed: true, modifiers, .. } if modifiers.is_none() => {
                    *event = Event::Paste(step.to_owned())
                }
                Event::Paste(ref pasted) => *event = Event::Paste(syntax::for_typing(pasted)),
                _ => {}
            }
        }
    });
}
