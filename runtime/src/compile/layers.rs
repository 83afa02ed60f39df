use super::Compiler;
use super::scope::Scope;
use crate::format::Mark;
use crate::program::{LayerPlan, MarkPlan, MarksPlan, Out, Typed};

impl<'s> Compiler<'s> {
    pub(super) fn compile_layers(&mut self) {
        let layers = &self.spec.layers;
        self.program.layers =
            layers.iter().map(|layer| LayerPlan { name: layer.name.clone(), settings: layer.item.settings }).collect();
        let (stage, marks) = self.stage("`layers`", |compiler| {
            let mut plans = Vec::new();
            for (index, layer) in layers.iter().enumerate() {
                for mark in &layer.item.marks {
                    let outs = compiler
                        .labelled(&format!("{} {}", layer.name, mark.name), |compiler| compiler.mark(&mark.item));
                    plans.push(MarkPlan { layer: index, erases: mark.item.erases, outs });
                }
            }
            plans
        });
        self.program.marks = (!marks.is_empty()).then_some(MarksPlan { stage, marks });
    }

    fn mark(&mut self, mark: &'s Mark) -> Out {
        let root = Scope::default();
        let at = self.place("at", mark.at.as_ref()).unwrap_or_else(|| Typed::vector(self.graph.own_position()));
        let (is_on, _) = self.clauses(&mark.when, &root);
        let applies = self.graph.and(is_on, at.present);
        let value = self.setting("value", mark.value.as_ref(), f32::from(!mark.erases), &root);
        let radius = self.setting("radius", mark.radius.as_ref(), 0.0, &root);
        let cone = self.setting("cone", mark.cone.as_ref(), 360.0, &root);
        self.output(&[applies, at.pair()[0], at.pair()[1], value, radius, cone])
    }
}
