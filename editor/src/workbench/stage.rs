//! A bare arena for a behaviour that no arena uses.

use std::collections::BTreeSet;

pub(super) const PATH: &str = "(stage).ron";
const COLOURS: [&str; 4] = ["#E69F00", "#009E73", "#CC79A7", "#F0E442"];

/// A few bots of the behaviour, and a few drifting things for each tag that its `text` senses.
pub(super) fn arena_text(behaviour: &str, text: &str) -> String {
    let (mut kinds, mut spawns) = (String::new(), String::new());
    for (tag, colour) in sensed_tags(text).into_iter().zip(COLOURS.into_iter().cycle()) {
        let name = format!("{tag} stand-in");
        kinds += &format!(
            "        {name:?}: (label: {tag:?}, tags: [{tag:?}], shape: Diamond, colour: {colour:?}, radius: 9, \
             drift: 30, bounces: true),\n"
        );
        spawns += &format!("        {name:?}: (kind: {name:?}, count: 3),\n");
    }
    let label = super::file_stem(behaviour);
    format!(
        r##"// Made by the editor, since no arena uses this behaviour. Copy it into a file to make it yours.
Arena(
    doc: "A bare stage, with stand-ins for whatever the behaviour senses.",
    bounds: Box(size: (1200, 800)),
    kinds: {{
{kinds}        "bot": (label: {label:?}, behaviour: {behaviour:?}, colour: "#56B4E9", radius: 12),
    }},
    spawns: {{
{spawns}        "bots": (kind: "bot", count: 4),
    }},
)
"##
    )
}

/// The names after each `tag:`. The text may have mistakes, so it is searched rather than parsed.
fn sensed_tags(text: &str) -> BTreeSet<&str> {
    let mut tags = BTreeSet::new();
    for rest in text.split("tag:").skip(1).map(str::trim_start) {
        let (list, most) = match rest.strip_prefix('[') {
            Some(list) => (list.split(']').next().unwrap_or(list), usize::MAX),
            None => (rest, usize::from(rest.starts_with('"'))),
        };
        tags.extend(list.split('"').skip(1).step_by(2).take(most));
    }
    tags
}
