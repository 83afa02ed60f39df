//! Shows a behaviour's docs in the Inspector. Godot's own tooltips have room only for properties that a class declares.

use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    EditorInspectorPlugin, EditorInterface, EditorPlugin, IEditorInspectorPlugin, IEditorPlugin, Label, MarginContainer,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use tropism::{Behaviour, Severity};

use crate::bot::TropismBot;
use crate::resource::TropismBehaviour;
use crate::{output, params};

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct TropismPlugin {
    base: Base<EditorPlugin>,
    inspector: Option<Gd<TropismInspector>>,
}

#[godot_api]
impl IEditorPlugin for TropismPlugin {
    fn enter_tree(&mut self) {
        let inspector = TropismInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
    }

    fn exit_tree(&mut self) {
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
struct TropismInspector {
    base: Base<EditorInspectorPlugin>,
}

/// `colour` is one of the editor's theme.
fn note(text: &str, colour: &str) -> Gd<MarginContainer> {
    let (editor, mut label, mut frame) =
        (EditorInterface::singleton(), Label::new_alloc(), MarginContainer::new_alloc());
    label.set_text(text);
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    if let Some(theme) = editor.get_editor_theme() {
        label.add_theme_color_override(
            "font_color",
            theme.get_color(colour, "Editor") * Color::from_rgba(1.0, 1.0, 1.0, 0.8),
        );
        label.add_theme_font_size_override("font_size", theme.get_font_size("main_size", "EditorFonts") * 6 / 7);
    }
    frame.add_theme_constant_override("margin_top", (-4.0 * editor.get_editor_scale()) as i32);
    frame.add_child(&label);
    frame
}

fn summary(behaviour: &Behaviour) -> String {
    let contract = behaviour.contract();
    let reads = |kind| Vec::from_iter(contract.inputs.iter().filter(|it| it.kind == kind).map(|it| it.name.as_str()));
    let lists = [
        ("Senses the groups", reads(tropism::contract::InputKind::Tag)),
        ("Reads the properties", reads(tropism::contract::InputKind::Attribute)),
        ("Reads the globals", reads(tropism::contract::InputKind::Global)),
        ("Fires", behaviour.actions().collect()),
        ("Takes the orders", behaviour.orders().collect()),
    ];
    let lists = lists
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(title, names)| format!("{title}: {}", names.join(", ")));
    Vec::from_iter([behaviour.doc().to_owned()].into_iter().filter(|doc| !doc.is_empty()).chain(lists)).join("\n")
}

#[godot_api]
impl IEditorInspectorPlugin for TropismInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object
            .is_some_and(|it| it.clone().try_cast::<TropismBot>().is_ok() || it.try_cast::<TropismBehaviour>().is_ok())
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        let Some(resource) = object.and_then(|it| it.try_cast::<TropismBehaviour>().ok()) else { return };
        let contents = &resource.bind().contents;
        for problem in &contents.problems {
            let colour = if problem.severity == Severity::Error { "error_color" } else { "warning_color" };
            self.base_mut().add_custom_control(&note(&output::sentence(problem), colour));
        }
        for (name, behaviour) in &contents.behaviours {
            self.base_mut().add_custom_control(&note(&format!("{name}\n{}", summary(behaviour)), "font_color"));
        }
    }

    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _: VariantType,
        property: GString,
        _: PropertyHint,
        _: GString,
        _: PropertyUsageFlags,
        _: bool,
    ) -> bool {
        let Some(behaviour) = object.and_then(|it| it.try_cast::<TropismBot>().ok()?.bind().chosen()) else {
            return false;
        };
        let param = params::name(&property).and_then(|name| behaviour.params().iter().find(|param| param.name == name));
        let text = if property == "behaviour" {
            summary(&behaviour)
        } else {
            param.map(|it| it.doc.clone()).unwrap_or_default()
        };
        if !text.is_empty() {
            self.base_mut().add_property_editor_ex(&property, &note(&text, "font_color")).add_to_end(true).done();
        }
        false
    }
}
