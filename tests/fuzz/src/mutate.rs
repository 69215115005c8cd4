//! Changes text a word or a line at a time, which leaves it well formed far more often than a changed byte does.

use std::ops::Range;

use fastrand::Rng;

/// Words that can stand for one another.
const FAMILIES: &[&str] = &[
    "0 1 2 3 4 5 7 8 15 16 31 32 33 63 64 65 127 128 255 256 1024 4095 4096 65535 65536 1048576 16777216 2147483647 \
     2147483648 4294967295 4294967296 9223372036854775807 9223372036854775808 18446744073709551615 -1 -2 -128 -32768 \
     -2147483648 -9223372036854775808 poison undef zeroinitializer null true false",
    "i1 i2 i7 i8 i16 i24 i32 i33 i48 i64 i65 i128 i256 half bfloat float double ptr void",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr bitcast addrspacecast",
    "eq ne ugt uge ult ule sgt sge slt sle",
    "oeq ogt oge olt ole one ord ueq une uno",
    "unordered monotonic acquire release acq_rel seq_cst",
    "amdgpu_kernel amdgpu_ps amdgpu_cs amdgpu_vs amdgpu_gfx fastcc internal",
];

/// A mutator for `fuzz_mutator!`, of text that follows `header` bytes of options.
pub fn text(data: &mut [u8], size: usize, max_size: usize, seed: u32, header: usize) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let changed = data[..size].get(header..).filter(|_| rng.u8(..4) != 0).and_then(|text| change(text, &mut rng));
    match changed.filter(|text| header + text.len() <= max_size) {
        Some(text) => {
            data[header..][..text.len()].copy_from_slice(&text);
            if header > 0 && rng.u8(..4) == 0 {
                data[rng.usize(..header)] = rng.u8(..);
            }
            header + text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn change(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let words = runs(text, |byte| byte.is_ascii_alphanumeric() || b"%@._-$!".contains(&byte));
    let lines = runs(text, |byte| byte != b'\n');
    let (word, line) = (rng.choice(&words)?.clone(), rng.choice(&lines)?.clone());
    let replace = |place: Range<usize>, new: &[u8]| [&text[..place.start], new, &text[place.end..]].concat();
    let old = &text[word.clone()];
    Some(match rng.u8(..8) {
        0 => replace(line, b""),
        1 => replace(line.start..line.start, &[&text[rng.choice(&lines)?.clone()], b"\n"].concat()),
        // A type changes wherever it stands, or the text would no longer be well typed.
        2 | 3 => {
            let (new, mut changed) = (relative(old, text, &words, rng)?, text.to_vec());
            for place in words.iter().rev().filter(|&place| &text[place.clone()] == old) {
                changed.splice(place.clone(), new.iter().copied());
            }
            changed
        }
        _ => replace(word, &relative(old, text, &words, rng)?),
    })
}

/// A word of the same family, or else one from the text that starts alike.
fn relative(old: &[u8], text: &[u8], words: &[Range<usize>], rng: &mut Rng) -> Option<Vec<u8>> {
    let members = |family: &'static str| family.split(' ').map(str::as_bytes).collect::<Vec<_>>();
    let is_number = old[0].is_ascii_digit() || old[0] == b'%' && rng.u8(..4) == 0;
    let family = FAMILIES.iter().map(|family| members(family)).find(|family| is_number || family.contains(&old));
    let alike = || words.iter().map(|word| &text[word.clone()]).filter(|word| word[0] == old[0]).collect();
    let new = rng.choice(family.unwrap_or_else(alike))?;
    let is_type = members(FAMILIES[1]).contains(&new);
    let lanes = rng.choice([1, 2, 3, 4, 5, 8, 16, 33]).filter(|_| is_type && rng.u8(..3) == 0);
    Some(lanes.map_or(new.to_vec(), |lanes| [format!("<{lanes} x ").as_bytes(), new, b">"].concat()))
}

/// The longest runs of bytes that belong.
fn runs(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let runs = text.split(|&byte| !belongs(byte)).map(|run| {
        start += run.len() + 1;
        start - run.len() - 1..start - 1
    });
    runs.filter(|run| !run.is_empty()).collect()
}
