; The header that Mesa's kernels have.
; flags: -triple=amdgcn-unknown-mesa3d -mcpu=gfx700
; flags: -triple=amdgcn-unknown-mesa3d -mcpu=gfx900
	.section .AMDGPU.config,"",@progbits
	.long 47176, 11468800
	.text
	.globl kernel
	.p2align 8
	.amdgpu_hsa_kernel kernel
kernel:
	.amd_kernel_code_t
		enable_sgpr_kernarg_segment_ptr = 1
		compute_pgm_rsrc1_vgprs = 2
		user_sgpr_count = 2
		float_mode = 192
		is_ptr64 = 1
		kernarg_segment_byte_size = 8
		wavefront_sgpr_count = 2 + 4
		call_convention = -1
	.end_amd_kernel_code_t
	s_endpgm
