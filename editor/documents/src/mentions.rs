//! Every name that a file declares or refers to, in its settings and in its formulas.

use tropism::library::{self, Family};
use tropism_text::formula::{self, Dialect, Expr, ExprKind, Operator, Token as Word};
use tropism_text::schema::{Role, Shape, Space};
use tropism_text::{Literal, Node, NodeKind, Report, Span, resolve_path};

use crate::FileKind;
use crate::syntax::Key;
use crate::walk::{Site, walk};

/// A name, where it is written.
#[derive(Clone, Debug)]
pub struct Mention {
    pub space: Space,
    pub role: Role,
    pub name: String,
    /// Of the name alone.
    pub span: Span,
    /// The section of the file that it is in, and the entry of that.
    pub section: &'static str,
    pub entry: String,
}

impl Mention {
    /// Whether it is of that name, in a space that has some of its names in common with that one.
    pub fn is_of(&self, space: Space, name: &str) -> bool {
        let is_shared = |one: Space, other: Space| match one {
            Space::Timed => matches!(other, Space::Memory | Space::Action | Space::Timed),
            // Any of these may start a full name.
            Space::State => matches!(other, Space::State | Space::Part | Space::Track),
            _ => one == other || one.is_definition() && other.is_definition(),
        };
        self.name == name && (is_shared(self.space, space) || is_shared(space, self.space))
    }

    /// Whether it is a word of a formula that a dot follows, as a part's name is in `stun.time`.
    pub fn leads_a_name(&self) -> bool {
        matches!(self.space, Space::Definition | Space::Attribute)
            && self.span.file().text()[self.span.bytes().end..].starts_with('.')
    }

    /// Whether it is an entry of `reads` or `globals`, which the game is to supply.
    pub fn is_input(&self) -> bool {
        matches!(self.section, "reads" | "globals") && self.role == Role::Uses && self.name == self.entry
    }
}

/// The path of another file, where it is written.
pub struct FileMention {
    pub setting: &'static str,
    /// The nearest entry that it is in, which for a part is the name that it goes by.
    pub owner: String,
    pub path: String,
    pub span: Span,
}

/// Mistakes in formulas are reported.
pub fn collect(root: &Node, kind: FileKind, report: &Report) -> (Vec<Mention>, Vec<FileMention>) {
    let mut collector =
        Collector { kind, report, found: Vec::new(), section: "", entry: String::new(), locals: Vec::new() };
    let mut files = Vec::new();
    walk(root, kind, &mut |site| match (site.shape, &site.node.kind) {
        (Shape::File, NodeKind::Text(path)) => files.push(FileMention {
            setting: site.setting,
            owner: site.keys.iter().rfind(|key| matches!(key, Key::Name(_))).map_or("", Key::text).to_owned(),
            path: resolve_path(root.span.file().path(), path),
            span: site.node.span.clone(),
        }),
        _ => collector.site(&site),
    });
    (collector.found, files)
}

struct Collector<'a> {
    kind: FileKind,
    report: &'a Report,
    found: Vec<Mention>,
    section: &'static str,
    entry: String,
    /// The names that hide definitions here.
    locals: Vec<String>,
}

impl Collector<'_> {
    /// `around` may also hold quotes and brackets.
    fn add(&mut self, space: Space, role: Role, name: &str, around: &Span) {
        let within = around.text().rfind(name).map(|at| around.bytes().start + at);
        let span =
            within.map_or_else(|| around.inside_quotes(), |start| Span::new(around.file(), start..start + name.len()));
        let (name, section, entry) = (name.to_owned(), self.section, self.entry.clone());
        let whole = Mention { space, role, name, span, section, entry };
        if (space == Space::State || space.is_definition())
            && whole.name.contains('.')
            && whole.span.text() == whole.name
        {
            // A full name mentions each state on the way.
            let (mut start, role) = (whole.span.bytes().start, if role == Role::Observes { role } else { Role::Uses });
            let outer = whole.name.split('.').take(whole.name.split('.').count() - usize::from(space != Space::State));
            for name in outer {
                let span = Span::new(around.file(), start..start + name.len());
                self.found.push(Mention { space: Space::State, role, name: name.to_owned(), span, ..whole.clone() });
                start += name.len() + 1;
            }
        }
        self.found.push(whole);
    }

    fn site(&mut self, site: &Site<'_, '_>) {
        if site.keys.len() == 1 {
            self.section = site.setting;
        }
        site.keys.get(1).map_or("", Key::text).clone_into(&mut self.entry);
        match (site.shape, &site.node.kind) {
            (Shape::Name(Space::Statistic, _), NodeKind::Text(text)) => {
                for (space, part) in [(Space::State, ".state."), (Space::Action, ".action.")] {
                    text.split_once(part)
                        .into_iter()
                        .for_each(|(_, name)| self.add(space, Role::Uses, name, &site.node.span));
                }
            }
            (Shape::Name(space, role), NodeKind::Text(name)) => self.add(space, role, name, &site.node.span),
            (Shape::Formula(_), NodeKind::Text(text)) => self.formula(text, &site.node.span),
            (Shape::Map(space, role, _), NodeKind::Map(entries)) => {
                for entry in entries {
                    if site.keys.len() == 1 {
                        self.entry.clone_from(&entry.name);
                    }
                    let role = if entry.value.name() == "Remove" { Role::Sets } else { role };
                    match (space, self.kind) {
                        (Space::Function, _) => self.signature(role, &entry.name, &entry.name_span),
                        (Space::Param, FileKind::Check) => {
                            self.add(space, role, entry.name.rsplit('.').next().unwrap_or_default(), &entry.name_span);
                        }
                        // What a part is given may be an action.
                        (Space::Given, _) => match &entry.value.kind {
                            NodeKind::Text(name) if formula::is_name(name) => {
                                self.add(Space::Timed, Role::Uses, name, &entry.value.span)
                            }
                            _ => {}
                        },
                        _ => self.add(space, role, &entry.name, &entry.name_span),
                    }
                }
            }
            _ => {}
        }
    }

    fn signature(&mut self, role: Role, text: &str, span: &Span) {
        if let ExprKind::Call(name, inputs) = formula::parse(text, span, Dialect::Behaviour, self.report).kind {
            self.add(Space::Function, role, &name.text, &name.span);
            for input in &inputs {
                self.add(Space::Local, Role::Declares, input.as_name().unwrap_or_default(), &input.span);
            }
        }
    }

    fn formula(&mut self, text: &str, span: &Span) {
        if self.kind == FileKind::Arena {
            return match formula::parse(text, span, Dialect::Arena, self.report) {
                Expr { kind: ExprKind::Invalid, .. } => self.in_broken(text, span),
                whole => self.in_arena(&whole, false),
            };
        }
        let mut text = text.to_owned();
        match self.section {
            "functions" => {
                let words = formula::tolerant_tokens(&self.entry).into_iter().skip(1);
                self.locals.extend(words.map(|(_, bytes)| self.entry[bytes].to_owned()));
            }
            // `max(who: formula)` is blanked out to `(formula)`, which keeps every place.
            "measures" => {
                let open = text.find('(').unwrap_or_default();
                let who =
                    text[open..].split_once(':').map(|(who, _)| who).filter(|who| who.rfind(['(', '\'']) == Some(0));
                let end = open + who.map_or(0, str::len);
                if let Some(who) = who {
                    self.add(Space::Group, Role::Uses, who[1..].trim(), &span.inside_string(open..end));
                    text.replace_range(open + 1..=end, &" ".repeat(end - open));
                }
                text.replace_range(..open, &" ".repeat(open));
            }
            _ => {}
        }
        match formula::parse(&text, span, Dialect::Behaviour, self.report) {
            Expr { kind: ExprKind::Invalid, .. } => self.in_broken(&text, span),
            whole => self.in_behaviour(&whole),
        }
        self.locals.clear();
    }

    /// A formula that does not parse has only its words to go by.
    fn in_broken(&mut self, text: &str, span: &Span) {
        let (literal, mut follows_dot) = (Literal::new(span), false);
        for (word, bytes) in formula::tolerant_tokens(text) {
            match word {
                Word::Name(name) if follows_dot => self.add(Space::Attribute, Role::Uses, name, &literal.span(bytes)),
                Word::Name(name) => self.definition(name, &literal.span(bytes)),
                _ => {}
            }
            follows_dot = word == Word::Symbol(".");
        }
    }

    fn definition(&mut self, name: &str, span: &Span) {
        if !self.locals.iter().any(|local| local == name) {
            self.add(Space::Definition, Role::Uses, name, span);
        }
    }

    fn with_local<'e>(&mut self, name: &formula::Name, outside: &Expr, inside: impl IntoIterator<Item = &'e Expr>) {
        self.add(Space::Local, Role::Declares, &name.text, &name.span);
        self.in_behaviour(outside);
        self.locals.push(name.text.clone());
        inside.into_iter().for_each(|part| self.in_behaviour(part));
        self.locals.pop();
    }

    fn in_behaviour(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.definition(name, &expr.span),
            ExprKind::Detail(_, name) => self.add(Space::Attribute, Role::Uses, &name.text, &name.span),
            ExprKind::Let(name, parts) => return self.with_local(name, &parts[0], [&parts[1]]),
            ExprKind::Aggregate(over) => {
                return self.with_local(&over.variable, &over.list, over.filter.iter().chain(&over.body));
            }
            ExprKind::Call(function, arguments) => return self.call(function, arguments),
            ExprKind::Binary(Operator::Equal | Operator::NotEqual, sides) => {
                for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                    let ExprKind::Text(name) = &side.kind else { continue };
                    let is_of_another = matches!(&other.kind, ExprKind::Detail(bot, it) if it.text == "state" && bot.as_name() != Some("self"));
                    let space = if other.as_name() == Some("order") { Space::Order } else { Space::State };
                    self.add(space, if is_of_another { Role::Observes } else { Role::Uses }, name, &side.span);
                }
            }
            _ => {}
        }
        expr.parts().into_iter().for_each(|part| self.in_behaviour(part));
    }

    fn call(&mut self, function: &formula::Name, arguments: &[Expr]) {
        self.definition(&function.text, &function.span);
        let callable = || library::all().filter(|it| matches!(it.family(), Family::Function | Family::Source));
        let params =
            callable().find(|it| it.name().eq_ignore_ascii_case(&function.text)).map_or(&[][..], |it| it.params());
        for (index, argument) in arguments.iter().enumerate() {
            let (space, name) = match (params.get(index).map_or("", |param| param.name), &argument.kind) {
                ("tag", ExprKind::Text(name)) => (Space::Tag, name),
                ("event", ExprKind::Text(name)) => (Space::Event, name),
                ("list", ExprKind::Text(name)) => (Space::List, name),
                ("claim", ExprKind::Text(name) | ExprKind::Name(name)) => (Space::Claim, name),
                ("memory", ExprKind::Text(name) | ExprKind::Name(name)) => (Space::Memory, name),
                ("name", ExprKind::Text(name) | ExprKind::Name(name)) => (Space::Timed, name),
                ("outcome_of", ExprKind::Text(name) | ExprKind::Name(name)) => {
                    self.add(Space::State, Role::Uses, name, &argument.span);
                    (Space::Timed, name)
                }
                _ => {
                    self.in_behaviour(argument);
                    continue;
                }
            };
            self.add(space, Role::Uses, name, &argument.span);
        }
    }

    fn in_arena(&mut self, expr: &Expr, is_counting: bool) {
        match &expr.kind {
            ExprKind::Detail(body, name) if body.as_name() == Some("action") => {
                return self.add(Space::Payload, Role::Uses, &name.text, &name.span);
            }
            ExprKind::Detail(body, _) if body.as_name().is_none() => {}
            ExprKind::Name(name) if !is_counting && !tropism_sandbox::WORDS.contains(&name.as_str()) => {
                self.add(Space::Definition, Role::Uses, name, &expr.span);
            }
            ExprKind::Detail(_, name) => return self.add(Space::Attribute, Role::Uses, &name.text, &name.span),
            ExprKind::Name(name) if is_counting && name != "it" && !tropism_sandbox::WORDS.contains(&name.as_str()) => {
                self.add(Space::Attribute, Role::Uses, name, &expr.span);
            }
            ExprKind::Call(function, arguments) if function.text == "inside" => {
                if let Some(Expr { kind: ExprKind::Text(name), span }) = arguments.first() {
                    self.add(Space::Zone, Role::Uses, name.trim_start(), span);
                }
                return;
            }
            ExprKind::Text(name) => self.add(Space::Group, Role::Uses, name.trim_start(), &expr.span),
            _ => {}
        }
        let is_counting = is_counting || matches!(expr.kind, ExprKind::Where(_));
        expr.parts().into_iter().for_each(|part| self.in_arena(part, is_counting));
    }
}
