//! What is on the canvas, which a browser cannot see into.

use egui::accesskit::Node;
use egui::{Context, FullOutput, Plugin};
use serde_json::{Value, json};

/// Those of the last frame.
#[derive(Default)]
struct Controls(Vec<Value>);

impl Plugin for Controls {
    fn debug_name(&self) -> &'static str {
        "controls"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let describe = |node: &Node| {
            let (text, at) = (node.label().or(node.value())?, node.bounds()?);
            Some(json!({ "text": text, "role": format!("{:?}", node.role()), "box": [at.x0, at.y0, at.x1, at.y1] }))
        };
        let nodes = output.platform_output.accesskit_update.iter().flat_map(|update| &update.nodes);
        self.0 = nodes.filter_map(|(_, node)| describe(node)).collect();
    }
}

pub fn of(ctx: &Context) -> String {
    ctx.enable_accesskit();
    json!(ctx.plugin_or_default::<Controls>().lock().0).to_string()
}
