//! Values that live in a bot's row. One is stored as its presence, its parts, then its details.

use super::Compiler;
use super::path::Path;
use crate::graph::{NodeId, Nodes, ONE, Slot, ZERO};
use crate::program::{Stamp, Typed};
use crate::signature::Type;

impl Compiler<'_> {
    /// The type is part of each slot's name, so that a reload that changes it starts afresh.
    pub(super) fn allocate(&mut self, name: &str, shape: &Typed) -> Slot {
        let name = format!("{name}: {:?}", shape.kind);
        let first = self.program.layout.slot(&name);
        for part in 0..shape.kind.width() {
            let name = format!("{name} {part}");
            let layout = &mut self.program.layout;
            if part == 0 && shape.kind.holds_entity() {
                layout.entity_slot(&name)
            } else {
                layout.slot(&name)
            };
        }
        for (detail_name, detail) in &shape.details {
            self.allocate(&format!("{name} .{detail_name}"), detail);
        }
        first
    }

    pub(super) fn fired_stamp(&mut self, action: &str) -> Stamp {
        self.program.layout.stamp(&format!("{} fired", Path::Action(action).key()))
    }

    /// The numbers to store. Those of an absent value are zero, so no NaN is ever kept.
    pub(super) fn flatten(&mut self, value: &Typed) -> Vec<NodeId> {
        let mut nodes = vec![value.present];
        nodes.extend(value.parts.iter().map(|&part| self.graph.select(value.present, part, ZERO)));
        for (_, detail) in &value.details {
            let present = self.graph.and(value.present, detail.present);
            nodes.extend(self.flatten(&detail.clone().only_if(present)));
        }
        nodes
    }

    pub(super) fn load(&mut self, shape: &Typed, first: Slot) -> Typed {
        let nodes: Vec<NodeId> = (first..).take(shape.nodes().len()).map(|slot| self.graph.load(slot)).collect();
        self.unflatten(shape, &mut nodes.into_iter())
    }

    pub(super) fn unflatten(&mut self, shape: &Typed, nodes: &mut impl Iterator<Item = NodeId>) -> Typed {
        let stored_presence = nodes.next().unwrap_or(ONE);
        let parts: Nodes = nodes.take(shape.kind.width()).collect();
        // A despawn clears the row but not the flag.
        let present = if shape.kind == Type::Entity { self.graph.is_positive(parts[0]) } else { stored_presence };
        let details =
            shape.details.iter().map(|(name, detail)| (name.clone(), self.unflatten(detail, nodes))).collect();
        Typed { kind: shape.kind, parts, present, details }
    }
}
