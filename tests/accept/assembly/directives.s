; Subsections, the alternate macros, wide numbers, weak references and variables in the LDS.
	.amdgpu_lds tile, 256, 16
	.text
	.globl start
start:	s_branch cold
	.subsection 1
	.p2align 4
cold:	s_mov_b32 s0, tile@abs32@lo
	s_branch back
	.subsection 0
back:	v_cmp_eq_f32 v0, v1
	v_mov_b32 v0, 0x1.8p1
	s_load_dword s0, s[0:1]
	.altmacro
	.macro wait count, more
		s_nop count
		s_nop more + \+
	.endm
	wait %1 + 2, <1 + 1>
	wait 1, 1
	.noaltmacro
	s_endpgm
	.data
	.weakref alias, elsewhere
	.quad alias
	.octa 0x102030405060708090a0b0c0d0e0f10
	.double 0x1.8p-3
