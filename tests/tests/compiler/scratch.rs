//! Private memory in functions that the emulator cannot launch: a kernel in assembly stands in for their driver.

use opsmith::FileType;

use crate::harness::*;

/// Fills a frame with multiples of `%x`, and gives the one at `%n`.
const BODY: &str = "%slots = alloca [40 x i32], addrspace(5)
    br label %fill
  fill:
    %i = phi i32 [0, %entry], [%next, %fill]
    %slot = getelementptr i32, ptr addrspace(5) %slots, i32 %i
    %multiple = mul i32 %x, %i
    store volatile i32 %multiple, ptr addrspace(5) %slot
    %next = add i32 %i, 1
    %again = icmp ult i32 %next, 40
    br i1 %again, label %fill, label %done
  done:
    %wanted = getelementptr i32, ptr addrspace(5) %slots, i32 %n
    %found = load volatile i32, ptr addrspace(5) %wanted";

fn shader(stage: &str, attributes: &str) -> String {
    format!(
        "define amdgpu_{stage} float @f(i32 inreg %first, i32 inreg %n, i32 %x) {attributes} {{
         entry:
           {BODY}
           %result = bitcast i32 %found to float
           ret float %result
         }}"
    )
}

/// The lines of the function `f`, and the size of its frame.
fn code_of(ir: &str, target: &str) -> (String, u32) {
    let text = assembly(ir, target);
    let between = |start: &str, end: &str| text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned();
    (between("\nf:\n", ".Lfunc_end"), between("; ScratchSize: ", "\n").parse().unwrap())
}

/// Runs `code` with a lane's word of the data in `v0`, and stores what it leaves there. It finds the descriptor of
/// scratch memory in `s[60:63]`, the data in `s[64:65]`, `n` in `s66` and the wave's offset in `s67`.
fn drive(code: &str, frame: u32, cpu: &str, lanes: u32, data: &[u32], n: u32) -> Vec<u32> {
    let is_rdna = cpu.len() == 7;
    let text = format!(
        "k:
           s_mov_b64 s[60:61], s[0:1]
           s_mov_b64 s[62:63], s[2:3]
           s_mov_b32 s67, s7
           s_load_dwordx2 s[64:65], s[4:5], 0
           s_load_dword s66, s[4:5], 8
           v_lshlrev_b32 v255, 2, v0
           s_waitcnt lgkmcnt(0)
           global_load_dword v0, v255, s[64:65]
           s_waitcnt vmcnt(0)
           {code}
           global_store_dword v255, v0, s[64:65]
           s_endpgm
         .rodata
         .p2align 6
         .amdhsa_kernel k
           .amdhsa_user_sgpr_private_segment_buffer 1
           .amdhsa_user_sgpr_kernarg_segment_ptr 1
           .amdhsa_system_sgpr_private_segment_wavefront_offset 1
           .amdhsa_private_segment_fixed_size {frame}
           .amdhsa_next_free_vgpr 256
           .amdhsa_next_free_sgpr 100
           {}
         .end_amdhsa_kernel",
        if is_rdna { ".amdhsa_wavefront_size32 1" } else { "" }
    );
    let mut options = options(cpu);
    options.file_type = FileType::Loadable;
    let object = opsmith::assemble(&text, &options).unwrap_or_else(|error| panic!("{error}\n{text}")).bytes;
    run_object(&object, lanes, data, n).unwrap_or_else(|error| panic!("{error}\non {cpu}:\n{text}"))
}

/// Copies the descriptor to an offset in the data, where a scalar load finds it.
fn publish(offset: u32) -> String {
    let moves: String = (0..4).map(|word| format!("v_mov_b32 v{}, s{}\n", 4 + word, 60 + word)).collect();
    format!(
        "{moves}v_mov_b32 v1, {offset}\nglobal_store_dwordx4 v1, v[4:7], s[64:65]\ns_waitcnt 0\ns_dcache_inv\ns_waitcnt 0\n"
    )
}

#[test]
fn a_shader_makes_its_descriptor_as_each_driver_asks() {
    let table = "s_add_u32 s68, s64, 512\ns_addc_u32 s69, s65, 0\n";
    let cases = [
        ("amdgcn--", "vs", "s_mov_b32 s1, s66\ns_mov_b32 s2, s67".to_owned()),
        ("amdgcn--", "gs", "s_mov_b32 s1, s66\ns_mov_b32 s5, s67".into()),
        ("amdgcn-mesa-mesa3d", "cs", "s_mov_b32 s3, s66\ns_mov_b32 s4, s67".into()),
        (
            "amdgcn-mesa-mesa3d",
            "ps",
            publish(512) + table + "s_mov_b64 s[0:1], s[68:69]\ns_mov_b32 s3, s66\ns_mov_b32 s4, s67",
        ),
        ("amdgcn--amdpal", "ps", publish(512) + table + "s_mov_b32 s0, s68\ns_mov_b32 s1, s66\ns_mov_b32 s2, s67"),
        ("amdgcn--amdpal", "cs", publish(528) + table + "s_mov_b32 s0, s68\ns_mov_b32 s1, s66\ns_mov_b32 s2, s67"),
        ("amdgcn--amdpal", "gs", publish(512) + table + "s_mov_b32 s8, s68\ns_mov_b32 s1, s66\ns_mov_b32 s5, s67"),
    ];
    let data: Vec<u32> = (0..136).collect();
    for ((triple, stage, set_up), cpu) in cases.iter().flat_map(|case| [(case, "gfx900"), (case, "gfx1030")]) {
        let (code, frame) = code_of(&shader(stage, r#""amdgpu-git-ptr-high"="0x12345""#), &format!("{cpu} {triple}"));
        // The driver would patch these in.
        let code = code.replace("SCRATCH_RSRC_DWORD0@abs32@lo", "s60").replace("SCRATCH_RSRC_DWORD1@abs32@lo", "s61");
        let code = format!("{set_up}\n{}", code.replace("0x12345", "s69"));
        let expected: Vec<u32> = (0..100).map(|x| x * 37).collect();
        assert_eq!(drive(&code, frame, cpu, 100, &data, 37)[..100], expected, "{stage} on {cpu} {triple}");
    }
}

/// As llc 22 has them.
#[test]
fn the_descriptor_has_each_generations_shape() {
    let kernel = kernel(&format!("{BODY}\nstore i32 %found, ptr addrspace(1) %address"));
    for (cpu, last) in [
        ("gfx600", "0xe8f000"),
        ("gfx803", "0xe80000"),
        ("gfx90a", "0xe00000"),
        ("gfx1010", "0x31c16000"),
        ("gfx1030 +wavefrontsize64", "0x31e16000"),
    ] {
        let pieces = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1", ", -1", last, "s_addc_u32", "SCRATCH_EN: 1"];
        assert_in_order(&assembly(&shader("ps", ""), &format!("{cpu} amdgcn--")), &pieces);
        assert_in_order(&assembly(&kernel, &format!("{cpu} amdgcn--")), &[&pieces[..], &["USER_SGPR: 2"]].concat());
    }
    let pieces =
        ["s_getpc_b64 s[24:25]", "s_mov_b32 s24, s0", "s_load_dwordx4 s[24:27], s[24:25], 0x0", "s24, s24, s3"];
    assert_in_order(&assembly(&kernel, "gfx900 amdgcn--amdpal"), &pieces);
}

#[test]
fn only_hsa_and_mesa_kernels_reach_scratch_through_generic_pointers() {
    let ir = kernel(
        "%slot = alloca i32, addrspace(5)
         %generic = addrspacecast ptr addrspace(5) %slot to ptr
         store ptr %generic, ptr addrspace(1) %data",
    );
    assert_in_order(&refusal(&ir, "gfx900 amdgcn--amdpal"), &["a generic pointer may reach private memory"]);
}

#[test]
fn a_callable_function_spills_scalars_past_its_lanes_and_spares_its_callers() {
    const VALUES: u32 = 700;
    let mut body = "%p0 = add i32 %n, 0\n%s0 = add i32 0, 0\n".to_owned();
    body.extend((0..VALUES).map(|at| format!("%p{} = mul i32 %p{at}, %n\n", at + 1)));
    body.extend(
        (0..VALUES)
            .map(|at| format!("%m{at} = mul i32 %s{at}, %n\n%s{} = xor i32 %m{at}, %p{}\n", at + 1, VALUES - at)),
    );
    let expected = (1..=VALUES).rev().fold(0u32, |sum, power| sum.wrapping_mul(5) ^ 5u32.wrapping_pow(power + 1));
    for frame in [4, 8000] {
        let ir = format!(
            r#"define i32 @f(i32 inreg %n, i32 %x) "amdgpu-waves-per-eu"="20" "amdgpu-flat-work-group-size"="1,64" {{
                 %slot = alloca [{frame} x i8], addrspace(5)
                 store volatile i32 %x, ptr addrspace(5) %slot
                 {body}
                 %kept = load volatile i32, ptr addrspace(5) %slot
                 %result = add i32 %s{VALUES}, %kept
                 ret i32 %result
               }}"#
        );
        let (code, frame) = code_of(&ir, "gfx1010");
        assert!(code.contains("s_bfm_b32 exec_lo"), "{code}");
        // Only the odd lanes call it. The even ones have their word in each VGPR, and give the sum.
        let (fill, sum): (String, String) =
            (1..40).map(|at| (format!("v_mov_b32 v{at}, v0\n"), format!("v_add_nc_u32 v0, v0, v{at}\n"))).unzip();
        let code = format!(
            "s_add_u32 s0, s0, s67\n s_addc_u32 s1, s1, 0\n s_mov_b32 s32, 0\n s_mov_b32 s16, s66\n {fill}
             s_waitcnt_depctr 0\n s_mov_b32 exec_lo, 0xaaaaaaaa\n {}
             s_waitcnt_depctr 0\n s_mov_b32 exec_lo, 0x55555555\n {sum} s_mov_b32 exec_lo, -1",
            code.replace("s_setpc_b64 s[30:31]", "")
        );
        let data: Vec<u32> = (0..32).collect();
        let wanted: Vec<u32> =
            data.iter().map(|&x| if x % 2 == 1 { expected.wrapping_add(x) } else { 40 * x }).collect();
        assert_eq!(drive(&code, frame, "gfx1010", 32, &data, 5), wanted);
    }
}
