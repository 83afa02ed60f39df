//! A name that one file asks for, and another supplies under a slightly different one.

use std::collections::BTreeMap;

use tropism_text::schema::{Role, Space};
use tropism_text::{did_you_mean, is_slip_for, quoted};

use super::Review;
use crate::{FileKind, Mention, Reading, file_name};

/// Of the names that are asked for in vain, and of those that each is compared with.
const MAX_COMPARED: usize = 500;

/// The first mention of each name.
type Names<'a> = BTreeMap<&'a str, &'a Mention>;

pub fn check(review: &mut Review<'_>) {
    let world = review.index.reach(review.file);
    let has_arena = world.iter().any(|file| file.kind == FileKind::Arena);
    let mentions: Vec<&Mention> = world.iter().rev().flat_map(|file| &file.mentions).collect();
    let of = |space| mentions.iter().copied().filter(move |it| it.space == space);
    let declared =
        |space| mentions.iter().copied().filter(move |it| it.role == Role::Declares && it.is_of(space, &it.name));
    let supplied = |space| {
        first_of_each(
            if space == Space::State {
                declared(space).collect()
            } else {
                Vec::from_iter(of(space).filter(|it| it.role == Role::Declares))
            }
            .into_iter(),
        )
    };
    match review.file.kind {
        FileKind::Behaviour => {
            near_misses(review, of(Space::State).filter(|it| it.role == Role::Observes), &supplied(Space::State));
            near_misses(review, of(Space::Event).filter(|it| it.role == Role::Uses), &supplied(Space::Event));
        }
        FileKind::Arena => {
            for space in [Space::Attribute, Space::Global] {
                near_misses(review, of(space).filter(|it| it.is_input()), &supplied(space));
            }
            near_misses(review, of(Space::Event).filter(|it| it.role == Role::Uses), &supplied(Space::Event));
            near_misses(review, of(Space::State).filter(|it| it.role == Role::Observes), &supplied(Space::State));
            let read = first_of_each(of(Space::Payload).filter(|it| it.role == Role::Uses));
            near_misses(review, read.values().copied().filter(|it| it.name != "target"), &supplied(Space::Payload));
            payloads(review, of(Space::Payload).filter(|it| !read.contains_key(it.name.as_str())));
            twin_attributes(review, &world, &supplied(Space::Attribute));
        }
        FileKind::Check if has_arena => {
            for space in [Space::Tag, Space::Event, Space::State] {
                missing(review, space, &supplied(space));
            }
        }
        FileKind::Check => {}
    }
}

fn first_of_each<'a>(mentions: impl Iterator<Item = &'a Mention>) -> Names<'a> {
    let mut names = Names::new();
    mentions.for_each(|it| _ = names.entry(&it.name).or_insert(it));
    names
}

/// Each of its words is a mention too.
fn is_a_full_name(mention: &Mention) -> bool {
    mention.space == Space::State && mention.name.contains('.')
}

fn line_of(mention: &Mention) -> String {
    let place = mention.span.place();
    format!("{}:{}", file_name(&place.file), place.line)
}

/// A behaviour may be meant for other arenas too, so what is simply missing is no mistake.
fn near_misses<'a>(review: &mut Review<'_>, asked: impl Iterator<Item = &'a Mention>, supplied: &Names<'_>) {
    let asked: Vec<&Mention> = asked.filter(|it| !is_a_full_name(it)).collect();
    for wanted in asked.iter().filter(|it| !supplied.contains_key(it.name.as_str())).take(MAX_COMPARED) {
        let Some(near) = supplied.values().take(MAX_COMPARED).find(|it| is_slip_for(&wanted.name, &it.name)) else {
            continue;
        };
        let asks_for_both =
            asked.iter().any(|it| it.name == near.name && it.span.file().path() == wanted.span.file().path());
        if asks_for_both || near.span.is_meant() {
            continue;
        }
        let (noun, lack) =
            (wanted.space.noun(), if wanted.space == Space::State { "no bot has" } else { "nothing supplies" });
        let message =
            format!("{lack} the {noun} {}, but {} has {}", quoted(&wanted.name), line_of(near), quoted(&near.name));
        let hint = format!("did you mean {}? If they are two names, add `// meant`", quoted(&near.name));
        // Another bot may have it, in an arena that runs this behaviour.
        let answers =
            (review.file.kind == FileKind::Behaviour).then_some((wanted.space, Role::Declares, wanted.name.as_str()));
        review.warn(&wanted.span, message, hint, answers.as_slice());
    }
}

/// The sandbox passes over keys that it does not know, which may be for the real game.
fn payloads<'a>(review: &mut Review<'_>, keys: impl Iterator<Item = &'a Mention>) {
    for key in keys {
        if let Some(meant) = ["target", "direction"]
            .into_iter()
            .find(|known| is_slip_for(&key.name, known) && key.name != format!("{known}s"))
        {
            let message = format!("an arena reads an action's `{meant}`, and passes over {}", quoted(&key.name));
            review.warn(&key.span, message, format!("did you mean `{meant}`?"), &[]);
        }
    }
}

/// Two kinds spell one attribute differently, and nothing reads one of the spellings.
fn twin_attributes(review: &mut Review<'_>, world: &[&Reading], declared: &Names<'_>) {
    let is_read = |name: &str| {
        let is_of_rules = tropism_sandbox::RULE_ATTRIBUTES.contains(&name);
        let is_ceiling = name.strip_prefix("max_").is_some_and(|rest| declared.contains_key(rest));
        is_of_rules
            || is_ceiling
            || world.iter().any(|file| {
                file.has(Space::Attribute, Role::Uses, name) || file.has(Space::Attribute, Role::Sets, name)
            })
    };
    for (name, it) in declared
        .iter()
        .filter(|(_, it)| it.span.file().path() == review.file.path())
        .take(MAX_COMPARED)
        .collect::<Vec<_>>()
    {
        let is_first = |other: &Mention| {
            other.span.file().path() != it.span.file().path() || other.span.bytes().start < it.span.bytes().start
        };
        let is_twin = |other: &&&Mention| {
            is_slip_for(name, &other.name) && other.entry != it.entry && (is_first(other) || is_read(&other.name))
        };
        if let Some(twin) = declared.values().take(MAX_COMPARED).find(is_twin).filter(|_| !is_read(name)) {
            let message = format!(
                "nothing reads the attribute {}, and {} has {}",
                quoted(name),
                line_of(twin),
                quoted(&twin.name)
            );
            review.warn(
                &it.span,
                message,
                format!("did you mean {}?", quoted(&twin.name)),
                &[(Space::Attribute, Role::Uses, name)],
            );
        }
    }
}

/// A check has one arena, so a name that is not in it can only make the check pass or fail by default.
fn missing(review: &mut Review<'_>, space: Space, supplied: &Names<'_>) {
    let asked = review.lineage.iter().flat_map(|file| &file.mentions);
    let asked = asked
        .filter(|it| it.space == space && !is_a_full_name(it) && (space != Space::State || it.role == Role::Observes));
    for wanted in
        asked.filter(|it| !supplied.contains_key(it.name.as_str())).take(super::MAX_WARNINGS).collect::<Vec<_>>()
    {
        let message = format!("nothing in this check's arena has the {} {}", space.noun(), quoted(&wanted.name));
        review.warn(&wanted.span, message, did_you_mean(&wanted.name, supplied.keys().copied()), &[]);
    }
}
