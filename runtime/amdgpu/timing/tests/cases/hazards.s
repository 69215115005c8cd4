; The hazards of gfx6 to gfx9, and of CDNA's vector ALU. rules.rs explains the marks.

== HazardValuSgprToSmem gfx600
  v_readfirstlane_b32 s4, v0
+ s_nop 3
  s_load_dword s0, s[4:5], 0

== HazardSaluSgprToBufferSmem gfx600
  s_mov_b32 s4, 0
+ s_nop 3
  s_buffer_load_dword s0, s[4:7], 0

== HazardValuSgprToVmem gfx900
  v_readfirstlane_b32 s0, v0
  s_mov_b32 s8, 0
+ s_nop 3
  global_store_dword v0, v1, s[0:1]

== HazardValuSgprToEarlyVmem gfx700
  v_readfirstlane_b32 s0, v0
+ s_nop 4
  buffer_store_dword v1, off, s[0:3], 0

== HazardValuExecToVmem gfx803
  v_cmpx_eq_u32 vcc, 0, v0
+ s_nop 4
  flat_store_dword v[0:1], v2

== HazardVgprToDpp gfx900
  v_mov_b32 v1, 0
+ s_nop 1
  v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf

== HazardValuExecToDpp gfx900
  v_cmpx_eq_u32 vcc, 0, v2
+ s_nop 4
  v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf

== HazardValuVccToDivFmas gfx700
  v_div_scale_f32 v0, vcc, v1, v2, v1
+ s_nop 3
  v_div_fmas_f32 v3, v4, v5, v6

== HazardValuSgprToLaneSelect gfx900
  v_readfirstlane_b32 s0, v0
+ s_nop 3
  v_readlane_b32 s1, v1, s0

== HazardWideStoreData gfx900
  global_store_dwordx4 v[4:5], v[0:3], off
+ s_nop 0
  v_mov_b32 v3, 0

== a-store-with-an-offset-register-reads-its-data-in-time gfx900
  buffer_store_dwordx4 v[0:3], off, s[0:3], s4
  v_mov_b32 v3, 0

== HazardSetRegToGetReg gfx900
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
+ s_nop 1
  s_getreg_b32 s1, hwreg(HW_REG_MODE, 4, 4)

== another-hardware-register-is-safe gfx900
  s_setreg_b32 hwreg(HW_REG_MODE), s0
  s_getreg_b32 s1, hwreg(HW_REG_STATUS)

== HazardEarlySetRegToSetReg gfx700
  s_setreg_b32 hwreg(HW_REG_MODE, 0, 4), s0
+ s_nop 0
  s_setreg_b32 hwreg(HW_REG_MODE, 4, 4), s1

== HazardSetRegToSetReg gfx803
  s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 3
+ s_nop 1
  s_setreg_b32 hwreg(HW_REG_MODE, 4, 4), s1

== HazardSetRegToReturnFromTrap gfx803
  s_setreg_b32 hwreg(HW_REG_TRAPSTS), s0
+ s_nop 0
  s_rfe_b64 s[2:3]

== HazardSaluM0ToIndex gfx900
  s_mov_b32 m0, 1
+ s_nop 0
  s_movrels_b32 s0, s1

== HazardSaluM0ToMessage gfx803
  s_mov_b32 m0, 1
+ s_nop 0
  s_sendmsg sendmsg(MSG_INTERRUPT)

== HazardSaluM0ToGds gfx803
  s_mov_b32 m0, 1
+ s_nop 0
  ds_write_b32 v0, v1 gds

== HazardSaluM0ToLdsLoad gfx900
  s_mov_b32 m0, 0
+ s_nop 0
  buffer_load_dword off, s[0:3], 0 lds

== HazardSaluM0ToLdsDirect gfx900
  s_mov_b32 m0, 0
+ s_nop 0
  v_mov_b32 v0, lds_direct

== HazardSmemClauseInput gfx900 +xnack
  s_load_dword s0, s[4:5], 0
+ s_nop 0
  s_load_dword s4, s[6:7], 0

== HazardSmemClauseDistantInput gfx900 +xnack
  s_load_dword s0, s[4:5], 0
  s_load_dword s1, s[6:7], 0
  s_load_dword s2, s[6:7], 4
  s_load_dword s3, s[6:7], 8
  s_load_dword s8, s[6:7], 12
  s_load_dword s9, s[6:7], 16
+ s_nop 0
  s_load_dword s4, s[6:7], 20

== HazardSmemClauseAfterOverwrite gfx900 +xnack
  s_load_dword s4, s[4:5], 0
+ s_nop 0
  s_load_dword s0, s[6:7], 0

== HazardSmemClauseOverwrite gfx900 +xnack
  s_load_dword s0, s[6:7], 0
+ s_nop 0
  s_load_dword s4, s[4:5], 0

== HazardSmemClauseStore gfx900 +xnack
  s_load_dword s0, s[6:7], 0
+ s_nop 0
  s_store_dword s1, s[4:5], 0

== HazardVmemClauseInput gfx900 +xnack
  global_load_dword v0, v[4:5], off
+ s_nop 0
  global_load_dword v4, v[6:7], off

== HazardVmemClauseDistantInput gfx900 +xnack
  global_store_dword v[4:5], v0, off
+ s_nop 0
  global_load_dword v4, v[6:7], off

== HazardVmemClauseAfterOverwrite gfx900 +xnack
  global_load_dword v4, v[4:5], off
+ s_nop 0
  global_load_dword v0, v[6:7], off

== HazardVmemClauseOverwrite gfx900 +xnack
  global_load_dword v0, v[6:7], off
+ s_nop 0
  global_load_dword v4, v[4:5], off

== HazardVmemClauseStore gfx900 +xnack
  global_load_dword v0, v[6:7], off
+ s_nop 0
  global_store_dword v[4:5], v1, off

== nothing-is-replayed-without-xnack gfx900 -xnack
  global_load_dword v0, v[4:5], off
  global_load_dword v4, v[6:7], off

== HazardDotToFactor gfx90a
  v_dot4_i32_i8 v0, v1, v2, v3
+ s_nop 2
  v_dot4_i32_i8 v4, v0, v2, v3

== a-dot-product-may-add-to-the-last gfx90a
  v_dot4_i32_i8 v0, v1, v2, v3
  v_dot4_i32_i8 v0, v1, v2, v0

== HazardDotToOther gfx90a
  v_dot4_i32_i8 v0, v1, v2, v3
+ s_nop 2
  v_mov_b32 v4, v0

== HazardLongerWideStoreData gfx942
  global_store_dwordx3 v[4:5], v[0:2], off
+ s_nop 1
  v_mov_b32 v2, 0

== HazardTranscendentalToValu gfx942
  v_rcp_f32 v0, v1
+ s_nop 0
  v_mul_f32 v2, v0, v3

== HazardPartialResultToValu gfx942
  v_add_f16_sdwa v0, v1, v2 dst_sel:WORD_1 dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:DWORD
+ s_nop 0
  v_mov_b32 v3, v0

== HazardPackedResultToValu gfx942
  v_pk_mul_f32 v[0:1], v[2:3], v[4:5]
+ s_nop 0
  v_mov_b32 v6, v1

== HazardValuSgprToValu gfx942
  v_cmp_eq_u32 vcc, 0, v0
+ s_nop 1
  v_cndmask_b32 v1, v2, v3, vcc

== HazardValuExecToValuSource gfx942
  v_cmpx_eq_u32 vcc, 0, v0
+ s_nop 1
  v_mov_b32 v1, exec_lo

== HazardValuVgprToReadLane gfx942
  v_mov_b32 v0, 0
+ s_nop 0
  v_readfirstlane_b32 s0, v0

== HazardValuExecToLaneAccess gfx942
  v_cmpx_eq_u32 vcc, 0, v0
+ s_nop 3
  v_readfirstlane_b32 s0, v1

== HazardValuVgprToSwapLanes gfx950
  v_mov_b32 v1, 0
+ s_nop 1
  v_permlane32_swap_b32 v0, v1

== HazardValuExecToSwapLanes gfx950
  v_cmpx_eq_u32 vcc, 0, v2
+ s_nop 3
  v_permlane16_swap_b32 v0, v1
