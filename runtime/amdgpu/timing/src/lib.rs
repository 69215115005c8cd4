//! What must come between two instructions on an AMD GPU: waits for memory, and wait states for hazards.
//!
//! The rules are records in `defs/amdgpu/timing`, and [`Rules`] holds those of one subtarget. A compiler
//! obeys them with [`insert_timing`]. An emulator checks them with a [`Monitor`] for each wave, and [`check_code`] does
//! so for every path. All step the same trackers.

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
mod passes;
mod prepared;
mod rules;
mod scoreboard;

pub use check::check_code;
pub use counters::Waits;
pub use monitor::{Monitor, Violation};
pub use opsmith_amdgpu_isa::table::Counter;
pub use passes::{Options, insert_hazard_waits, insert_timing};
pub use prepared::Prepared;
pub use rules::Rules;
