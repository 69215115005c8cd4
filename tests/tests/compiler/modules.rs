use opsmith::FileType;

use crate::harness::*;

#[test]
fn the_processor_and_its_features_default_to_the_modules() {
    let ir = format!(
        r#"{}attributes #0 = {{ "target-cpu"="gfx1030" "target-features"="+dpp,+wavefrontsize64" }}"#,
        kernel("")
    );
    assert_in_order(&assembly(&ir, ""), &["gfx1030", ".wavefront_size: 64"]);
    assert_in_order(&assembly(&ir, "+wavefrontsize32"), &["gfx1030", ".wavefront_size: 32"]);
    assert_in_order(&assembly(&ir, "gfx1100"), &["gfx1100", ".wavefront_size: 32"]);
}

#[test]
fn tables_and_the_addresses_in_them_are_relocated() {
    let ir = format!(
        "@evens = internal addrspace(4) constant [2 x i32] [i32 20, i32 40]
         @odds = addrspace(1) global [2 x i32] [i32 10, i32 30]
         @rows = internal addrspace(4) constant [2 x ptr] [ptr addrspacecast (ptr addrspace(4) @evens to ptr),
             ptr addrspacecast (ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @odds, i64 1) to ptr)]
         {}",
        kernel(
            "%row.at = getelementptr ptr, ptr addrspace(4) @rows, i32 %x
             %row = load ptr, ptr addrspace(4) %row.at
             %r = load i32, ptr %row
             store i32 %r, ptr addrspace(1) %address"
        )
    );
    ALL[1..].iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 0], 0), [30, 20], "{cpu}"));
}

#[test]
fn threads_do_not_change_the_output() {
    let steps: String = (0..200).map(|step| format!("%v{} = mul i32 %v{step}, %x\n", step + 1)).collect();
    let one = kernel(&format!("%v0 = add i32 %x, %n\n{steps}store i32 %v200, ptr addrspace(1) %address"));
    let ir: String = (0..64).map(|index| one.replace("@k(", &format!("@k{index}("))).collect();
    let outputs = [1, 2, 3].map(|threads| {
        let mut options = options("gfx900");
        (options.threads, options.file_type, options.verify) = (threads, FileType::Relocatable, false);
        compile(&ir, &options).bytes
    });
    assert!(outputs[0] == outputs[1] && outputs[0] == outputs[2]);
}

#[test]
fn a_variable_goes_into_the_section_that_it_names() {
    let with = |first: &str, second: &str| {
        let body = "store i32 %x, ptr addrspace(1) @b
            %one = load i32, ptr addrspace(4) @a
            %other = load volatile i32, ptr addrspace(1) @b
            %sum = add i32 %one, %other
            store i32 %sum, ptr addrspace(1) %address";
        format!(
            "@a = addrspace(4) constant i32 5, section \"{first}\"
             @b = addrspace(1) global i32 0, section \"{second}\"\n{}",
            kernel(body)
        )
    };
    for (first, second, lines) in [
        ("tables", "my state", ["\ttables,\"a\",@progbits", "\t\"my state\",\"aw\",@progbits"]),
        ("both", "both", ["\tboth,\"aw\",@progbits"; 2]),
        (".rodata.a", ".bss.b", ["\t.rodata.a\n", "\t.bss.b\n"]),
    ] {
        let ir = with(first, second);
        assert_in_order(&assembly(&ir, "gfx900"), &[lines[0], "a:", lines[1], "b:"]);
        assert_eq!(run(&ir, "gfx900", &[2], 0), [7]);
    }
    assert_in_order(&refusal(&with(".bss", "b"), "gfx900"), &["`@a`", "only zeros"]);
    assert_in_order(&refusal(&with("a", ".rodata"), "gfx900"), &["`@b`", "read-only"]);
    assert_in_order(&refusal(&with(".note", "b"), "gfx900"), &["`@a`", "reserved"]);
}
