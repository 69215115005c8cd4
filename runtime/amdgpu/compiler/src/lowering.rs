//! What the definitions say about lowering: the target's own operations, its rules, and the traits that they ask for.

use opsmith_amdgpu_isa::{TrapType, feature, form, generation, modifier, reg};

opsmith_macros::include_target!(lowering);
