; Clauses and ALU delays. rules.rs explains the marks.

== loads-of-one-kind-share-a-clause gfx1030 hints
+ s_clause 1
  s_load_dword s0, s[4:5], 0
  s_load_dword s1, s[4:5], 4
+ s_clause 2
  global_load_dword v0, v[4:5], off
  global_load_dword v1, v[4:5], off offset:4
  global_load_dword v2, v[4:5], off offset:8
  flat_load_dword v3, v[4:5]

== a-wait-ends-a-clause gfx1030 hints
  global_load_dword v0, v[4:5], off
+ s_waitcnt vmcnt(0)
  global_load_dword v1, v0, s[0:1]

== stores-share-a-clause-from-gfx11 gfx1100 hints
+ s_clause 1
  global_store_b32 v[4:5], v0, off
  global_store_b32 v[4:5], v1, off offset:4

== there-are-no-hints-before-gfx10 gfx900 hints
  s_load_dword s0, s[4:5], 0
  s_load_dword s1, s[4:5], 4

== one-delay-serves-two-instructions gfx1100 hints
  v_add_f32 v0, v1, v2
  v_add_f32 v3, v1, v2
+ s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1)
  v_mul_f32 v4, v0, v0
  v_mul_f32 v5, v1, v1
  v_mul_f32 v6, v5, v5
  v_mul_f32 v7, v3, v3

== a-distant-result-is-ready gfx1100 hints
  v_add_f32 v0, v1, v2
  v_mov_b32 v3, 0
  v_mov_b32 v4, 0
  v_mov_b32 v5, 0
  v_mov_b32 v6, 0
  v_mul_f32 v7, v0, v0

== each-unit-has-its-own-delay gfx1151 hints
  v_rcp_f32 v0, v1
  s_mov_b32 s0, 1
+ s_delay_alu instid0(TRANS32_DEP_1) | instid1(SALU_CYCLE_1)
  v_mul_f32 v2, s0, v0

== a-memory-access-drains-the-vector-unit gfx1100 hints
  v_add_f32 v0, v1, v2
  ds_store_b32 v1, v2
  v_mul_f32 v4, v0, v0
