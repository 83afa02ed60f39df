use super::actions::place;
use crate::compile::Compiler;
use crate::compile::scope::Scope;
use crate::format::Mark;
use crate::program::{LayerPlan, MarkPlan, MarksPlan, Out, Typed};

pub(super) fn compile_layers(compiler: &mut Compiler<'_>) {
    let layers = &compiler.spec.layers;
    compiler.program.layers = layers
        .iter()
        .map(|layer| LayerPlan { name: layer.name.as_str().into(), settings: layer.item.settings })
        .collect();
    let (stage, marks) = compiler.stage("`layers`", |compiler| {
        let mut plans = Vec::new();
        for (index, layer) in layers.iter().enumerate() {
            for mark in &layer.item.marks {
                let outs = compiler
                    .labelled(&format!("{} {}", layer.name, mark.name), |compiler| lower_mark(compiler, &mark.item));
                plans.push(MarkPlan { layer: index, erases: mark.item.erases, outs });
            }
        }
        plans
    });
    compiler.program.marks = (!marks.is_empty()).then_some(MarksPlan { stage, marks });
}

fn lower_mark<'s>(compiler: &mut Compiler<'s>, mark: &'s Mark) -> Out {
    let root = Scope::default();
    let (is_on, _) = compiler.clauses(&mark.when, &root);
    compiler.only_where(is_on, |compiler| {
        let at =
            place(compiler, "at", mark.at.as_ref()).unwrap_or_else(|| Typed::vector(compiler.graph.own_position()));
        let applies = compiler.graph.and(is_on, at.present);
        let value = compiler.setting("value", mark.value.as_ref(), f32::from(!mark.erases), &root);
        let radius = compiler.setting("radius", mark.radius.as_ref(), 0.0, &root);
        let cone = compiler.setting("cone", mark.cone.as_ref(), 360.0, &root);
        compiler.output(&[applies, at.pair()[0], at.pair()[1], value, radius, cone])
    })
}
