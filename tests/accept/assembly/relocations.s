; Sections, symbols, branches and relocations.
; flags: -mcpu=gfx900
; flags: -mcpu=gfx1100 -mattr=+wavefrontsize64
	.text
	.globl function
	.hidden function
	.type function,@function
function:
	s_getpc_b64 s[0:1]
	s_add_u32 s0, s0, table@rel32@lo+4
	s_addc_u32 s1, s1, table@rel32@hi+12
	s_add_u32 s0, s0, outside@gotpcrel32@lo+4
	s_addc_u32 s1, s1, outside@gotpcrel32@hi+12
	s_add_u32 s0, s0, private@rel32@lo+4
	s_mov_b32 s2, outside@abs32@lo
	v_mov_b32 v0, outside@abs32@hi
	s_mov_b32 s3, "odd name"@abs32@lo
	s_mov_b32 s3, "v1"@abs32@lo
.Lhere:
	s_add_u32 s0, s0, (.Lfar-.Lhere)&4294967295
	s_addc_u32 s1, s1, (.Lfar-.Lhere)>>32
1:	s_cbranch_scc0 1b
	s_cbranch_execz 1f
	s_branch .Lfar
	.pushsection .rodata.more,"a",@progbits
	.long 5
	.popsection
1:	s_nop 0
	.p2align 6
.Lfar:
	s_setpc_b64 s[30:31]
	.size function, . - function

	.section .rodata,"a",@progbits
	.p2align 3
	.weak table
	.protected table
	.type table,@object
table:
	.quad 1
private:
	.long 2
	.size table, 8
	.data
	.quad table + 4, private, function - .
	.long outside, outside - .
	.previous
	.long 3
	.bss
	.p2align 4
	.globl space
space:
	.zero 100
	.globl number
	.set number, 77
