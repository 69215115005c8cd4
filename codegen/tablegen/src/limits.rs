//! Bounds that turn a runaway description into an error. docs/limits.md states them.

/// Files that include one another, nested.
pub const INCLUDE_DEPTH: usize = 200;
/// Includes in all.
pub const INCLUDES: usize = 100_000;
/// Bytes of source, after includes.
pub const SOURCE_BYTES: usize = 64 << 20;
/// Bytes of source from one `;` to the next. The parser holds a statement's whole tree.
pub const STATEMENT_BYTES: usize = 2 << 20;
/// Brackets within brackets, statements within statements, and pastes in a row.
pub const NESTING: usize = 1000;
/// Values within values, as they are computed.
pub const VALUE_DEPTH: u16 = 2000;
/// Class instances that are being evaluated at once.
pub const INSTANCE_DEPTH: usize = 5000;
/// Subexpressions that are being evaluated at once. With `STACK_BYTES`, this keeps unoptimised code within its stack.
pub const REWRITE_DEPTH: usize = 50_000;
/// The stack of the thread that evaluates. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 512 << 20;
/// Elements of a list, a range or a dag.
pub const LIST_LENGTH: usize = 1 << 20;
/// Bytes of a computed string.
pub const STRING_BYTES: usize = 1 << 26;
/// The [size](crate::store::Node::size) of one value. Values share their parts, so doubling one costs nothing.
pub const VALUE_SIZE: u32 = 1 << 24;
/// Bytes of all values together.
pub const VALUE_BYTES: usize = 384 << 20;
/// Steps of evaluation, of which one visits an expression or copies a few elements.
pub const STEPS: usize = 1 << 24;
/// Further steps for each byte of source, so that a large target has room and a short runaway ends soon.
pub const STEPS_PER_BYTE: usize = 256;
/// The elements, fields or bits that make one step.
pub const ELEMENTS_PER_STEP: usize = 4;
/// The `n` of `bits<n>`.
pub const BITS_WIDTH: usize = 1 << 16;
/// Superclasses of one class, counting one for each path to it.
pub const SUPERCLASSES: usize = 2000;
/// Records that exist at once, those that wait in a multiclass included.
pub const RECORDS: usize = 1 << 22;
/// Errors reported by one load.
pub const ERRORS: usize = 20;
