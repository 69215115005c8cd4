//! Random loops that call functions of many arguments while more values are live than there are registers.

use std::fmt::Write;

use crate::{FEATURE_SETS, call, load_ir};

const ROUNDS: u64 = 3;

/// What `@mixN` computes of its N arguments.
fn mix(values: impl Iterator<Item = u64>) -> u64 {
    values.fold(7, |hash, value| hash.wrapping_mul(31).wrapping_add(value))
}

fn parameters(count: usize) -> String {
    (0..count).map(|index| format!("i64 %p{index}")).collect::<Vec<_>>().join(", ")
}

/// Lines that mix the values `%{prefix}0` and on, and return that.
fn return_mix(prefix: &str, count: usize) -> String {
    let step = |at| format!("%m{at} = mul i64 %h{at}, 31\n%h{} = add i64 %m{at}, %{prefix}{at}\n", at + 1);
    format!("%h0 = add i64 0, 7\n{}ret i64 %h{count}\n}}\n", (0..count).map(step).collect::<String>())
}

#[test]
fn values_survive_calls_spills_and_swaps() {
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (count, frame) = (random.usize(1..45), [8, 3000, 100_000][random.usize(..3)]);
        let mut ir: String =
            (0..14).map(|n| format!("define i64 @mix{n}({}) {{\n{}", parameters(n), return_mix("p", n))).collect();

        // Each step calls with some of the values so far, and then the phis take a random choice of all values.
        let mut pick = |length: usize, among: usize| (0..length).map(|_| random.usize(..among)).collect::<Vec<_>>();
        let steps: Vec<_> = pick(5, 14).into_iter().enumerate().map(|(step, n)| pick(n, count + step)).collect();
        let next = pick(count, count + steps.len());
        writeln!(ir, "define i64 @f({}) {{\nentry:\n%slot = alloca [{frame} x i8], align 8", parameters(count))
            .unwrap();
        ir += "store volatile i64 0, ptr %slot\nbr label %loop\nloop:\n%i = phi i64 [1, %entry], [%j, %loop]\n";
        for (at, from) in next.iter().enumerate() {
            writeln!(ir, "%v{at} = phi i64 [%p{at}, %entry], [%v{from}, %loop]").unwrap();
        }
        for (step, taken) in steps.iter().enumerate() {
            let arguments: Vec<_> = taken.iter().map(|at| format!("i64 %v{at}")).collect();
            writeln!(ir, "%v{} = call i64 @mix{}({})", count + step, taken.len(), arguments.join(", ")).unwrap();
        }
        writeln!(ir, "%j = add i64 %i, 1\n%more = icmp ult i64 %i, {ROUNDS}\nbr i1 %more, label %loop, label %end")
            .unwrap();
        write!(ir, "end:\n{}", return_mix("v", count + steps.len())).unwrap();

        let arguments: Vec<u64> = (0..count).map(|_| random.u64(..)).collect();
        let mut values = arguments.clone();
        for round in 0..ROUNDS {
            if round > 0 {
                values = next.iter().map(|&from| values[from]).collect();
            }
            steps.iter().for_each(|taken| values.push(mix(taken.iter().map(|&at| values[at]))));
        }
        let got = call(&mut load_ir(&ir, FEATURE_SETS[0]), "f", &arguments);
        assert_eq!(got, mix(values.into_iter()), "seed {seed}");
    }
}

#[test]
fn a_branch_reaches_over_any_length() {
    // Around the 4 KiB that a conditional branch reaches, forwards and backwards.
    for length in [1010, 1019, 1020, 1021, 1022, 1023, 1024, 1025, 3000] {
        let stores = "store volatile i64 %i, ptr %p\n".repeat(length);
        let ir = format!(
            "define i64 @f(ptr %p, i64 %n) {{
            entry: %none = icmp eq i64 %n, 0
              br i1 %none, label %end, label %loop
            loop: %i = phi i64 [0, %entry], [%j, %loop]
              {stores} %j = add i64 %i, 1
              %more = icmp ult i64 %j, %n
              br i1 %more, label %loop, label %end
            end: %last = load i64, ptr %p
              ret i64 %last }}"
        );
        let mut emulator = load_ir(&ir, "");
        let place = emulator.add_buffer(vec![9, 0, 0, 0, 0, 0, 0, 0]);
        assert_eq!([0, 3].map(|count| call(&mut emulator, "f", &[place, count])), [9, 2]);
    }
}
