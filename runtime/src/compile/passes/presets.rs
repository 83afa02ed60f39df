use crate::compile::Compiler;
use crate::format::Named;

/// Its name, and the index and value of each param that it sets.
pub(crate) type Preset = (String, Vec<(usize, f32)>);

pub(in crate::compile) fn compile_presets(compiler: &Compiler<'_>) -> Vec<Preset> {
    let (spec, mut presets) = (compiler.spec, Vec::new());
    for preset in &spec.presets {
        let params = spec.params.iter().map(|param| param.name.as_str());
        // Those that a part brings have their full names already.
        let value = |it: &Named<f32>| {
            let index = params.clone().position(|name| name == it.name);
            let is_own = !spec.parts.is_in_part(&it.span);
            Some((
                index.or_else(|| compiler.find("param", &it.name, &it.span, params.clone()).filter(|_| is_own))?,
                it.item,
            ))
        };
        let values = preset
            .item
            .iter()
            .filter(|it| !spec.values.iter().any(|given| given.name == it.name && spec.parts.is_in_part(&it.span)));
        let values = values.filter_map(value).collect();
        presets.push((preset.name.clone(), values));
    }
    presets
}
