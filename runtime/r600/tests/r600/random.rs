//! Random programs, which try the scheduler's slots, ports, literals and registers.

use crate::map_rows;

type Compute = fn(u32, u32, u32) -> u32;

/// In the text, `@` is the result, and A, B and C are the operands.
const OPERATIONS: &[(&str, Compute)] = &[
    ("@ = add i32 A, B", |a, b, _| a.wrapping_add(b)),
    ("@ = sub i32 A, B", |a, b, _| a.wrapping_sub(b)),
    ("@ = xor i32 A, B", |a, b, _| a ^ b),
    ("@ = mul i32 A, B", |a, b, _| a.wrapping_mul(b)),
    ("@t = icmp ult i32 A, B\n@ = select i1 @t, i32 C, i32 A", |a, b, c| if a < b { c } else { a }),
    ("@t = icmp sgt i32 A, 0\n@ = select i1 @t, i32 B, i32 C", |a, b, c| if a as i32 > 0 { b } else { c }),
    ("@t = xor i32 A, B\n@u = and i32 @t, C\n@ = xor i32 @u, B", |a, b, c| (a ^ b) & c ^ b),
    ("@t = uitofp i32 A to float\n@u = bitcast float @t to i32\n@ = xor i32 @u, B", |a, b, _| (a as f32).to_bits() ^ b),
    ("@t = or i32 B, 1\n@u = urem i32 A, @t\n@ = add i32 @u, C", |a, b, c| (a % (b | 1)).wrapping_add(c)),
];

/// What every launch of [`map_rows`] with one workgroup has in the constant cache.
const SIZES: [(&str, u32); 4] = [("ngroups.x", 1), ("global.size.x", 100), ("local.size.x", 100), ("local.size.z", 1)];

fn check_program(seed: u64, length: usize, reach: usize, outputs: usize) {
    let mut random = fastrand::Rng::with_seed(seed);
    let rows: Vec<[u32; 6]> = (0..70).map(|_| [(); 6].map(|()| random.u32(..))).collect();
    let column = |index: usize| (format!("%x{index}"), rows.iter().map(|row| row[index]).collect());
    let mut values: Vec<(String, Vec<u32>)> = (0..6).map(column).collect();
    let mut body = String::new();
    for (index, (name, _)) in SIZES.iter().enumerate() {
        body += &format!("%size{index} = call i32 @llvm.r600.read.{name}()\n");
    }
    for index in 0..length {
        let [a, b, c] = [(); 3].map(|()| match (random.usize(..10), random.u32(..)) {
            (0, number) => ((number as i32).to_string(), vec![number; rows.len()]),
            (1, number) => (format!("%size{}", number % 4), vec![SIZES[number as usize % 4].1; rows.len()]),
            _ => values[random.usize(values.len().saturating_sub(reach)..values.len())].clone(),
        });
        let ((text, compute), name) = (OPERATIONS[random.usize(..OPERATIONS.len())], format!("%v{index}"));
        body += &(text.replace('@', &name).replace('A', &a.0).replace('B', &b.0).replace('C', &c.0) + "\n");
        values.push((name, (0..rows.len()).map(|row| compute(a.1[row], b.1[row], c.1[row])).collect()));
    }
    let chosen: Vec<_> = (0..outputs).map(|_| &values[random.usize(values.len() / 2..values.len())]).collect();
    for (index, (name, _)) in chosen.iter().enumerate() {
        body += &format!("%y{index} = add i32 {name}, 0\n");
    }
    let expected: Vec<u32> = (0..rows.len()).flat_map(|row| chosen.iter().map(move |value| value.1[row])).collect();
    assert!(map_rows(&body, &rows, outputs) == expected, "seed {seed} goes wrong:\n{body}");
}

#[test]
fn short_programs() {
    (0..150).for_each(|seed| check_program(seed, 5 + seed as usize / 2, 2 + seed as usize % 20, 1 + seed as usize % 9));
}

#[test]
fn long_programs_with_many_live_values() {
    (0..4).for_each(|seed| check_program(seed, 900, 300, 250));
}
