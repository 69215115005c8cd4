; The hazards of gfx10 and later. rules.rs explains the marks.

== the-hardware-waits-for-its-own-results gfx1030
  v_readfirstlane_b32 s0, v0
  global_store_dword v0, v1, s[0:1]

== HazardCompareExecToPermute gfx1010
  v_cmpx_eq_u32 0, v0
+ v_mov_b32_e64 v1, v1
  v_permlane16_b32 v2, v1, s0, s1

== HazardLaterCompareExecToPermute gfx1100
  v_cmpx_eq_u32 0, v0
+ v_mov_b32_e64 v1, v1
  v_permlanex16_b32 v2, v1, s0, s1

== a-cure-is-made-safe-too gfx1100
  v_rcp_f32 v1, v1
  v_cmpx_eq_u32 0, v0
+ s_waitcnt_depctr 0xfff
+ v_mov_b32_e64 v1, v1
  v_permlanex16_b32 v2, v1, s0, s1

== HazardAtomicToDenormMode gfx1030
  global_atomic_fmax v[0:1], v2, off
+ s_nop 2
  s_denorm_mode 0

== HazardTranscendentalUse gfx1100
  v_rcp_f32 v0, v1
  v_mov_b32 v4, 0
+ s_waitcnt_depctr 0xfff
  v_mul_f32 v2, v0, v3

== two-more-transcendentals-are-enough gfx1100
  v_rcp_f32 v0, v1
  v_rcp_f32 v4, v1
  v_rcp_f32 v5, v1
  v_mul_f32 v2, v0, v3

== a-pair-is-made-safe-as-one gfx1100
  v_rcp_f32 v3, v3
+ s_waitcnt_depctr 0xfff
  v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3

== HazardPartialForwarding gfx1100 +wavefrontsize64
  v_mov_b32 v0, 0
  s_mov_b64 exec, -1
+ s_waitcnt_depctr 0xfff
  v_mov_b32 v1, 0
  v_add_f32 v2, v0, v1

== HazardWmmaToFactor gfx1100
  v_wmma_f32_16x16x16_f16 v[0:7], v[8:15], v[16:23], v[0:7]
+ v_nop_e64
  v_wmma_f32_16x16x16_f16 v[24:31], v[0:7], v[16:23], v[24:31]

== DependencyMemorySourceToScalarWrite gfx1010
  global_store_dword v0, v1, s[0:1]
+ s_waitcnt_depctr 0xffe3
  s_mov_b32 s0, 0

== DependencyMemoryExecToScalarWrite gfx1010
  ds_write_b32 v0, v1
+ s_waitcnt_depctr 0xffe3
  s_mov_b32 exec_lo, -1

== DependencyMemoryExecToSaveExec gfx1010
  ds_write_b32 v0, v1
+ s_waitcnt_depctr 0xffe3
  s_and_saveexec_b32 s0, s1

== DependencySmemSourceToValuWrite gfx1010
  s_load_dword s0, s[4:5], 0
+ s_mov_b32 null, 0
  v_readfirstlane_b32 s4, v0

== DependencyExecReadToCompare gfx1010
  s_mov_b32 s0, exec_lo
+ s_waitcnt_depctr 0xfffe
  v_cmpx_eq_u32 0, v0

== DependencyLdsAcrossBranch gfx1010
  ds_write_b32 v0, v1
  s_cbranch_scc0 bb1
bb1:
+ s_waitcnt_vscnt null, 0
  global_store_dword v[2:3], v1, off

== DependencyVmemAcrossBranch gfx1010
  global_store_dword v[2:3], v1, off
  s_cbranch_scc0 bb1
bb1:
+ s_waitcnt_vscnt null, 0
  ds_write_b32 v0, v1

== DependencyVmemAcrossBranch gfx1010
  flat_store_dword v[2:3], v1
  s_cbranch_scc0 bb1
bb1:
+ s_waitcnt_vscnt null, 0
  ds_write_b32 v0, v1

== DependencyMaskWrite gfx1100 +wavefrontsize64
  v_cndmask_b32 v0, v1, v2, s[0:1]
  s_mov_b64 s[0:1], 0
+ s_waitcnt_depctr 0xfffe
  s_mov_b64 s[2:3], s[0:1]

== DependencySaluResult gfx1200
  v_mov_b32 v0, s1
  s_mov_b32 s0, 0
+ s_wait_alu 0xfffe
  v_mov_b32 v1, s0

== a-pair-that-the-vector-unit-never-read-is-safe gfx1200
  s_mov_b32 s0, 0
  v_mov_b32 v1, s0

== DependencySaluVcc gfx1200
  v_cndmask_b32 v0, v1, v2, vcc_lo
  s_mov_b32 vcc_lo, 0
+ s_wait_alu 0xfffe
  v_cndmask_b32 v3, v1, v2, vcc_lo

== DependencyValuResult gfx1200
  v_mov_b32 v0, s0
  v_readfirstlane_b32 s0, v1
+ s_wait_alu 0xf1ff
  v_mov_b32 v2, s0

== DependencyValuResult gfx1200
  v_add_co_u32 v0, s0, s0, v0   ; It reads the pair, and then writes it.
+ s_wait_alu 0xf1ff
  v_add_co_ci_u32 v1, null, 0, v1, s0

== DependencyValuVcc gfx1200
  v_cndmask_b32 v0, v1, v2, vcc_lo
  v_cmp_eq_u32 vcc_lo, 0, v1
+ s_wait_alu 0xfffd
  v_cndmask_b32 v3, v1, v2, vcc_lo
