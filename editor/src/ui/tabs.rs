//! The titles of the panels that others bring up.

pub const ARENA: &str = "Arena";
pub const LEVEL: &str = "Level";
pub const TEXT: &str = "Text";
pub const PROBLEMS: &str = "Problems";
pub const AUDIT: &str = "Audit";
pub const CHECKS: &str = "Checks";
pub const STATISTICS: &str = "Statistics";
pub const EXPERIMENTS: &str = "Experiments";

pub const WHY: &str = "Why";
