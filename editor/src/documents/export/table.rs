//! Params by personality, for a spreadsheet.

use tropism::Bundle;

/// A row for each behaviour and for each of its presets, and a column for each param of any.
pub(super) fn csv(bundle: &Bundle) -> String {
    let mut columns: Vec<&str> = Vec::new();
    for param in bundle.behaviours().flat_map(|(_, behaviour)| behaviour.params()) {
        if !columns.contains(&param.name.as_str()) {
            columns.push(&param.name);
        }
    }
    let row = |first: &str, rest: Vec<String>| [vec![text_cell(first)], rest].concat().join(",") + "\r\n";
    let mut table = row("behaviour", columns.iter().map(|name| text_cell(name)).collect());
    for (name, behaviour) in bundle.behaviours() {
        let find = |column: &str| behaviour.params().iter().find(|param| param.name == column);
        table += &row(name, columns.iter().map(|it| find(it).map(value_text).unwrap_or_default()).collect());
        for preset in behaviour.presets() {
            let value = |column: &&str| {
                let mut param = find(column)?.clone();
                param.value = behaviour.preset_value(preset, column).unwrap_or(param.value);
                Some(value_text(&param))
            };
            table +=
                &row(&format!("{name} ({preset})"), columns.iter().map(|it| value(it).unwrap_or_default()).collect());
        }
    }
    table
}

pub(super) fn value_text(param: &tropism::Param) -> String {
    if param.is_switch { (param.value != 0.0).to_string() } else { param.value.to_string() }
}

/// An apostrophe stops a spreadsheet from running a name as a formula.
fn text_cell(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    let text = if is_formula { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', ';', '"', '\t', '\r', '\n']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
