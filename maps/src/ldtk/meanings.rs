//! Decides what each layer and IntGrid value does, once for the whole project.

use std::collections::BTreeMap;

use tropism_text::{quoted, quoted_list};

use super::schema::{Definitions, LayerDefinition};
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::Result;
use crate::limits::check_name;
use crate::options::is_usual_for_solid;

pub struct Meaning {
    pub is_int_grid: bool,
    /// For its tiles or entities, and for a value that the project no longer defines.
    pub effect: Effect,
    pub values: BTreeMap<u32, Effect>,
}

/// An IntGrid value, before any guess.
struct Value {
    number: u32,
    /// Such as `Layer.value`.
    name: String,
    effect: Effect,
    has_usual_name: bool,
}

/// By the layer's name.
pub fn meanings<'a>(definitions: &'a Definitions, draft: &mut Draft) -> Result<BTreeMap<&'a str, Meaning>> {
    let int_grids = definitions.layers.iter().filter(|layer| layer.kind == "IntGrid").count();
    let mut meanings = BTreeMap::new();
    for layer in &definitions.layers {
        let name = layer.identifier.as_str();
        check_name(name)?;
        let said = draft.names.effect_of(name).unwrap_or_default();
        let meaning = if layer.kind == "IntGrid" {
            int_grid(layer, said, int_grids == 1, draft)?
        } else {
            // An auto-layer only pictures an IntGrid, and may spill over its edges.
            let effect = if layer.kind == "AutoLayer" { said } else { draft.names.guessed(said, name) };
            draft.note_layer(name, effect);
            Meaning { is_int_grid: false, effect, values: BTreeMap::new() }
        };
        meanings.insert(name, meaning);
    }
    // A kind of entity can have a rule even in a part that has none of them.
    for entity in &definitions.entities {
        draft.names.effect_of(&entity.identifier);
    }
    Ok(meanings)
}

fn int_grid(layer: &LayerDefinition, said: Effect, is_sole: bool, draft: &mut Draft) -> Result<Meaning> {
    let mut values = values_of(layer, said, draft)?;
    let mut effect = said;
    if draft.names.is_guessing() {
        let (usual, mut others): (Vec<_>, Vec<_>) = values.iter_mut().partition(|value| value.has_usual_name);
        others.retain(|value| value.effect.blocks.is_none() && value.effect.beyond.is_none());
        let listed = quoted_list(others.iter().map(|value| value.name.as_str()));
        // A layer of collisions often holds water and ladders beside its walls.
        if !usual.is_empty() {
            usual.into_iter().for_each(|value| value.effect = value.effect.or_solid());
            if !others.is_empty() {
                draft.warnings.add(format!("taken as open ground: {listed}; `solid` or `layers` can say otherwise"));
            }
        } else if is_sole || is_usual_for_solid(&layer.identifier) {
            effect = said.or_solid();
            if others.len() > 1 {
                let name = quoted(&layer.identifier);
                draft.warnings.add(format!("{name} has several values, and these are all taken as solid: {listed}"));
            }
            others.into_iter().for_each(|value| value.effect = value.effect.or_solid());
        }
    }
    let is_uniform = values.iter().all(|value| value.effect == effect);
    draft.note_layer(&layer.identifier, if is_uniform { effect } else { Effect::default() });
    if !is_uniform || (values.len() > 1 && !effect.is_solid()) {
        values.iter().for_each(|value| draft.note_layer(&value.name, value.effect));
    }
    Ok(Meaning { is_int_grid: true, effect, values: values.iter().map(|value| (value.number, value.effect)).collect() })
}

fn values_of(layer: &LayerDefinition, said: Effect, draft: &mut Draft) -> Result<Vec<Value>> {
    let groups: BTreeMap<i64, Option<&str>> =
        layer.int_grid_values_groups.iter().map(|group| (group.uid, group.identifier.as_deref())).collect();
    let in_layer = |name: &str| format!("{}.{name}", layer.identifier);
    let mut values = Vec::new();
    for value in &layer.int_grid_values {
        let (own, number) = (value.identifier.as_deref(), value.value.to_string());
        let words = [own, groups.get(&value.group_uid).copied().flatten()];
        let mut named = draft.names.effect_of(&in_layer(&number));
        for word in words.into_iter().flatten() {
            check_name(word)?;
            named = named.or(draft.names.effect_of(&in_layer(word))).or(draft.names.effect_of(word));
        }
        values.push(Value {
            number: value.value,
            name: in_layer(own.unwrap_or(&number)),
            effect: named.unwrap_or_default().over(said),
            has_usual_name: words.into_iter().flatten().any(is_usual_for_solid),
        });
    }
    Ok(values)
}
