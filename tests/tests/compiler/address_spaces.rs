//! The address spaces that have no instructions of their own.

use opsmith::FileType;
use opsmith::emulator::{Argument, Launch, Program};

use crate::harness::*;

/// Each space with the words of its pointers, and the words that one takes in memory.
const RARE: [(u32, usize, usize); 5] = [(2, 1, 1), (6, 1, 1), (7, 5, 8), (8, 4, 4), (9, 6, 8)];

#[test]
fn pointers_in_every_space_are_values() {
    for (space, words, stride) in RARE {
        // The first of two pointers in memory goes round a loop with an argument, and is compared with it.
        let ir = format!(
            "define internal P @pick(i1 %c, P %a, P %b) {{
               %r = select i1 %c, P %a, P %b
               ret P %r
             }}
             define amdgpu_kernel void @k(ptr addrspace(1) %data, i8 %turns, P %given) {{
             entry:
               %slot = alloca P, addrspace(5)
               %loaded = load P, ptr addrspace(1) %data
               store volatile P %loaded, ptr addrspace(5) %slot
               %kept = load volatile P, ptr addrspace(5) %slot
               br label %loop
             loop:
               %a = phi P [%kept, %entry], [%b, %loop]
               %b = phi P [%given, %entry], [%a, %loop]
               %turn = phi i8 [0, %entry], [%next, %loop]
               %next = add i8 %turn, 1
               %again = icmp ult i8 %turn, %turns
               br i1 %again, label %loop, label %done
             done:
               %same = icmp eq P %a, %given
               %chosen = call P @pick(i1 %same, P %b, P null)
               %number = ptrtoint P %chosen to i{bits}
               %back = inttoptr i{bits} %number to P
               %second = getelementptr P, ptr addrspace(1) %data, i32 1
               store P %a, ptr addrspace(1) %data
               store P %back, ptr addrspace(1) %second
               ret void
             }}",
            bits = words * 32
        )
        .replace('P', &format!("ptr addrspace({space})"));
        let pointer = |first: u8| (first..).take(words * 4).chain([0; 32]).take(stride * 4).collect::<Vec<u8>>();
        for cpu in ["gfx600", "gfx900", "gfx1200"] {
            let mut options = options(cpu);
            options.file_type = FileType::Loadable;
            let program = Program::load(&compile(&ir, &options).bytes).unwrap();
            let run = |turns: u8| {
                let data = Argument::Buffer([pointer(1), vec![0; stride * 4]].concat());
                let mut arguments = [data, Argument::Value(vec![turns]), Argument::Value(pointer(101))];
                program.run(&Launch::new([1; 3], [1; 3]), &mut arguments).unwrap();
                arguments[0].buffer().unwrap().to_vec()
            };
            assert_eq!(run(1), [pointer(101), pointer(1)].concat(), "space {space} on {cpu}");
            assert_eq!(run(2), [pointer(1), vec![0; stride * 4]].concat(), "space {space} on {cpu}");
        }
    }
}

#[test]
fn a_cast_null_is_each_spaces_own() {
    for (space, null) in [(2, u32::MAX), (3, u32::MAX), (6, 0), (7, 0), (8, 0)] {
        let ty = format!("ptr addrspace({space})");
        let ir = kernel(&format!(
            "%number = ptrtoint {ty} addrspacecast (ptr null to {ty}) to i32
             store i32 %number, ptr addrspace(1) %address"
        ));
        assert_eq!(run(&ir, "gfx900", &[7], 0), [null], "space {space}");
        let table = format!("@null = addrspace(1) global {ty} addrspacecast (ptr null to {ty})\n");
        let ir =
            table + &kernel("%word = load i32, ptr addrspace(1) @null\n store i32 %word, ptr addrspace(1) %address");
        assert_eq!(run(&ir, "gfx900", &[7], 0), [null], "space {space}");
    }
}

#[test]
fn a_short_constant_pointer_takes_its_high_half_from_the_function() {
    let high_half_of = |pointer: &str| {
        format!(
            "%number = ptrtoint {pointer} to i64
             %shifted = lshr i64 %number, 32
             %high = trunc i64 %shifted to i32
             store i32 %high, ptr addrspace(1) %address"
        )
    };
    let with_high = |body: &str, high: u32| {
        format!(r#"{}attributes #0 = {{ "amdgpu-32bit-address-high-bits"="{high:#x}" }}"#, kernel(body))
    };
    let lengthened =
        "%short = inttoptr i32 %x to ptr addrspace(6)\n%long = addrspacecast ptr addrspace(6) %short to ptr\n";
    let ir = with_high(&format!("{lengthened}{}", high_half_of("ptr %long")), 0xffff_8000);
    assert_eq!(run(&ir, "gfx900", &[0, 4], 0), [0xffff_8000; 2]);

    let body = "%short = addrspacecast ptr addrspace(1) %data to ptr addrspace(6)
        %last.at = getelementptr inbounds i32, ptr addrspace(6) %short, i32 5
        %last = load i32, ptr addrspace(6) %last.at
        %own.at = getelementptr i8, ptr addrspace(6) %short, i32 %x
        %own = load i8, ptr addrspace(6) %own.at
        %wide = zext i8 %own to i32
        %sum = add i32 %last, %wide
        store i32 %sum, ptr addrspace(1) %address";
    let data = [12, 17, 20, 30, 40 << 8, 100];
    let high = try_run(&kernel(&high_half_of("ptr addrspace(1) %data")), "gfx900", 1, &data, 0).unwrap()[0];
    for cpu in ALL {
        assert_eq!(try_run(&with_high(body, high), cpu, 3, &data, 0).unwrap()[..3], [130, 140, 200], "{cpu}");
    }
    assert_in_order(&assembly(&with_high(body, high), "gfx900"), &["s_load_dword s", "0x14"]);
}

#[test]
fn what_a_space_cannot_do_is_named() {
    let with = |space: u32, body: &str| {
        let body =
            format!("%p = load P, ptr addrspace(1) %data\n{body}").replace('P', &format!("ptr addrspace({space})"));
        refusal(&kernel(&body), "gfx900")
    };
    assert_in_order(&with(2, "store i32 1, P %p"), &["test.ll:7:", "the GDS"]);
    assert_in_order(&with(8, "store i32 1, P %p"), &["test.ll:7:", "address space 8"]);
    assert_in_order(&with(9, "store i32 1, P %p"), &["test.ll:7:", "address space 9"]);
    for space in [2, 7, 8] {
        let refusal = with(space, "%q = addrspacecast P %p to ptr\n store i32 1, ptr %q");
        assert_in_order(&refusal, &["test.ll:", if space == 2 { "GDS" } else { "cannot be cast" }]);
    }
    let ir =
        format!("@g = addrspace(2) global i32 poison\n{}", kernel("store ptr addrspace(2) @g, ptr addrspace(1) %data"));
    assert_in_order(&refusal(&ir, "gfx900"), &["`@g`", "address space 2"]);
}
