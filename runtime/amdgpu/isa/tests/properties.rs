//! What holds for every instruction of every generation, and for any bytes or text at all.
//!
//! `OPSMITH_ROUNDS` sets how many variations of each instruction are tried.

use opsmith_amdgpu_isa::{ISA, form, modifier};
use opsmith_mc::{Accepts, Decoded, Form, Inst, Opcode, Operand, OperandInfo, Subtarget};

/// One processor of each generation, in both wave sizes where that changes operands.
fn subtargets() -> Vec<Subtarget> {
    let mut all: Vec<Subtarget> =
        ISA.processor_names().map(|(name, _)| Subtarget::new(&ISA, name, "").unwrap()).collect();
    all.sort_by_key(|subtarget| subtarget.generation().0);
    all.dedup_by_key(|subtarget| subtarget.generation());
    all.push(Subtarget::new(&ISA, "gfx1200", "+wavefrontsize64").unwrap());
    all
}

/// An operand that is valid whatever the others are: a VGPR apart from them, or else one and the same scalar.
fn plain_operand(info: &OperandInfo, index: usize) -> Operand {
    let file = info.files.iter().map(|file| ISA.file(file)).min_by_key(|file| (!file.per_lane, !file.allocatable));
    match (info.fixed, file) {
        (Some(reg), _) => reg.into(),
        (_, Some(file)) if file.per_lane => file.reg(24 * index as u16 + 8 * index.min(1) as u16, info.size).into(),
        _ if info.accepts.has(Accepts::NONE) => Operand::None,
        (_, Some(file)) if !info.accepts.has(Accepts::INLINE) => file.reg(0, info.size).into(),
        _ => Operand::Imm(4),
    }
}

fn plain_instruction(subtarget: &Subtarget, opcode: Opcode, form: Form) -> Inst {
    let mut inst = Inst::new(opcode, form, &[]);
    for (index, info) in subtarget.operands(opcode, form).enumerate() {
        let tied = info.tied_to.map(|result| inst.operands[usize::from(result)]);
        inst.operands.push(tied.unwrap_or_else(|| plain_operand(&info, index)));
    }
    // Operands of two words can only be broadcast.
    let broadcast = inst.with(modifier::DPP_CTRL, 0x150);
    if form == form::DPP && subtarget.check(&inst).is_err() { broadcast } else { inst }
}

/// Every instruction in every form that it has on its own.
fn instructions(subtarget: &Subtarget) -> impl Iterator<Item = Inst> {
    let forms = |opcode| subtarget.forms(opcode).filter(|&form| !ISA.is_half_of_pair(form));
    ISA.opcodes().flat_map(move |opcode| forms(opcode).map(move |form| plain_instruction(subtarget, opcode, form)))
}

fn encode(subtarget: &Subtarget, word: &Decoded) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    match &word.partner {
        Some(second) => subtarget.encode_pair(&word.inst, second, &mut bytes).ok()?,
        None => subtarget.encode(&word.inst, &mut bytes).ok()?,
    };
    Some(bytes)
}

fn text(subtarget: &Subtarget, word: &Decoded) -> String {
    let mut text = String::new();
    match &word.partner {
        Some(second) => subtarget.print_pair(&word.inst, second, &(), &mut text),
        None => subtarget.print(&word.inst, &(), &mut text),
    }
    text
}

/// The text of an instruction that passes its checks assembles to its bytes. Gives a complaint if not.
fn round_trip(subtarget: &Subtarget, word: &Decoded, bytes: &[u8]) -> Option<String> {
    let (text, mut again) = (text(subtarget, word), Vec::new());
    let parsed = subtarget.parse(&text, &mut ()).map(|parsed| parsed.encode(&mut again));
    (again != bytes)
        .then(|| format!("{}: {bytes:02x?} is `{text}`, which gives {again:02x?} {parsed:?}", subtarget.name()))
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults, among them:\n{}", faults.len(), faults[..faults.len().min(40)].join("\n"));
}

#[test]
fn every_instruction_survives_bytes_and_text() {
    let mut faults = Vec::new();
    for subtarget in subtargets() {
        for inst in instructions(&subtarget) {
            let (shown, mut bytes) = (format!("{}: {}", subtarget.name(), subtarget.display(&inst)), Vec::new());
            match subtarget.encode(&inst, &mut bytes).map(|_| subtarget.decode(&bytes)) {
                Ok(Ok(word)) if (word.inst.opcode, word.inst.operands) == (inst.opcode, inst.operands) => {
                    faults.extend(round_trip(&subtarget, &word, &bytes));
                }
                Ok(other) => faults.push(format!("{shown} decodes as {:?}", other.map(|it| text(&subtarget, &it)))),
                Err(error) => faults.push(format!("{shown}: {error}")),
            }
        }
    }
    assert_none(&faults);
}

struct Random(u64);

impl Random {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }
}

fn rounds() -> usize {
    std::env::var("OPSMITH_ROUNDS").map_or(4, |rounds| rounds.parse().unwrap())
}

#[test]
fn what_decodes_survives_bytes_and_text() {
    let (mut random, mut faults, mut decoded) = (Random(1), Vec::new(), 0);
    for subtarget in subtargets() {
        let mut seeds: Vec<Vec<u8>> = instructions(&subtarget)
            .filter_map(|inst| encode(&subtarget, &Decoded { inst, partner: None, size: 0 }))
            .collect();
        if let Ok(pair) = subtarget.parse("v_dual_mul_f32 v0, v1, v2 :: v_dual_add_f32 v1, v2, v3", &mut ()) {
            assert_eq!(pair.inst.form, form::DUAL_X);
            seeds.extend(std::iter::repeat_n(
                encode(&subtarget, &Decoded { inst: pair.inst, partner: pair.partner, size: 0 }).unwrap(),
                200,
            ));
        }
        for mut bytes in seeds {
            let length = bytes.len();
            bytes.extend((0..8).map(|_| random.below(256) as u8));
            for _ in 0..rounds() {
                let mut changed = bytes.clone();
                changed[random.below(length)] ^=
                    if random.below(2) == 0 { 1 << random.below(8) } else { random.below(256) as u8 };
                let Ok(word) = subtarget.decode(&changed) else { continue };
                decoded += 1;
                let mut direct = String::new();
                assert_eq!(subtarget.disassemble(&changed, &mut direct), Ok(word.size));
                assert_eq!(direct, text(&subtarget, &word));
                let own = &changed[..word.size];
                assert!(subtarget.decode(&own[..word.size - 1]) != Ok(word));
                match encode(&subtarget, &word) {
                    // A few instructions have two encodings.
                    Some(again) if subtarget.decode(&again) != Ok(word) => faults.push(format!(
                        "{}: {own:02x?} `{}` encodes as {again:02x?}",
                        subtarget.name(),
                        text(&subtarget, &word)
                    )),
                    Some(again) => faults.extend(round_trip(&subtarget, &word, &again)),
                    // It breaks a rule that spans operands, and must still print.
                    None => assert!(!text(&subtarget, &word).is_empty()),
                }
                bytes = if word.size == length { changed } else { bytes };
            }
        }
    }
    assert!(decoded > 10_000, "only {decoded} variations were instructions");
    assert_none(&faults);
}

#[test]
fn damaged_text_is_an_instruction_or_an_error_within_it() {
    const SCRAPS: [&str; 20] = [
        "",
        ",",
        "-",
        "|",
        "[",
        "]",
        "(",
        ")",
        ":",
        ".h",
        "é",
        " ",
        "0x",
        "99999999999",
        "-9223372036854775808",
        "1e999",
        " v[255:511]",
        " offset:",
        " lit(",
        " ::",
    ];
    let mut random = Random(2);
    for subtarget in subtargets() {
        for inst in instructions(&subtarget).step_by(7) {
            for _ in 0..rounds() {
                let mut text = subtarget.display(&inst);
                // The search for the nearest mnemonic is slow, so most of the damage is to the operands.
                let first = if random.below(200) == 0 { 0 } else { text.find(' ').map_or(text.len(), |at| at + 1) };
                text.push(' ');
                let start = first + random.below(text.len() - first);
                text.replace_range(start..text.len().min(start + random.below(3)), SCRAPS[random.below(SCRAPS.len())]);
                match subtarget.parse(&text, &mut ()) {
                    Ok(parsed) => assert!(subtarget.check(&parsed.inst).is_ok(), "{text}"),
                    Err(error) => assert!(text.get(error.span).is_some() && !error.message.is_empty(), "{text}"),
                }
            }
        }
    }
}
