//! Reading a check file. `docs/checks.md` describes the format.

use std::collections::BTreeSet;

use tropism::{Behaviour, Files, Problems, Query};
use tropism_documents::ArenaLoader;
use tropism_documents::check_schema::{CHECK, EXPECTATION, LARGEST_WHOLE};
use tropism_sandbox::Arena;
use tropism_text::{Document, DocumentKind, Entry, Fields, Node, NodeKind, Report, quoted, resolve_path};

use super::expectation::{Condition, Expectation, Rule, Timing, Watch};
use super::{Check, Moment, Start};
use crate::lab::bots::Who;
use crate::lab::trial::recast;
use crate::lab::{MAX_SECONDS, MAX_SEEDS, Measure, Refusal};

const DOCUMENT: DocumentKind = DocumentKind { root: "Check", format: 1 };

struct Reader<'a> {
    files: &'a dyn Files,
    arenas: ArenaLoader<'a>,
    report: &'a Report,
}

pub(super) fn read(files: &dyn Files, path: &str, arenas: ArenaLoader<'_>, report: &Report) -> Option<Check> {
    let document = Document::load(files, path, DOCUMENT, report)?;
    let (root, reader) = (&document.root, Reader { files, arenas, report });
    let fields = root.fields(&CHECK, report);
    let seconds =
        fields.get("seconds").and_then(|node| reader.seconds(node)).or(fields.default("seconds").map(f64::from))?;
    let expected = fields.get("expect").map_or(&[][..], |node| {
        if matches!(&node.kind, NodeKind::Map(entries) if entries.is_empty()) {
            report.error(&node.span, "this check expects nothing", r#"add "a name": Always(that: "a formula")"#);
        }
        node.map(report)
    });
    let setting = |entry: &Entry| {
        let value =
            if let NodeKind::Bool(is_on) = entry.value.kind { is_on.into() } else { entry.value.number(report)? };
        Some((entry.name.clone(), value, entry.name_span.clone()))
    };
    let measure = |entry: &Entry| {
        let measure = Measure::new(&entry.name, entry.value.text(report)?);
        Some((measure.map_err(|message| report.error(&entry.value.span, message, "")).ok()?, entry.value.span.clone()))
    };
    Some(Check {
        path: document.trees[0].file().path().to_owned(),
        doc: fields.text("doc").unwrap_or_default().to_owned(),
        warnings: Problems::default(),
        preset: fields.text("preset").map(str::to_owned).zip(fields.get("preset").map(|node| node.span.clone())),
        settings: fields.map("set").iter().filter_map(setting).collect(),
        seconds,
        measures: fields.map("measures").iter().filter_map(measure).collect(),
        expectations: expected.iter().filter_map(|entry| reader.expectation(entry, seconds)).collect(),
        start: reader.start(root, &fields)?,
    })
}

impl Reader<'_> {
    fn start(&self, root: &Node, fields: &Fields<'_>) -> Option<Start> {
        let forbid = |names: &[&str], why: &str| {
            for (name, node) in names.iter().filter_map(|name| Some((name, fields.get(name)?))) {
                self.report.error(&node.span, format!("`{name}` {why}"), "remove it");
            }
        };
        let arena = |node| self.load(node, self.arenas);
        let Some(moment) = fields.get("moment") else {
            forbid(&["tick", "behaviours", "things"], "is only for a check that has a `moment`");
            let seeds = fields.get("seeds").map(|node| self.seeds(node));
            let Some(node) = fields.get("arena") else {
                let hint = "give it an `arena`, or a `moment` of a recording";
                self.report.error(&root.name_span(), "this check does not say where to start", hint);
                return None;
            };
            let arena = self.cast(arena(node)?, fields)?;
            let seeds = seeds.unwrap_or(Some(vec![arena.seed()]))?;
            return Some(Start::Seeds(arena, seeds));
        };
        forbid(&["seeds", "use"], "cannot change a moment that has already begun");
        let listed = fields.get("behaviours").map_or(&[][..], Node::one_or_many);
        if listed.is_empty() == fields.get("arena").is_none() {
            let hint = "give either its `arena`, or for another game's recording, its `behaviours`";
            self.report.error(&moment.span, "a moment needs one set of files to check", hint);
        }
        let behaviour = |node| self.load(node, |path| Behaviour::load_from(self.files, path));
        let thing = |entry: &Entry| match self.who(&entry.value)? {
            Who::Bot(id) => Some((entry.name.clone(), id)),
            _ => entry.value.mismatch("an id", self.report),
        };
        Some(Start::Moment(Moment {
            things: fields.map("things").iter().filter_map(thing).collect(),
            tick: fields.whole_number("tick"),
            behaviours: listed.iter().filter_map(behaviour).collect(),
            arena: fields.get("arena").and_then(arena),
            path: self.path(moment)?,
            span: moment.span.clone(),
        }))
    }

    /// From the file in which it is written, which may be a parent.
    fn path(&self, node: &Node) -> Option<String> {
        Some(resolve_path(node.span.file().path(), node.text(self.report)?))
    }

    fn load<T>(&self, node: &Node, load: impl FnOnce(&str) -> Result<T, Problems>) -> Option<T> {
        let path = self.path(node)?;
        if let Err(error) = self.files.read(&path) {
            let is_missing = error.kind() == std::io::ErrorKind::NotFound;
            let cause = if is_missing { "it does not exist".to_owned() } else { error.to_string() };
            let hint = "a path starts at the folder of this file";
            self.report.error(&node.span, format!("cannot read {}: {cause}", quoted(&path)), hint);
            return None;
        }
        load(&path).map_err(|problems| problems.into_iter().for_each(|problem| self.report.add(problem))).ok()
    }

    fn cast(&self, arena: Arena, fields: &Fields<'_>) -> Option<Arena> {
        let part = |entry: &Entry| Some((entry.name.clone(), self.load(&entry.value, |path| Ok(path.to_owned()))?));
        let cast: Vec<_> = fields.map("use").iter().map(part).collect::<Option<_>>()?;
        match recast(self.files, arena, &cast) {
            Ok(arena) => return Some(arena),
            Err(Refusal::Problems(problems)) => problems.into_iter().for_each(|problem| self.report.add(problem)),
            Err(Refusal::Request(message)) => self.report.error(&fields.get("use")?.span, message, ""),
        }
        None
    }

    fn seeds(&self, node: &Node) -> Option<Vec<u64>> {
        let NodeKind::List(items) = &node.kind else {
            return node.whole_number(1..=MAX_SEEDS, self.report).map(|count| (1..=count).collect());
        };
        let seeds = items.iter().map(|item| item.whole_number(0..=LARGEST_WHOLE, self.report));
        let seeds: BTreeSet<u64> = seeds.collect::<Option<_>>()?;
        if seeds.is_empty() {
            self.report.error(&node.span, "there are no seeds to run", "list some, or give how many");
        }
        Some(seeds.into_iter().collect())
    }

    fn seconds(&self, node: &Node) -> Option<f64> {
        self.up_to(MAX_SECONDS, node, "a number of seconds")
    }

    fn up_to(&self, most: f64, node: &Node, what: &str) -> Option<f64> {
        let number = self.exact(node)?;
        if number <= 0.0 || number > most {
            self.report.error(&node.span, format!("this must be {what} above 0, and at most {most}"), "");
            return None;
        }
        Some(number)
    }

    fn exact(&self, node: &Node) -> Option<f64> {
        if let NodeKind::Number(number) = node.kind { Some(number) } else { node.mismatch("a number", self.report) }
    }

    fn expectation(&self, entry: &Entry, length: f64) -> Option<Expectation> {
        let (node, report) = (&entry.value, self.report);
        let form = node.variant(&EXPECTATION, report)?;
        let (kind, fields) = (form.name, node.fields(form, report));
        let share = fields.get("in_seeds").and_then(|node| self.up_to(1.0, node, "a share")).unwrap_or(1.0);
        let rule = match kind {
            "Statistic" => self.bounds(node, &fields)?,
            _ => Rule::Watch(Box::new(self.watch(node, kind, &fields, length)?)),
        };
        Some(Expectation { name: entry.name.clone(), place: entry.name_span.place(), share, rule })
    }

    fn bounds(&self, node: &Node, fields: &Fields<'_>) -> Option<Rule> {
        let [least, most] = ["at_least", "at_most"].map(|name| fields.get(name).and_then(|node| self.exact(node)));
        if fields.get("at_least").or(fields.get("at_most")).is_none() {
            self.report.error(&node.name_span(), "this has no bounds", "give it `at_least`, `at_most` or both");
        } else if least.zip(most).is_some_and(|(least, most)| least > most) {
            self.report.error(&node.name_span(), "`at_least` is above `at_most`", "swap them");
        }
        let name = fields.get("name")?;
        Some(Rule::Bounds { statistic: name.text(self.report)?.to_owned(), span: name.span.clone(), least, most })
    }

    fn who(&self, node: &Node) -> Option<Who> {
        if matches!(node.kind, NodeKind::Number(_)) {
            return node.whole_number(0..=LARGEST_WHOLE, self.report).map(Who::Bot);
        }
        // An id too large to be an exact number is written as "#id".
        let name = node.text(self.report)?;
        let id = name.strip_prefix('#').and_then(|digits| digits.parse().ok());
        Some(id.map_or_else(|| Who::Called(name.to_owned()), Who::Bot))
    }

    fn watch(&self, node: &Node, kind: &str, fields: &Fields<'_>, length: f64) -> Option<Watch> {
        let condition =
            |node: &Node| Some(Condition { query: Query::new(node.text(self.report)?), span: node.span.clone() });
        let (that, when) = (fields.get("that").and_then(condition), fields.get("when").and_then(condition));
        let after = fields.get("after").and_then(|node| self.exact(node)).unwrap_or(0.0).max(0.0);
        let (timing, wait) = match kind {
            "Always" => (Timing::Always, 0.0),
            "Never" => (Timing::Never, 0.0),
            _ => {
                let seconds = self.seconds(fields.get("seconds")?)?;
                (Timing::Within { seconds, is_one_enough: fields.is_on("any") }, seconds)
            }
        };
        if after + wait > length {
            let message = format!("this needs {} seconds, and the check runs for {length}", after + wait);
            self.report.error(&node.name_span(), message, "raise the check's `seconds`");
        }
        let (who, who_span) = match fields.get("who") {
            None => (Who::Everyone, node.name_span()),
            Some(who) => (self.who(who)?, who.span.clone()),
        };
        Some(Watch { who, who_span, that: that?, when, after, timing })
    }
}
