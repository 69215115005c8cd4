//! What must come between two instructions on an AMD GPU: waits for memory, and wait states for hazards.
//!
//! The rules are records in `defs/amdgpu/timing`, and [`Rules`] holds those of one subtarget. A compiler
//! obeys them with [`insert_timing`]. An emulator checks them with a [`Monitor`] for each wave, and [`check_code`] does
//! so for every path. All step the same trackers.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_amdgpu_timing::{Rules, check_code};
//!
//! let rules = Rules::new(&opsmith_mc::Subtarget::new(&opsmith_amdgpu_isa::ISA, "gfx900", "")?);
//! let code = [
//!     0x00, 0x00, 0x02, 0xc0, 0x00, 0x00, 0x00, 0x00, // s_load_dword s0, s[0:1], 0
//!     0x00, 0x02, 0x00, 0x7e, // v_mov_b32 v0, s0
//! ];
//! let (address, violation) = &check_code(&rules, &code, 0)[0];
//! assert_eq!((*address, violation.origin), (8, Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
