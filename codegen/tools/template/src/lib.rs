//! The instruction set in `defs/CRATE.td`.
//!
//! ```
//! let code = CRATE::assemble("add r1, r2, r3")?;
//! assert_eq!(CRATE::disassemble(&code)?, "add r1, r2, r3\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "machine")]
pub mod machine;

use opsmith_mc::{DecodeError, ParseError, Subtarget};

include!(concat!(env!("OUT_DIR"), "/isa.rs"));

/// Rules that span operands, and syntaxes that take an algorithm, go in an `opsmith_mc::Dialect`. There are none yet.
static DIALECT: () = ();

/// The processor, which encodes, decodes, parses and prints.
pub fn processor() -> Subtarget {
    Subtarget::new(&ISA, "generic", "").expect("the definitions have this processor")
}

/// The code for a program of one instruction a line.
pub fn assemble(program: &str) -> Result<Vec<u8>, ParseError> {
    let (processor, mut code) = (processor(), Vec::new());
    for line in program.lines().map(str::trim).filter(|line| !line.is_empty()) {
        processor.parse(line, &mut ())?.encode(&mut code);
    }
    Ok(code)
}

/// The text of some code.
pub fn disassemble(mut code: &[u8]) -> Result<String, DecodeError> {
    let (processor, mut program) = (processor(), String::new());
    while !code.is_empty() {
        let decoded = processor.decode(code)?;
        program += &processor.display(&decoded.inst);
        program += "\n";
        code = &code[decoded.size..];
    }
    Ok(program)
}
