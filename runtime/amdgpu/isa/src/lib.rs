//! The AMD GPU instruction set, generated from its definitions.
