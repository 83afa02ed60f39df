//! Why a bot is in its state, in words.

use tropism::trace::{Decision, Explanation, Order, Reason, State};

/// Whether no state has a `weight`, so that the first whose `when` holds is taken.
pub fn goes_by_order(decision: &Decision) -> bool {
    decision.is_sequence || !decision.is_random && !decision.states.iter().any(has_weight)
}

/// With no `weight`, the formula stands for the state as a whole.
pub fn has_weight(state: &State) -> bool {
    state.formula.place != state.place
}

pub fn reason(decision: &Decision) -> String {
    let Some(state) = decision.state() else { return "No state is allowed".to_owned() };
    let waiting = format!("waiting for the outcome of {}", state.awaits.join(" and "));
    let why = match decision.reason {
        Reason::Won if decision.is_random => "drawn by weight",
        Reason::Won if goes_by_order(decision) => "the first that is allowed",
        Reason::Won => "the heaviest",
        Reason::KeptByMargin => "kept by the margin",
        Reason::Interrupted => "it interrupted",
        Reason::Followed => "next in its sequence",
        Reason::Repeated => "it runs again",
        Reason::Resumed => "back where it left off",
        Reason::NotDue => "held until the next decision",
        Reason::Forced => "you forced it",
        Reason::MinTime => "held by its min_time",
        Reason::Unfinished if !state.awaits.is_empty() => &waiting,
        Reason::Unfinished => "not finished yet",
        Reason::AwaitingClaim => "waiting for a claim",
        _ => "no other is allowed",
    };
    let runs = state
        .runs_left
        .filter(|&runs| runs > 1)
        .map_or(String::new(), |runs| format!(", with {} more to come", runs - 1));
    format!("{} for {:.1} s: {why}{runs}", own_name(decision, state), decision.time_in_state)
}

/// Without the names of the states that it is inside.
pub fn own_name<'a>(decision: &Decision, state: &'a State) -> &'a str {
    let rest = state.name.strip_prefix(&decision.name).and_then(|rest| rest.strip_prefix('.'));
    rest.filter(|_| !decision.name.is_empty()).unwrap_or(&state.name)
}

/// The levels directly inside a state, or with `None`, the behaviour's own tracks.
pub fn levels_in<'a>(why: &'a Explanation, state: Option<&'a str>) -> impl Iterator<Item = &'a Decision> {
    why.levels.iter().filter(move |level| level.inside.as_deref() == state)
}

/// As in "#3, place (10, 20)".
pub fn order_text(order: &Order) -> String {
    let values = order.values.iter().map(|(name, value)| format!(", {name} {value}"));
    format!("#{}{}", order.number, values.collect::<String>())
}
