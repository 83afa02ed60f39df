//! Behaviours as plain JSON, with `extends` resolved. `schema.json` describes it.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};
use tropism::contract::{Action, Input, ValueType};
use tropism::{Behaviour, Bundle, Param, Value};
use tropism_text::{Document, DocumentKind, Entry, Node, NodeKind, Report};

pub(super) fn json(bundle: &Bundle) -> Json {
    let behaviours: Map<_, _> = bundle.behaviours().map(|(name, it)| (name.to_owned(), behaviour(it))).collect();
    json!({ "format": 1, "semantics": bundle.semantics_version(), "behaviours": behaviours })
}

fn behaviour(behaviour: &Behaviour) -> Json {
    let contract = behaviour.contract();
    json!({
        "doc": behaviour.doc(),
        "files": behaviour.sources().map(|(path, _)| path).collect::<Json>(),
        "params": behaviour.params().iter().map(param).collect::<Map<_, _>>(),
        "inputs": contract.inputs.iter().map(input).collect::<Json>(),
        "states": behaviour.states().collect::<Json>(),
        "actions": contract.actions.iter().map(action).collect::<Map<_, _>>(),
        "orders": contract.orders.iter().map(|(name, values)| (name.clone(), types(values))).collect::<Map<_, _>>(),
        "presets": behaviour.presets().map(|name| (name.to_owned(), preset(behaviour, name))).collect::<Map<_, _>>(),
        "targets": types(&contract.targets),
        "definition": definition(behaviour),
    })
}

/// As it was written: 0.1, not the 0.10000000149 that widening gives.
fn number(number: f32) -> Json {
    number.to_string().parse().unwrap_or_default()
}

fn param(param: &Param) -> (String, Json) {
    let value = if param.is_switch { Json::Bool(param.value != 0.0) } else { number(param.value) };
    (param.name.clone(), json!({ "value": value, "range": param.range.map(|ends| ends.map(number)), "doc": param.doc }))
}

fn preset(behaviour: &Behaviour, name: &str) -> Json {
    let value = |param: &Param| Some((param.name.clone(), number(behaviour.preset_value(name, &param.name)?)));
    behaviour.params().iter().filter_map(value).collect()
}

fn input(input: &Input) -> Json {
    let default = match input.default {
        Value::Number(value) => number(value),
        Value::Bool(value) => Json::Bool(value),
        Value::Vector(vector) => json!(vector.map(number)),
        _ => Json::Null,
    };
    let value_type = input.value_type.map(|it| it.to_string());
    json!({ "kind": input.kind.to_string(), "name": input.name, "type": value_type, "default": default })
}

fn action(action: &Action) -> (String, Json) {
    (
        action.name.clone(),
        json!({ "with": types(&action.payload), "shout": action.shout, "takes_time": action.takes_time }),
    )
}

fn types(named: &[(String, ValueType)]) -> Json {
    named.iter().map(|(name, value_type)| (name.clone(), value_type.to_string())).collect()
}

fn definition(behaviour: &Behaviour) -> Json {
    let files: BTreeMap<_, _> = behaviour.sources().map(|(path, text)| (path.to_owned(), text.to_owned())).collect();
    // The runtime has passed its format already.
    let kind = DocumentKind { root: "Behaviour", format: u64::MAX };
    match Document::load(&files, behaviour.path(), kind, &Report::default()).map(|document| document.root.kind) {
        Some(NodeKind::Struct(_, sections)) => {
            sections.iter().filter(|section| !["doc", "params"].contains(&section.name.as_str())).map(entry).collect()
        }
        _ => Json::Null,
    }
}

fn entry(entry: &Entry) -> (String, Json) {
    (entry.name.clone(), plain(&entry.value))
}

/// `Seek(target: "prey")` becomes `{"Seek": {"target": "prey"}}`, and a bare word `{"Word": {}}`.
fn plain(node: &Node) -> Json {
    let body = match &node.kind {
        NodeKind::Number(value) => number(*value as f32),
        NodeKind::Bool(value) => Json::Bool(*value),
        NodeKind::Text(text) => Json::String(text.clone()),
        NodeKind::List(items) | NodeKind::Tuple(_, items) => items.iter().map(plain).collect(),
        NodeKind::Map(entries) | NodeKind::Struct(_, entries) => entries.iter().map(entry).collect(),
        NodeKind::Invalid => Json::Null,
    };
    if node.name().is_empty() { body } else { json!({ node.name(): body }) }
}
