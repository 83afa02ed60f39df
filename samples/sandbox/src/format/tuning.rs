//! An arena's own params and presets.

use tropism::Param;
use tropism_text::{Entry, Fields, NodeKind, formula, quoted};

use super::lowering::WORDS;
use super::reader::Reader;

const MAX_PARAMS: usize = 256;
const MAX_PRESETS: usize = 64;

/// Its name, and a value for some params, by index.
pub type Preset = (String, Vec<(usize, f32)>);

impl Reader<'_> {
    pub fn params(&self, root: &Fields) -> Vec<Param> {
        let read = |entry: &Entry| {
            if !formula::is_name(&entry.name) || WORDS.contains(&entry.name.as_str()) || entry.name == "it" {
                let message = format!("formulas could not use a param called {}", quoted(&entry.name));
                self.report.error(&entry.name_span, message, "use letters, digits and `_`, and no built-in word");
            }
            tropism::schema::read_param(entry, self.report)
        };
        self.entries(root, "params", MAX_PARAMS).iter().map(read).collect()
    }

    pub fn presets(&self, root: &Fields) -> Vec<Preset> {
        let known = || self.names.params.iter().map(|param| param.name.as_str());
        let value = |Entry { name, name_span, value }: &Entry| {
            let Some(index) = known().position(|known| known == name) else {
                let message = format!("this arena has no param called {}", quoted(name));
                let hint = tropism_text::closest(name, known()).map_or_else(
                    || "a behaviour's go in its own preset of the same name".to_owned(),
                    |meant| format!("did you mean {}?", quoted(meant)),
                );
                self.report.error(name_span, message, hint);
                return None;
            };
            Some((
                index,
                if let NodeKind::Bool(is_on) = value.kind { is_on.into() } else { value.number(self.report)? },
            ))
        };
        let preset =
            |entry: &Entry| (entry.name.clone(), entry.value.map(self.report).iter().filter_map(value).collect());
        self.entries(root, "presets", MAX_PRESETS).iter().map(preset).collect()
    }
}
