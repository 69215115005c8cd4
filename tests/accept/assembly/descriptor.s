; A descriptor's defaults on each generation, and values that are set later.
; flags: -mcpu=gfx600
; flags: -mcpu=gfx700
; flags: -mcpu=gfx802
; flags: -mcpu=gfx810 -mattr=-xnack
; flags: -mcpu=gfx906 -mattr=+xnack,-sramecc
; flags: -mcpu=gfx908
; flags: -mcpu=gfx1010
; flags: -mcpu=gfx1030 -mattr=+wavefrontsize64,+cumode
; flags: -mcpu=gfx1100 --amdhsa-code-object-version=5
; flags: -mcpu=gfx1201
	.text
	.globl first, second
	.p2align 8
first:
	s_endpgm
	.p2align 8
second:
	v_mov_b32 v37, s43
	s_endpgm

	.rodata
	.p2align 6
	.amdhsa_kernel first
		.amdhsa_next_free_vgpr 0
		.amdhsa_next_free_sgpr 0
	.end_amdhsa_kernel
	.amdhsa_kernel second
		.amdhsa_group_segment_fixed_size 1 << 12
		.amdhsa_private_segment_fixed_size frame
		.amdhsa_kernarg_size 24
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_system_sgpr_workgroup_id_z 1
		.amdhsa_system_vgpr_workitem_id 2
		.amdhsa_next_free_vgpr .amdgcn.next_free_vgpr
		.amdhsa_next_free_sgpr .amdgcn.next_free_sgpr
		.amdhsa_reserve_vcc 0
		.amdhsa_float_round_mode_32 1
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_exception_int_div_zero 1
	.end_amdhsa_kernel
	.set frame, 48

	.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: second
    .symbol: 'second.kd'
    .kernarg_segment_size: 24
    .group_segment_fixed_size: 0x1000
    .private_segment_fixed_size: 48
    .kernarg_segment_align: 8
    .wavefront_size: 64
    .sgpr_count: 44
    .vgpr_count: 38
    .max_flat_workgroup_size: 256
    .args:
      - { .size: 8, .offset: 0, .value_kind: global_buffer, .address_space: global, .is_const: true, .name: !str n }
...
	.end_amdgpu_metadata
