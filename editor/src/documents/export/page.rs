//! The contract as Markdown, for the programmer who wires the bots in.

use std::collections::{BTreeMap, BTreeSet};

use tropism::contract::{InputKind, ValueType};
use tropism::{Behaviour, Bundle};

use super::table::value_text;
use super::{STAMP, default_text, inputs};

const UNITS: &str = "Bots live on a plane: a 3D game passes its two level axes. Lengths are in the units of the positions \
    that the game supplies, which should be at the scale of the arena that the bots were tuned in. Time is in seconds, \
    and angles are in radians, growing from +x toward +y, whether y points up or down.";

const SUPPLIES: &str = "Every entity's position and velocity, each step, and the level's bounds and walls. For anything \
    listed here, *Through* is the call on the world that supplies it, and *Default* is what bots read until then.";

const CARRIES_OUT: &str = "\
After each step, read each bot's `intent`, and move the bot by one of these:

| Use | If the game | It is |
|---|---|---|
| `velocity` | Lets the behaviour set the speed, as is usual | Units a second: add it, times the step's seconds, to the position |
| `heading` | Has its own rules for speed | A unit vector, which is kept while the bot stands still |
| `destination` | Has its own pathfinding | The point that the bot is making for, if it has one |

`facing` is the way to look, as a unit vector. The intent's `actions` are those fired in this step. The game decides \
what each does, and may `refuse` one.";

const TAKE_TIME: &str =
    "These take time. Call `finish` when one has succeeded or failed, and stop one that is cancelled:";

const ORDERS: &str = "Give one with `order`. A bot weighs it against its own needs, and reports when it is over.";

const BEHAVIOURS: &str = "*States* are what an intent's `state` can be. *Targets* are the senses that pick one thing: \
    give one's name to `target` to learn what the bot has picked, for aiming or animation. A game may ignore both, and \
    may change a param with `set_param`.";

pub(super) fn page(bundle: &Bundle) -> String {
    let mut page = format!("# What these bots need from the game\n\n{STAMP}\n\n{UNITS}\n");
    let supplied = inputs(bundle).into_iter().map(|(input, readers)| {
        let (value_type, default) = input.value_type.map(|it| (it.to_string(), default_text(&input.default))).unzip();
        let [value_type, default] = [value_type, default].map(Option::unwrap_or_default);
        [input.kind.to_string(), name(&input.name), value_type, default, call(input.kind).to_owned(), names(readers)]
    });
    page += &format!("\n## The game supplies\n\n{SUPPLIES}\n");
    page += &table(["Kind", "Name", "Type", "Default", "Through", "Read by"], supplied);

    let mut actions: BTreeMap<[String; 3], Vec<&str>> = BTreeMap::new();
    for (owner, behaviour) in bundle.behaviours() {
        for action in behaviour.contract().actions {
            let shout = action.shout.as_deref().map(name).unwrap_or_default();
            actions.entry([name(&action.name), typed(&action.payload), shout]).or_default().push(owner);
        }
    }
    page += &format!("\n## The game carries out\n\n{CARRIES_OUT}\n");
    let rows = actions.into_iter().map(|([action, payload, shout], owners)| [action, payload, shout, names(owners)]);
    page += &table(["Action", "Carries", "Other bots hear", "Fired by"], rows);
    let contracts: Vec<_> = bundle.behaviours().map(|(owner, behaviour)| (owner, behaviour.contract())).collect();
    let timed = contracts.iter().flat_map(|(_, contract)| &contract.actions).filter(|action| action.takes_time);
    let timed = names(BTreeSet::from_iter(timed.map(|action| action.name.as_str())));
    page.extend((!timed.is_empty()).then(|| format!("\n{TAKE_TIME} {timed}.\n")));

    let mut orders: BTreeMap<[String; 2], Vec<&str>> = BTreeMap::new();
    for (owner, contract) in &contracts {
        contract
            .orders
            .iter()
            .for_each(|(order, values)| orders.entry([name(order), typed(values)]).or_default().push(owner));
    }
    page.extend((!orders.is_empty()).then(|| format!("\n## The game may order\n\n{ORDERS}\n")));
    page += &table(
        ["Order", "Comes with", "Taken by"],
        orders.into_iter().map(|([order, values], owners)| [order, values, names(owners)]),
    );

    page += &format!("\n## Behaviours\n\n{BEHAVIOURS}\n");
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
        ("Presets, for `set_preset`", names(behaviour.presets())),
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
