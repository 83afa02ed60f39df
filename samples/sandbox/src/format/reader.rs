//! Reading the values that every section uses.

use std::cell::RefCell;

use glam::Vec2;
use tropism_text::schema::Choice;
use tropism_text::{Entry, Fields, Node, NodeKind, Report, Span, did_you_mean, quoted};

use super::action_names::ActionNames;
use super::formula::{Formula, Knows};
use super::lowering;
use super::names::{AttributeId, KindSet, Names};
use crate::space::FARTHEST;

pub struct Reader<'a> {
    pub report: &'a Report,
    pub names: Names,
    pub body_radius: f32,
    pub actions: RefCell<ActionNames>,
}

impl Reader<'_> {
    /// A section's named entries, or the first `limit` of them.
    pub fn entries<'n>(&self, fields: &Fields<'n>, name: &str, limit: usize) -> &'n [Entry] {
        self.at_most(fields.map(name), limit, name, |entry| &entry.name_span)
    }

    /// The items of a list or a lone value, or the first `limit` of them.
    pub fn items<'n>(&self, node: Option<&'n Node>, what: &str, limit: usize) -> &'n [Node] {
        self.at_most(node.map_or(&[], Node::one_or_many), limit, what, |item| &item.span)
    }

    fn at_most<'n, T>(&self, all: &'n [T], limit: usize, what: &str, span: fn(&T) -> &Span) -> &'n [T] {
        if let Some(extra) = all.get(limit) {
            self.report.error(span(extra), format!("there can be at most {limit} {what}"), "remove some");
        }
        &all[..all.len().min(limit)]
    }

    pub fn point(&self, node: Option<&Node>) -> Option<Vec2> {
        let [x, y] = node?.pair(self.report)?.map(|item| item.number_in(-FARTHEST..=FARTHEST, self.report));
        Some(Vec2::new(x?, y?))
    }

    pub fn points(&self, node: &Node, at_least: usize) -> Vec<Vec2> {
        if !matches!(node.kind, NodeKind::List(_)) {
            return node.mismatch("a list of points like [(0, 0), (100, 50)]", self.report).unwrap_or_default();
        }
        let items = self.items(Some(node), "points", 1024);
        if items.len() < at_least {
            self.report.error(&node.span, "this list has too few points", format!("give it at least {at_least}"));
        }
        items.iter().filter_map(|item| self.point(Some(item))).collect()
    }

    pub fn team(&self, fields: &Fields) -> Option<u16> {
        fields.whole_number("team").map(|team| team as u16)
    }

    /// Which of the forms it is, and its settings.
    pub fn chosen<'n>(&'n self, node: &'n Node, choice: &Choice) -> Option<(&'static str, Fields<'n>)> {
        let form = node.variant(choice, self.report)?;
        Some((form.name, node.fields(form, self.report)))
    }

    pub fn formula(&self, node: &Node, knows: Knows) -> Formula {
        let formula = match &node.kind {
            NodeKind::Number(number) => Some(Formula::constant(*number as f32)),
            NodeKind::Bool(truth) => Some(Formula::constant(f32::from(*truth))),
            NodeKind::Text(text) => lowering::lower(self, text, &node.span, knows),
            _ => node.mismatch("a number, or a formula in \"double quotes\"", self.report),
        };
        formula.unwrap_or(Formula::constant(0.0))
    }

    /// A setting's formula, or its default.
    pub fn amount(&self, fields: &Fields, name: &str, knows: Knows) -> Formula {
        let default = || Formula::constant(self.default(fields, name));
        fields.get(name).map_or_else(default, |node| self.formula(node, knows))
    }

    /// `{ "attribute": amount }`
    pub fn amounts<'n>(
        &self,
        entries: impl IntoIterator<Item = &'n Entry>,
        knows: Knows,
    ) -> Vec<(AttributeId, Formula)> {
        let read = |entry: &Entry| {
            let amount = self.formula(&entry.value, knows);
            Some((self.attribute(&entry.name, &entry.name_span)?, amount))
        };
        entries.into_iter().filter_map(read).collect()
    }

    pub fn attribute(&self, name: &str, span: &Span) -> Option<AttributeId> {
        if self.names.declared.iter().any(|known| known == name) {
            return AttributeId::find(&self.names.attributes, name);
        }
        if self.report.is_full() {
            return None;
        }
        let known = self.names.declared.iter().map(String::as_str);
        let hint = match tropism_text::closest(name, known.clone()) {
            Some(_) => did_you_mean(name, known),
            None => "add it to the `attributes` of each kind that should have it".to_owned(),
        };
        self.report.error(span, format!("no kind has an attribute called {}", quoted(name)), hint);
        None
    }

    /// Which of `known` the text names.
    pub fn index(&self, node: &Node, what: &str, known: &[String]) -> Option<usize> {
        let name = node.text(self.report)?;
        let index = known.iter().position(|candidate| candidate == name);
        if index.is_none() {
            let hint = self.report.suggest(name, known.iter().map(String::as_str));
            self.report.error(&node.span, format!("there is no {what} called {}", quoted(name)), hint);
        }
        index
    }

    pub fn zone(&self, name: &str, span: &Span) -> Option<usize> {
        let known = &self.names.zones;
        let index = known.iter().position(|zone| zone == name);
        if index.is_none() {
            let hint = match known.is_empty() {
                true => "add it to `zones`, as in zones: { \"pen\": Box(corner: (0, 0), size: (80, 60)) }".to_owned(),
                false => self.report.suggest(name, known.iter().map(String::as_str)),
            };
            self.report.error(span, format!("there is no zone called {}", quoted(name)), hint);
        }
        index
    }

    /// The name of an action that a control or a script fires.
    pub fn fired_action(&self, node: &Node) -> Option<String> {
        let name = node.label(self.report)?;
        self.actions.borrow_mut().fired.push((name.to_owned(), node.span.clone()));
        Some(name.to_owned())
    }

    /// The name of an action that sets an effect off.
    pub fn awaited_action(&self, node: &Node) -> Option<String> {
        let name = node.label(self.report)?;
        self.actions.borrow_mut().awaited.push((name.to_owned(), node.span.clone()));
        Some(name.to_owned())
    }

    pub fn kind_index(&self, node: &Node) -> Option<usize> {
        self.index(node, "kind", &self.names.kinds)
    }

    /// One or more kinds or tags. With none written, every kind.
    pub fn kind_set(&self, node: Option<&Node>) -> KindSet {
        if node.is_none() {
            return (0..self.names.kinds.len()).collect();
        }
        let named = |item: &Node| Some(self.kinds_called(item.text(self.report)?, &item.span));
        self.items(node, "kinds and tags", 64).iter().filter_map(named).flatten().collect()
    }

    pub fn kinds_called(&self, name: &str, span: &Span) -> Vec<usize> {
        let answers = &self.names.answers_to;
        let kinds: Vec<usize> = (0..answers.len()).filter(|&kind| answers[kind].iter().any(|it| it == name)).collect();
        if kinds.is_empty() && !self.report.is_full() {
            let known: std::collections::BTreeSet<&str> = answers.iter().flatten().map(String::as_str).collect();
            self.report.error(
                span,
                format!("there is no kind or tag called {}", quoted(name)),
                did_you_mean(name, known),
            );
        }
        kinds
    }
}
