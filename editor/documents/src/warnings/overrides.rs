//! A new name that was meant to override an inherited one.

use tropism_text::schema::{Role, Shape, Space};
use tropism_text::{is_slip_for, quoted};

use super::Review;
use crate::file_name;
use crate::syntax::{entries, find};
use crate::walk::walk;

/// New names in one file that are compared with the inherited ones.
const MAX_COMPARED: usize = 1000;

pub fn check(review: &mut Review<'_>) {
    let (file, ancestors, mut allowance) = (review.file, review.lineage[1..].to_vec(), MAX_COMPARED);
    walk(&file.tree.root, file.kind, &mut |site| {
        let Shape::Map(space, _, _) = site.shape else { return };
        let inherited: Vec<_> = ancestors
            .iter()
            .filter_map(|it| find(&it.tree.root, site.keys))
            .flat_map(entries)
            .take(MAX_COMPARED)
            .collect();
        for entry in site.node.entries().iter().take(allowance).filter(|_| !inherited.is_empty()) {
            allowance -= 1;
            let name =
                if space == Space::Function { entry.name.split('(').next().unwrap_or_default() } else { &entry.name };
            // Nothing refers to these, so being unused says nothing, and `foes` beside `foe` is common.
            let is_plural = |other: &str| {
                [(name, other), (other, name)].iter().any(|(long, short)| long.strip_suffix('s') == Some(short))
            };
            let is_label =
                matches!(space, Space::Term | Space::Label | Space::Spawn | Space::Effect | Space::Statistic);
            let is_meant = |old: &str| {
                is_slip_for(&entry.name, old) && !(is_label && is_plural(old)) && site.node.get(old).is_none()
            };
            let Some(meant) = inherited.iter().find(|old| is_meant(&old.name)) else { continue };
            // A kind is also used as a group, and an input by its bare name or after a dot.
            let uses =
                [space, if space == Space::Kind { Space::Group } else { space }].map(|space| (space, Role::Uses, name));
            let is_use = |it: &crate::Mention| {
                !it.is_input() && uses.iter().any(|&(space, role, name)| it.role == role && it.is_of(space, name))
            };
            let is_used = || review.index.reach(file).iter().flat_map(|it| &it.mentions).any(is_use);
            if inherited.iter().any(|old| old.name == entry.name) || is_used() {
                continue;
            }
            let parent = file_name(meant.name_span.file().path());
            let message = format!(
                "{} is added beside {parent}'s {}, and does not override it",
                quoted(&entry.name),
                quoted(&meant.name)
            );
            review.warn(
                &entry.name_span.inside_quotes(),
                message,
                format!("did you mean {}? If it is a new one, add `// meant`", quoted(&meant.name)),
                &uses,
            );
        }
    });
}
