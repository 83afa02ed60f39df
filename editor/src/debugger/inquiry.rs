//! "Why not?": what stood in the way, and the change to one param that would clear it.

use tropism::trace::{Explanation, Outcome, Reason};
use tropism::{Param, World};

use super::flip::{self, Flip};
use super::hindrances::{self, Hindrance, Question};

impl Question {
    fn has_happened(&self, why: &Explanation) -> bool {
        match self {
            Self::State(name) => why.decisions().filter_map(|it| it.state()).any(|it| it.name == *name),
            Self::Action(name) => outcome(why, name) == Some(Outcome::Fired),
            Self::Candidate { sense, value } => why
                .senses
                .iter()
                .filter(|it| it.name == *sense)
                .flat_map(|it| &it.held)
                .any(|held| held.value == *value),
        }
    }
}

fn outcome(why: &Explanation, action: &str) -> Option<Outcome> {
    why.actions.iter().find(|it| it.name == action).map(|it| it.outcome)
}

/// A state with a claim is entered a step after it wins, once the claim is granted.
fn is_asking_for(why: &Explanation, state: &str) -> bool {
    let Some(decision) = why.decisions().find(|it| it.reason == Reason::AwaitingClaim && !it.is_random) else {
        return false;
    };
    let open = decision.states.iter().filter(|it| it.claim.is_some() && !it.is_claim_full && it.cooldown <= 0.0);
    open.reduce(|best, other| if other.live_weight > best.live_weight { other } else { best })
        .is_some_and(|best| best.name == state && best.live_weight > 0.0)
}

/// How a question stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The bot does it after all.
    Happens,
    /// Nothing needs changing: it would happen at a decision made now.
    AwaitsDecision,
    /// Some params are still to be tried.
    Searching,
    /// See [`Inquiry::flips`].
    CanFlip,
    /// No value that was tried, of any one param, brings it about in this step.
    NoSingleChange,
}

/// One question about one step of one bot.
#[derive(Clone, Debug)]
pub struct Inquiry {
    bot: u64,
    dt: f32,
    question: Question,
    /// Whether the search is for an action to get as far as its roll of the dice.
    settles_for_a_chance: bool,
    settled: Option<Verdict>,
    hindrances: Vec<Hindrance>,
    /// Each param, with the value that this bot has.
    params: Vec<(Param, f32)>,
    tried: usize,
    flips: Vec<Flip>,
}

impl Inquiry {
    /// Finds the obstacles to it in the world's next step. `None` if there is no such bot, or its
    /// behaviour has nothing of that name.
    pub fn open(world: &World, dt: f32, bot: u64, question: Question) -> Option<Self> {
        let behaviour = world.behaviour(world.intent(bot)?.behaviour())?;
        let mut inspector = world.inspect(bot, dt).ok()?;
        let why = inspector.explain();
        inspector.suppose(&[], true).ok()?;
        let deciding = inspector.explain();
        let mut inquiry = Self {
            bot,
            dt,
            settles_for_a_chance: matches!(&question, Question::Action(name)
                if !matches!(outcome(&why, name), Some(Outcome::Unlucky | Outcome::NotPicked))),
            settled: None,
            hindrances: hindrances::find(&question, world, &why, &deciding)?,
            params: behaviour.params().iter().cloned().zip(why.params.iter().map(|it| it.1)).collect(),
            tried: 0,
            flips: Vec::new(),
            question,
        };
        if inquiry.question.has_happened(&why) {
            inquiry.settled = Some(Verdict::Happens);
            inquiry.hindrances.clear();
        } else if inquiry.decides_now() && inquiry.succeeds(&deciding) {
            inquiry.settled = Some(Verdict::AwaitsDecision);
        }
        Some(inquiry)
    }

    fn decides_now(&self) -> bool {
        matches!(self.question, Question::State(_))
    }

    fn succeeds(&self, why: &Explanation) -> bool {
        self.question.has_happened(why)
            || match &self.question {
                Question::State(name) => is_asking_for(why, name),
                Question::Action(name) => {
                    let has_a_chance = why.actions.iter().any(|it| it.name == *name && it.chance > Some(0.0));
                    self.settles_for_a_chance && has_a_chance && outcome(why, name) == Some(Outcome::Unlucky)
                }
                Question::Candidate { .. } => false,
            }
    }

    /// Searches one more param, in the world that the inquiry was opened on. False when all are done.
    pub fn try_next_param(&mut self, world: &World) -> bool {
        let Some((param, from)) = self.params.get(self.tried).filter(|_| self.settled.is_none()) else { return false };
        let mut inspector = world.inspect(self.bot, self.dt).ok();
        let mut suppose = |value: f32| {
            let inspector = inspector.as_mut()?;
            inspector.suppose(&[(&param.name, value)], self.decides_now()).ok()?;
            Some(inspector.explain()).filter(|why| self.succeeds(why))
        };
        if let Some(to) = flip::nearest(param, *from, |value| suppose(value).is_some()) {
            let is_certain = suppose(to).is_some_and(|why| self.question.has_happened(&why));
            let effect = match &self.question {
                Question::State(name) if is_certain => format!("`{name}` wins"),
                Question::State(name) => format!("`{name}` asks for its claim"),
                Question::Action(name) if is_certain => format!("`{name}` fires"),
                Question::Action(name) => format!("`{name}` gets its chance"),
                Question::Candidate { sense, .. } => format!("`{sense}` takes it"),
            };
            self.flips.push(Flip { param: param.clone(), from: *from, to, effect });
            self.flips
                .sort_by(|a, b| a.is_out_of_range().cmp(&b.is_out_of_range()).then(a.size().total_cmp(&b.size())));
        }
        self.tried += 1;
        true
    }

    pub fn question(&self) -> &Question {
        &self.question
    }

    pub fn hindrances(&self) -> &[Hindrance] {
        &self.hindrances
    }

    /// For each param that can do it, the least change. The smallest comes first.
    pub fn flips(&self) -> &[Flip] {
        &self.flips
    }

    /// How many params have been searched, and how many there are.
    pub fn progress(&self) -> (usize, usize) {
        (self.tried, self.params.len())
    }

    pub fn verdict(&self) -> Verdict {
        self.settled.unwrap_or(match () {
            () if self.tried < self.params.len() => Verdict::Searching,
            () if self.flips.is_empty() => Verdict::NoSingleChange,
            () => Verdict::CanFlip,
        })
    }
}
