use crate::*;

const ABSOLUTE: u32 = 1;
const PC: u32 = 2;
const GOT: u32 = 3;
const ABSOLUTE_LOW: u32 = 5;
const RULES: &[RelocationRule] = &[
    RelocationRule { kind: ABSOLUTE, formula: Formula::Absolute, shift: 0, bytes: 8 },
    RelocationRule { kind: PC, formula: Formula::PcRelative, shift: 0, bytes: 4 },
    RelocationRule { kind: GOT, formula: Formula::GotPcRelative, shift: 0, bytes: 4 },
    RelocationRule { kind: 4, formula: Formula::BaseRelative, shift: 0, bytes: 8 },
    RelocationRule { kind: ABSOLUTE_LOW, formula: Formula::Absolute, shift: 0, bytes: 4 },
];
const BASE: u64 = 0x7_0000_0000;

/// Code that reaches `counter` directly and through the GOT, and a pointer to its second word.
fn sample() -> Object {
    let mut object = Object::default();
    let mut define = |name: &str, section: &str, binding, kinds: &[(u64, u32, i64)]| {
        let index = object.section_named(section);
        let section = &mut object.sections[index];
        section.align_to(64, &[]);
        section.grow(8);
        let relocation = |&(offset, kind, addend)| Relocation { offset, symbol: Some(0), kind, addend };
        section.relocations.extend(kinds.iter().map(relocation));
        let place = Place::Section(index as u32);
        object.symbols.push(Symbol { name: name.into(), place, size: 8, binding, ..Symbol::default() });
    };
    define("counter", ".bss", elf::STB_LOCAL, &[]);
    define("main", ".text", elf::STB_GLOBAL, &[(0, PC, 0), (4, GOT, 0)]);
    define("pointer", ".data", elf::STB_GLOBAL, &[(0, ABSOLUTE, 4)]);
    let note = object.section_named(".note");
    object.sections[note].flags = elf::SHF_ALLOC;
    object.sections[note].push_note("me", 7, b"hello");
    object
}

fn check_loaded(bytes: &[u8]) {
    let mut object = Object::read(bytes).unwrap();
    object.load(BASE, RULES).unwrap();
    let address = |name: &str| object.address_of(object.symbols.iter().find(|s| s.name == name).unwrap()).unwrap();
    let pointer = |at| u64::from_le_bytes(object.bytes_at(at, 8).unwrap().try_into().unwrap());
    let follow = |at: u64| {
        at.wrapping_add_signed(i32::from_le_bytes(object.bytes_at(at, 4).unwrap().try_into().unwrap()).into())
    };
    let counter = address("counter");
    assert!(counter >= BASE && counter % 64 == 0);
    assert_eq!(pointer(counter), 0);
    assert_eq!(follow(address("main")), counter);
    assert_eq!(pointer(follow(address("main") + 4)), counter);
    assert_eq!(pointer(address("pointer")), counter + 4);
    assert_eq!(object.notes().unwrap(), [Note { owner: b"me", kind: 7, description: b"hello" }]);
}

#[test]
fn a_relocatable_object_reads_back_and_loads() {
    let bytes = sample().to_relocatable().unwrap();
    assert_eq!(Object::read(&bytes).unwrap(), sample());
    check_loaded(&bytes);
}

#[test]
fn a_shared_object_loads_anywhere() {
    check_loaded(&sample().into_shared(RULES).unwrap());
}

#[test]
fn an_undefined_symbol_is_left_to_the_loader_only_through_a_pointer() {
    let mut object = sample();
    object.symbols[0] = Symbol { name: "counter".into(), binding: elf::STB_GLOBAL, ..Symbol::default() };
    let undefined = Error::Undefined("counter".into());
    assert_eq!(object.clone().into_shared(RULES), Err(undefined.clone()));
    object.sections[1].relocations.remove(0);
    let mut shared = Object::read(&object.into_shared(RULES).unwrap()).unwrap();
    assert_eq!(shared.load(BASE, RULES), Err(undefined));
}

#[test]
fn half_an_absolute_address_cannot_be_linked() {
    let mut object = sample();
    object.sections[1].relocations[0].kind = ABSOLUTE_LOW;
    assert_eq!(object.into_shared(RULES), Err(Error::NotPositionIndependent("counter".into())));
}

#[test]
fn damaged_files_load_or_give_an_error() {
    for bytes in [sample().to_relocatable().unwrap(), sample().into_shared(RULES).unwrap()] {
        let mut refused = 0;
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 0xf1;
            refused += usize::from(Object::read(&damaged).and_then(|mut object| object.load(BASE, RULES)).is_err());
        }
        assert!(refused > 50);
    }
}

#[test]
fn a_32_bit_object_reads_back_only_as_one() {
    let (narrow, wide) = (sample().to_relocatable_32().unwrap(), sample().to_relocatable().unwrap());
    assert!(Object::is_elf_32(&narrow) && !Object::is_elf_32(&wide));
    assert_eq!(Object::read_32(&narrow).unwrap(), Object::read(&wide).unwrap());
    assert!(Object::read(&narrow).is_err() && Object::read_32(&wide).is_err());
}

#[test]
fn what_is_too_large_or_cannot_be_named_is_refused() {
    let with = |section: Section| Object { sections: vec![section], ..Object::default() };
    let too_large = Some("the sections take more than 512 MiB".to_owned());
    let mut zeros = with(Section { zeros: 1 << 30, ..Section::new(".bss") });
    assert!(zeros.to_relocatable().is_ok());
    assert_eq!(zeros.load(0, &[]).err().map(|error| error.to_string()), too_large);
    let aligned = with(Section { align: 1 << 32, ..Section::new(".data") });
    assert_eq!(aligned.into_shared(&[]).err().map(|error| error.to_string()), too_large);
    assert!(with(Section::new("a\0b")).to_relocatable().unwrap_err().to_string().contains("has a zero byte"));
    let crowd = Object { sections: vec![Section::new(".text"); 70_000], ..Object::default() };
    assert_eq!(crowd.to_relocatable().unwrap_err().to_string(), "there are more than 32000 sections");
}

#[test]
fn a_small_file_cannot_stand_for_a_huge_object() {
    let symbol = Symbol { name: "long".repeat(1000), ..Symbol::default() };
    let bytes = Object { symbols: vec![symbol; 1000], ..Object::default() }.to_relocatable().unwrap();
    assert_eq!(Object::read(&bytes), Err(Error::Malformed("its tables overlap".into())));
}
