//! What can be done to a state from the graph. Each change is an edit of the text.

use egui::Ui;
use tropism::trace::{Decision, State};
use tropism_sandbox::Poke;
use tropism_text::{LIBRARY, Node, NodeKind};

use crate::debugger::{DebugCommand, Question, own_name};
use crate::documents::syntax::{Key, children, entries, string_text, value_text};
use crate::documents::{Edit, file_name};
use crate::lab::{LabCommand, Wish};
use crate::ui::dialogs::{self, Naming};
use crate::ui::tabs::{CHECKS, WHY};
use crate::ui::{Desk, widgets};
use crate::workbench::Command;

/// Where a state is written.
#[derive(Clone)]
struct Entry {
    file: String,
    keys: Vec<Key>,
}

impl Entry {
    /// In the bot's own file or its parents, or else in the part that it comes from. The library cannot be edited.
    fn of(desk: &Desk<'_>, state: &State) -> Option<Self> {
        let own = desk.bench.documents.lineage(desk.behaviour()?.path())?;
        let keys = own.state(&state.name);
        if own.get(&keys).is_some() {
            return Some(Self { file: own.path().to_owned(), keys });
        }
        let file = Some(state.place.file.clone()).filter(|file| !file.starts_with(LIBRARY))?;
        let keys = way_to(desk.bench.documents.lineage(&file)?.own(&[])?, state, &[])?;
        Some(Self { file, keys })
    }

    fn get(&self, desk: &Desk<'_>, setting: &str) -> Option<Node> {
        desk.bench.documents.lineage(&self.file)?.get(&Key::setting(setting).after(&self.keys)).cloned()
    }

    fn set(&self, setting: &str, value: String) -> Edit {
        Edit::Set { file: self.file.clone(), keys: Key::setting(setting).after(&self.keys), value }
    }
}

fn way_to(node: &Node, state: &State, keys: &[Key]) -> Option<Vec<Key>> {
    let holds_states = keys.last().is_some_and(|key| ["states", "steps"].map(Key::setting).contains(key));
    let is_it = |entry: &&tropism_text::Entry| {
        state.name.rsplit('.').next() == Some(&entry.name)
            && [&entry.name_span, &entry.value.span].iter().any(|span| span.place().line == state.place.line)
    };
    let here =
        entries(node).iter().filter(|_| holds_states).find(is_it).map(|entry| Key::name(&entry.name).after(keys));
    here.or_else(|| children(node).into_iter().find_map(|(key, child)| way_to(child, state, &key.after(keys))))
}

pub fn menu(ui: &mut Ui, desk: &mut Desk<'_>, level: &Decision, state: &State) {
    let Some(bot) = desk.bench.session.focus.id() else { return };
    if ui.button("Force it into this").clicked() {
        desk.commands.push(Command::Poke(Poke::State { bot, name: Some(state.name.clone()) }));
    }
    if crate::ui::poking::is_forced(desk) && ui.button("Let it decide again").clicked() {
        desk.commands.push(Command::Poke(Poke::State { bot, name: None }));
    }
    if ui.button("Why is it not in this?").clicked() {
        desk.commands.push(Command::Debug(DebugCommand::Ask(Some(Question::State(state.name.clone())))));
        desk.view.open_panel(WHY);
    }
    if ui.button("It should be in this").on_hover_text("Keep this moment as an example").clicked() {
        desk.commands.push(Command::Lab(LabCommand::SaveMoment(Wish::State(state.name.clone()))));
        desk.view.open_panel(CHECKS);
    }
    ui.separator();
    if ui.button("Show its text").clicked() {
        desk.view.show_place(&state.place);
    }
    let Some(entry) = Entry::of(desk, state) else {
        return drop(ui.weak("It comes from the library, so it is not edited here"));
    };
    ui.menu_button("When it ends, go on to", |ui| {
        for other in level.states.iter().filter(|other| other.name != state.name) {
            let (name, mut follows) = (own_name(level, other), state.followers.contains(&other.name));
            match (ui.checkbox(&mut follows, name).changed(), follows) {
                (true, true) => connect(desk, level, state, other),
                (true, false) => {
                    let then = Key::setting("then").after(&entry.keys);
                    let keys = if state.followers.len() > 1 { Key::name(name).after(&then) } else { then };
                    desk.commands.push(Command::Edit(Edit::Remove { file: entry.file.clone(), keys }));
                }
                (false, _) => {}
            }
        }
    });
    if ui.button("Add a state inside…").clicked() {
        add(desk, Some(state));
    }
    let Entry { file, keys } = entry;
    if ui.button("Rename…").clicked() {
        let name = keys.last().map_or("", Key::text).to_owned();
        dialogs::ask_for_name(desk, Naming::Rename { file, keys }, &name);
    } else if ui.button("Remove").clicked() {
        desk.commands.push(Command::Edit(Edit::Remove { file, keys }));
    }
}

/// Shows why the edit cannot be made, or makes it and closes the dialog.
fn attempt(ui: &mut Ui, desk: &mut Desk<'_>, edit: Result<Edit, String>, error: &mut String) {
    match edit.and_then(|edit| desk.bench.documents.try_edit(&edit).map(|_| edit)) {
        Ok(edit) => {
            desk.commands.push(Command::Edit(edit));
            ui.close();
        }
        Err(reason) => *error = widgets::sentence(&reason),
    }
}

pub fn add(desk: &mut Desk<'_>, inside: Option<&State>) {
    let top = || Some(Entry { file: desk.behaviour()?.path().to_owned(), keys: Vec::new() });
    let Some(entry) = inside.map_or_else(top, |state| Entry::of(desk, state)) else { return };
    let within = Key::setting(if entry.get(desk, "steps").is_some() { "steps" } else { "states" }).after(&entry.keys);
    let title = format!("Add a state to {}", inside.map_or(file_name(&entry.file), |state| &state.name));
    let (mut name, mut when, mut error) = (String::new(), String::new(), String::new());
    desk.ask(move |ui, desk| {
        dialogs::heading(
            ui,
            &title,
            &format!("It goes last in `{}`, so it loses a tie to any other that is allowed.", file_name(&entry.file)),
        );
        ui.horizontal(|ui| dialogs::field(ui, "Name", &mut name, 200.0));
        ui.horizontal(|ui| dialogs::field(ui, "Allowed when (optional)", &mut when, 260.0));
        if dialogs::confirm(ui, "Add", !name.trim().is_empty(), &error) {
            let (file, keys) = (entry.file.clone(), Key::name(name.trim()).after(&within));
            let value = if when.trim().is_empty() { "()".to_owned() } else { format!("(when: {})", value_text(&when)) };
            let is_taken = desk.bench.documents.lineage(&file).is_some_and(|it| it.get(&keys).is_some());
            let edit = if is_taken {
                Err("there is already one of that name".to_owned())
            } else {
                Ok(Edit::Set { file, keys, value })
            };
            attempt(ui, desk, edit, &mut error);
        }
    });
}

pub fn connect(desk: &mut Desk<'_>, level: &Decision, from: &State, to: &State) {
    let (names, entry) = ([from, to].map(|state| own_name(level, state).to_owned()), Entry::of(desk, from));
    let (mut ending, mut condition, mut error) = (String::new(), String::new(), String::new());
    desk.ask(move |ui, desk| {
        let [from, to] = &names;
        let Some(entry) = &entry else {
            dialogs::confirm(
                ui,
                "Connect",
                false,
                &format!("`{from}` comes from the library, so it is not edited here."),
            );
            return;
        };
        let advice = format!(
            "This writes `then` in `{}`. If `{to}` has no `weight` or `when`, it is no longer entered in any other way.",
            file_name(&entry.file)
        );
        dialogs::heading(ui, &format!("After {from}, go on to {to}"), &advice);
        let has_end =
            ["lasts", "until", "does", "steps"].iter().any(|setting| entry.get(desk, setting).is_some());
        if !has_end {
            ui.horizontal(|ui| dialogs::field(ui, "Ends after seconds, or when", &mut ending, 230.0));
        }
        let others = entry.get(desk, "then");
        let label = if others.is_some() { "Only if" } else { "Only if (optional)" };
        ui.horizontal(|ui| dialogs::field(ui, label, &mut condition, 290.0));
        let is_ready = others.is_none() || !condition.trim().is_empty();
        if dialogs::confirm(ui, "Connect", is_ready, &error) {
            let how = if ending.trim().parse::<f32>().is_ok() { "lasts" } else { "until" };
            let end = (!ending.trim().is_empty()).then(|| entry.set(how, value_text(&ending)));
            let edits = end.into_iter().chain([entry.set("then", then_text(to, condition.trim(), others.as_ref()))]);
            attempt(ui, desk, Ok(Edit::Several(format!("connect {from} to {to}"), edits.collect())), &mut error);
        }
    });
}

/// The first that holds is taken, so the new one goes before the others.
fn then_text(to: &str, condition: &str, others: Option<&Node>) -> String {
    let mut ways = vec![format!("{}: {}", string_text(to), value_text(condition))];
    match others.map(|node| &node.kind) {
        None if condition.is_empty() => return string_text(to),
        Some(NodeKind::Text(other)) if other != to => ways.push(format!("{}: true", string_text(other))),
        Some(NodeKind::Map(others)) => {
            let kept = others.iter().filter(|it| it.name != to);
            ways.extend(kept.map(|it| format!("{}: {}", string_text(&it.name), it.value.span.text())));
        }
        _ => {}
    }
    format!("{{ {} }}", ways.join(", "))
}
