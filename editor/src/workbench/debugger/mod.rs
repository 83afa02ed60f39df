//! Why, why not, breakpoints and faults. All but `session` needs only a [`tropism::World`], so it
//! works on a game's recording as it does in the sandbox.

mod breakpoints;
mod choice;
mod faults;
mod flip;
mod formulas;
mod inquiry;
mod obstacles;
mod session;

pub use breakpoints::{Breakpoint, Sighting, Trigger};
pub use choice::{goes_by_order, has_weight, reason};
pub use faults::{Fault, FaultKind, Faults, NeverWon};
pub use flip::Flip;
pub use formulas::{Definition, filled_in, one_line, steered_by};
pub use inquiry::{Inquiry, Question, Verdict};
pub use obstacles::{Obstacle, find as find_obstacles};
pub use session::{DebugCommand, Debugger};
