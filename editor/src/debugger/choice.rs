//! Why a bot is in its state, in words.

use tropism::trace::{Decision, Reason, State};

/// Whether no state has a `weight`, so that the first whose `when` holds is taken.
pub fn goes_by_order(decision: &Decision) -> bool {
    !decision.is_random && !decision.states.iter().any(has_weight)
}

/// With no `weight`, the formula stands for the state as a whole.
pub fn has_weight(state: &State) -> bool {
    state.formula.place != state.place
}

pub fn reason(decision: &Decision) -> String {
    let Some(state) = decision.current.and_then(|at| decision.states.get(at)) else {
        return "No state is allowed".to_owned();
    };
    let why = match decision.reason {
        Reason::Won if decision.is_random => "drawn by weight",
        Reason::Won if goes_by_order(decision) => "the first that is allowed",
        Reason::Won => "the heaviest",
        Reason::KeptByMargin => "kept by the margin",
        Reason::Interrupted => "it interrupted",
        Reason::Followed => "next in its sequence",
        Reason::NotDue => "held until the next decision",
        Reason::MinTime => "held by its min_time",
        Reason::Unfinished => "not finished yet",
        Reason::AwaitingClaim => "waiting for a claim",
        _ => "no other is allowed",
    };
    format!("{} for {:.1} s: {why}", state.name, decision.time_in_state)
}
