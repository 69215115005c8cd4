//! The ABI that options choose: versions, traps, inputs, budgets and occupancy.

use opsmith_amdgpu_isa::reg;
use opsmith_amdgpu_object::{
    Argument, Environment, HiddenArgument, Input, InputNeeds, Resources, Source, TargetOptions, TrapAbi,
};

const HSA: &str = "amdgcn-amd-amdhsa";

fn environment(triple: &str, cpu: &str, features: &str) -> Environment {
    Environment::new(&TargetOptions { triple, cpu, features, ..TargetOptions::default() }).unwrap()
}

#[test]
fn the_version_is_the_users_then_the_modules_then_the_processors() {
    let version = |cpu, version, module_version| {
        let options = TargetOptions { triple: HSA, cpu, features: "", version, module_version };
        Environment::new(&options).map(|environment| environment.version()).map_err(|error| error.to_string())
    };
    assert_eq!(version("gfx900", Some(2), Some(500)), Ok(2));
    assert_eq!(version("gfx900", None, Some(500)), Ok(5));
    assert_eq!(version("gfx900", None, None), Ok(6));
    assert_eq!(version("", None, None), Ok(2));
    assert_eq!(version("gfx900", None, Some(400)), Err("code object version 4 is not supported; use 2, 5 or 6".into()));
}

#[test]
fn a_wrong_name_gets_the_nearest() {
    let refusal = |triple, cpu, features| {
        Environment::new(&TargetOptions { triple, cpu, features, ..Default::default() }).unwrap_err().to_string()
    };
    assert_eq!(refusal(HSA, "fijji", ""), "unknown processor 'fijji'; the nearest is 'fiji'");
    assert_eq!(refusal(HSA, "gfx900", "+trap-handlr"), "unknown feature 'trap-handlr'; the nearest is 'trap-handler'");
    assert_eq!(refusal("x86_64-linux", "", ""), "the triple 'x86_64-linux' is not for amdgcn");
}

#[test]
fn help_lists_processors_and_features() {
    let help = TargetOptions { cpu: "help", ..TargetOptions::default() }.help().unwrap();
    assert!(help.lines().any(|line| line.split_whitespace().eq(["gfx600", "tahiti"])), "{help}");
    assert!(help.lines().any(|line| line.trim().starts_with("trap-handler ")), "{help}");
    assert_eq!(TargetOptions { features: "+help", ..TargetOptions::default() }.help(), Some(help));
    assert_eq!(TargetOptions { cpu: "gfx900", ..TargetOptions::default() }.help(), None);
}

#[test]
fn the_target_id_has_the_settings_that_were_asked_for() {
    assert_eq!(environment(HSA, "gfx90a", "-xnack,+sramecc").target_id(), "amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-");
    assert_eq!(environment(HSA, "gfx90a", "").target_id(), "amdgcn-amd-amdhsa--gfx90a");
    assert_eq!(environment("amdgcn--amdpal", "fiji", "+xnack").target_id(), "amdgcn-unknown-amdpal--gfx803");
}

#[test]
fn the_trap_abi_follows_the_system_and_the_features() {
    let abi = |triple, cpu, features| environment(triple, cpu, features).trap_abi();
    assert_eq!(abi(HSA, "gfx900", ""), TrapAbi::Shipped);
    assert_eq!(abi(HSA, "gfx900", "+legacy-trap-abi"), TrapAbi::Legacy);
    assert_eq!(abi(HSA, "", ""), TrapAbi::Legacy);
    assert_eq!(abi(HSA, "gfx900", "-trap-handler"), TrapAbi::NoHandler);
    assert_eq!(abi("amdgcn-unknown-mesa3d", "gfx900", "+trap-handler"), TrapAbi::NoHandler);

    let takes_queue = |cpu| [false, true].map(|debug| environment(HSA, cpu, "").trap_takes_queue_pointer(debug));
    assert_eq!(
        [takes_queue("gfx803"), takes_queue("gfx900"), takes_queue("")],
        [[true, false], [false, false], [true, true]]
    );
    assert_eq!(environment(HSA, "gfx803", "").queue_pointer(), Source::Hidden(HiddenArgument::QueuePtr));
    assert_eq!(environment(HSA, "", "").queue_pointer(), Source::Input(Input::QueuePtr));
}

#[test]
fn a_trap_handler_takes_sixteen_sgprs_before_gfx10() {
    let both = |cpu| ["-trap-handler", "+trap-handler"].map(|features| environment(HSA, cpu, features));
    let resources = Resources { sgprs: 78, uses_vcc: true, vgprs: 4, ..Resources::default() };
    assert_eq!(both("gfx803").map(|it| it.occupancy(&resources, 256)), [10, 8]);
    assert_eq!(both("gfx803").map(|it| it.budget(256, Some(10)).sgprs), [74, 58]);
    assert_eq!(both("gfx700").map(|it| it.budget(256, Some(8)).sgprs), [60, 44]);
    assert_eq!(both("gfx1030").map(|it| it.occupancy(&resources, 256)), [16, 16]);
}

#[test]
fn the_handler_does_not_lower_the_addressable_count() {
    let most = |cpu| environment(HSA, cpu, "").budget(64, None).sgprs;
    // The first two must leave room for the special registers within 104 and 96.
    assert_eq!(["gfx700", "gfx802", "gfx803", "gfx1030"].map(most), [100, 90, 102, 106]);
}

#[test]
fn a_workgroup_must_fit_in_the_vector_registers() {
    let budget = |cpu, size| Some(environment(HSA, cpu, "").budget(size, None)).map(|it| (it.vgprs, it.agprs)).unwrap();
    assert_eq!([budget("gfx900", 256), budget("gfx900", 1024)], [(256, 0), (64, 0)]);
    assert_eq!(
        [budget("gfx908", 1024), budget("gfx942", 256), budget("gfx942", 1024)],
        [(64, 64), (256, 256), (128, 0)]
    );
    assert_eq!([budget("gfx1030", 1024), budget("gfx1100", 1024)], [(128, 0), (192, 0)]);
}

#[test]
fn inputs_follow_each_other() {
    let used = [Input::KernargSegmentPtr, Input::WorkgroupIdY, Input::WorkitemIdZ].into_iter().collect();
    let places = |cpu, traps| {
        let layout = environment(HSA, cpu, "").input_layout(InputNeeds { used, traps, ..InputNeeds::default() });
        [Input::KernargSegmentPtr, Input::WorkgroupIdY, Input::WorkitemIdZ].map(|input| layout.register(input).unwrap())
    };
    assert_eq!(places("gfx900", true), [reg::sgpr(0, 2), reg::sgpr(3, 1), reg::vgpr(2, 1)]);
    assert_eq!(places("", false), [reg::sgpr(4, 2), reg::sgpr(7, 1), reg::vgpr(2, 1)]);
    assert_eq!(places("", true), [reg::sgpr(6, 2), reg::sgpr(9, 1), reg::vgpr(2, 1)]);
    assert_eq!(places("gfx1100", false), [reg::sgpr(0, 2), reg::sgpr(15, 1), reg::vgpr(0, 1)]);
    assert_eq!(places("gfx1200", false), [reg::sgpr(0, 2), reg::ttmp(7, 1), reg::vgpr(0, 1)]);
}

#[test]
fn arguments_start_at_byte_36_with_no_system() {
    let offsets = |triple| {
        let mut arguments = environment(triple, "gfx900", "").arguments();
        [1, 8].map(|size| arguments.push(Argument { size, align: size, ..Argument::default() }))
    };
    assert_eq!([offsets(HSA), offsets("amdgcn")], [[0, 8], [36, 44]]);
}
