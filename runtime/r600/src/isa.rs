//! The instruction set, generated from its definitions.

pub use self::generated::*;

#[allow(dead_code)]
mod generated {
    /// The rules that span operands also span instructions, so they are the bundle's.
    static DIALECT: () = ();

    opsmith_macros::include_target!(isa);
}

/// The channels of a row.
pub const CHANNELS: u16 = 4;
/// The bytes of a channel.
pub const WORD: usize = 4;

/// The processor, where nothing names one.
pub fn default_processor() -> &'static str {
    ISA.processor_names().next().map_or("", |(name, _)| name)
}
