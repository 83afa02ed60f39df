//! What follows a dot: `target.pos`, `self.hp`, `shot.score`.

use tropism_text::{closest, did_you_mean, quoted};

use super::Compiler;
use super::scope::Scope;
use crate::Value;
use crate::format::{Input, Named};
use crate::graph::{Binary, Column, Native, NodeId, ONE, Unary, ZERO};
use crate::hashing::text_code;
use crate::library::{OF_ENTITY, OF_PATH, OF_VECTOR};
use crate::program::{Channel, Typed};
use crate::signature::Type;
use tropism_text::formula::{Expr, Name};

impl<'s> Compiler<'s> {
    pub(super) fn detail(&mut self, base: &'s Expr, name: &Name, scope: &Scope<'s>) -> Typed {
        if name.text == "range" && (scope.in_library || self.is_list(base, scope)) {
            return self.list(base, scope).range;
        }
        if name.text == "count" && self.is_list(base, scope) {
            return self.count(false, base, scope);
        }
        let owner = self.lower_finite(base, scope);
        let attached = owner.detail(&name.text).cloned();
        let read = self.spec.reads.iter().find(|read| read.name == name.text).filter(|_| owner.kind == Type::Entity);
        let found = match (attached, read) {
            (attached, _) if scope.in_library => {
                self.built_in_detail(&owner, &name.text).or(attached).or_else(|| at_rest(&name.text))
            }
            (Some(attached), _) => Some(attached),
            (None, Some(read)) => Some(self.input(read, owner.scalar())),
            (None, None) => self.built_in_detail(&owner, &name.text).or_else(|| {
                let other =
                    self.other_inputs.iter().find(|input| input.name == name.text && owner.kind == Type::Entity)?;
                Some(self.input(other, owner.scalar()))
            }),
        };
        let Some(found) = found else { return self.unknown_detail(&owner, name) };
        let present = self.graph.and(owner.present, found.present);
        found.only_if(present)
    }

    fn built_in_detail(&mut self, owner: &Typed, name: &str) -> Option<Typed> {
        let graph = &mut self.graph;
        let entity = owner.scalar();
        Some(match (owner.kind, name) {
            (Type::Invalid | Type::Nothing, _) => Typed::absent(owner.kind),
            (Type::Entity | Type::Vector, "pos" | "distance" | "offset") => {
                let position = if owner.kind == Type::Entity { graph.motion(entity)[0] } else { owner.pair() };
                let own = graph.own_position();
                match name {
                    "pos" => Typed::vector(position),
                    "distance" => Typed::number(graph.distance(own, position)),
                    _ => Typed::vector(graph.zip(Binary::Subtract, position, own)),
                }
            }
            (Type::Entity, "vel") => Typed::vector(graph.motion(entity)[1]),
            (Type::Entity, "speed") => {
                let velocity = graph.motion(entity)[1];
                Typed::number(graph.length(velocity))
            }
            (Type::Entity, "heading") => Typed::vector(graph.attribute_pair(Column::HEADING, entity)),
            (Type::Entity, "facing") => Typed::vector(graph.attribute_pair(Column::FACING, entity)),
            (Type::Entity, "radius") => Typed::number(graph.attribute(Column::RADIUS, entity)),
            (Type::Entity, "team") => Typed::number(graph.attribute(Column::TEAM, entity)),
            (Type::Entity, "state") => {
                let code = graph.attribute(Column::STATE, entity);
                Typed::new(Type::Text, &[code]).only_if(graph.is_positive(code))
            }
            (Type::Vector, "x") => Typed::number(owner.parts[0]),
            (Type::Vector, "y") => Typed::number(owner.parts[1]),
            (Type::Path, "count") => Typed::number(owner.parts[2]),
            (Type::Path, "length") => Typed::number(graph.call(Native::PathLength, &owner.parts)[0]),
            (Type::Path, "start" | "end") => {
                let index = if name == "start" { ZERO } else { owner.parts[2] };
                Typed::new(Type::Vector, &graph.call(Native::PathCorner, &[&owner.parts[..], &[index]].concat()))
            }
            _ => return None,
        })
    }

    fn unknown_detail(&self, owner: &Typed, name: &Name) -> Typed {
        let mut known: Vec<&str> = owner.details.iter().map(|(name, _)| name.as_str()).collect();
        match owner.kind {
            Type::Entity => known.extend(self.spec.reads.iter().map(|read| read.name.as_str()).chain(OF_ENTITY)),
            Type::Vector => known.extend(OF_VECTOR),
            Type::Path => known.extend(OF_PATH),
            _ => {}
        }
        let hint = match (owner.kind, name.text.as_str()) {
            (Type::Entity, "position") => "did you mean `pos`?".to_owned(),
            (Type::Entity, "velocity") => "did you mean `vel`?".to_owned(),
            (Type::Entity, "x" | "y") => format!("write `.pos.{}`", name.text),
            (Type::Entity, other) if closest(other, known.iter().copied()).is_none() => {
                "if the game supplies it, list it under `reads` with a default".to_owned()
            }
            _ if known.is_empty() => "remove the dot and the name after it".to_owned(),
            _ => did_you_mean(&name.text, known),
        };
        self.error(&name.span, format!("{} has nothing called {}", owner.kind.noun(), quoted(&name.text)), hint);
        Typed::invalid()
    }

    /// An attribute that the game supplies. Its columns hold NaN where the game has not.
    pub(super) fn input(&mut self, input: &Named<Input>, entity: NodeId) -> Typed {
        let mut column = |channel: Channel| {
            let (attributes, wanted) = (&mut self.program.attributes, (input.name.clone(), channel));
            let index = attributes.iter().position(|other| *other == wanted).unwrap_or_else(|| {
                attributes.push(wanted);
                attributes.len() - 1
            });
            self.graph.attribute(Column(Column::BUILT_IN + index as u32), entity)
        };
        let kind = input.item.kind;
        let mut parts = match kind {
            Type::Number | Type::Bool => vec![column(Channel::Number)],
            Type::Vector => vec![column(Channel::X), column(Channel::Y)],
            Type::Entity => vec![column(Channel::Entity)],
            Type::Path => vec![column(Channel::Path)],
            _ => return Typed::invalid(),
        };
        let graph = &mut self.graph;
        let mut supplied = graph.unary(Unary::IsFinite, parts[0]);
        match kind {
            Type::Bool => {
                let size = graph.unary(Unary::Abs, parts[0]);
                parts[0] = graph.is_positive(size);
            }
            Type::Entity => supplied = graph.attribute(Column::ALIVE, parts[0]),
            Type::Path => {
                parts.splice(0..0, [entity, graph.constant(text_code(&input.name))]);
                parts.resize(kind.width(), ZERO);
            }
            _ => {}
        }
        let default = match input.item.default {
            Value::Number(number) => vec![number],
            Value::Bool(value) => vec![f32::from(value)],
            Value::Vector(vector) => vector.to_vec(),
            _ => return Typed::new(kind, &parts).only_if(supplied),
        };
        for (part, default) in parts.iter_mut().zip(default) {
            let default = graph.constant(default);
            *part = graph.select(supplied, *part, default);
        }
        Typed::new(kind, &parts)
    }
}

/// Stock terms treat a point as an entity of no size that stands still.
fn at_rest(name: &str) -> Option<Typed> {
    match name {
        "vel" => Some(Typed::vector([ZERO, ZERO])),
        "heading" => Some(Typed::vector([ONE, ZERO])),
        "radius" => Some(Typed::number(ZERO)),
        _ => None,
    }
}
