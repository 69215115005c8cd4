	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	2
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	k
	.p2align	8
	.type	k,@function
k:
	ALU 4, @8, KC0[CB0:0-32], KC1[]
	TEX 0 @6
	ALU 1, @13, KC0[CB0:0-32], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T0.X, T1.X, 1
	CF_END
	PAD
	Fetch clause starting at 6:
	  VTX_READ_32 T0.X, T0.X, 0, #1
	ALU clause starting at 8:
	  LSHL * T0.W, T0.X, literal.x,
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T0.X, KC0[2].Y, PV.W,
	  LSHR * T1.X, PV.X, literal.x,
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 13:
	  MULADD_IEEE * T0.X, -KC0[2].Z, T0.X, literal.x,
	1075838976(2.500000e+00), 0(0.000000e+00)
.Lfunc_end0:
	.size	k, .Lfunc_end0-k
