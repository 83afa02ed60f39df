use glam::Vec2;
use serde::de::DeserializeOwned;
use tropism_text::quoted;

use super::schema::{Entity, Field, GridPoint, Layer, Reference};
use crate::draft::Draft;
use crate::effect::{Effect, Properties};
use crate::error::{Error, Result};
use crate::figure::Figure;
use crate::objects::{Placed, Role};

/// `origin` is where the layer's corner is, and `of_layer` what the layer does.
pub fn add(entity: &Entity, layer: &Layer, origin: Vec2, of_layer: Effect, draft: &mut Draft) -> Result<()> {
    let size = Vec2::new(entity.width, entity.height);
    let corner = origin + Vec2::from(entity.px) - Vec2::from(entity.pivot) * size;
    let (at, area) = (corner + size / 2.0, Figure::rectangle(corner, size));

    let texts: Vec<(&str, String)> = entity.field_instances.iter().filter_map(as_text).collect();
    let properties = Properties::read(texts.iter().map(|(name, text)| (*name, text.as_str())), &mut draft.warnings)?;
    let name = texts.iter().find(|(name, _)| name.eq_ignore_ascii_case("name")).map_or("", |(_, text)| text);
    let references: Vec<Reference> = first_list(entity, "EntityRef")?;
    let stops: Vec<GridPoint> = first_list(entity, "Point")?;
    let middle_of = |stop: &GridPoint| origin + (Vec2::new(stop.cx, stop.cy) + 0.5) * layer.grid_size as f32;
    // As the editor draws it, a path starts at its entity.
    let outline = match stops[..] {
        [] => area.clone(),
        _ => Figure::through(std::iter::once(at).chain(stops.iter().map(middle_of)).collect(), false),
    };

    let class = entity.identifier.as_str();
    let effect = Role::of(class).effect(draft.names.effect_of(class).unwrap_or(properties.effect), of_layer);
    let target = references.first().map(|reference| reference.entity_iid.as_str());
    let placed = Placed { id: &entity.iid, name, class, layer: &layer.identifier, at, outline, properties, target };
    draft.add_object(&placed, &[(area, effect)])
}

/// A field's name and value, unless it is unset.
fn as_text(field: &Field) -> Option<(&str, String)> {
    let raw = field.value.as_ref()?.get();
    Some((&field.identifier, serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned())))
}

/// The values of the first field that is set and is one `kind`, or an array of them.
fn first_list<T: DeserializeOwned>(entity: &Entity, kind: &str) -> Result<Vec<T>> {
    let array = format!("Array<{kind}>");
    for field in &entity.field_instances {
        let Some(raw) = &field.value else { continue };
        let values: serde_json::Result<Vec<Option<T>>> = match &field.kind {
            own if own == kind => serde_json::from_str(raw.get()).map(|value| vec![value]),
            own if *own == array => serde_json::from_str(raw.get()),
            _ => continue,
        };
        let cause = |_| Error::new(format!("the field {} does not hold a valid {kind}", quoted(&field.identifier)));
        let values: Vec<T> = values.map_err(cause)?.into_iter().flatten().collect();
        if !values.is_empty() {
            return Ok(values);
        }
    }
    Ok(Vec::new())
}
