; Macros, repeats and conditions.
.macro copy to, from=0, count=1
	.if \count > 0
		v_mov_b32 v[\to], \from
		copy \to + 1, \from, \count - 1
	.endif
.endm
.macro spin reg:req
.Lspin\@:
	s_sub_u32 \reg, \reg, 1
	s_cbranch_scc0 .Lspin\@
.endm
.macro words first, rest:vararg
	.long \first
	.ifb \rest
		.exitm
	.endif
	words \rest
.endm
.macro add type
	v_add_\type\()_e32 v0, v1, v2
.endm

	copy 4, s1, 3
	copy 0 count=2
	copy from=1.0, to=9
	spin s0
	spin s1
	add f32
	.purgem add
	.rept 3
		s_nop \+
	.endr
	.irp reg, s2, s3, m0
		s_mov_b32 \reg, 0
	.endr
	.irpc digit, 123
		s_nop \digit
	.endr
	.set index, 0
	.rept 2
		.rept 2
			v_mov_b32 v[index], index
			.set index, index + 1
		.endr
	.endr

	.if 0
		not an instruction
	.elseif index == 4
		s_nop 4
	.else
		.error "not reached"
	.endif
	.ifdef index
		s_nop 5
	.endif
	.ifndef missing
		s_nop 6
	.endif
	.ifc a, a
		s_nop 7
	.endif
	.ifeq index - 4
		S_NOP 8   // Another style of comment,
	.endif
	s_nop /* and a third. */ 9
	.section .rodata
	words 1, 2, 3
