//! A behaviour's params as properties: `attack.range` is `params/attack/range`.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use tropism::Param;

const PREFIX: &str = "params/";

/// The name of the param that a property stands for.
pub fn name(property: impl ToString) -> Option<String> {
    Some(property.to_string().strip_prefix(PREFIX)?.replace('/', "."))
}

pub fn variant(param: &Param, value: f32) -> Variant {
    if param.is_switch { (value != 0.0).to_variant() } else { widened(value).to_variant() }
}

/// The number that the designer wrote, so that 0.1 is not shown and saved as 0.10000000149.
pub fn widened(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

pub fn number(value: &Variant) -> Option<f32> {
    value.try_to_relaxed::<f64>().ok().map(|number| number as f32).filter(|number| number.is_finite())
}

/// Only what is overridden is saved in the scene, so the rest follows the file.
pub fn property(name: &str, param: Option<&Param>, is_overridden: bool) -> PropertyInfo {
    let property = format!("{PREFIX}{}", name.replace('.', "/"));
    let mut info = match param {
        Some(Param { is_switch: true, .. }) => PropertyInfo::new_export::<bool>(&property),
        Some(&Param { range: Some([low, high]), .. }) => {
            let step = 10_f64.powi((f64::from(high - low) / 200.0).log10().floor() as i32).min(1.0);
            let hint_string = GString::from(&format!("{low},{high},{step},or_less,or_greater"));
            PropertyInfo::new_export::<f64>(&property)
                .with_hint_info(PropertyHintInfo { hint: PropertyHint::RANGE, hint_string })
        }
        _ => PropertyInfo::new_export::<f64>(&property),
    };
    info.usage = if is_overridden { PropertyUsageFlags::DEFAULT } else { PropertyUsageFlags::EDITOR };
    info
}
