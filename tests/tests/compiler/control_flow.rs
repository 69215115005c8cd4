//! Random graphs, irreducible ones too, with uniform and divergent branches, against an interpreter.

use std::fmt::Write;

use crate::harness::*;

/// What a branch tests.
#[derive(Clone, Copy)]
enum Test {
    /// A bit of the lane's own state.
    Own(u32),
    /// A bit of `n`.
    Shared(u32),
    /// A bit of a counter that starts uniform.
    Counter(u32),
    /// A condition that an earlier block made.
    Kept,
}

struct Block {
    addend: u32,
    counts: bool,
    keeps: Option<Test>,
    test: Option<Test>,
    /// The second is always ahead, and is taken once the fuel is spent.
    targets: [usize; 2],
}

const FUEL: u32 = 12;

fn graph(random: &mut Random) -> Vec<Block> {
    let (count, own) = (2 + random.below(12), random.below(5));
    let test = |random: &mut Random| match (random.below(6), random.below(3) as u32) {
        (kind, bit) if kind < own => Test::Own(bit + 4),
        (4, _) => Test::Kept,
        (kind, bit) => [Test::Shared(bit), Test::Counter(bit)][kind % 2],
    };
    let block = |index: usize| {
        let ahead = |random: &mut Random| {
            let reach = if random.below(3) == 0 { count - index } else { 2.min(count - index) };
            index + 1 + random.below(reach)
        };
        Block {
            addend: random.word() % 1000,
            counts: random.below(2) == 0,
            keeps: (random.below(3) == 0).then(|| test(random)),
            test: (random.below(5) != 0).then(|| test(random)),
            targets: [if random.below(3) == 0 { random.below(index + 1) } else { ahead(random) }, ahead(random)],
        }
    };
    (0..count).map(block).collect()
}

fn interpret(blocks: &[Block], mut x: u32, n: u32) -> u32 {
    let (mut at, mut counter, mut kept) = (0, 0, false);
    while let Some(block) = blocks.get(at) {
        x = x.wrapping_mul(5).wrapping_add(block.addend + counter);
        counter += u32::from(block.counts || block.targets[0] <= at);
        let holds = |test| match test {
            Test::Own(bit) => x >> bit & 1 != 0,
            Test::Shared(bit) => n >> bit & 1 != 0,
            Test::Counter(bit) => counter >> bit & 1 != 0,
            Test::Kept => kept,
        };
        let taken = block.test.is_some_and(holds) && (block.targets[0] > at || counter < FUEL);
        (at, kept) = (block.targets[usize::from(!taken)], block.keeps.map_or(kept, holds));
    }
    x ^ u32::from(kept)
}

fn write_ir(blocks: &[Block], random: &mut Random) -> String {
    let mut ir = "%own = alloca i32, addrspace(5)\n%counter = alloca i32, addrspace(5)\n%kept = alloca i1, addrspace(5)
        store i32 %x, ptr addrspace(5) %own\nstore i32 0, ptr addrspace(5) %counter
        store i1 false, ptr addrspace(5) %kept\nbr label %b0\n"
        .to_owned();
    for (at, block) in blocks.iter().enumerate() {
        let (addend, step, [first, second]) =
            (block.addend, u32::from(block.counts || block.targets[0] <= at), block.targets);
        let condition = |name: &str, test| {
            let (of, bit) = match test {
                Test::Own(bit) => ("%x.#", bit),
                Test::Shared(bit) => ("%n", bit),
                Test::Counter(bit) => ("%c.#", bit),
                Test::Kept => return format!("%{name}.# = load i1, ptr addrspace(5) %kept\n"),
            };
            format!("%{name}.bit.# = and i32 {of}, {}\n%{name}.# = icmp ne i32 %{name}.bit.#, 0\n", 1 << bit)
        };
        let mut code = format!(
            "b#:\n%old.# = load i32, ptr addrspace(5) %own\n%count.# = load i32, ptr addrspace(5) %counter
             %times.# = mul i32 %old.#, 5\n%term.# = add i32 %count.#, {addend}\n%x.# = add i32 %times.#, %term.#
             %c.# = add i32 %count.#, {step}
             store i32 %x.#, ptr addrspace(5) %own\nstore i32 %c.#, ptr addrspace(5) %counter\n"
        );
        // A store keeps the block from being if-converted.
        if random.below(3) != 0 {
            code += "store volatile i32 %x.#, ptr addrspace(1) %address\n";
        }
        code.extend(block.test.map(|test| condition("test", test)));
        code.extend(block.keeps.map(|test| condition("keep", test) + "store i1 %keep.#, ptr addrspace(5) %kept\n"));
        code += &match block.test {
            None => format!("br label %b{second}"),
            Some(_) if first > at => format!("br i1 %test.#, label %b{first}, label %b{second}"),
            Some(_) => format!(
                "%fuel.# = icmp ult i32 %c.#, {FUEL}\n%go.# = and i1 %test.#, %fuel.#
                 br i1 %go.#, label %b{first}, label %b{second}"
            ),
        };
        writeln!(ir, "{}", code.replace('#', &at.to_string())).unwrap();
    }
    kernel(&format!(
        "{ir}b{}:\n%last = load i32, ptr addrspace(5) %own\n%flag = load i1, ptr addrspace(5) %kept
         %bit = zext i1 %flag to i32\n%r = xor i32 %last, %bit\nstore i32 %r, ptr addrspace(1) %address",
        blocks.len()
    ))
}

/// `OPSMITH_SEEDS` asks for more graphs.
#[test]
fn every_lane_follows_its_own_path() {
    for seed in 0..std::env::var("OPSMITH_SEEDS").map_or(150, |count| count.parse().unwrap()) {
        let mut random = Random(seed);
        let (blocks, target) = (graph(&mut random), ["gfx900", "gfx1100", "gfx700 O0"][seed as usize % 3]);
        let (ir, n) = (write_ir(&blocks, &mut random), random.word());
        let data: Vec<u32> = (0..[3, 40][random.below(2)]).map(|_| random.word()).collect();
        let expected: Vec<u32> = data.iter().map(|&x| interpret(&blocks, x, n)).collect();
        assert_eq!(run(&ir, target, &data, n), expected, "seed {seed} on {target}:\n{ir}");
    }
}

#[test]
fn a_switch_and_a_freeze_choose_for_each_lane() {
    let ir = kernel(
        "%y = freeze i32 %x
         switch i32 %y, label %other [ i32 1, label %one  i32 2, label %join  i32 7, label %one ]
       one:
         store volatile i32 0, ptr addrspace(1) %address
         br label %join
       other:
         br label %join
       join:
         %r = phi i32 [ 10, %one ], [ %n, %entry ], [ %id, %other ]
         store i32 %r, ptr addrspace(1) %address",
    );
    ALL.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 2, 3, 7, 0], 20), [10, 20, 2, 10, 4], "{cpu}"));
}

#[test]
fn an_endless_loop_that_no_lane_enters_does_no_harm() {
    let ir = kernel(
        "%stuck = icmp eq i32 %x, %n
         br i1 %stuck, label %spin, label %done
       spin:
         store volatile i32 0, ptr addrspace(1) %address
         br label %spin
       done:
         store i32 %n, ptr addrspace(1) %address",
    );
    ALL.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 2], 3), [3, 3], "{cpu}"));
}
