//! The selected body, its reasons, and who takes its place when it dies.

use std::collections::BTreeMap;

use tropism::Behaviour;
use tropism::trace::Explanation;
use tropism_sandbox::{BodyView, Scene};

use super::History;

/// A sense that is only read at decisions would otherwise show for one frame in thirty.
const ACTIVE_SECONDS: f64 = 1.0;

/// The sort of bot that a person has shown interest in.
#[derive(Clone)]
enum Wanted {
    /// Any that the arena suggests.
    Watched,
    Kind {
        name: String,
        team: u16,
    },
    /// One that runs this file, or a file that extends it.
    Behaviour(String),
}

impl Wanted {
    fn like(body: &BodyView<'_>) -> Self {
        Self::Kind { name: body.kind().to_owned(), team: body.team() }
    }

    /// The newest that fits, which after a death is the one that has respawned.
    fn find<'a>(&self, scene: &'a Scene) -> Option<BodyView<'a>> {
        match self {
            Self::Watched => scene.watched(),
            Self::Kind { name, team } => {
                scene.bodies().filter(|body| body.kind() == name).max_by_key(|body| (body.team() == *team, body.id()))
            }
            Self::Behaviour(path) => {
                let remove = |body: &BodyView<'_>| behaviour_of(scene, body)?.sources().position(|it| it.0 == path);
                let runners = scene.bodies().filter_map(|body| Some((remove(&body)?, body)));
                runners.min_by_key(|(remove, body)| (*remove, body.id())).map(|(_, body)| body)
            }
        }
    }
}

/// The selection moved by itself.
pub(super) struct Handover {
    pub message: String,
    /// Whether one of its kind replaces the bot that was being watched.
    pub is_succession: bool,
}

#[derive(Default)]
pub struct Focus {
    /// The selected body's id and name.
    selected: Option<(u64, String)>,
    wanted: Option<Wanted>,
    /// Whether the selection only fills in until a wanted bot appears.
    is_stand_in: bool,
    /// The last wanted bot that was selected.
    predecessor: Option<u64>,
    /// The bot to go back to, when a jump in time has left it behind.
    left_behind: Option<u64>,
    explanation: Option<Explanation>,
    history: History,
    /// Whether the history was gathered step by step for as far back as it can go.
    is_history_whole: bool,
    /// When something last read each sense, in the present state.
    read_at: BTreeMap<String, f64>,
}

impl Focus {
    pub fn id(&self) -> Option<u64> {
        self.selected.as_ref().map(|(id, _)| *id)
    }

    /// As in "hunter #4".
    pub fn name(&self) -> Option<&str> {
        self.selected.as_ref().map(|(_, name)| name.as_str())
    }

    /// What the selected bot will decide in the next step. A held choice comes with the
    /// candidates that it was made among, if the bot was selected then, and a sense counts as
    /// active if it was read in the last second.
    pub fn explanation(&self) -> Option<&Explanation> {
        self.explanation.as_ref()
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub fn behaviour<'a>(&self, scene: &'a Scene) -> Option<&'a Behaviour> {
        behaviour_of(scene, &scene.body(self.id()?)?)
    }

    pub(super) fn on_watched(scene: &Scene) -> Self {
        let kind = scene.arena().watch().map(|name| Wanted::Kind { name: name.to_owned(), team: 0 });
        let mut focus = Self::default();
        match scene.watched().filter(|body| scene.arena().watch().is_none_or(|kind| kind == body.kind())) {
            Some(body) => focus.select(scene, Some(body.id())),
            None => focus.seek(scene, kind.unwrap_or(Wanted::Watched)),
        }
        focus
    }

    pub(super) fn seek_behaviour(&mut self, scene: &Scene, path: &str) {
        self.seek(scene, Wanted::Behaviour(path.to_owned()));
    }

    fn seek(&mut self, scene: &Scene, wanted: Wanted) {
        *self = Self { wanted: Some(wanted), is_stand_in: true, ..Self::default() };
        self.refresh(scene);
    }

    /// Selects the same bot in a new run if it is there, or else one like it.
    pub(super) fn restart(&mut self, scene: &Scene) {
        let old = std::mem::take(self);
        let is_back = |(id, name): &(u64, String)| scene.body(*id).is_some_and(|body| name_of(&body) == *name);
        match (old.selected.filter(|it| !old.is_stand_in && is_back(it)), old.wanted) {
            (Some((id, _)), _) => self.select(scene, Some(id)),
            (None, Some(wanted)) => self.seek(scene, wanted),
            (None, None) => {}
        }
    }

    pub(super) fn select(&mut self, scene: &Scene, id: Option<u64>) {
        let body = id.and_then(|id| scene.body(id));
        self.wanted = body.filter(|body| body.is_bot() || body.is_player()).map(|body| Wanted::like(&body));
        self.is_stand_in = false;
        (self.predecessor, self.left_behind) = (id, None);
        if id != self.id() {
            self.show(body);
            self.explain(scene);
        }
    }

    pub(crate) fn next_bot(&self, scene: &Scene) -> Option<u64> {
        let bots = scene.bodies().filter(BodyView::is_bot).map(|body| body.id());
        bots.min_by_key(|&id| (Some(id) <= self.id(), id))
    }

    fn show(&mut self, body: Option<BodyView<'_>>) {
        self.selected = body.map(|body| (body.id(), name_of(&body)));
        self.explanation = None;
        (self.history, self.is_history_whole) = (History::default(), false);
        self.read_at.clear();
    }

    /// Notes the step that is about to be taken.
    pub(super) fn record(&mut self, scene: &Scene) {
        if let Some(explanation) = &self.explanation {
            self.history.record(scene.time(), explanation);
        }
    }

    pub(super) fn refresh(&mut self, scene: &Scene) -> Option<Handover> {
        let handover = self.hand_over(scene);
        self.look(scene);
        handover
    }

    /// The same, but the selection stays even if its bot is not there.
    pub(super) fn look(&mut self, scene: &Scene) {
        self.history.forget_from(scene.time());
        self.explain(scene);
    }

    /// The playhead has jumped to here. If the selected bot is not here, one like it stands in.
    pub(super) fn jump(&mut self, scene: &Scene, is_forward: bool) {
        if is_forward {
            self.history = History::default();
        }
        if let Some(body) = self.left_behind.and_then(|id| scene.body(id)) {
            self.left_behind = None;
            self.show(Some(body));
        } else if self.id().is_some_and(|id| scene.body(id).is_none())
            && let Some(body) = self.wanted.as_ref().and_then(|wanted| wanted.find(scene))
        {
            self.left_behind = self.left_behind.or(self.id());
            self.show(Some(body));
        }
        self.is_history_whole = false;
        self.read_at.clear();
        self.look(scene);
    }

    /// The selection with no history, for gathering it again, if that is called for.
    pub(super) fn to_retrace(&self) -> Option<Self> {
        let selected = self.selected.clone().filter(|_| !self.is_history_whole);
        selected.is_some().then(|| Self { selected, ..Self::default() })
    }

    pub(super) fn adopt(&mut self, retraced: Self) {
        (self.history, self.explanation, self.read_at) = (retraced.history, retraced.explanation, retraced.read_at);
        self.is_history_whole = true;
    }

    fn hand_over(&mut self, scene: &Scene) -> Option<Handover> {
        let lost = self.selected.take_if(|(id, _)| scene.body(*id).is_none());
        if lost.is_none() && !self.is_stand_in {
            return None;
        }
        let heir = self.wanted.as_ref().and_then(|wanted| wanted.find(scene));
        if heir.is_none() && self.selected.is_some() {
            return None;
        }
        let next = heir.or_else(|| scene.watched().filter(|_| self.wanted.is_some()));
        let is_succession = heir.is_some_and(|heir| self.predecessor.replace(heir.id()).is_some());
        self.is_stand_in = heir.is_none() && self.wanted.is_some();
        self.show(next);
        let message = match (lost, &self.selected) {
            (Some((_, lost)), Some((_, next))) if self.is_stand_in => {
                format!("{lost} is gone. Watching {next} for now")
            }
            (Some((_, lost)), Some((_, next))) => format!("{lost} is gone. Now watching {next}"),
            (Some((_, lost)), None) => format!("{lost} is gone"),
            (None, Some((_, next))) => format!("Now watching {next}"),
            (None, None) => return None,
        };
        Some(Handover { message, is_succession })
    }

    fn explain(&mut self, scene: &Scene) {
        let before = self.explanation.take();
        self.explanation = self.id().and_then(|id| scene.world().explain(id, scene.dt()).ok());
        let state = |why: &Option<Explanation>| Some(why.as_ref()?.innermost()?.state()?.name.clone());
        if state(&before) != state(&self.explanation) {
            self.read_at.clear();
        }
        for sense in self.explanation.iter_mut().flat_map(|why| &mut why.senses) {
            if sense.is_active {
                self.read_at.insert(sense.name.clone(), scene.time());
            }
            sense.is_active = self.read_at.get(&sense.name).is_some_and(|time| scene.time() - time < ACTIVE_SECONDS);
        }
        let Some((now, before)) = self.explanation.as_mut().zip(before) else { return };
        for old in before.senses.into_iter().filter(|old| old.chosen_at.is_some_and(|tick| tick < now.tick)) {
            let same = now.senses.iter_mut().find(|it| it.name == old.name && it.chosen_at == old.chosen_at);
            if let Some(sense) = same {
                (sense.candidates, sense.samples) = (old.candidates, old.samples);
                (sense.clauses, sense.terms) = (old.clauses, old.terms);
            }
        }
    }
}

fn behaviour_of<'a>(scene: &'a Scene, body: &BodyView<'_>) -> Option<&'a Behaviour> {
    scene.world().behaviour(body.behaviour()?)
}

fn name_of(body: &BodyView<'_>) -> String {
    format!("{} #{}", body.kind(), body.id())
}

pub(super) fn no_such_body(scene: &Scene, id: u64) -> String {
    const LISTED: usize = 12;
    let bots: Vec<String> = scene.bodies().filter(BodyView::is_bot).take(LISTED).map(|it| name_of(&it)).collect();
    let hint = if bots.is_empty() { String::new() } else { format!("; the bots there include {}", bots.join(", ")) };
    format!("nothing has the id {id} at tick {}{hint}", scene.tick())
}
