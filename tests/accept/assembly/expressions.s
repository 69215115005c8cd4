; Expressions, symbols and data.
	.set three, 1 + 2
	four = three + 1
	.equ mask, ~(-1 << four)
	.data
table:
	.byte 1, -1, 'a', '\n', three * four, 0b101, 017, 0x7f
	.short 1 << 15, -2, mask
	.long 1 + 2 * 3, (1 + 2) * 3, 7 / 2, -7 / 2, 7 % 4, 1 | 2 & 3, 6 ^ 3, 1 + 2 | 4, !0, !5
	.long 1 == 1, 1 != 1, 2 < 3, 2 <= 1, 3 > 2, 2 >= 3, 1 && 0, 1 || 0, 1 <> 2
	.quad -1 >> 1, 0xffffffffffffffff, end - table, later, max(1, later, 3), or(1, 4), alignto(13, 8)
	.float 1.5, -0.0, 1e10
	.double 0.1, -2
	.ascii "a;b", "//\t\x41\101\""
	.asciz "end"
	.uleb128 0, 127, 128, 624485
	.sleb128 -1, 63, 64, -123456
	.p2align 3, 0xee
	.zero 3
	.skip 2, 7
	.fill 2, 4, 0x01020304
	.fill 3
	.balign 16
	.org . + 4, 9
end:
	.set later, 42
	.set counter, 0
	.long counter
	.set counter, counter + 1
	.long counter

	.text
	v_mov_b32 v[three], four
	s_mov_b64 s[four:four + 1], mask * 2
	v_add_f32 v0, later, v1
	s_mov_b32 s0, forward - 1
	s_mov_b32 s1, 2f - 1f
1:	s_waitcnt vmcnt(three) & lgkmcnt(0)
2:	global_load_dword v0, v[2:3], off offset:-four * 4
	s_movk_i32 s0, .amdgcn.gfx_generation_number
	s_movk_i32 s0, .amdgcn.next_free_vgpr
	s_movk_i32 s0, .amdgcn.next_free_sgpr
	.set forward, 0x12345
