//! Inputs, parameters, loads and stores.

use opsmith_r600::{Argument, Launch};

use crate::{bytes, kernel, map_rows, object, one_item, try_run};

#[test]
fn a_kernel_finds_its_place_in_the_launch() {
    let (grid, block) = ([2, 3, 4], [7, 6, 5]);
    let names = ["tidig", "tgid", "ngroups", "global.size", "local.size"]
        .map(|it| ["x", "y", "z"].map(|axis| format!("{it}.{axis}")));
    let mut body = String::from("%id0 = add i32 0, 0\n");
    for (index, name) in names.as_flattened().iter().enumerate() {
        body += &format!("%v{index} = call i32 @llvm.r600.read.{name}()\n");
    }
    for (index, size) in block.iter().chain(&grid).enumerate() {
        body += &format!("%up{index} = mul i32 %id{index}, {size}\n%id{} = add i32 %up{index}, %v{index}\n", index + 1);
    }
    for index in 0..15 {
        body += &format!("%p{index} = getelementptr [15 x i32], ptr addrspace(1) %out, i32 %id6, i32 {index}\n");
        body += &format!("store i32 %v{index}, ptr addrspace(1) %p{index}\n");
    }
    let out = try_run(&object(&kernel("", &body)), &Launch::new(grid, block), 24 * 210 * 15, vec![]).unwrap();
    for (id, row) in (0..).zip(out.chunks(15)) {
        assert_eq!(row[..6], [id / 720, id / 120 % 6, id / 24 % 5, id / 12 % 2, id / 4 % 3, id % 4]);
        assert_eq!(row[6..], [2, 3, 4, 14, 18, 20, 7, 6, 5]);
    }
}

#[test]
fn arguments_are_aligned_from_the_first() {
    let body = "%a = sext i8 %byte to i32\n%b = zext i16 %short to i32\n%c = extractelement <4 x i32> %vector, i32 2
        %high = lshr i64 %long, 32\n%d = trunc i64 %high to i32
        %v0 = insertelement <4 x i32> poison, i32 %a, i32 0\n%v1 = insertelement <4 x i32> %v0, i32 %b, i32 1
        %v2 = insertelement <4 x i32> %v1, i32 %c, i32 2\n%v3 = insertelement <4 x i32> %v2, i32 %d, i32 3
        store <4 x i32> %v3, ptr addrspace(1) %out";
    let code = object(&kernel(", i8 %byte, i16 %short, <4 x i32> %vector, i64 %long", body));
    let values = [vec![0xfe], vec![0x34, 0x92], bytes(&[1, 2, 3, 4]), bytes(&[5, 6])];
    assert_eq!(try_run(&code, &one_item(), 4, values.map(Argument::Value).into()).unwrap(), [!1, 0x9234, 3, 6]);
}

#[test]
fn arguments_beyond_the_window_are_fetched() {
    let parameters: String = (0..200).map(|index| format!(", i32 %a{index}")).collect();
    let body = "%r = call i32 @llvm.fshr.i32(i32 %a0, i32 %a60, i32 %a4)\n%s = add i32 %r, %a199
        store i32 %s, ptr addrspace(1) %out";
    let values = (0..200).map(|index| Argument::Value(bytes(&[index + 1]))).collect();
    let out = try_run(&object(&kernel(&parameters, body)), &one_item(), 1, values).unwrap();
    assert_eq!(out, [(1 << 27 | 61 >> 5) + 200]);
}

#[test]
fn accesses_of_every_size_and_alignment_move_just_their_bytes() {
    let types = [
        ("i8", 1),
        ("i16", 2),
        ("i32", 4),
        ("<3 x i8>", 3),
        ("i64", 8),
        ("<3 x i32>", 12),
        ("<4 x float>", 16),
        ("<8 x i32>", 32),
    ];
    for (ty, size) in types {
        for (align, from, to) in [(1, 1, 3), (2, 6, 2), (4, 4, 12)] {
            let body = format!(
                "%from = getelementptr i8, ptr addrspace(4) %in, i32 {from}
                %to = getelementptr i8, ptr addrspace(1) %out, i32 {to}
                %v = load {ty}, ptr addrspace(4) %from, align {align}
                store {ty} %v, ptr addrspace(1) %to, align {align}"
            );
            let (mut input, mut expected): (Vec<u8>, _) = ((200..).take(from + size).collect(), vec![0; 48]);
            expected[to..][..size].copy_from_slice(&input[from..]);
            let code = object(&kernel(", ptr addrspace(4) %in", &body));
            let out = try_run(&code, &one_item(), 12, vec![Argument::Buffer(&mut input)]).unwrap();
            assert_eq!(bytes(&out), expected, "{ty} aligned to {align}");
        }
    }
}

#[test]
fn loads_and_stores_keep_their_order() {
    let body = "store i32 %x1, ptr addrspace(1) %from0\n%byte = getelementptr i8, ptr addrspace(1) %from0, i32 %x2
        store i8 -2, ptr addrspace(1) %byte\n%y0 = load volatile i32, ptr addrspace(1) %from0
        %narrow = load volatile i8, ptr addrspace(1) %byte\n%y1 = sext i8 %narrow to i32
        %index = load volatile i32, ptr addrspace(1) %from2
        %next = getelementptr i32, ptr addrspace(1) %from0, i32 %index
        %y2 = load i32, ptr addrspace(1) %next\n%y3 = add i32 %x0, 1";
    let out = map_rows(body, &[[7, 0x1122_3344, 1], [8, 0x5566_7788, 2]], 4);
    assert_eq!(out, [0x1122_fe44, !1, 0x1122_3344, 8, 0x55fe_7788, !1, 2, 9]);
}

/// Loads so many words, one by one, and then stores them in reverse.
pub fn reversal(count: usize) -> String {
    let load = |at| {
        format!(
            "%p{at} = getelementptr i32, ptr addrspace(1) %in, i32 {at}
            %v{at} = load volatile i32, ptr addrspace(1) %p{at}\n"
        )
    };
    let store = |at| {
        format!(
            "%q{at} = getelementptr i32, ptr addrspace(1) %out, i32 {}
            store volatile i32 %v{at}, ptr addrspace(1) %q{at}\n",
            count - 1 - at
        )
    };
    kernel(", ptr addrspace(1) %in", &(0..count).map(load).chain((0..count).map(store)).collect::<String>())
}

#[test]
fn loaded_words_can_fill_every_channel() {
    for count in [100, 130, 480] {
        let words: Vec<u32> = (0..count as u32).collect();
        let out = try_run(&object(&reversal(count)), &one_item(), count, vec![Argument::Buffer(&mut bytes(&words))]);
        assert!(out.unwrap().iter().eq(words.iter().rev()));
    }
}

#[test]
fn each_kernel_of_a_module_has_its_own_code() {
    let ir = kernel("", "%v = call i32 @seven()\nstore i32 %v, ptr addrspace(1) %out")
        + &reversal(20).replace("@k(", "@other(")
        + "define i32 @seven() noinline { ret i32 7 }";
    let (code, mut launch) = (object(&ir), one_item());
    let refusal = try_run(&code, &launch, 1, vec![]).unwrap_err().to_string();
    assert_eq!(refusal, "name the kernel to run, which is one of k, other");
    launch.kernel = Some("k");
    assert_eq!(try_run(&code, &launch, 1, vec![]).unwrap(), [7]);
    launch.kernel = Some("other");
    assert_eq!(try_run(&code, &launch, 20, vec![Argument::Buffer(&mut bytes(&[9; 20]))]).unwrap(), [9; 20]);
}
