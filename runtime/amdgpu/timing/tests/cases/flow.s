; Waits and hazards across branches. rules.rs explains the marks.

== the-nearer-path-decides-the-count gfx900
  global_load_dword v0, v[4:5], off
  global_load_dword v1, v[4:5], off
  s_cbranch_execz bb2
bb1:
  global_load_dword v2, v[4:5], off
bb2:
+ s_waitcnt vmcnt(1)
  v_mov_b32 v3, v0

== a-wait-that-may-be-skipped-is-repeated gfx900
  s_load_dword s0, s[4:5], 0
  s_cbranch_execz bb2
bb1:
+ s_waitcnt lgkmcnt(0)
  v_mov_b32 v0, s0
bb2:
+ s_waitcnt lgkmcnt(0)
  v_mov_b32 v1, s0

== a-load-comes-round-the-loop gfx900
bb1:
+ s_waitcnt vmcnt(1)
  v_add_f32 v2, v2, v0
  global_load_dword v0, v[4:5], off
  global_store_dword v[6:7], v2, off
  s_cbranch_scc1 bb1
bb2:

== the-nearer-path-decides-the-wait-states gfx900
  v_readfirstlane_b32 s0, v0
  s_cbranch_scc0 bb2
bb1:
  s_mov_b32 s8, 0
  s_mov_b32 s9, 0
bb2:
+ s_nop 3
  global_store_dword v0, v1, s[0:1]

== a-hazard-comes-round-the-loop gfx900
bb1:
+ s_nop 3
  global_store_dword v0, v1, s[0:1]
  v_readfirstlane_b32 s0, v0
  s_cbranch_scc1 bb1
bb2:

== an-address-stays-relative-to-getpc gfx1200
  v_mov_b32 v0, s0
  s_getpc_b64 s[0:1]
+ s_wait_alu 0xfffe
- s_add_co_u32 s0, s0, sym+4
+ s_add_co_u32 s0, s0, sym+8

== a-second-branch-is-no-wait-state-for-the-first gfx900
  v_readfirstlane_b32 s0, v0
  s_cbranch_scc0 bb2
  s_branch bb1
bb1:
  s_endpgm
bb2:
+ s_nop 3
  global_store_dword v0, v1, s[0:1]

== a-loop-is-waited-for-before-it-begins gfx900
  global_load_dword v0, v[4:5], off
+ s_waitcnt vmcnt(0)
bb1:
  v_add_f32 v2, v2, v0
  global_store_dword v[6:7], v2, off
  s_cbranch_scc1 bb1
bb2:

== a-loop-that-loads-first-does-so-without-waiting gfx900
  s_load_dword s0, s[4:5], 0
bb1:
  global_load_dword v0, v[4:5], off
+ s_waitcnt vmcnt(0) lgkmcnt(0)
  v_add_f32 v2, s0, v0
  s_cbranch_scc1 bb1
bb2:
