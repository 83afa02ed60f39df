use std::rc::Rc;

use tropism_text::Span;

use crate::graph::NodeId;
use crate::library::BUILT_IN_FILE;
use crate::program::Typed;
use tropism_text::formula::Expr;

/// The local names that a formula can see.
#[derive(Clone, Default)]
pub(super) struct Scope<'s> {
    innermost: Option<Rc<Link<'s>>>,
    /// Inside a built-in's formula the designer's names are out of sight, so they cannot change it.
    pub in_library: bool,
}

struct Link<'s> {
    name: &'s str,
    binding: Binding<'s>,
    outer: Option<Rc<Link<'s>>>,
}

#[derive(Clone)]
pub(super) enum Binding<'s> {
    Value(Typed),
    /// A list, a curve or a quoted name, lowered where it is used.
    Deferred(&'s Expr, Scope<'s>),
}

impl<'s> Scope<'s> {
    pub fn library() -> Self {
        Self { innermost: None, in_library: true }
    }

    pub fn is_built_in(span: &Span) -> bool {
        span.file().path() == BUILT_IN_FILE
    }

    pub fn bind(&self, name: &'s str, binding: Binding<'s>) -> Self {
        Self {
            innermost: Some(Rc::new(Link { name, binding, outer: self.innermost.clone() })),
            in_library: self.in_library,
        }
    }

    pub fn with(&self, name: &'s str, value: Typed) -> Self {
        self.bind(name, Binding::Value(value))
    }

    fn links(&self) -> impl Iterator<Item = &Link<'s>> {
        std::iter::successors(self.innermost.as_deref(), |link| link.outer.as_deref())
    }

    pub fn get(&self, name: &str) -> Option<&Binding<'s>> {
        self.links().find(|link| link.name == name).map(|link| &link.binding)
    }

    /// Invalid if the name is not bound to a value.
    pub fn value(&self, name: &str) -> Typed {
        if let Some(Binding::Value(value)) = self.get(name) { value.clone() } else { Typed::invalid() }
    }

    /// None if the name is not bound to a value.
    pub fn parts_of(&self, name: &str) -> &[NodeId] {
        if let Some(Binding::Value(value)) = self.get(name) { &value.parts } else { &[] }
    }

    pub fn names(&self) -> impl Iterator<Item = &'s str> {
        self.links().map(|link| link.name)
    }

    /// Follows deferred names back to what was written.
    pub fn resolve(&self, expr: &'s Expr) -> (&'s Expr, Self) {
        match expr.as_name().and_then(|name| self.get(name)) {
            Some(Binding::Deferred(inner, scope)) => scope.resolve(inner),
            _ => (expr, self.clone()),
        }
    }
}
