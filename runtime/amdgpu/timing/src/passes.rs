//! The compiler's passes, in order.

use opsmith_mc::Listing;

use crate::flow::Code;
use crate::{Rules, hints, insert_hazards, insert_waits};

/// What [`insert_timing`] cannot tell from the instructions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The function is entered by a call, with the caller's accesses still in flight.
    pub is_callable: bool,
    /// A FLAT instruction may reach the LDS. Before gfx10 that makes every wait for one a wait for everything.
    pub flat_reaches_lds: bool,
    /// Whether to add `s_clause` and `s_delay_alu`, which only help the hardware to choose between waves.
    pub hints: bool,
}

/// Inserts the waits, the wait states and the hints of a function. `after` is shown the result of each pass, by name.
///
/// A wait that is in the listing already is taken as a fence's. It is merged with those at the same
/// place, and a counter with nothing in flight is dropped from it.
pub fn insert_timing(
    rules: &Rules,
    listing: &mut Listing,
    options: Options,
    after: &mut dyn FnMut(&'static str, &Listing),
) {
    let mut code = Code::new(rules, listing);
    insert_waits::insert(rules, &mut code, options);
    after("waits", code.listing);
    // Waits count as wait states.
    insert_hazards::insert(rules, &mut code);
    after("hazards", code.listing);
    // Nothing may be put into a clause.
    if options.hints {
        hints::insert(rules, &mut code);
    }
    after("issue-hints", code.listing);
}

/// Inserts only what hazards need, for code that has changed since [`insert_timing`].
pub fn insert_hazard_waits(rules: &Rules, listing: &mut Listing) {
    insert_hazards::insert(rules, &mut Code::new(rules, listing));
}
