//! Why, why not, breakpoints and faults. All but `watching` and the live values need only a [`tropism::World`], so it
//! works on a game's recording as it does in the sandbox.

mod asking;
mod breakpoints;
mod choice;
mod crowding;
mod faults;
mod flip;
mod formulas;
mod hindrances;
mod inquiry;
mod live_sharing;
mod live_values;
mod transitions;
mod watching;

pub use asking::asked_of_game;
pub use breakpoints::{Breakpoint, Sighting, Trigger};
pub use choice::{goes_by_order, has_weight, levels_in, order_text, own_name, reason};
pub use crowding::in_the_way;
pub use faults::{Fault, FaultKind, Faults, NeverWon};
pub use flip::Flip;
pub use formulas::{Definition, filled_in, one_line, steered_by};
pub use hindrances::{Hindrance, Question, find as find_hindrances};
pub use inquiry::{Inquiry, Verdict};
pub use live_sharing::{LiveReader, LiveWriter};
pub use live_values::live_values;
pub use transitions::{StateIndex, Transitions};
pub use watching::{DebugCommand, Debugger};
