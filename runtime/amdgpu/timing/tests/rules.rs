//! Runs the files in `cases/` through the compiler's passes and the emulator's monitor.
//!
//! A case begins with `== NAME PROCESSOR`, and then features, `flat-lds`, `callable` or `hints` if it needs them. The
//! passes must insert the lines marked `+` and remove those marked `-`. If NAME is a rule, the monitor must accept the
//! result, and without the `+` lines it must blame that rule, unless the rule is one that it does not check.

use std::collections::BTreeMap;

use opsmith_amdgpu_isa::table::{Dependency, Drain, Event, Hazard, StaleVccz};
use opsmith_amdgpu_isa::{ISA, reg};
use opsmith_amdgpu_timing::{Monitor, Options, Rules, Violation, check_code, insert_timing};
use opsmith_mc::{Accepts, Expressions, Flag, Inst, Listing, Operand, Relocation, Subtarget, Symbol, Value};

const FILES: [&str; 6] = [
    include_str!("cases/waits.s"),
    include_str!("cases/flow.s"),
    include_str!("cases/hazards.s"),
    include_str!("cases/rdna.s"),
    include_str!("cases/matrix.s"),
    include_str!("cases/hints.s"),
];

struct Case {
    words: Vec<&'static str>,
    body: &'static str,
}

fn cases() -> impl Iterator<Item = Case> {
    let case = |text: &'static str| {
        let (header, body) = text.split_once('\n').unwrap();
        Case { words: header.split(' ').collect(), body }
    };
    FILES.into_iter().flat_map(|file| file.split("\n== ").skip(1)).map(case)
}

/// Reads `bb3` as the block 3, and `sym+4` as the low half of a symbol's distance.
struct Names;

impl Expressions for Names {
    fn evaluate(&mut self, text: &str, _: bool) -> Result<(Value, usize), String> {
        let number = |prefix| text.strip_prefix(prefix).map(|digits| digits.parse::<u32>().unwrap());
        let symbol = match (number("bb"), number("sym+")) {
            (Some(id), _) => Symbol { id, relocation: Relocation::PLAIN, addend: 0 },
            (_, Some(addend)) => {
                Symbol { id: 0, relocation: ISA.relocation_named("rel32@lo").unwrap(), addend: addend as i32 }
            }
            _ => return Err("expected a number".into()),
        };
        Ok((Value::Symbol(symbol), text.len()))
    }
}

/// The lines that do not have the mark `without`. A block after the first begins with `bbN:`, counted from 1.
fn listing(subtarget: &Subtarget, body: &str, without: char) -> Result<Listing, String> {
    let mut listing = Listing::default();
    listing.start_block(Vec::new());
    let lines = body.lines().filter(|line| !line.starts_with(without));
    for line in lines.map(|line| line.split(';').next().unwrap().trim_start_matches(['+', '-']).trim()) {
        if line.ends_with(':') {
            listing.start_block(Vec::new());
        } else if !line.is_empty() {
            let mut parsed = subtarget.parse(line, &mut Names).map_err(|error| format!("{line}: {error}"))?;
            for (operand, info) in parsed.inst.operands.iter_mut().zip(ISA.operands(parsed.inst.opcode)) {
                if let (Operand::Symbol(symbol), true) = (*operand, info.accepts.has(Accepts::LABEL)) {
                    *operand = Operand::Label(symbol.id);
                }
            }
            listing.insts.extend([parsed.inst].into_iter().chain(parsed.partner));
        }
    }
    for block in 0..listing.blocks.len() {
        let operands = listing.block(block).iter().flat_map(|inst| inst.operands.iter());
        let targets =
            operands.filter_map(|operand| if let Operand::Label(target) = operand { Some(*target) } else { None });
        let stops = listing.block(block).last().is_some_and(|last| ISA.is(last.opcode, Flag::NO_FALLTHROUGH));
        let next = (!stops && block + 1 < listing.blocks.len()).then_some(block as u32 + 1);
        listing.blocks[block].successors = targets.chain(next).collect();
    }
    Ok(listing)
}

fn text(subtarget: &Subtarget, listing: &Listing) -> String {
    let lines =
        |block| listing.block(block).iter().map(|inst| format!("  {}\n", subtarget.display(inst))).collect::<String>();
    (0..listing.blocks.len()).map(|block| format!("bb{block}:\n{}", lines(block))).collect()
}

fn run(rules: &Rules, listing: &Listing, reaches_lds: bool) -> Result<Monitor, Violation> {
    let mut monitor = Monitor::new(rules);
    for (pc, inst) in rules.prepare(&listing.insts).iter().enumerate() {
        monitor.issue_reaching_lds(rules, inst, pc as u64, reaches_lds)?;
    }
    Ok(monitor)
}

/// The name of every rule, and whether the monitor checks it.
fn all_rules() -> BTreeMap<String, bool> {
    let events = Event::ALL.iter().map(|rule| (format!("Event{rule:?}"), true));
    let drains = Drain::ALL.iter().map(|rule| (format!("Drain{rule:?}"), rule.checked));
    let vccz = StaleVccz::ALL.iter().map(|rule| (format!("StaleVccz{rule:?}"), true));
    let hazards = Hazard::ALL.iter().map(|rule| (format!("Hazard{rule:?}"), rule.checked));
    let dependencies = Dependency::ALL.iter().filter(|rule| rule.second.is_some());
    let dependencies = dependencies.map(|rule| (format!("Dependency{rule:?}"), rule.checked));
    events.chain(drains).chain(vccz).chain(hazards).chain(dependencies).collect()
}

fn check(Case { words, body }: &Case, is_checked: Option<bool>) -> Result<(), String> {
    let features: Vec<_> = words.iter().copied().filter(|word| word.starts_with(['+', '-'])).collect();
    let subtarget = Subtarget::new(&ISA, words[1], &features.join(",")).unwrap();
    let options = Options {
        hints: words.contains(&"hints"),
        is_callable: words.contains(&"callable"),
        flat_reaches_lds: words.contains(&"flat-lds"),
    };
    // A function that does not end would wait for everything, as a shader with results does.
    let (rules, body) = (Rules::new(&subtarget), format!("{body}\ns_endpgm"));
    let (input, expected) = (listing(&subtarget, &body, '+')?, listing(&subtarget, &body, '-')?);
    let mut output = input.clone();
    insert_timing(&rules, &mut output, options, &mut |_, _| {});
    if text(&subtarget, &output) != text(&subtarget, &expected) {
        return Err(format!("the passes made\n{}", text(&subtarget, &output)));
    }
    run(&rules, &expected, options.flat_reaches_lds)
        .map_err(|violation| format!("the result is refused: {violation}"))?;
    let blamed = run(&rules, &input, options.flat_reaches_lds).err().map(|violation| violation.rule);
    match (is_checked.map(|is_checked| is_checked && body.lines().any(|line| line.starts_with('+'))), blamed) {
        (None, _) | (Some(false), None) => Ok(()),
        (Some(true), Some(rule)) if words[0] == rule || (rule == "StaleVccz" && words[0].starts_with(&rule)) => Ok(()),
        (_, blamed) => Err(format!("the monitor blames {blamed:?}")),
    }
}

#[test]
fn cases_hold() {
    let rules = all_rules();
    let failure = |case: Case| {
        Some(format!("{}: {}", case.words.join(" "), check(&case, rules.get(case.words[0]).copied()).err()?))
    };
    let failures: Vec<_> = cases().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_rule_has_a_case_and_a_row_in_the_manual() {
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../docs/waits-and-hazards.md")).unwrap();
    let is_covered = |name: &String| cases().any(|case| case.words[0] == name) && manual.contains(&format!("`{name}`"));
    let missing: Vec<_> = all_rules().into_keys().filter(|name| !is_covered(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
    let is_meant_for_a_rule = |case: &Case| case.words[0].starts_with(char::is_uppercase);
    cases()
        .filter(is_meant_for_a_rule)
        .for_each(|case| assert!(all_rules().contains_key(case.words[0]), "{}", case.words[0]));
}

#[test]
fn the_rules_of_every_generation_fit_the_trackers() {
    for name in [
        "gfx600", "gfx700", "gfx810", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1010", "gfx1030",
        "gfx1100", "gfx1151", "gfx1200",
    ] {
        for features in ["+xnack,+wavefrontsize64", "-xnack"] {
            let rules = Rules::new(&Subtarget::new(&ISA, name, features).unwrap());
            // The widest instruction has a register for every operand.
            let widest = |opcode| {
                Inst::new(opcode, ISA.default_form(opcode), &vec![reg::vgpr(0, 1).into(); ISA.operands(opcode).len()])
            };
            let insts: Vec<_> = ISA.opcodes().filter(|&opcode| !ISA.is(opcode, Flag::PSEUDO)).map(widest).collect();
            assert_eq!(rules.prepare(&insts).len(), insts.len());
            assert!(!rules.wait_instructions(opsmith_amdgpu_timing::Waits::ALL).is_empty(), "{name}");
        }
    }
}

#[test]
fn a_wait_lasts_until_its_load_is_ready() {
    let subtarget = Subtarget::new(&ISA, "gfx900", "").unwrap();
    let body = "global_load_dword v0, v[2:3], off\n ds_read_b32 v1, v2\n s_waitcnt lgkmcnt(0)\n s_nop 0\n s_waitcnt vmcnt(0)\n s_endpgm";
    let monitor = run(&Rules::new(&subtarget), &listing(&subtarget, body, '-').unwrap(), false).unwrap();
    assert_eq!((monitor.instructions(), monitor.cycles()), (3, 402));
}

#[test]
fn a_pair_is_one_instruction() {
    let subtarget = Subtarget::new(&ISA, "gfx1100", "").unwrap();
    let body = "v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3";
    let monitor = run(&Rules::new(&subtarget), &listing(&subtarget, body, '-').unwrap(), false).unwrap();
    assert_eq!((monitor.instructions(), monitor.cycles()), (1, 1));
}

#[test]
fn every_path_through_machine_code_is_checked() {
    let subtarget = Subtarget::new(&ISA, "gfx900", "").unwrap();
    let faults = |branch| {
        let lines = ["s_load_dword s0, s[4:5], 0", branch, "s_waitcnt lgkmcnt(0)", "v_mov_b32 v0, s0", "s_endpgm"];
        let mut code = Vec::new();
        for line in lines {
            subtarget.parse(line, &mut ()).unwrap().encode(&mut code);
        }
        let found = check_code(&Rules::new(&subtarget), &code, 0x100);
        found.into_iter().map(|(at, violation)| (at, violation.to_string())).collect::<Vec<_>>()
    };
    assert_eq!(faults("s_cbranch_scc0 0"), []);
    let message = "s0 is still being written by the instruction at 0x100: a wait for lgkmcnt(0) is missing (rule EventScalarAccess)";
    assert_eq!(faults("s_cbranch_scc0 1"), [(0x110, message.into())]);
}
