//! What must come between two instructions on an AMD GPU: waits for memory, and wait states for hazards.
//!
//! The rules are records in `defs/amdgpu/timing`, and [`Rules`] holds those of one subtarget. A compiler
//! obeys them with [`insert_waits`] and then [`insert_hazard_waits`], and ends with [`insert_hints`]. An emulator
//! checks them with a [`Monitor`] for each wave. Both sides step the same trackers, the one over a flow graph and the
//! other along the path that a wave takes.

#![warn(missing_docs)]

mod check;
mod counters;
mod flow;
mod hazards;
mod hints;
mod insert_hazards;
mod insert_waits;
mod kinds;
mod monitor;
mod prepared;
mod rules;
mod scoreboard;

pub use check::check_code;
pub use counters::Waits;
pub use hints::insert_hints;
pub use insert_hazards::insert_hazard_waits;
pub use insert_waits::{WaitOptions, insert_waits};
pub use monitor::{Monitor, Violation};
pub use opsmith_amdgpu_isa::table::Counter;
pub use prepared::Prepared;
pub use rules::Rules;
