//! What stands in the way of something that a bot did not do.

use glam::Vec2;
use tropism::trace::{Action, Candidate, Decision, Explanation, Formula, Outcome, Reason, Sense, State};
use tropism::{Place, Value, World};

use super::one_line;

/// Something that a bot might have done.
#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    State(String),
    Action(String),
    Candidate { sense: String, value: Value },
}

/// One reason why not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hindrance {
    /// A sentence, with names in `backticks`.
    pub text: String,
    /// The numbers behind it.
    pub formulas: Vec<Formula>,
    /// Where it is written, if it has no formula to say so.
    pub place: Option<Place>,
    /// The earlier step that brought it about.
    pub since: Option<u64>,
}

impl Hindrance {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn showing(self, formulas: &[&Formula]) -> Self {
        Self { formulas: formulas.iter().map(|&formula| formula.clone()).collect(), ..self }
    }

    fn at(self, place: &Place) -> Self {
        Self { place: Some(place.clone()), ..self }
    }

    fn since(self, since: Option<u64>) -> Self {
        Self { since, ..self }
    }
}

/// `deciding` is the step as it would go with the bot's next decision due. `None` if the behaviour
/// has nothing of that name.
pub fn find(question: &Question, world: &World, why: &Explanation, deciding: &Explanation) -> Option<Vec<Hindrance>> {
    Some(match question {
        Question::State(name) => at_every_level(why, deciding, name)?,
        Question::Action(name) => of_action(why, why.actions.iter().find(|action| action.name == *name)?),
        Question::Candidate { sense, value } => {
            of_candidate(world, why, why.senses.iter().find(|it| it.name == *sense)?, value)
        }
    })
}

fn number(number: f32) -> Value {
    Value::Number(number)
}

fn failed(conditions: &[Formula]) -> impl Iterator<Item = Hindrance> {
    conditions.iter().filter(|clause| !clause.value.is_true()).map(|clause| {
        let name = if clause.name.is_empty() { one_line(&clause.text) } else { clause.name.clone() };
        Hindrance::new(format!("It needs `{name}`, which does not hold.")).showing(&[clause])
    })
}

fn at_every_level(why: &Explanation, deciding: &Explanation, name: &str) -> Option<Vec<Hindrance>> {
    let mut levels = why.decisions().zip(deciding.decisions());
    let (now, level, index) =
        levels.find_map(|(now, it)| Some((now, it, it.states.iter().position(|state| state.name == name)?)))?;
    let Some(outer) = level.inside.as_ref().filter(|_| level.reason == Reason::Outside) else {
        return Some(of_state(now, level, index));
    };
    let text = format!("It is inside `{outer}`, which the bot is not in.");
    let of_outer = at_every_level(why, deciding, outer)?.into_iter().map(|it| match it.text.strip_prefix("It ") {
        Some(rest) => Hindrance { text: format!("`{outer}` {rest}"), ..it },
        None => it,
    });
    let state = &level.states[index];
    Some([Hindrance::new(text).at(&state.place)].into_iter().chain(of_outer).chain(failed(&state.conditions)).collect())
}

fn of_state(now: &Decision, deciding: &Decision, index: usize) -> Vec<Hindrance> {
    let state = &deciding.states[index];
    if deciding.current == Some(index) {
        let wait = now.next_in.map_or(String::new(), |left| format!(", in {left:.2} s"));
        let text = format!("It would win now, but the bot keeps its state until its next decision{wait}.");
        return vec![Hindrance::new(text).since(now.decided_at)];
    }
    let mut hindrances = bars_to_entry(deciding, state);
    let is_allowed = hindrances.is_empty();
    let Some(rival) = deciding.current.map(|current| &deciding.states[current]) else { return hindrances };
    let name = &rival.name;
    if deciding.is_sequence {
        let text = if deciding.current < Some(index) { "comes after" } else { "came before" };
        hindrances
            .push(Hindrance::new(format!("It is a step that {text} `{name}`, which the bot is in.")).at(&state.place));
    }
    let hold = match deciding.reason {
        Reason::Forced => Some(format!("You have forced the bot into `{name}`.")),
        Reason::MinTime => Some(format!("`{name}` is held by its `min_time`.")),
        Reason::Unfinished if !rival.awaits.is_empty() => {
            Some(format!("`{name}` waits for the outcome of `{}`.", rival.awaits.join("` and `")))
        }
        Reason::Repeated => Some(format!("`{name}` runs again, which comes before any weight.")),
        Reason::Resumed => Some(format!("The bot is back in `{name}`, where it left off.")),
        Reason::Unfinished => Some(match deciding.ends_in {
            Some(left) => format!("`{name}` runs to its end, which is at most {left:.2} s away."),
            None if rival.until.is_empty() => format!("`{name}` runs to its end."),
            None => format!("`{name}` runs until its `until` holds."),
        }),
        Reason::Interrupted => Some(format!("`{name}` has just interrupted, which comes before any weight.")),
        Reason::Followed => Some(format!("`{name}` is next in a sequence, which comes before any weight.")),
        Reason::AwaitingClaim => Some("The bot has asked for a claim, and learns the answer in the next step.".into()),
        _ => None,
    };
    let is_held = hold.is_some();
    hindrances.extend(hold.map(|text| Hindrance::new(text).at(&rival.place).since(deciding.entered_at)));
    if is_allowed && !deciding.is_sequence && (!is_held || state.live_weight < rival.live_weight) {
        hindrances.push(contest(deciding, state, rival));
    }
    hindrances
}

/// What keeps a state out whatever the others weigh.
fn bars_to_entry(decision: &Decision, state: &State) -> Vec<Hindrance> {
    let mut hindrances: Vec<Hindrance> = failed(&state.conditions).collect();
    if state.only_follows {
        let leaders = decision.states.iter().filter(|other| other.followers.contains(&state.name));
        let leaders: Vec<String> = leaders.map(|leader| format!("`{}`", leader.name)).collect();
        hindrances.push(Hindrance::new(format!("It only comes after {}.", leaders.join(" or "))).at(&state.place));
    } else if hindrances.is_empty() && state.live_weight <= 0.0 {
        let text = format!("Its weight is {}, and only a weight above 0 can win.", state.formula.value);
        hindrances.push(Hindrance::new(text).showing(&[&state.formula]));
    }
    if state.cooldown > 0.0 {
        hindrances
            .push(Hindrance::new(format!("It is cooling down for another {:.2} s.", state.cooldown)).at(&state.place));
    }
    if let Some(claim) = state.claim.as_ref().filter(|_| state.is_claim_full) {
        hindrances.push(Hindrance::new(format!("Others hold every slot of the claim `{claim}`.")).at(&state.place));
    }
    hindrances
}

fn contest(decision: &Decision, state: &State, rival: &State) -> Hindrance {
    let (own, theirs, name) = (number(state.live_weight), number(rival.live_weight), &rival.name);
    let is_later = |later: &State, earlier: &State| {
        decision.states.iter().skip_while(|it| it.name != earlier.name).any(|it| it.name == later.name)
    };
    let text = if decision.is_random {
        let total: f32 = decision.states.iter().filter(|it| it.cooldown <= 0.0).map(|it| it.live_weight.max(0.0)).sum();
        format!(
            "It has a {:.0}% chance in each draw, and this one falls to `{name}`.",
            100.0 * state.live_weight / total
        )
    } else if state.live_weight < rival.live_weight {
        format!("It weighs {own}, and `{name}` weighs {theirs}.")
    } else if decision.reason == Reason::KeptByMargin {
        format!("It weighs {own}, and must beat the {theirs} of `{name}` by the margin of {}.", number(decision.margin))
    } else if state.live_weight == rival.live_weight && is_later(state, rival) {
        return Hindrance::new(format!("It ties with `{name}`, which is written first.")).at(&rival.place);
    } else {
        let claim = state.claim.as_ref().map(|claim| format!("its claim `{claim}` has nothing to be on, or "));
        format!("It weighs enough, but {}a state that interrupts it is allowed too.", claim.unwrap_or_default())
    };
    Hindrance::new(text).showing(&[&state.formula, &rival.formula])
}

fn of_action(why: &Explanation, action: &Action) -> Vec<Hindrance> {
    let mut hindrances = Vec::new();
    let sisters =
        || why.actions.iter().filter(|it| it.name == action.name || it.group.is_some() && it.group == action.group);
    if action.outcome == Outcome::WrongState {
        let state = why
            .innermost()
            .and_then(Decision::state)
            .map_or("no state".to_owned(), |state| format!("`{}`", state.name));
        let text = format!("The bot is in {state}, which is not among the action's `during` states.");
        hindrances.push(Hindrance::new(text).at(&action.place).since(why.innermost().and_then(|it| it.entered_at)));
    }
    let moments =
        [("entered", &action.on_enter), ("left", &action.on_exit)].into_iter().filter(|(_, states)| !states.is_empty());
    let moments = Vec::from_iter(moments.map(|(verb, states)| format!("`{}` is {verb}", states.join("` or `"))));
    let progress = match action.outcome {
        Outcome::NotCalledFor => Some(format!("It fires only as {}.", moments.join(", or "))),
        Outcome::Running => Some("Its last attempt is not over: the game has yet to report on it.".to_owned()),
        Outcome::Cancelled => Some("The bot has just left its state, which cancels it.".to_owned()),
        _ => None,
    };
    hindrances.extend(progress.map(|text| Hindrance::new(text).at(&action.place).since(action.fired_at)));
    if action.cooldown > 0.0 {
        let last = sisters().max_by_key(|it| it.fired_at).unwrap_or(action);
        let text = format!("It is cooling down for another {:.2} s, since `{}` fired.", action.cooldown, last.name);
        hindrances.push(Hindrance::new(text).at(&action.place).since(last.fired_at));
    }
    hindrances.extend(failed(&action.conditions));
    let luck = match (action.outcome, sisters().find(|it| it.outcome == Outcome::Fired)) {
        (Outcome::Unlucky, _) => {
            format!("Its chance of {}% a step did not come up.", number(action.chance.unwrap_or(0.0) * 100.0))
        }
        (Outcome::NotPicked, Some(other)) => format!("Its group picked `{}` instead.", other.name),
        (Outcome::NotPicked, None) => "Its `weight` is not above 0.".to_owned(),
        _ => return hindrances,
    };
    hindrances.push(Hindrance::new(luck).at(&action.place));
    hindrances
}

fn of_candidate(world: &World, why: &Explanation, sense: &Sense, value: &Value) -> Vec<Hindrance> {
    if let Some(tick) = sense.chosen_at.filter(|&tick| tick < why.tick) {
        let text = format!("`{}` is holding the choice that it made earlier.", sense.name);
        return vec![Hindrance::new(text).at(&sense.place).since(Some(tick))];
    }
    let alike = sense.candidates.iter().filter(|it| it.found.value == *value);
    let Some(candidate) = alike.min_by_key(|it| it.passed.iter().filter(|&&passed| !passed).count()) else {
        let entity = value.entity().and_then(|id| world.entity(id));
        let distance = entity.map(|entity| Vec2::from(entity.position).distance(why.position.into()));
        let text = match distance.zip(sense.range).filter(|(distance, range)| distance >= range) {
            Some((distance, range)) => {
                format!("It is {} away, and `{}` reaches {}.", number(distance), sense.name, number(range))
            }
            None => format!("`{}` does not consider it: see its `tag`, `from` and `when`.", sense.name),
        };
        return vec![Hindrance::new(text).at(&sense.place)];
    };
    let failures = sense.clauses.iter().zip(&candidate.passed).filter(|(_, passed)| !**passed);
    let mut hindrances: Vec<Hindrance> = failures
        .map(|(clause, _)| Hindrance::new(format!("It fails `{}`.", one_line(&clause.name))).at(&clause.place))
        .collect();
    if hindrances.is_empty() {
        hindrances.push(outscored(why, sense, candidate));
    }
    hindrances
}

fn outscored(why: &Explanation, sense: &Sense, candidate: &Candidate) -> Hindrance {
    let say = |text: String| Hindrance::new(text).at(&sense.place);
    // The last that is kept is the one to beat.
    let rival = sense.held.last().and_then(|held| sense.candidates.iter().find(|it| it.found.value == held.value));
    let Some(own) = candidate.found.score else { return say("Its score gives nothing.".to_owned()) };
    let Some((rival, theirs)) = rival.and_then(|rival| Some((rival, rival.found.score?))) else {
        return say(format!("It scores {}, and is not picked.", number(own)));
    };
    if own >= theirs {
        let cause =
            if own == theirs { "the tie goes the other way" } else { "a `margin` or a random pick favours the other" };
        return say(format!("It scores {} against {} for the choice, but {cause}.", number(own), number(theirs)));
    }
    if let Some([own, theirs]) = candidate.found.position.zip(rival.found.position).map(<[_; 2]>::from)
        && sense.terms.is_empty()
    {
        let away = |point: [f32; 2]| number(Vec2::from(point).distance(why.position.into()));
        return say(format!("It is {} away, and the choice is {} away.", away(own), away(theirs)));
    }
    let scores = format!("It scores {}, and the choice scores {}.", number(own), number(theirs));
    let gaps = sense.terms.iter().zip(candidate.terms.iter().zip(&rival.terms));
    let gaps = gaps.map(|(term, (own, theirs))| (term, own.unwrap_or(0.0), theirs.unwrap_or(0.0)));
    match gaps.max_by(|a, b| (a.2 - a.1).total_cmp(&(b.2 - b.1))).filter(|_| sense.terms.len() > 1) {
        Some((term, own, theirs)) => {
            let text =
                format!("{scores} It loses most on `{}`: {} against {}.", term.name, number(own), number(theirs));
            Hindrance::new(text).at(&term.place)
        }
        None => say(scores),
    }
}
