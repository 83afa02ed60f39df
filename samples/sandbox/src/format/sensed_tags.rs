//! A sense whose tag no kind has finds nothing, and says nothing. A behaviour that several arenas
//! share may rightly look for what one of them lacks, so only a likely slip gets a warning.

use std::collections::BTreeSet;

use tropism::Behaviour;
use tropism::contract::InputKind;
use tropism_text::{Report, Span, closest, did_you_mean, quoted};

use super::Kind;

/// Each missing tag is compared with every known one, so only this many are looked into.
const MAX_MISSING: usize = 64;

/// `mentions` has the place where the arena first names each behaviour.
pub fn check(kinds: &[Kind], behaviours: &[Behaviour], mentions: &[Span], report: &Report) {
    let known: BTreeSet<&str> = kinds.iter().flat_map(|kind| &kind.tags).map(String::as_str).collect();
    // Personalities share their parent's senses, and one warning does for them all.
    let mut warned_of = BTreeSet::new();
    let mut allowance = MAX_MISSING;
    for (behaviour, mention) in behaviours.iter().zip(mentions) {
        let sensed = behaviour.contract().inputs.into_iter().filter(|input| input.kind == InputKind::Tag);
        let (found, missing): (Vec<_>, Vec<_>) = sensed.map(|it| it.name).partition(|tag| known.contains(&tag[..]));
        for tag in missing {
            if allowance == 0 || warned_of.contains(&tag) {
                continue;
            }
            allowance -= 1;
            let fallback = || format!("add `tags: {tag:?}` to the kind that it should notice");
            if let Some(hint) = likely_slip(&tag, kinds, &known).or_else(|| found.is_empty().then(fallback)) {
                let message =
                    format!("{} senses the tag {}, which no kind has", quoted(behaviour.name()), quoted(&tag));
                report.warning(mention, message, hint);
                warned_of.insert(tag);
            }
        }
    }
}

/// A hint, if the tag is, or nearly is, the name of a kind or another tag.
fn likely_slip(tag: &str, kinds: &[Kind], known: &BTreeSet<&str>) -> Option<String> {
    let names = || kinds.iter().map(|kind| kind.name.as_str());
    let add_to = |kind: &str| format!("a kind's name is not a tag: add `tags: {kind:?}` to the kind {}", quoted(kind));
    if names().any(|name| name == tag) {
        return Some(add_to(tag));
    }
    let near_tag = closest(tag, known.iter().copied()).map(|meant| did_you_mean(tag, [meant]));
    near_tag
        .or_else(|| closest(tag, names()).map(|kind| format!("did you mean {}? If so, {}", quoted(kind), add_to(kind))))
}
