//! Assembles each argument for the processor that the first names, and disassembles it again.

use opsmith_mc::Subtarget;

#[allow(dead_code)]
mod toy {
    static DIALECT: () = ();
    opsmith_macros::include_target!(isa);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let subtarget = Subtarget::new(&toy::ISA, &arguments.next().unwrap_or_default(), "")?;
    for line in arguments {
        match subtarget.parse(&line, &mut ()) {
            Ok(parsed) => {
                let mut bytes = Vec::new();
                parsed.encode(&mut bytes);
                println!("{bytes:02x?} {}", subtarget.display(&subtarget.decode(&bytes)?.inst));
            }
            Err(error) => println!("error: {error}"),
        }
    }
    Ok(())
}
