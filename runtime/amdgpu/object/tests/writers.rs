//! A module as assembly, as an object and as a shared object, and what a loader then finds.

use opsmith_amdgpu_isa::{ISA, op, reg, relocation};
use opsmith_amdgpu_object::assembly::{self, Options};
use opsmith_amdgpu_object::*;
use opsmith_mc::{Inst, Listing, Operand, Symbol};
use opsmith_object::{Object, elf};

const HSA: &str = "amdgcn-amd-amdhsa";

fn environment(triple: &str, cpu: &str, features: &str, version: Option<u32>) -> Environment {
    Environment::new(&TargetOptions { triple, cpu, features, version, module_version: None }).unwrap()
}

fn environments() -> Vec<Environment> {
    let hsa = ["gfx600", "gfx802", "gfx900", "gfx90a", "gfx942", "gfx1010", "gfx1100", "gfx1200"];
    let mut all: Vec<_> = hsa.into_iter().map(|cpu| environment(HSA, cpu, "", None)).collect();
    all.extend([
        environment(HSA, "", "", None),
        environment(HSA, "gfx803", "", Some(2)),
        environment(HSA, "gfx906", "+xnack,-sramecc", Some(5)),
        environment(HSA, "gfx900", "+legacy-trap-abi", None),
        environment(HSA, "gfx1030", "+wavefrontsize64,+cumode", None),
    ]);
    all.extend(
        ["amdgcn-unknown-mesa3d", "amdgcn-amd-amdpal", "amdgcn"].map(|triple| environment(triple, "gfx900", "", None)),
    );
    all
}

fn inst(environment: &Environment, text: &str) -> Inst {
    environment.subtarget().parse(text, &mut ()).unwrap().inst
}

/// A kernel that takes a table's address, and then branches as far as gfx10.1 cannot.
fn module(environment: &Environment, name: &str) -> Module {
    let plain = |opcode, operands: &[Operand]| Inst::new(opcode, ISA.default_form(opcode), operands);
    let (low, table) = (reg::sgpr(0, 1).into(), Symbol { id: 0, relocation: relocation::REL32_LO, addend: 4 });
    let mut listing = Listing::default();
    listing.start_block(vec![1, 2]);
    listing.insts.push(inst(environment, "s_getpc_b64 s[0:1]"));
    listing.insts.extend([
        plain(op::S_ADD_U32, &[low, low, Operand::Symbol(table)]),
        plain(op::S_CBRANCH_SCC0, &[Operand::Label(2)]),
    ]);
    listing.start_block(vec![2]);
    listing.insts.extend([inst(environment, "v_mov_b32 v8, 1"); 63]);
    listing.start_block(Vec::new());
    listing.insts.push(inst(environment, "s_endpgm"));

    let mut arguments = environment.arguments();
    let kinds = [
        ("n", 4, ArgumentKind::Value),
        (name, 8, ArgumentKind::Buffer(1)),
        ("1", 4, ArgumentKind::DynamicLds { pointee_align: 16 }),
    ];
    for (name, size, kind) in kinds {
        arguments.push(Argument { name: name.into(), size, align: size, kind, ..Argument::default() });
    }
    arguments.enable_hidden(HiddenUse::default());
    let used = [Input::KernargSegmentPtr, Input::WorkitemIdY].into_iter().collect();
    let kernel = Function {
        name: name.into(),
        listing,
        mode: Mode { ieee: true, f32_denormals: Denormals::FLUSH, ..Mode::default() },
        inputs: environment.input_layout(InputNeeds { used, ..InputNeeds::default() }).enabled(),
        resources: Resources { sgprs: 20, vgprs: 9, uses_vcc: true, lds_bytes: 100, ..Resources::default() },
        arguments,
        launch: Launch { max_workgroup_size: 64, required_size: Some([8, 8, 1]), ..Launch::default() },
        ..Function::default()
    };
    let global = |name: &str, constant, contents| Global {
        name: name.into(),
        linkage: Linkage::Global,
        align: 8,
        constant,
        section: None,
        contents,
    };
    let globals = vec![
        global("v1", true, Contents::Bytes(vec![1, 2, 3, 4, 5], Vec::new())),
        global("pointer", false, Contents::Bytes(vec![0; 8], vec![Address { offset: 0, global: 0, addend: 2 }])),
        global("zeros", false, Contents::Zeros(24)),
    ];
    Module { functions: vec![kernel], globals, opencl_version: Some([2, 0]) }
}

fn assemble(environment: &Environment, text: &str) -> Object {
    let assembled = assembly::assemble(environment, text, &Options::default());
    assert_eq!(assembled.diagnostics, [], "{}", environment.target_id());
    assembled.object
}

/// Each section with its relocations, and each symbol, whatever their order.
fn contents(object: &Object) -> Vec<String> {
    let name = |symbol: Option<u32>| symbol.map(|index| &object.symbols[index as usize].name);
    let sections = object.sections.iter().filter(|section| section.size() > 0).map(|section| {
        let relocations: Vec<_> =
            section.relocations.iter().map(|it| (it.offset, it.kind, name(it.symbol), it.addend)).collect();
        format!("{} {} {} {:x?} {relocations:?}", section.name, section.flags, section.size(), section.data)
    });
    let named = object.symbols.iter().filter(|symbol| !symbol.name.is_empty());
    let symbols = named.map(|it| format!("{:?}", (&it.name, it.value, it.size, it.kind, it.binding, it.visibility)));
    let mut all: Vec<_> = sections.chain(symbols).chain([format!("{:?}", object.header)]).collect();
    all.sort();
    all
}

#[track_caller]
fn assert_same(made: &Object, wanted: &Object, target: &str) {
    let (made, wanted) = (contents(made), contents(wanted));
    made.iter().zip(&wanted).for_each(|(made, wanted)| assert_eq!(made, wanted, "{target}"));
    assert_eq!(made.len(), wanted.len(), "{target}");
}

#[test]
fn the_assembly_and_the_disassembly_make_the_object() {
    for environment in environments() {
        for name in ["kernel", "it's \"odd\"; // \\ é"] {
            let module = module(&environment, name);
            let bytes = write_relocatable(&environment, &module).unwrap();
            let object = Object::read(&bytes).unwrap();
            for text in
                [write_assembly(&environment, &module).unwrap().text, assembly::disassemble(&bytes, "", false).unwrap()]
            {
                assert_same(&assemble(&environment, &text), &object, &environment.target_id());
            }
        }
    }
}

#[test]
fn a_pair_is_written_and_measured_as_one_word() {
    let environment = environment(HSA, "gfx1100", "", None);
    let pair = environment.subtarget().parse("v_dual_mov_b32 v0, 100 :: v_dual_mov_b32 v1, v3", &mut ()).unwrap();
    let mut module = module(&environment, "kernel");
    module.functions[0].listing.insts[3..65].copy_from_slice([[pair.inst, pair.partner.unwrap()]; 31].as_flattened());
    let text = write_assembly(&environment, &module).unwrap().text;
    assert!(text.contains(".amdhsa_inst_pref_size 4"), "{text}");
    assert_same(
        &assemble(&environment, &text),
        &Object::read(&write_relocatable(&environment, &module).unwrap()).unwrap(),
        "gfx1100",
    );
}

#[test]
fn a_loader_finds_what_was_written() {
    for environment in environments().into_iter().filter(|environment| environment.os() == Os::Hsa) {
        let module = module(&environment, "kernel");
        let function = &module.functions[0];
        for bytes in [write_relocatable(&environment, &module), write_shared(&environment, &module)] {
            let loaded = CodeObject::load(&bytes.unwrap(), 0x10000).unwrap();
            let [kernel] = &loaded.kernels[..] else { panic!("{:?}", loaded.kernels) };
            assert_eq!((kernel.mode, kernel.launch, kernel.lds_bytes), (function.mode, function.launch, 100));
            assert_eq!((kernel.layout.enabled(), kernel.trap_abi), (function.inputs, environment.trap_abi()));
            assert_eq!(kernel.subtarget.lane_mask_size(), environment.subtarget().lane_mask_size());
            assert!(kernel.sgprs >= 20 && (9..=16).contains(&kernel.vgprs), "{kernel:?}");
            let arguments: Vec<_> =
                kernel.arguments.iter().flatten().map(|it| (it.name.as_str(), it.offset, it.kind)).collect();
            assert_eq!(arguments[..2], [("n", 0, ArgumentKind::Value), ("kernel", 8, ArgumentKind::Buffer(1))]);
            assert_eq!(arguments[2..4].iter().map(|it| it.1).collect::<Vec<_>>(), [16, 24]);

            let address = |name| loaded.symbols.iter().find(|symbol| symbol.name == name).unwrap().address;
            let word = |address: u64| {
                let segment = loaded
                    .segments
                    .iter()
                    .find(|it| (it.address..it.address + it.bytes.len() as u64).contains(&address))
                    .unwrap();
                u32::from_le_bytes(*segment.bytes[(address - segment.address) as usize..].first_chunk().unwrap())
            };
            assert_eq!(word(kernel.entry + 8), address("v1").wrapping_sub(kernel.entry + 4) as u32);
            assert_eq!(u64::from(word(address("pointer"))), address("v1") + 2);
        }
    }
}

/// tinygrad's loader relies on both.
#[test]
fn the_descriptor_begins_rodata_and_has_one_rel64() {
    let environment = environment(HSA, "gfx1100", "", None);
    let object = Object::read(&write_relocatable(&environment, &module(&environment, "kernel")).unwrap()).unwrap();
    assert_eq!(object.symbols.iter().find(|symbol| symbol.name == "kernel.kd").unwrap().value, 0);
    let rodata = object.sections.iter().find(|section| section.name == ".rodata").unwrap();
    assert_eq!(rodata.relocations.iter().map(|it| (it.offset, it.kind)).collect::<Vec<_>>(), [(16, 5)]);
}

#[test]
fn each_system_gets_its_own_header() {
    let check = |environment: Environment, abi, present: &[&str], absent: &str| {
        let module = module(&environment, "kernel");
        let text = write_assembly(&environment, &module).unwrap().text;
        present.iter().for_each(|line| assert!(text.contains(line), "no `{line}` in:\n{text}"));
        assert!(!text.contains(absent), "{text}");
        let header = Object::read(&write_relocatable(&environment, &module).unwrap()).unwrap().header;
        assert_eq!((header.machine, (header.os_abi, header.abi_version)), (elf::EM_AMDGPU, abi));
    };
    check(
        environment(HSA, "", "", None),
        (64, 0),
        &["enable_trap_handler = 1", ".hsa_code_object_isa 7,0,0", "Kernels:"],
        ".amdhsa_kernel",
    );
    check(
        environment(HSA, "gfx802", "", Some(5)),
        (64, 3),
        &[".amdhsa_code_object_version 5", ".sgpr_count:     96"],
        ".amd_kernel_code_t",
    );
    check(
        environment(HSA, "gfx900", "", None),
        (64, 4),
        &[".amdhsa_user_sgpr_private_segment_buffer 0", "TRAP_HANDLER: 0"],
        ".AMDGPU.config",
    );
    check(
        environment("amdgcn-unknown-mesa3d", "gfx900", "", None),
        (66, 0),
        &[".AMDGPU.config", ".amd_kernel_code_t"],
        "metadata",
    );
    check(
        environment("amdgcn-amd-amdpal", "gfx900", "", None),
        (65, 0),
        &[".amdgpu_pal_metadata", ".cs:"],
        ".AMDGPU.config",
    );
    check(environment("amdgcn", "gfx900", "", None), (0, 0), &[".AMDGPU.config", ".long\t47176"], ".amd_kernel_code_t");
}

#[test]
fn each_shader_stage_has_its_own_bits_for_rdna() {
    let environment = environment("amdgcn-amd-amdpal", "gfx1030", "", None);
    let mode = Mode { ieee: false, ..Mode::default() };
    let shader = |stage: ShaderStage| Function {
        name: stage.name.into(),
        kind: FunctionKind::Shader(stage),
        mode,
        ..Function::default()
    };
    let module = Module { functions: ShaderStage::ALL.iter().copied().map(shader).collect(), ..Module::default() };
    let text = write_assembly(&environment, &module).unwrap().text;
    let rsrc1 = [(0x2c0a, 0x22f0000), (0x2c4a, 0x82f0000), (0x2c8a, 0xa2f0000), (0x2e12, 0xe02f0000u32)];
    for (register, value) in rsrc1.into_iter().chain([(0x2e00, 0x8000), (0xa1b6, 0x8000), (0xa2d5, 0xc00000)]) {
        let words = [format!("{register}:"), value.to_string()];
        assert!(text.lines().any(|line| line.split_whitespace().eq(&words)), "{register:#x} in:\n{text}");
    }
}

#[test]
fn a_shift_on_gfx90a_gets_the_register_after_its_amount() {
    let granted = |cpu| {
        let environment = environment(HSA, cpu, "", None);
        let mut module = module(&environment, "kernel");
        module.functions[0].resources.vgprs = 16;
        module.functions[0].listing.insts[4] = inst(&environment, "v_lshlrev_b64 v[0:1], v15, v[2:3]");
        CodeObject::load(&write_shared(&environment, &module).unwrap(), 0).unwrap().kernels[0].vgprs
    };
    assert_eq!([granted("gfx90a"), granted("gfx942")], [20, 16]);
}

#[test]
fn a_kernel_beyond_the_hardware_is_refused() {
    let environment = environment(HSA, "gfx600", "", None);
    let refusal = |resources| {
        let mut module = module(&environment, "big");
        module.functions[0].resources = resources;
        write_relocatable(&environment, &module).unwrap_err().to_string()
    };
    let none = Resources::default();
    assert_eq!(
        refusal(Resources { lds_bytes: 32772, ..none }),
        "in function big: 32772 bytes of LDS are more than the 32768 of gfx600"
    );
    assert_eq!(refusal(Resources { vgprs: 257, ..none }), "in function big: 257 VGPRs are more than the 256 of gfx600");
    assert_eq!(
        refusal(Resources { scratch_bytes: 1 << 17, ..none }),
        "in function big: 131072 bytes of private memory are more than the 131056 of gfx600"
    );
}

#[test]
fn damaged_objects_are_read_or_refused() {
    let mut seed = 1u64;
    let mut random = move |below: usize| {
        seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (seed >> 33) as usize % below
    };
    let mut refused = 0;
    for environment in [environment(HSA, "gfx900", "", None), environment(HSA, "", "", None)] {
        let module = module(&environment, "kernel");
        for sound in [write_relocatable(&environment, &module).unwrap(), write_shared(&environment, &module).unwrap()] {
            for _ in 0..400 {
                let mut bytes = sound.clone();
                (0..8).for_each(|_| bytes[random(sound.len())] = [0, 1, 0x80, 0xff][random(4)]);
                let loaded = CodeObject::load(&bytes, 0x10000).map(|object| object.functions().len());
                refused += usize::from(loaded.is_err() | assembly::disassemble(&bytes, "", true).is_err());
            }
        }
    }
    assert!((100..1500).contains(&refused), "{refused}");
}
