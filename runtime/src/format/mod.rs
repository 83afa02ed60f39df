//! Reads a behaviour file's tree into a [`Spec`], checking its shape. Names and types are checked
//! when it is compiled.

mod actions;
mod formulas;
mod like;
mod namespaces;
mod params;
mod parts;
pub(crate) mod schema;
mod senses;
mod spec;
mod states;

use std::sync::Arc;

use tropism_text::schema::{Choice, HEADER};
use tropism_text::{
    Document, DocumentKind, Entry, Fields, Files, Node, NodeKind, Report, SourceFile, Span, did_you_mean, quoted,
};

pub(crate) use namespaces::{Need, Parts};
pub use params::read_param;
pub(crate) use parts::noun as noun_of_need;
pub use spec::Param;
pub(crate) use spec::*;

use crate::Value;
use crate::hashing::{mix, mix_text};
use crate::library::Family;
pub(crate) use crate::signature::Type;
use tropism_text::formula::{self, Dialect, Expr, ExprKind, is_name};

const BEHAVIOUR: DocumentKind = DocumentKind { root: "Behaviour", format: 1 };

/// In any one section or list.
const MAX_ENTRIES: usize = 500;

/// The file, merged with its parents and its parts. `None` if one of them is too broken to go on with.
pub(crate) fn load(files: &dyn Files, path: &str, report: &Report) -> Option<(Spec, Vec<Arc<SourceFile>>)> {
    let document = Document::load(files, path, BEHAVIOUR, report)?;
    let own = document.sources();
    let (root, parts) = parts::expand(document, files, report)?;
    let sources = own.into_iter().chain(parts.sources()).collect();
    Some((read(&root, parts, report), sources))
}

fn read(root: &Node, parts: Parts, report: &Report) -> Spec {
    let reader = Reader { report, parts: &parts };
    let file = root.fields(&schema::BEHAVIOUR, report);
    let senses = file.get("senses").map(|senses| like::expand(senses, report));
    let states::Levels { levels, states } = reader.levels(&file);
    let order_value = |node: &Node| reader.type_name(node, &schema::ORDER_VALUE);
    let preset_value =
        |node: &Node| if let NodeKind::Bool(on) = node.kind { on.into() } else { node.number(report).unwrap_or(0.0) };
    Spec {
        span: root.name_span(),
        fingerprint: parts.mixed_into(fingerprint(root, &file)),
        doc: file.text("doc").unwrap_or_default().to_owned(),
        body_radius: file.measure("body_radius"),
        reads: reader.definitions(file.get("reads"), |node| reader.input(node)),
        globals: reader.definitions(file.get("globals"), |node| reader.input(node)),
        params: reader
            .entries(file.get("params"), |entry| reader.check_name(entry).map(|()| read_param(entry, report))),
        curves: reader.definitions(file.get("curves"), |node| reader.curve(node)),
        functions: reader.functions(file.get("functions")),
        senses: reader.definitions(senses.as_ref(), |node| reader.sense(node)),
        values: reader.definitions(file.get("values"), |node| reader.formula(node)),
        memory: reader.definitions(file.get("memory"), |node| reader.memory(node)),
        fields: reader.definitions(file.get("fields"), |node| reader.score(node)),
        layers: reader.definitions(file.get("layers"), |node| reader.layer(node)),
        claims: reader.definitions(file.get("claims"), |node| reader.claim(node)),
        levels,
        states,
        orders: reader.labelled(file.get("orders"), |node| reader.definitions(Some(node), order_value)),
        presets: reader.labelled(file.get("presets"), |node| reader.labelled(Some(node), preset_value)),
        movement: reader.movement(&file),
        actions: reader.labelled(file.get("actions"), |node| reader.action_group(node)),
        parts,
    }
}

/// Equal for behaviours that differ only in their params' values, presets and docs.
fn fingerprint(root: &Node, file: &Fields) -> u64 {
    fn of_entries(hash: u64, entries: &[Entry]) -> u64 {
        entries
            .iter()
            .fold(mix(hash, entries.len() as u64), |hash, entry| of_node(mix_text(hash, &entry.name), &entry.value))
    }
    fn of_node(hash: u64, node: &Node) -> u64 {
        let hash = mix_text(hash, node.name());
        match &node.kind {
            NodeKind::Map(entries) => of_entries(mix(hash, 1), entries),
            NodeKind::Struct(_, entries) => of_entries(mix(hash, 2), entries),
            NodeKind::List(items) | NodeKind::Tuple(_, items) => {
                items.iter().fold(mix(hash, items.len() as u64 + 3), of_node)
            }
            _ => mix_text(hash, node.span.text()),
        }
    }
    // Saves hold it, so a section that the first format lacked counts only where it is written.
    const FIRST_SECTIONS: usize = 18;
    let sections =
        schema::BEHAVIOUR.settings().skip(HEADER.len()).filter(|section| !matches!(section.name, "params" | "presets"));
    sections.enumerate().fold(mix_text(0, root.name()), |hash, (index, section)| match file.get(section.name) {
        Some(node) => of_node(mix(hash, 1), node),
        None if index < FIRST_SECTIONS => mix(hash, 0),
        None => hash,
    })
}

struct Reader<'a> {
    report: &'a Report,
    parts: &'a Parts,
}

impl Reader<'_> {
    fn limited<'n, T>(&self, node: &Node, items: &'n [T]) -> &'n [T] {
        if items.len() > MAX_ENTRIES {
            let message = format!("this has {} entries, and the limit is {MAX_ENTRIES}", items.len());
            self.report.error(&node.span, message, "split the behaviour, or use fewer");
        }
        &items[..items.len().min(MAX_ENTRIES)]
    }

    fn named_entries<'n>(&self, map: Option<&'n Node>) -> &'n [Entry] {
        map.map_or(&[][..], |map| self.limited(map, map.map(self.report)))
    }

    fn entries<T>(&self, map: Option<&Node>, read: impl Fn(&Entry) -> Option<T>) -> Vec<Named<T>> {
        let entries = self.named_entries(map);
        let named =
            |entry: &Entry| Some(Named { name: entry.name.clone(), span: entry.name_span.clone(), item: read(entry)? });
        entries.iter().filter_map(named).collect()
    }

    /// Entries whose names are only labels, and so may be any text.
    fn labelled<T>(&self, map: Option<&Node>, read: impl Fn(&Node) -> T) -> Vec<Named<T>> {
        self.entries(map, |entry| Some(read(&entry.value)))
    }

    /// Entries that formulas refer to by name.
    fn definitions<T>(&self, map: Option<&Node>, read: impl Fn(&Node) -> T) -> Vec<Named<T>> {
        self.entries(map, |entry| self.check_name(entry).map(|()| read(&entry.value)))
    }

    fn check_name(&self, entry: &Entry) -> Option<()> {
        if is_name(&entry.name) && !matches!(entry.name.as_str(), "self" | "it")
            || self.parts.names.contains(&entry.name)
        {
            return Some(());
        } else if entry.name.contains('.') && !self.parts.names.is_empty() {
            let mut known = Vec::from_iter(self.parts.names.iter().map(String::as_str));
            crate::sorting::sort(&mut known);
            let hint = did_you_mean(&entry.name, known);
            self.report.error(&entry.name_span, format!("no part has anything called {}", quoted(&entry.name)), hint);
            return None;
        }
        let hint =
            "use letters, digits and `_`, start with a letter, and avoid the words of formulas such as `if` and `self`";
        self.report.error(
            &entry.name_span,
            format!("{} cannot be used as a name in formulas", quoted(&entry.name)),
            hint,
        );
        None
    }

    /// One name in quotes, or a list of them.
    fn names(&self, node: Option<&Node>) -> Vec<Named<()>> {
        let named =
            |node: &Node| Some(Named { name: node.label(self.report)?.to_owned(), span: node.span.clone(), item: () });
        node.map_or(&[][..], |node| self.limited(node, node.one_or_many())).iter().filter_map(named).collect()
    }

    fn name(&self, node: Option<&Node>) -> Option<Named<()>> {
        node?.text(self.report)?;
        self.names(node).pop()
    }

    fn word(&self, node: &Node, choice: &Choice) -> Option<&'static str> {
        node.variant(choice, self.report).map(|form| form.name)
    }

    fn type_name(&self, node: &Node, choice: &Choice) -> Type {
        self.word(node, choice).map_or(Type::Invalid, Type::called)
    }

    fn input(&self, node: &Node) -> Input {
        let (kind, default) = match &node.kind {
            NodeKind::Number(number) => (Type::Number, Value::Number(*number as f32)),
            NodeKind::Bool(value) => (Type::Bool, Value::Bool(*value)),
            NodeKind::Tuple(..) | NodeKind::List(_) => {
                (Type::Vector, node.point(self.report).unwrap_or_default().into())
            }
            NodeKind::Struct(..) => (self.type_name(node, &schema::TYPE), Value::Nothing),
            _ => {
                node.mismatch::<()>(
                    "a default such as 100, false or (0, 0), or a type such as Entity or Path",
                    self.report,
                );
                (Type::Invalid, Value::Nothing)
            }
        };
        Input { kind, default }
    }

    fn functions(&self, map: Option<&Node>) -> Vec<Named<Function>> {
        let signed = |Named { name, span, item: body }: Named<Expr>| {
            let signature = match name.split_once('(').filter(|(head, _)| self.parts.names.contains(*head)) {
                // The name is longer than what the part has written, whose places it would not fit.
                Some((head, _)) => formula::parse_among(
                    &name,
                    &Span::new(&SourceFile::new("", &*name), 0..name.len()),
                    Dialect::Behaviour,
                    self.report,
                    &|it| it == head,
                ),
                None => formula::parse(&name, &span, Dialect::Behaviour, self.report),
            };
            if let ExprKind::Call(function, arguments) = &signature.kind
                && let Some(params) = arguments.iter().map(|argument| argument.as_name().map(str::to_owned)).collect()
            {
                return Some(Named { name: function.text.clone(), span, item: Function { params, body } });
            }
            if !matches!(signature.kind, ExprKind::Invalid) {
                self.report.error(
                    &span,
                    "a function is named together with its inputs",
                    "write it like \"danger(foe, point)\"",
                );
            }
            None
        };
        self.labelled(map, |node| self.formula(node)).into_iter().filter_map(signed).collect()
    }

    fn memory(&self, node: &Node) -> Memory {
        let fields = node.fields(&schema::MEMORY, self.report);
        let start = fields.get("start");
        let is_type = start.is_some_and(|start| matches!(start.kind, NodeKind::Struct(..)));
        if start.is_none() && fields.get("set").is_none() && matches!(node.kind, NodeKind::Struct(..)) {
            self.report.error(
                &node.span,
                "a memory needs `start` or `set`",
                "write `start: 0`, or a type such as `start: Vector`",
            );
        }
        Memory {
            declared_type: start.filter(|_| is_type).map(|start| self.type_name(start, &schema::TYPE)),
            start: self.optional(start.filter(|_| !is_type)),
            set: self.optional(fields.get("set")),
            when: self.clauses(fields.get("when")),
            every: self.optional(fields.get("every")),
            forget_after: self.optional(fields.get("forget_after")),
        }
    }

    fn layer(&self, node: &Node) -> Layer {
        let Some(form) = node.variant(&schema::LAYER, self.report).filter(|form| form.name == "Layer") else {
            return Layer { settings: None, marks: Vec::new() };
        };
        let fields = node.fields(form, self.report);
        let cell = fields.number("cell").unwrap_or(1.0);
        let settings = LayerSettings {
            cell,
            spread: fields.number("spread").unwrap_or(0.0),
            half_distance: fields.number("half_distance").unwrap_or(4.0 * cell),
            half_life: fields.number("half_life"),
            per_team: fields.is_on("per_team"),
        };
        Layer { settings: Some(settings), marks: self.labelled(fields.get("marks"), |node| self.mark(node)) }
    }

    fn mark(&self, node: &Node) -> Mark {
        let erases = self.word(node, &schema::MARK) == Some("Erase");
        let fields = node.fields(&schema::MARK.forms()[0], self.report);
        let [at, value, radius, cone] = ["at", "value", "radius", "cone"].map(|name| self.optional(fields.get(name)));
        Mark { erases, at, value, radius, cone, when: self.clauses(fields.get("when")) }
    }

    fn claim(&self, node: &Node) -> Claim {
        let fields = node.fields(&schema::CLAIM, self.report);
        let [on, slots, priority] = ["on", "slots", "priority"].map(|name| self.optional(fields.get(name)));
        Claim { on, slots, priority, per_team: fields.is_on("per_team") }
    }

    fn curve(&self, node: &Node) -> Expr {
        let kind = match &node.kind {
            NodeKind::List(_) => {
                let points = self.points(node);
                self.check_points(node, &points);
                ExprKind::Points(points)
            }
            NodeKind::Text(_) => return self.formula(node),
            _ => self.stock(node, Family::Curve).0.kind,
        };
        Expr::new(&node.span, kind)
    }

    fn check_points(&self, node: &Node, points: &[[Expr; 2]]) {
        if node.one_or_many().is_empty() {
            self.report.error(&node.span, "a curve needs at least one point", "write it like [(0, 1), (100, 0)]");
        }
        for pair in points.windows(2) {
            if let (ExprKind::Number(before), ExprKind::Number(after)) = (&pair[0][0].kind, &pair[1][0].kind)
                && after < before
            {
                self.report.error(
                    &pair[1][0].span,
                    "this point is out of order",
                    "list a curve's points from the lowest input to the highest",
                );
            }
        }
    }
}
