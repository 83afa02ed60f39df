//! Between Godot's variants and a behaviour's values.

use godot::classes::{Path2D, Path3D};
use godot::prelude::*;
use tropism::Value;
use tropism::contract::ValueType;

use crate::body::{Body, at_height, on_ground};

/// `wanted` tells whether a node stands for itself, its place or its curve. `id_of` makes it an entity.
pub fn value(variant: &Variant, wanted: Option<ValueType>, id_of: impl FnOnce(Gd<Node>) -> Option<u64>) -> Value {
    let path = |points: &mut dyn Iterator<Item = Vector2>| Value::Path(points.map(|point| point.to_array()).collect());
    match variant.get_type() {
        VariantType::FLOAT => Value::Number(variant.to::<f64>() as f32),
        VariantType::INT => Value::Number(variant.to::<i64>() as f32),
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::PACKED_VECTOR2_ARRAY => path(&mut variant.to::<PackedVector2Array>().to_vec().into_iter()),
        VariantType::PACKED_VECTOR3_ARRAY => {
            path(&mut variant.to::<PackedVector3Array>().to_vec().into_iter().map(on_ground))
        }
        VariantType::ARRAY => path(&mut variant.to::<AnyArray>().iter_shared().filter_map(|item| point(&item))),
        VariantType::OBJECT => match (variant.try_to::<Gd<Node>>().ok().filter(|node| node.is_inside_tree()), wanted) {
            (None, _) => Value::Nothing,
            (Some(node), Some(ValueType::Path)) => path(&mut curve(node).into_iter()),
            (Some(_), Some(ValueType::Vector)) => point(variant).map_or(Value::Nothing, |it| it.to_array().into()),
            (Some(node), _) => id_of(node).map_or(Value::Nothing, Value::Entity),
        },
        // The runtime refuses it, with advice.
        VariantType::STRING | VariantType::STRING_NAME => Value::Text(variant.to_string()),
        _ => point(variant).map_or(Value::Nothing, |it| it.to_array().into()),
    }
}

/// A vector of any kind, or where a node is.
pub fn point(variant: &Variant) -> Option<Vector2> {
    match variant.get_type() {
        VariantType::VECTOR2 => Some(variant.to()),
        VariantType::VECTOR2I => Some(variant.to::<Vector2i>().to_vector2()),
        VariantType::VECTOR3 => Some(on_ground(variant.to())),
        VariantType::VECTOR3I => Some(on_ground(variant.to::<Vector3i>().to_vector3())),
        _ => Some(Body::of(variant.try_to().ok()?)?.position().0),
    }
}

/// The points of a `Path2D` or a `Path3D`, with more along its bends.
fn curve(node: Gd<Node>) -> Vec<Vector2> {
    let flat = |path: Gd<Path2D>| {
        Some(path.get_curve()?.tessellate().as_slice().iter().map(|&it| path.to_global(it)).collect())
    };
    let solid = |path: Gd<Path3D>| {
        Some(path.get_curve()?.tessellate().as_slice().iter().map(|&it| on_ground(path.to_global(it))).collect())
    };
    node.try_cast().map_or_else(|other| other.try_cast().ok().and_then(solid), flat).unwrap_or_default()
}

/// In 3D, a vector has a y of 0.
pub fn vector(vector: [f32; 2], is_solid: bool) -> Variant {
    let vector = Vector2::from_array(vector);
    if is_solid { at_height(vector, 0.0).to_variant() } else { vector.to_variant() }
}

pub fn variant(value: Value, is_solid: bool, node_of: impl FnOnce(u64) -> Option<Gd<Node>>) -> Variant {
    match value {
        Value::Number(number) => number.to_variant(),
        Value::Bool(value) => value.to_variant(),
        Value::Vector(pair) => vector(pair, is_solid),
        Value::Entity(id) => node_of(id).to_variant(),
        Value::Text(text) => StringName::from(&text).to_variant(),
        Value::Path(points) => {
            let points = points.into_iter().map(Vector2::from_array);
            match is_solid {
                true => points.map(|point| at_height(point, 0.0)).collect::<PackedVector3Array>().to_variant(),
                false => points.collect::<PackedVector2Array>().to_variant(),
            }
        }
        _ => Variant::nil(),
    }
}
