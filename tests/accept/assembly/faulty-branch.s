; gfx10.1 gets a branch of 63 words wrong, so the assembler lengthens it.
; flags: -mcpu=gfx1010
; flags: -mcpu=gfx1030
	s_cbranch_scc0 outer
	s_cbranch_scc1 inner
	.rept 61
		s_nop 1
	.endr
outer:
	s_nop 2
	s_nop 3
inner:
	s_endpgm
