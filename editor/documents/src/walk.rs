//! Going through a file's tree with its schema, which says what each value is.

use tropism::schema::RATES;
use tropism_text::schema::{Form, Setting, Shape, Unit};
use tropism_text::{Node, NodeKind};

use crate::FileKind;
use crate::syntax::Key;

/// A value, and what the schema says of its place.
pub struct Site<'a, 'n> {
    pub node: &'n Node,
    /// All that could be written here.
    pub allowed: Shape,
    /// The one of those that is, as far as can be told.
    pub shape: Shape,
    /// The nearest that it is in.
    pub setting: &'static str,
    pub keys: &'a [Key],
}

/// Visits each value before those inside it. What the schema does not know is passed over.
pub fn walk<'n>(root: &'n Node, kind: FileKind, visit: &mut dyn FnMut(Site<'_, 'n>)) {
    descend(root, Shape::Form(kind.form()), "", &mut Vec::new(), visit);
}

fn descend<'n>(
    node: &'n Node,
    allowed: Shape,
    setting: &'static str,
    keys: &mut Vec<Key>,
    visit: &mut dyn FnMut(Site<'_, 'n>),
) {
    let shape = narrowed(allowed, node);
    visit(Site { node, allowed, shape, setting, keys });
    let mut enter = |key: Option<Key>, node, shape, setting| {
        let depth = keys.len();
        keys.extend(key);
        descend(node, shape, setting, keys, visit);
        keys.truncate(depth);
    };
    match (&node.kind, shape) {
        (NodeKind::Map(entries), Shape::Map(_, _, inner)) => {
            entries.iter().for_each(|entry| enter(Some(Key::name(&entry.name)), &entry.value, *inner, setting));
        }
        (NodeKind::Struct(name, entries), _) => {
            for entry in entries {
                if let Some(known) = settings(shape, name).find(|known| known.name == entry.name) {
                    enter(Some(Key::setting(&entry.name)), &entry.value, known.shape, known.name);
                }
            }
        }
        (NodeKind::Tuple(name, items), _) if !name.is_empty() => {
            for (index, (item, known)) in items.iter().zip(settings(shape, name)).enumerate() {
                // Keys look through a wrapper such as `Product({ … })`.
                let key = (!matches!(item.kind, NodeKind::Map(_))).then_some(Key::Index(index));
                enter(key, item, known.shape, known.name);
            }
        }
        (NodeKind::List(items) | NodeKind::Tuple(_, items), Shape::Many(_) | Shape::Formula(_)) => {
            let inner = if let Shape::Many(inner) = shape { *inner } else { Shape::Formula(Unit::Any) };
            (0..).zip(items).for_each(|(index, item)| enter(Some(Key::Index(index)), item, inner, setting));
        }
        _ => {}
    }
}

/// Every form that can be written for a shape.
pub fn forms(shape: Shape) -> Vec<&'static Form> {
    match shape {
        Shape::Form(form) => vec![form],
        Shape::Choice(choice) => choice.forms().iter().collect(),
        Shape::Many(Shape::Either(_)) => Vec::new(),
        Shape::Many(inner) => forms(*inner),
        Shape::Either(options) => options.iter().copied().flat_map(forms).collect(),
        _ => Vec::new(),
    }
}

/// Those of the brackets after the word `head`. An override may leave the word out, and then it could be any.
pub fn settings(shape: Shape, head: &str) -> impl Iterator<Item = &'static Setting> {
    let shape = if let Shape::Formula(_) = shape { Shape::Choice(&RATES) } else { shape };
    let is_meant = move |form: &&Form| matches!(shape, Shape::Form(_)) || head.is_empty() || form.name == head;
    forms(shape).into_iter().filter(is_meant).flat_map(Form::settings)
}

fn narrowed(shape: Shape, node: &Node) -> Shape {
    match shape {
        // A child's `(pick: Random)` may be part of its parent's `OneOf`, so any of the forms will do.
        Shape::Either(_) if matches!(&node.kind, NodeKind::Struct(name, _) if name.is_empty()) => shape,
        Shape::Either(options) => narrowed(*options.iter().find(|it| suits(**it, node)).unwrap_or(&options[0]), node),
        Shape::Many(inner) if !matches!(node.kind, NodeKind::List(_)) && !matches!(inner, Shape::Either(_)) => {
            narrowed(*inner, node)
        }
        _ => shape,
    }
}

fn suits(shape: Shape, node: &Node) -> bool {
    match (shape, &node.kind) {
        (Shape::Text | Shape::File | Shape::Name(..) | Shape::Formula(_), NodeKind::Text(_))
        | (Shape::Switch | Shape::Formula(_), NodeKind::Bool(_))
        | (Shape::Number(..) | Shape::Whole(..) | Shape::Formula(_), NodeKind::Number(_))
        | (Shape::Many(_) | Shape::Point, NodeKind::List(_))
        | (Shape::Map(..), NodeKind::Map(_)) => true,
        (Shape::Formula(_) | Shape::Point, NodeKind::Tuple(name, _)) => name.is_empty() || RATES.form(name).is_some(),
        (Shape::Choice(choice), _) => choice.form(node.name()).is_some(),
        (Shape::Many(Shape::Either(_)), _) => false,
        (Shape::Many(inner), _) => suits(*inner, node),
        (Shape::Either(options), _) => options.iter().any(|option| suits(*option, node)),
        _ => false,
    }
}
