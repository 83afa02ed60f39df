//! What avoidance did, in words.

use tropism::trace::Avoidance;

/// One or more sentences. `name` says what to call an entity.
pub fn in_the_way(avoidance: &Avoidance, name: impl Fn(u64) -> String) -> Vec<String> {
    let listed = |has_right_of_way: bool| {
        let ids = avoidance.in_the_way.iter().filter(|id| avoidance.gives_way_to.contains(id) == has_right_of_way);
        Some(Vec::from_iter(ids.map(|&id| name(id))).join(", ")).filter(|names| !names.is_empty())
    };
    let causes = [
        avoidance.has_settled.then(|| "It has settled, as others rest between it and its destination.".to_owned()),
        listed(true).map(|names| format!("It gives way to {names}.")),
        listed(false).map(|names| format!("It keeps clear of {names}.")),
        avoidance.is_held_by_wall.then(|| "A wall holds it back.".to_owned()),
    ];
    let causes = Vec::from_iter(causes.into_iter().flatten());
    if causes.is_empty() { vec!["Nothing is in its way.".to_owned()] } else { causes }
}
