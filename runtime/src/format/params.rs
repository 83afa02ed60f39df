//! Params, which an arena writes as a behaviour does.

use tropism_text::{Entry, NodeKind, Report};

use super::{Param, schema};

/// An entry of `params`.
pub fn read_param(entry: &Entry, report: &Report) -> Param {
    let (mut value, mut range, mut doc) = (Some(&entry.value), None, "");
    if matches!(&entry.value.kind, NodeKind::Struct(name, _) if name.is_empty()) {
        let fields = entry.value.fields(&schema::PARAM, report);
        (value, range, doc) = (fields.get("value"), fields.point("range"), fields.text("doc").unwrap_or(""));
        fields.boolean("scales");
        if let Some((node, _)) = fields.get("range").zip(range).filter(|(_, [low, high])| low >= high) {
            report.error(&node.span, "this range is empty", "write the lower number first");
        }
    }
    let switch = value.and_then(|node| if let NodeKind::Bool(on) = node.kind { Some(f32::from(on)) } else { None });
    Param {
        name: entry.name.clone(),
        value: switch.or_else(|| value?.number(report)).unwrap_or(0.0),
        is_switch: switch.is_some(),
        range,
        doc: doc.to_owned(),
        place: value.unwrap_or(&entry.value).span.place(),
    }
}
