//! The contract as Markdown, for the programmer who wires the bots in.

use std::collections::BTreeMap;

use tropism::contract::{InputKind, ValueType};
use tropism::{Behaviour, Bundle};

use super::table::value_text;
use super::{STAMP, default_text, inputs};

pub(super) fn page(bundle: &Bundle) -> String {
    let mut page = format!("# What these bots need from the game\n\n{STAMP}\n");
    let supplied = inputs(bundle).into_iter().map(|(input, readers)| {
        let (value_type, default) = input.value_type.map(|it| (it.to_string(), default_text(&input.default))).unzip();
        let [value_type, default] = [value_type, default].map(Option::unwrap_or_default);
        [input.kind.to_string(), name(&input.name), value_type, default, call(input.kind).to_owned(), names(readers)]
    });
    page += "\n## The game supplies\n\nEvery entity's position and velocity, each step, and the level's bounds and walls.\n";
    page += &table(["Kind", "Name", "Type", "Default", "Through", "Read by"], supplied);

    let mut actions: BTreeMap<[String; 3], Vec<&str>> = BTreeMap::new();
    for (owner, behaviour) in bundle.behaviours() {
        for action in behaviour.contract().actions {
            let shout = action.shout.as_deref().map(name).unwrap_or_default();
            actions.entry([name(&action.name), typed(&action.payload), shout]).or_default().push(owner);
        }
    }
    page += "\n## The game carries out\n\nEach bot's velocity, or else its heading or its destination.\n";
    let rows = actions.into_iter().map(|([action, payload, shout], owners)| [action, payload, shout, names(owners)]);
    page += &table(["Action", "Carries", "Other bots hear", "Fired by"], rows);

    page += "\n## Behaviours\n";
    page.extend(bundle.behaviours().map(|(title, behaviour)| section(title, behaviour)));
    page
}

fn call(kind: InputKind) -> &'static str {
    match kind {
        InputKind::Tag => "`spawn`",
        InputKind::Attribute => "`set_attribute`",
        InputKind::Global => "`set_global`",
        InputKind::Event => "`emit`",
        InputKind::List => "`supply`",
        InputKind::Layer => "`set_layer`",
        _ => "",
    }
}

fn section(title: &str, behaviour: &Behaviour) -> String {
    let facts = [
        ("About", text(behaviour.doc())),
        ("States", names(behaviour.states())),
        ("Targets", typed(&behaviour.contract().targets)),
    ];
    let facts: String =
        facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(label, fact)| format!("- {label}: {fact}\n")).collect();
    let params = behaviour.params().iter().map(|param| [name(&param.name), value_text(param), text(&param.doc)]);
    format!("\n### {}\n\n{facts}{}", name(title), table(["Param", "Value", "What it is for"], params))
}

/// Nothing if there are no rows.
fn table<const N: usize>(titles: [&str; N], rows: impl Iterator<Item = [String; N]>) -> String {
    let rows: String = rows.map(|row| format!("| {} |\n", row.join(" | "))).collect();
    if rows.is_empty() { rows } else { format!("\n| {} |\n|{}\n{rows}", titles.join(" | "), "---|".repeat(N)) }
}

fn typed(named: &[(String, ValueType)]) -> String {
    named.iter().map(|(key, value_type)| format!("{} ({value_type})", name(key))).collect::<Vec<_>>().join(", ")
}

fn names<'a>(all: impl IntoIterator<Item = &'a str>) -> String {
    all.into_iter().map(name).collect::<Vec<_>>().join(", ")
}

fn name(name: &str) -> String {
    let is_plain = !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_-/. ".contains(it));
    if is_plain { format!("`{name}`") } else { text(name) }
}

/// A designer's words, which must not become markup, links or further cells. Never put them at a line's start.
fn text(words: &str) -> String {
    let mut escaped = String::new();
    for character in words.chars() {
        match character {
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => escaped.extend(['\\', character]),
            _ => escaped.push(if character.is_control() { ' ' } else { character }),
        }
    }
    escaped.replace("://", "\\://").replace("www.", "www\\.")
}
