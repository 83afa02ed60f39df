//! Flattens groups, so that each layer carries all that it inherits.

use glam::Vec2;
use tropism_text::quoted;

use super::instance::read_properties;
use super::schema;
use crate::draft::Draft;
use crate::effect::Effect;
use crate::error::{Error, Result, Within};
use crate::limits::{MAX_GROUP_DEPTH, MAX_LAYERS, check_name};

/// A layer that is not a group.
pub struct Layer<'a> {
    pub own: &'a schema::Layer,
    pub setting: Setting,
}

/// What a group passes on.
#[derive(Clone)]
pub struct Setting {
    /// Such as `Group/Layer`.
    pub path: String,
    pub offset: Vec2,
    /// Zero if it is hidden.
    pub opacity: f32,
    pub effect: Effect,
    depth: usize,
}

impl Layer<'_> {
    pub fn place(&self) -> String {
        place(&self.setting.path)
    }
}

/// From back to front.
pub fn flatten<'a>(layers: &'a [schema::Layer], draft: &mut Draft) -> Result<Vec<Layer<'a>>> {
    let top = Setting { path: String::new(), offset: Vec2::ZERO, opacity: 1.0, effect: Effect::default(), depth: 0 };
    let mut flat = Vec::new();
    descend(layers, &top, draft, &mut flat)?;
    flat.retain(|layer| layer.own.kind != "group");
    Ok(flat)
}

fn descend<'a>(
    layers: &'a [schema::Layer],
    group: &Setting,
    draft: &mut Draft,
    flat: &mut Vec<Layer<'a>>,
) -> Result<()> {
    for own in layers {
        check_name(&own.name)?;
        if flat.len() == MAX_LAYERS {
            return Err(Error::new(format!("the map has more than the limit of {MAX_LAYERS} layers")));
        }
        let path = if group.depth == 0 { own.name.clone() } else { format!("{}/{}", group.path, own.name) };
        let setting = setting_of(own, &path, group, draft).within(|| place(&path))?;
        if matches!(own.kind.as_str(), "tilelayer" | "objectgroup") {
            draft.note_layer(&path, setting.effect);
        }
        flat.push(Layer { own, setting: setting.clone() });
        descend(&own.layers, &setting, draft, flat)?;
    }
    Ok(())
}

fn setting_of(own: &schema::Layer, path: &str, group: &Setting, draft: &mut Draft) -> Result<Setting> {
    if group.depth > MAX_GROUP_DEPTH {
        return Err(Error::new(format!("groups are nested more than {MAX_GROUP_DEPTH} deep")));
    }
    let properties = read_properties(&own.properties, &mut draft.warnings)?;
    // An image can block nothing, so to name one is a mistake.
    let named = match own.kind.as_str() {
        "imagelayer" => None,
        _ => draft.names.effect_of(path).or(draft.names.effect_of(&own.name)),
    };
    Ok(Setting {
        path: path.to_owned(),
        offset: group.offset + Vec2::new(own.offsetx, own.offsety),
        opacity: if own.visible == Some(false) { 0.0 } else { group.opacity * own.opacity.unwrap_or(1.0) },
        effect: draft.names.guessed(named.unwrap_or(properties.effect).over(group.effect), &own.name),
        depth: group.depth + 1,
    })
}

fn place(path: &str) -> String {
    format!("layer {}", quoted(path))
}
