//! Parts of a behaviour that can never act. A parent may leave any of them for its children.

use std::collections::BTreeSet;

use tropism_text::schema::{Role, Space};
use tropism_text::{Entry, Node, NodeKind, Report, quoted};

use super::Review;
use crate::syntax::number_text;

pub fn check(review: &mut Review<'_>) {
    unused(review);
    let report = Report::default();
    let roots = review.lineage.iter().rev().map(|file| file.tree.root.clone());
    let Some(merged) = roots.reduce(|parent, child| child.merged_over(parent, &report)) else { return };
    unset_memories(review, &merged);
    losing_states(review, &merged);
}

fn unused(review: &mut Review<'_>) {
    let mentions = review.lineage.iter().flat_map(|file| &file.mentions);
    let needs = review
        .index
        .reach(review.file)
        .into_iter()
        .flat_map(|file| &file.mentions)
        .filter(|it| it.space == Space::Need);
    let uses = mentions.filter(|it| it.role == Role::Uses && it.space.is_definition());
    let used: BTreeSet<&str> = uses.chain(needs).map(|it| it.name.as_str()).collect();
    for it in review.file.mentions.iter().filter(|it| {
        it.role == Role::Declares && matches!(it.space, Space::Param | Space::Sense) && !is_of_a_part(&it.name)
    }) {
        if !used.contains(it.name.as_str()) && !review.is_full() && !review.inherits(it.space, &it.name) {
            let message = format!("nothing uses the {} {}", it.space.noun(), quoted(&it.name));
            review.warn(
                &it.span,
                message,
                "name it in a formula or a term, or remove it",
                &[(it.space, Role::Uses, &it.name)],
            );
        }
    }
}

/// The entries of a section that start in the file itself.
fn own<'n>(review: &Review<'_>, merged: &'n Node, section: &str, space: Space) -> Vec<&'n Entry> {
    let entries = merged.get(section).map_or(&[][..], Node::entries);
    entries.iter().filter(|entry| !review.inherits(space, &entry.name) && !is_of_a_part(&entry.name)).collect()
}

fn is_of_a_part(name: &str) -> bool {
    name.contains('.')
}

fn constant(node: &Node) -> Option<f32> {
    match &node.kind {
        NodeKind::Number(number) => Some(*number as f32),
        NodeKind::Bool(truth) => Some(f32::from(*truth)),
        NodeKind::Text(text) if text.trim() == "false" => Some(0.0),
        NodeKind::Text(text) => text.trim().parse().ok().filter(|number: &f32| number.is_finite()),
        _ => None,
    }
}

fn unset_memories(review: &mut Review<'_>, merged: &Node) {
    for Entry { name, name_span, value } in own(review, merged, "memory", Space::Memory) {
        // One that starts from a formula keeps something from the bot's birth.
        let is_formula = |node: &Node| matches!(node.kind, NodeKind::Text(_)) && constant(node).is_none();
        let starts_from_formula = value.get("start").is_some_and(|start| match &start.kind {
            NodeKind::Tuple(_, parts) | NodeKind::List(parts) => parts.iter().any(is_formula),
            _ => is_formula(start),
        });
        if value.get("set").is_none() && !starts_from_formula && !review.has(Space::Memory, Role::Sets, name) {
            let answers = [Role::Sets, Role::Declares].map(|role| (Space::Memory, role, name.as_str()));
            let hint = "give it a `set` rule, or `set` it in a state or an action";
            review.warn(
                name_span,
                format!("nothing sets the memory {}, so it never changes", quoted(name)),
                hint,
                &answers,
            );
        }
    }
}

fn losing_states(review: &mut Review<'_>, merged: &Node) {
    let states = merged.get("states").map_or(&[][..], Node::entries);
    let named = |then: &Node| match &then.kind {
        NodeKind::Text(name) => vec![name.clone()],
        _ => then.entries().iter().map(|entry| entry.name.clone()).collect(),
    };
    let followers: BTreeSet<String> =
        states.iter().filter_map(|state| state.value.get("then")).flat_map(named).collect();
    let weight = |state: &Entry| state.value.get("weight").map_or(Some(1.0), constant);
    // A part may.
    let interrupts = |state: &Entry| ["interrupts", "is"].iter().any(|setting| state.value.get(setting).is_some());
    let is_always_allowed = |state: &&Entry| {
        ["when", "cooldown", "claim", "obeys"].iter().all(|gate| state.value.get(gate).is_none())
            && (state.value.get("weight").is_some() || !followers.contains(&state.name))
    };
    let is_heaviest_taken =
        merged.get("decide").and_then(|it| it.get("pick")).is_none_or(|pick| pick.name() != "Random");
    let rivals = states.iter().filter(is_always_allowed).filter_map(|state| Some((state, weight(state)?)));
    let best = rivals
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .filter(|_| is_heaviest_taken && merged.get("uses").is_none() && !states.iter().any(interrupts));
    let place = |state: &Entry| states.iter().position(|other| other.name == state.name);
    for state in own(review, merged, "states", Space::State) {
        let is_chosen = !followers.contains(&state.name) && !interrupts(state);
        let mut answers = vec![(Space::State, Role::Declares, state.name.as_str())];
        let (reason, hint) = match (weight(state).filter(|_| is_chosen), best) {
            _ if state.value.get("when").and_then(constant) == Some(0.0) => {
                ("its `when` is never true".to_owned(), "give it a condition")
            }
            (Some(weight), _) if weight <= 0.0 => {
                (format!("it weighs {}", number_text(weight)), "give it a weight above 0")
            }
            (Some(weight), Some((rival, most))) if most > weight || most == weight && place(rival) < place(state) => {
                answers.push((Space::State, Role::Declares, &rival.name));
                let how = if most > weight {
                    "always outweighs it"
                } else {
                    "weighs the same, and a tie goes to the one written first"
                };
                (
                    format!("{} {how}", quoted(&rival.name)),
                    "raise its `weight`, or give the other a `when` or a `cooldown`",
                )
            }
            _ => continue,
        };
        // A child may lead to it with `then`.
        answers.push((Space::State, Role::Uses, &state.name));
        review.warn(
            &state.name_span,
            format!("the state {} can never be taken: {reason}", quoted(&state.name)),
            hint,
            &answers,
        );
    }
}
