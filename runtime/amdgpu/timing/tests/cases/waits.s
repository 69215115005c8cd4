; The wait counters. rules.rs explains the marks.

== EventVectorAccess gfx900
  global_load_dword v0, v[4:5], off
  global_load_dword v1, v[4:5], off offset:4
  global_store_dword v[4:5], v2, off
+ s_waitcnt vmcnt(2)
  v_mov_b32 v3, v0
+ s_waitcnt vmcnt(1)
  v_mov_b32 v1, 0

== EventVectorAccess gfx600
  buffer_load_dword v0, off, s[0:3], 0
  buffer_load_dword v0, off, s[0:3], 0 offset:4   ; It lands after the first.
+ s_waitcnt vmcnt(0)
  v_mov_b32 v3, v0

== EventFlatToMemory gfx803
  flat_load_dword v0, v[4:5]
  flat_load_dword v1, v[6:7]
+ s_waitcnt vmcnt(1)
  v_mov_b32 v3, v0

== EventFlatToLds gfx803 flat-lds
  flat_load_dword v0, v[4:5]
  flat_load_dword v1, v[6:7]
+ s_waitcnt vmcnt(0) lgkmcnt(0)
  v_mov_b32 v3, v0

== EventFlatEitherWay gfx900 flat-lds
  flat_load_dword v0, v[4:5]
  global_load_dword v1, v[6:7], off
  s_waitcnt lgkmcnt(0)
  s_mov_b32 s0, 0
+ s_waitcnt vmcnt(0)
  v_mov_b32 v3, v0

== EventOrderedFlatToLds gfx1030 flat-lds
  flat_load_dword v0, v[4:5]
  flat_load_dword v1, v[6:7]
+ s_waitcnt vmcnt(1) lgkmcnt(1)
  v_mov_b32 v3, v0

== EventVectorLoad gfx1100
  global_load_b32 v0, v[4:5], off
  global_store_b32 v[4:5], v2, off
  global_load_b32 v1, v[4:5], off
+ s_waitcnt vmcnt(1)
  v_mov_b32 v3, v0

== EventSplitVectorLoad gfx1200
  global_load_b32 v0, v[4:5], off
+ s_wait_loadcnt 0
  global_load_b32 v0, v[4:5], off offset:4

== EventInvalidate gfx1200
  global_inv scope:SCOPE_DEV
  s_wait_loadcnt 0

== EventWriteBack gfx1200
  global_wb scope:SCOPE_SYS
  s_wait_storecnt 0

== EventVectorStore gfx1030
- s_waitcnt_vscnt null, 0
  global_store_dword v[4:5], v2, off
  s_waitcnt_vscnt null, 0

== EventLdsAccess gfx900
  ds_read_b32 v0, v4
  ds_read_b32 v1, v4 offset:4
  s_load_dword s0, s[4:5], 0   ; It may finish first, so it proves nothing.
+ s_waitcnt lgkmcnt(1)
  v_mov_b32 v3, v0

== EventScalarAccess gfx900
  s_load_dword s0, s[4:5], 0
  s_load_dword s1, s[4:5], 4
+ s_waitcnt lgkmcnt(0)
  v_mov_b32 v3, s0
  v_mov_b32 v3, s1

== EventScalarAccess gfx1200
  s_load_b32 s0, s[4:5], 0
+ s_wait_kmcnt 0
  s_mov_b32 s0, 1

== EventMessage gfx1100
  s_sendmsg_rtn_b32 s0, sendmsg(MSG_RTN_GET_DOORBELL)
+ s_waitcnt lgkmcnt(0)
  s_mov_b32 s1, s0

== EventStoreData gfx600
  buffer_store_dword v0, off, s[0:3], 0
  buffer_store_dword v1, off, s[0:3], 0 offset:4
  v_mov_b32 v2, v0
+ s_waitcnt expcnt(1)
  v_mov_b32 v0, 0

== EventGdsData gfx900
  ds_write_b32 v0, v1 gds
+ s_waitcnt expcnt(0)
  v_mov_b32 v1, 0

== DrainBarrier gfx900
  ds_write_b32 v0, v1
  global_store_dword v[4:5], v2, off
+ s_waitcnt vmcnt(0) lgkmcnt(0)
  s_barrier

== a-barrier-that-backs-off-needs-no-wait gfx90a
  ds_write_b32 v0, v1
  s_barrier

== a-barrier-that-backs-off-needs-no-wait gfx1200
  global_store_b32 v[4:5], v2, off
  s_barrier_signal -1

== DrainInvalidate gfx900
  global_load_dword v0, v[4:5], off
+ s_waitcnt vmcnt(0)
  buffer_wbinvl1_vol

== DrainReturn gfx900 callable
+ s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
  global_load_dword v0, v[4:5], off
+ s_waitcnt vmcnt(0)
  s_setpc_b64 s[30:31]

== DrainScalarLoad gfx900
  s_load_dword s0, s[4:5], 0
+ s_waitcnt lgkmcnt(0)
  global_store_dword v0, v1, s[4:5]

== StaleVcczByScalarLoad gfx700
  v_cmp_eq_u32 vcc, 0, v0
  s_load_dword s0, s[4:5], 0
+ s_waitcnt lgkmcnt(0)
+ s_mov_b64 vcc, vcc
  s_cbranch_vccz bb1
bb1:

== StaleVcczByHalfWrite gfx900
  s_mov_b32 vcc_lo, 0
+ s_mov_b64 vcc, vcc
  s_cbranch_vccnz bb1
bb1:

== a-compare-after-the-load-mends-vccz gfx700
  s_load_dword s0, s[4:5], 0
+ s_waitcnt lgkmcnt(0)
  v_cmp_eq_u32 vcc, s0, v0
  s_cbranch_vccz bb1
bb1:

== one-instruction-waits-for-two-counters gfx1200
  global_load_b32 v0, v[4:5], off
  ds_load_b32 v1, v4
+ s_wait_loadcnt_dscnt 0
  v_add_f32 v0, v0, v1

== a-fence-is-merged-and-trimmed gfx900
  ds_read_b32 v0, v4
  global_store_dword v[4:5], v2, off
- s_waitcnt vmcnt(0) expcnt(0)
+ s_waitcnt vmcnt(0) lgkmcnt(0)
  v_mov_b32 v1, v0

== a-load-into-the-other-half-need-not-wait gfx900
  global_load_short_d16 v0, v[4:5], off
  global_load_short_d16_hi v0, v[4:5], off offset:2

== a-pair-waits-as-one gfx1100
  global_load_b32 v3, v[4:5], off
+ s_waitcnt vmcnt(0)
  v_dual_mov_b32 v0, v2 :: v_dual_mov_b32 v1, v3

== the-count-stops-below-what-waits-for-nothing gfx803
  buffer_load_dword v0, off, s[0:3], 0
  buffer_load_dword v1, off, s[0:3], 0
  buffer_load_dword v2, off, s[0:3], 0
  buffer_load_dword v3, off, s[0:3], 0
  buffer_load_dword v4, off, s[0:3], 0
  buffer_load_dword v5, off, s[0:3], 0
  buffer_load_dword v6, off, s[0:3], 0
  buffer_load_dword v7, off, s[0:3], 0
  buffer_load_dword v8, off, s[0:3], 0
  buffer_load_dword v9, off, s[0:3], 0
  buffer_load_dword v10, off, s[0:3], 0
  buffer_load_dword v11, off, s[0:3], 0
  buffer_load_dword v12, off, s[0:3], 0
  buffer_load_dword v13, off, s[0:3], 0
  buffer_load_dword v14, off, s[0:3], 0
  buffer_load_dword v15, off, s[0:3], 0
  buffer_load_dword v16, off, s[0:3], 0
+ s_waitcnt vmcnt(14)
  v_mov_b32 v20, v0
