//! Warnings of what an arena says that can never happen.

use tropism_text::{Fields, Node, Report, quoted, quoted_list};

use super::{AttributeId, Deed, Effect, KindSet, Place, Setup, Trigger, Who};

pub fn check(setup: &Setup, root: &Fields, report: &Report) {
    for (effect, entry) in setup.effects.iter().zip(root.map("effects")) {
        let written = entry.value.get("do").map_or(&[][..], Node::one_or_many);
        for (step, node) in effect.steps.iter().zip(written) {
            let (Deed::Change(attribute, _) | Deed::Set(attribute, _)) = step.deed else {
                if matches!(step.deed, Deed::Damage(_)) {
                    check_step(setup, acted_on(effect, &step.who), AttributeId::HP, node, report);
                }
                continue;
            };
            check_step(setup, acted_on(effect, &step.who), attribute, node, report);
        }
    }
    for (spawn, entry) in setup.spawns.iter().zip(root.map("spawns")) {
        let (Some(at), is_outside) = (entry.value.get("at"), |point, by: f32| setup.edge.depth(point) < -1.0 - by)
        else {
            continue;
        };
        let index = match &spawn.at {
            Place::Points(points) => points.iter().position(|&point| is_outside(point, 0.0)),
            Place::Near(point, within) => is_outside(*point, *within).then_some(0),
            Place::Area(from, to) => is_outside(from.midpoint(*to), from.distance(*to) / 2.0).then_some(0),
            _ => None,
        };
        let Some(span) = index.map(|index| &at.one_or_many().get(index).unwrap_or(at).span) else { continue };
        let message = format!("the spawn {} is outside the bounds, at {}", quoted(&spawn.name), quoted(span.text()));
        report.warning(span, message, "move it inside, or make `bounds` larger");
    }
}

/// `None` if the file does not tell.
fn acted_on<'a>(effect: &'a Effect, who: &'a Who) -> Option<&'a KindSet> {
    match (who, &effect.target, &effect.on) {
        (Who::Own, ..) => Some(&effect.by),
        (Who::Nearest(search) | Who::Everyone(search), ..) | (Who::Target, Some(search), _) => Some(&search.kinds),
        (Who::Target, None, Trigger::Touch(kinds)) => Some(kinds),
        (Who::Target | Who::Owner, ..) => None,
    }
}

fn check_step(setup: &Setup, kinds: Option<&KindSet>, attribute: AttributeId, step: &Node, report: &Report) {
    let all = (0..setup.kinds.len()).collect();
    let named = || kinds.unwrap_or(&all).iter().map(|kind| &setup.kinds[kind]);
    if !named().any(|kind| kind.has(attribute)) {
        let (name, kinds) = (setup.attribute_name(attribute), quoted_list(named().map(|kind| kind.name.as_str())));
        let message = format!("this `{}` does nothing, as none of {kinds} has {}", step.name(), quoted(name));
        report.warning(&step.name_span(), message, format!("add {name:?} to the `attributes` of one, or change `who`"));
    }
}
