use opsmith_tests::machine::{Hooks, hook};

struct Emulator;

impl Hooks for Emulator {
    type Output = ();

    fn skip(&mut self, _: &hook::Skip) {}
}

fn main() {}
