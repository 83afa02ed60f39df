use tropism_text::{Fields, MAX_NAME, Node, NodeKind};

use super::formulas::is_stock;
use super::{Avoidance, Combine, Decide, Interrupts, Level, Motion, Movement, Named, Reader, State, Term, schema};
use crate::library::Family;

const MAX_STATES: usize = 2000;

#[derive(Default)]
pub(super) struct Levels {
    pub levels: Vec<Level>,
    pub states: Vec<Named<State>>,
}

fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() { name.to_owned() } else { format!("{outer}.{name}") }
}

impl Reader<'_> {
    fn decide(&self, node: Option<&Node>) -> Decide {
        let Some(node) = node else { return Decide::default() };
        let fields = node.fields(&schema::DECIDE, self.report);
        Decide {
            every: self.period(&fields),
            is_random: fields.word("pick") == Some("Random"),
            margin: self.optional(fields.get("margin")),
            min_time: self.optional(fields.get("min_time")),
        }
    }

    /// Every level and state of a file.
    pub(super) fn levels(&self, file: &Fields) -> Levels {
        let mut levels = Levels::default();
        self.inside(file, "", None, true, &mut levels);
        levels
    }

    /// The states and tracks that a file or a state has.
    fn inside(&self, fields: &Fields, name: &str, owner: Option<usize>, steers: bool, into: &mut Levels) {
        let (states, steps) = (fields.get("states"), fields.get("steps"));
        if let Some(node) = steps.and(states.or(fields.get("decide"))) {
            self.report.error(
                &node.span,
                "a state has either `steps`, or `states` to `decide` among",
                "put one inside the other",
            );
        }
        if owner.is_none() || states.or(steps).is_some() {
            let (name, decide, is_sequence) = (name.to_owned(), self.decide(fields.get("decide")), steps.is_some());
            self.level(steps.or(states), Level { name, owner, is_sequence, steers, decide, states: Vec::new() }, into);
        }
        for track in self.named_entries(fields.get("tracks")) {
            let (fields, name) = (track.value.fields(&schema::TRACK, self.report), joined(name, &track.name));
            let decide = self.decide(fields.get("decide"));
            self.level(
                fields.get("states"),
                Level { name, owner, is_sequence: false, steers: false, decide, states: Vec::new() },
                into,
            );
        }
    }

    fn level(&self, states: Option<&Node>, level: Level, into: &mut Levels) {
        let (index, outer, steers) = (into.levels.len(), level.name.clone(), level.steers);
        into.levels.push(level);
        for entry in self.named_entries(states) {
            let (name, fields, own) =
                (joined(&outer, &entry.name), entry.value.fields(&schema::STATE, self.report), into.states.len());
            if own == MAX_STATES || name.chars().nth(MAX_NAME).is_some() {
                let message = format!(
                    "a behaviour can have {MAX_STATES} states in all, with full names of {MAX_NAME} characters"
                );
                return self.report.error(&entry.name_span, message, "use fewer, or shorter names");
            }
            let movement = ["steering", "without", "combine", "motion", "facing", "destination", "avoidance"]
                .map(|name| fields.get(name));
            if let Some(node) = movement.into_iter().flatten().next().filter(|_| !steers) {
                let hint = format!("write it outside the track, and make it depend on `state == '{name}'`");
                self.report.error(&node.span, "the states of a track do not move the bot", hint);
            }
            into.levels[index].states.push(own);
            into.states.push(Named {
                name: name.clone(),
                span: entry.name_span.clone(),
                item: self.state(&fields, index),
            });
            self.inside(&fields, &name, Some(own), steers, into);
        }
    }

    fn state(&self, fields: &Fields, level: usize) -> State {
        let interrupts = match fields.get("interrupts") {
            Some(Node { kind: NodeKind::Bool(true), .. }) => Interrupts::All,
            Some(Node { kind: NodeKind::Bool(false), .. }) => Interrupts::These(Vec::new()),
            states => Interrupts::These(self.names(states)),
        };
        if let Some(node) = fields.get("interrupts").filter(|_| fields.get("when").or(fields.get("obeys")).is_none()) {
            self.report.error(
                &node.span,
                "a state that interrupts needs `when`",
                "add the condition on which it takes over",
            );
        }
        for (setting, wanted) in
            [("with", &["is"][..]), ("decide", &["states", "steps"]), ("resume", &["states", "steps"])]
        {
            if let Some(node) = fields.get(setting).filter(|_| wanted.iter().all(|it| fields.get(it).is_none())) {
                self.report.error(
                    &node.span,
                    format!("`{setting}` is only for a state that has `{}`", wanted[0]),
                    "remove it",
                );
            }
        }
        let then = match fields.get("then") {
            Some(node @ Node { kind: NodeKind::Map(_), .. }) => {
                self.labelled(Some(node), |node| Some(self.formula(node)))
            }
            node => Vec::from_iter(self.name(node).map(|Named { name, span, .. }| Named { name, span, item: None })),
        };
        State {
            weight: fields.get("weight").map(|node| self.score(node)),
            when: self.clauses(fields.get("when")),
            min_time: self.optional(fields.get("min_time")),
            lasts: self.optional(fields.get("lasts")),
            until: self.clauses(fields.get("until")),
            level,
            fails_when: self.clauses(fields.get("fails_when")),
            does: self.names(fields.get("does")),
            obeys: self.name(fields.get("obeys")),
            repeat: self.optional(fields.get("repeat")),
            then,
            resumes: fields.is_on("resume"),
            set_on_exit: self.labelled(fields.get("set_on_exit"), |node| self.formula(node)),
            cooldown: self.optional(fields.get("cooldown")),
            interrupts,
            claim: self.name(fields.get("claim")),
            set: self.labelled(fields.get("set"), |node| self.formula(node)),
            without: self.names(fields.get("without")),
            movement: self.movement(fields),
        }
    }

    pub(super) fn movement(&self, fields: &Fields) -> Movement {
        Movement {
            steering: self.labelled(fields.get("steering"), |node| self.term(node)),
            combine: fields.get("combine").map(|node| self.combine(node)),
            motion: fields.get("motion").map(|node| self.motion(node)),
            facing: self.optional(fields.get("facing")),
            destination: self.optional(fields.get("destination")),
            avoidance: fields.get("avoidance").map(|node| self.avoidance(node)),
        }
    }

    fn avoidance(&self, node: &Node) -> Avoidance {
        let fields = node.fields(&schema::AVOIDANCE, self.report);
        let [look_ahead, margin, priority] =
            ["look_ahead", "margin", "priority"].map(|it| self.optional(fields.get(it)));
        let (of, when) = (fields.get("of").map(|node| self.list(node)), self.clauses(fields.get("when")));
        Avoidance { of, when, look_ahead, margin, priority }
    }

    fn term(&self, node: &Node) -> Term {
        let (body, fields) = match is_stock(node) {
            true => self.stock(node, Family::Steering),
            false => (self.formula(node), None),
        };
        let get = |name| fields.as_ref()?.get(name);
        Term {
            body,
            weight: self.optional(get("weight")),
            curve: get("curve").map(|node| self.curve(node)),
            when: self.clauses(get("when")),
            is_danger: get("danger").and_then(|node| node.boolean(self.report)).unwrap_or(false),
        }
    }

    fn combine(&self, node: &Node) -> Combine {
        let Some(form) = node.variant(&schema::COMBINE, self.report).filter(|form| form.name != "Sum") else {
            return Combine::Sum;
        };
        let fields = node.fields(form, self.report);
        let slots = fields.whole_number("slots").unwrap_or_default() as usize;
        match form.name {
            "Ring" => Combine::Ring { slots, momentum: self.optional(fields.get("momentum")) },
            _ => Combine::Priority { budget: self.optional(fields.get("budget")) },
        }
    }

    fn motion(&self, node: &Node) -> Motion {
        let (body, fields) = self.stock(node, Family::Motion);
        Motion { body, commit: self.optional(fields.and_then(|fields| fields.get("commit"))) }
    }
}
