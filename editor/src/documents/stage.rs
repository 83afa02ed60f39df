//! A bare arena for a behaviour that no arena uses.

use std::collections::BTreeSet;

use tropism_documents::{Index, Space};

use super::syntax::number_text;

pub(super) const PATH: &str = super::Analysis::STAGE;
const COLOURS: [&str; 4] = ["#E69F00", "#009E73", "#CC79A7", "#F0E442"];

/// A few bots of the behaviour, and a few drifting things for each tag that it senses.
pub(super) fn arena_text(behaviour: &str, body_radius: f32, index: &Index) -> String {
    let (mut kinds, mut spawns) = (String::new(), String::new());
    let [small, drift] = [0.9, 3.0].map(|bodies| number_text(bodies * body_radius));
    let lineage = index.get(behaviour).map(|file| index.lineage(file)).unwrap_or_default();
    let tags = lineage.iter().flat_map(|file| &file.mentions).filter(|it| it.space == Space::Tag);
    for (tag, colour) in BTreeSet::from_iter(tags.map(|it| &it.name)).into_iter().zip(COLOURS.into_iter().cycle()) {
        let name = format!("{tag} stand-in");
        kinds += &format!(
            "        {name:?}: (label: {tag:?}, tags: [{tag:?}], shape: Diamond, colour: {colour:?}, radius: {small}, \
             drift: {drift}, bounces: true),\n"
        );
        spawns += &format!("        {name:?}: (kind: {name:?}, count: 3),\n");
    }
    let label = super::file_stem(behaviour);
    format!(
        r##"// Made by the editor, since no arena uses this behaviour. Copy it into a file to make it yours.
Arena(
    doc: "A bare stage, with stand-ins for whatever the behaviour senses.",
    kinds: {{
{kinds}        "bot": (label: {label:?}, behaviour: {behaviour:?}, colour: "#56B4E9"),
    }},
    spawns: {{
{spawns}        "bots": (kind: "bot", count: 4),
    }},
)
"##
    )
}
