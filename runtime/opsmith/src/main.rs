//! The `opsmith` command.

mod cli;

/// The system's allocator and its page faults are a fifth of a compilation.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
