//! Mixes the files that a behaviour `uses`, and those that its states are, into its own tree.

use tropism_text::formula::{Expr, ExprKind};
use tropism_text::{Document, Entry, Files, LIBRARY, Node, NodeKind, Report, Span, did_you_mean, quoted, resolve_path};

use super::namespaces::{Namespace, Need, Parts};
use super::{BEHAVIOUR, like, schema};
use crate::library;
use crate::sorted_map::SortedMap;

const MAX_USES: usize = 256;
const MAX_BYTES: usize = 8 << 20;
const MAX_DEPTH: usize = 8;
/// The sections whose names formulas use, and all that get a part's name in front.
const DEFINING: [&str; 10] =
    ["params", "curves", "functions", "senses", "values", "memory", "fields", "layers", "claims", "actions"];
/// Where a behaviour or a state has its own, a part's is left out.
const WHOLE: [&str; 6] = ["decide", "combine", "motion", "facing", "destination", "avoidance"];

pub(super) fn expand(document: Document, files: &dyn Files, report: &Report) -> Option<(Node, Parts)> {
    let chain = vec![document.trees[0].file().path().to_owned()];
    let body_radius = body_radius_of(&document.root);
    let mut expander = Expander { files, report, parts: Parts::default(), chain, bytes: 0, body_radius };
    let mut root = expander.file(document.root, "")?;
    // By itself, a part is given nothing.
    for (need, kind) in expander.needs_of(&mut root) {
        let (name, node) = (&need.name, |kind| Node { span: need.value.span.clone(), kind });
        let form = |word: &str, setting: &str, value| {
            node(NodeKind::Struct(word.to_owned(), vec![entry(setting, node(value))]))
        };
        let (section, stand_in) = match kind {
            "Action" => ("actions", form("", "when", NodeKind::Bool(false))),
            "List" => ("senses", form("All", "from", form("Supplied", "list", NodeKind::Text(name.clone())).kind)),
            _ => ("memory", form("", "start", need.value.kind.clone())),
        };
        add(&mut root, section, Entry { value: stand_in, ..need });
    }
    Some((root, expander.parts))
}

struct Expander<'a> {
    files: &'a dyn Files,
    report: &'a Report,
    parts: Parts,
    /// The files that are being expanded, outermost first.
    chain: Vec<String>,
    bytes: usize,
    /// That of the behaviour itself.
    body_radius: f64,
}

/// The file that a part is used in.
struct User<'a> {
    prefix: &'a str,
    /// All that it defines or needs.
    names: &'a [String],
}

impl Expander<'_> {
    /// Its names come back as the file itself knows them.
    fn file(&mut self, mut root: Node, prefix: &str) -> Option<Node> {
        let sections = DEFINING.iter().chain(&["globals", "needs"]).filter_map(|name| root.get(name));
        let names: Vec<String> = sections.flat_map(Node::entries).map(|it| it.name.clone()).collect();
        let (user, mut parts) = (User { prefix, names: &names }, Vec::new());
        for used in take(&mut root, "uses").iter().flat_map(|uses| uses.map(self.report)) {
            let fields =
                matches!(used.value.kind, NodeKind::Struct(..)).then(|| used.value.fields(&schema::USE, self.report));
            let (path, given) = fields.map_or((Some(&used.value), None), |it| (it.get("file"), it.get("with")));
            let mut part = self.part(path?, given, &used.name, false, &user)?;
            ["states", "tracks", "steering"].into_iter().for_each(|section| rename(&mut part, section, &used.name));
            WHOLE.iter().filter(|name| root.get(name).is_some()).for_each(|name| _ = take(&mut part, name));
            parts.push(part);
        }
        self.states_of(&mut root, "", &user, &mut parts)?;
        let Some(base) = parts.into_iter().reduce(|base, next| next.merged_over(base, self.report)) else {
            return Some(root);
        };
        let mut merged = root.merged_over(base, self.report);
        // Its own sliders come first.
        if let Some(params) = entries_mut(&mut merged, "params") {
            let (own, of_parts): (Vec<_>, Vec<_>) = params.drain(..).partition(|it| !it.name.contains('.'));
            params.extend(own.into_iter().chain(of_parts));
        }
        Some(merged)
    }

    /// Gives each state inside `holder` what it `is`. The rest of each such part goes into `parts`.
    fn states_of(&mut self, holder: &mut Node, outer: &str, user: &User<'_>, parts: &mut Vec<Node>) -> Option<()> {
        for section in ["states", "steps", "tracks"] {
            for Entry { name, value: state, .. } in entries_mut(holder, section).into_iter().flatten() {
                let name = format!("{outer}{name}");
                self.states_of(state, &format!("{name}."), user, parts)?;
                let Some(path) = state.get("is").filter(|_| section != "tracks").cloned() else { continue };
                let mut part = self.part(&path, state.get("with"), &name, true, user)?;
                *state = self.state_from(&mut part, state.clone())?;
                parts.push(part);
            }
        }
        Some(())
    }

    /// What holds throughout the part holds only in that state.
    fn state_from(&self, part: &mut Node, mut own: Node) -> Option<Node> {
        let Entry { name, name_span, value: mut sole } = take(part, "states")?.entries().first()?.clone();
        take(part, "decide");
        let shared =
            WHOLE.iter().chain(&["steering", "tracks"]).filter_map(|&name| Some(entry(name, take(part, name)?)));
        let shared: Vec<Entry> =
            shared.filter(|it| !WHOLE.contains(&it.name.as_str()) || sole.get(&it.name).is_none()).collect();
        for action in entries_mut(part, "actions").into_iter().flatten() {
            let is_free = ["during", "on_enter", "on_exit"].iter().all(|gate| action.value.get(gate).is_none());
            let during = Node { span: name_span.clone(), kind: NodeKind::Text(name.clone()) };
            settings_mut(&mut action.value)
                .filter(|_| is_free)
                .into_iter()
                .for_each(|it| it.push(entry("during", during.clone())));
        }
        if let Some((theirs, ours)) = sole.get("when").zip(own.get("when")) {
            let both = Node {
                span: ours.span.clone(),
                kind: NodeKind::Map([ours, theirs].into_iter().flat_map(named_clauses).collect()),
            };
            [&mut sole, &mut own].into_iter().for_each(|state| _ = take(state, "when"));
            settings_mut(&mut own)?.push(entry("when", both));
        }
        let base = Node { span: sole.span.clone(), kind: NodeKind::Struct(String::new(), shared) };
        Some(own.merged_over(sole.merged_over(base, self.report), self.report))
    }

    /// Its definitions come back under `name`.
    fn part(
        &mut self,
        path: &Node,
        given: Option<&Node>,
        name: &str,
        is_a_state: bool,
        user: &User<'_>,
    ) -> Option<Node> {
        let (mut document, prefix) = (self.load(path)?, format!("{}{name}.", user.prefix));
        scale_params(&mut document.root, self.body_radius);
        let states = document.root.get("states").map_or(&[][..], Node::entries);
        if is_a_state && (states.len() != 1 || document.root.get("uses").is_some()) {
            let message =
                format!("a state can only be a part that has one state and no `uses`, and this has {}", states.len());
            self.report.error(&path.span, message, "put it under `uses`, or wrap its states in one");
            return None;
        }
        let sole_state =
            is_a_state.then(|| (states[0].name.clone(), self.parts.qualify_state(name, &path.span).into_owned()));
        let index = self.parts.namespaces.len();
        self.parts.namespaces.push(Namespace {
            files: document.sources(),
            prefix: prefix.clone(),
            sole_state,
            aliases: SortedMap::default(),
        });
        self.chain.push(document.trees[0].file().path().to_owned());
        let mut root = self.file(document.root, &prefix)?;
        self.chain.pop();
        self.give(&mut root, index, path, given.map_or(&[], |node| node.map(self.report)), user)?;
        take(&mut root, "doc");
        if let Some(senses) = take(&mut root, "senses") {
            settings_mut(&mut root)?.push(entry("senses", like::expand(&senses, self.report)));
        }
        for group in entries_mut(&mut root, "actions").into_iter().flatten() {
            self.parts.names.extend(
                group.value.get("actions").iter().flat_map(|it| it.entries()).map(|it| format!("{prefix}{}", it.name)),
            );
            rename(&mut group.value, "actions", name);
        }
        for preset in entries_mut(&mut root, "presets").into_iter().flatten() {
            settings_mut(&mut preset.value)
                .into_iter()
                .flatten()
                .for_each(|it| it.name = format!("{name}.{}", it.name));
        }
        for section in DEFINING {
            let names =
                root.get(section).into_iter().flat_map(Node::entries).filter_map(|it| it.name.split('(').next());
            self.parts.names.extend(names.map(|own| format!("{prefix}{own}")));
            rename(&mut root, section, name);
        }
        Some(root)
    }

    fn load(&mut self, node: &Node) -> Option<Document> {
        let path = resolve_path(node.span.file().path(), node.text(self.report)?);
        let refuse = |message: String, hint: &str| {
            self.report.error(&node.span, message, hint);
            None
        };
        if let Some(first) = self.chain.iter().position(|other| *other == path) {
            let names: Vec<&str> =
                self.chain[first..].iter().chain([&path]).filter_map(|it| it.rsplit('/').next()).collect();
            return refuse(
                format!("these files use each other in a circle: {}", names.join(" -> ")),
                "move what they share into a third",
            );
        } else if self.chain.len() > MAX_DEPTH || self.parts.namespaces.len() == MAX_USES || self.bytes > MAX_BYTES {
            let most = format!("{MAX_USES} times, {MAX_DEPTH} deep, and with {} MiB of text", MAX_BYTES >> 20);
            return refuse(format!("a behaviour can use parts at most {most}"), "use fewer");
        } else if path.starts_with(LIBRARY) && library::part(&path).is_none() {
            return refuse(
                format!("the library has no {}", quoted(&path)),
                &did_you_mean(&path, library::parts().map(|it| it.0)),
            );
        }
        let files = if path.starts_with(LIBRARY) { &library::Parts } else { self.files };
        let document = Document::load_named(files, &path, &node.span, BEHAVIOUR, self.report)?;
        self.bytes += document.trees.iter().map(|tree| tree.file().text().len()).sum::<usize>();
        Some(document)
    }

    fn needs_of(&self, root: &mut Node) -> Vec<(Entry, &'static str)> {
        let needs = take(root, "needs");
        let typed = |need: &Entry| Some((need.clone(), need.value.variant(&schema::NEED, self.report)?.name));
        needs.iter().flat_map(|needs| needs.map(self.report)).filter_map(typed).collect()
    }

    /// `None` if a need is not met, as every use of it would then be reported too.
    fn give(&mut self, root: &mut Node, index: usize, path: &Node, given: &[Entry], user: &User<'_>) -> Option<()> {
        let (needs, mut is_met) = (self.needs_of(root), true);
        let own = ["params", "values"].iter().filter_map(|name| root.get(name)).flat_map(Node::entries);
        let known: Vec<String> = needs.iter().map(|(need, _)| need).chain(own).map(|it| it.name.clone()).collect();
        for Entry { name, name_span, value } in
            given.iter().filter(|it| needs.iter().all(|(need, _)| need.name != it.name))
        {
            let is_plain = matches!(value.kind, NodeKind::Number(_) | NodeKind::Bool(_));
            let param = entries_mut(root, "params").into_iter().flatten().find(|it| it.name == *name);
            match param {
                Some(param) if is_plain => param.value = value.clone().merged_over(param.value.clone(), self.report),
                _ if known.contains(name) => {
                    ["params", "values"].into_iter().for_each(|section| {
                        entries_mut(root, section).into_iter().for_each(|it| it.retain(|it| it.name != *name))
                    });
                    add(
                        root,
                        "values",
                        Entry { name: name.clone(), name_span: name_span.clone(), value: value.clone() },
                    );
                }
                _ => {
                    let hint = did_you_mean(name, known.iter().map(String::as_str));
                    self.report.error(
                        name_span,
                        format!("this part has no need, param or value called {}", quoted(name)),
                        hint,
                    );
                    is_met = false;
                }
            }
        }
        for (need, kind) in needs {
            let written = given.iter().find(|it| it.name == need.name);
            let (outer, given_at) = match written.map(|it| &it.value) {
                Some(Node { kind: NodeKind::Text(text), span }) => (text.as_str(), span),
                Some(other) => ("", &other.span),
                None => (need.name.as_str(), &path.span),
            };
            let is_a_name = user.names.iter().any(|name| name == outer);
            if is_a_name || written.is_some() && matches!(kind, "List" | "Action") {
                self.parts.namespaces[index].aliases.insert(need.name.clone(), (outer.to_owned(), given_at.clone()));
            } else if let Some(written) = written {
                add(root, "values", written.clone());
            } else if std::mem::take(&mut is_met) || given.is_empty() {
                let message = format!("this part needs {}, which is {}", quoted(&need.name), noun(kind));
                self.report.error(
                    given_at,
                    message,
                    format!("add `with: {{ \"{}\": \"…\" }}`, or have something of that name here", need.name),
                );
            }
            let name = Expr::new(&need.name_span, ExprKind::Name(need.name.clone()));
            self.parts.needs.push(Need { name, kind, given_at: given_at.clone() });
        }
        is_met.then_some(())
    }
}

pub(crate) fn noun(kind: &str) -> &'static str {
    match kind {
        "List" => "a sense",
        "Action" => "an action",
        other => super::Type::called(other).noun(),
    }
}

fn body_radius_of(root: &Node) -> f64 {
    match root.get("body_radius").map(|node| &node.kind) {
        Some(&NodeKind::Number(radius)) if radius > 0.0 => radius,
        _ => 10.0,
    }
}

/// Fits a part to a body of another size.
fn scale_params(part: &mut Node, body_radius: f64) {
    fn scale(node: &mut Node, to: f64, from: f64) {
        match &mut node.kind {
            NodeKind::Number(number) => *number = *number * to / from,
            NodeKind::Tuple(_, items) | NodeKind::List(items) => items.iter_mut().for_each(|it| scale(it, to, from)),
            NodeKind::Struct(_, entries) => entries.iter_mut().for_each(|it| scale(&mut it.value, to, from)),
            _ => {}
        }
    }
    let own = body_radius_of(part);
    take(part, "body_radius");
    for Entry { value, .. } in entries_mut(part, "params").into_iter().flatten() {
        if value.get("scales").is_some_and(|it| matches!(it.kind, NodeKind::Bool(true))) {
            scale(value, body_radius, own);
        }
    }
}

fn entry(name: &str, value: Node) -> Entry {
    Entry { name: name.to_owned(), name_span: value.span.clone(), value }
}

fn settings_mut(node: &mut Node) -> Option<&mut Vec<Entry>> {
    if let NodeKind::Struct(_, entries) | NodeKind::Map(entries) = &mut node.kind { Some(entries) } else { None }
}

fn entries_mut<'n>(node: &'n mut Node, section: &str) -> Option<&'n mut Vec<Entry>> {
    settings_mut(&mut settings_mut(node)?.iter_mut().find(|it| it.name == section)?.value)
}

fn take(node: &mut Node, setting: &str) -> Option<Node> {
    let settings = settings_mut(node)?;
    Some(settings.remove(settings.iter().position(|it| it.name == setting)?).value)
}

fn add(root: &mut Node, section: &str, new: Entry) {
    if root.get(section).is_none() {
        let empty = Node { span: new.name_span.clone(), kind: NodeKind::Map(Vec::new()) };
        settings_mut(root).into_iter().for_each(|settings| settings.push(entry(section, empty.clone())));
    }
    entries_mut(root, section).into_iter().for_each(|entries| entries.push(new.clone()));
}

fn rename(node: &mut Node, section: &str, part: &str) {
    entries_mut(node, section).into_iter().flatten().for_each(|it| it.name = format!("{part}.{}", it.name));
}

/// One without a name goes by its text.
fn named_clauses(node: &Node) -> Vec<Entry> {
    let text_of = |span: &Span| span.inside_quotes().text().split_whitespace().collect::<Vec<_>>().join(" ");
    match &node.kind {
        NodeKind::Map(entries) => entries.clone(),
        _ => node.one_or_many().iter().map(|clause| entry(&text_of(&clause.span), clause.clone())).collect(),
    }
}
