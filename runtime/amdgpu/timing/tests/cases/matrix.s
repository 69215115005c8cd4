; The hazards of the matrix cores. rules.rs explains the marks.

== HazardValuExecToAgprs gfx908
  v_cmpx_eq_u32 vcc, 0, v0
+ s_nop 3
  v_accvgpr_write_b32 a0, v1

== HazardValuVgprToAgprs gfx908
  v_mov_b32 v1, 0
+ s_nop 1
  v_accvgpr_write_b32 a0, v1

== HazardEarlyMfmaToFactor gfx908
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
+ s_nop 3
  v_mfma_f32_16x16x16f16 a[4:7], a[0:1], v[42:43], a[4:7]

== HazardEarlyMfmaToAddend gfx908
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
+ s_nop 1
  v_mfma_f32_16x16x16f16 a[2:5], v[40:41], v[42:43], a[2:5]

== a-whole-result-may-be-the-next-addend gfx908
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

== HazardMfmaToAgprRead gfx908
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]
+ s_nop 9
  v_accvgpr_read_b32 v1, a0

== HazardMfmaToAgprRead gfx908
  v_mfma_f32_32x32x8f16 a[0:15], v[40:41], v[42:43], a[0:15]
+ s_nop 15
+ s_nop 1
  v_accvgpr_read_b32 v1, a0

== HazardMfmaToAgprWrite gfx908
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[4:7]
+ s_nop 6
  v_accvgpr_write_b32 a0, v1

== HazardAddendToAgprWrite gfx908
  v_mfma_f32_16x16x16f16 a[4:7], v[40:41], v[42:43], a[0:3]
+ s_nop 4
  v_accvgpr_write_b32 a0, v1

== HazardAgprWriteToFactor gfx908
  v_accvgpr_write_b32 a0, v1
+ s_nop 2
  v_mfma_f32_16x16x16f16 a[4:7], a[0:1], v[42:43], a[4:7]

== HazardAgprWriteToAddend gfx908
  v_accvgpr_write_b32 a0, v1
+ s_nop 0
  v_mfma_f32_16x16x16f16 a[0:3], v[40:41], v[42:43], a[0:3]

== HazardAgprWriteToRead gfx908
  v_accvgpr_write_b32 a0, v1
+ s_nop 2
  v_accvgpr_read_b32 v1, a0

== HazardAgprReadToMemory gfx908
  v_accvgpr_read_b32 v1, a0
+ s_nop 1
  global_store_dword v[30:31], v1, off

== HazardAgprMoveToMemory gfx908
  v_accvgpr_write_b32 a0, v1
+ s_nop 0
  global_store_dword v[30:31], v1, off

== HazardValuExecToMfma gfx90a
  v_cmpx_eq_u32 vcc, 0, v0
+ s_nop 3
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]

== HazardValuToMfma gfx90a
  v_mov_b32 v1, 0
+ s_nop 1
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]

== HazardDotToMfma gfx90a
  v_dot4_i32_i8 v0, v1, v2, v3
+ s_nop 2
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]

== HazardSingleToAddend gfx90a
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 7
  v_mfma_f32_16x16x16f16 v[2:5], v[40:41], v[42:43], v[2:5]

== HazardSingleToDoubleAddend gfx90a
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 8
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]

== HazardSmallDoubleToAddend gfx90a
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 3
  v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]

== HazardLargeDoubleToAddend gfx90a
  v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 8
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]

== HazardSmallDoubleChain gfx90a
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 3
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]

== HazardSingleToFactor gfx90a
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 10
  v_mfma_f32_16x16x16f16 v[4:7], v[0:1], v[42:43], v[4:7]

== HazardSingleToOther gfx90a
  v_mfma_f32_16x16x16f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 10
  v_mov_b32 v20, v1

== HazardSmallDoubleToFactor gfx90a
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 5
  v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[42:43], v[4:5]

== HazardSmallDoubleToOther gfx90a
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 5
  v_mov_b32 v20, v1

== HazardLargeDoubleToFactor gfx90a
  v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 10
  v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[42:43], v[8:9]

== HazardLargeDoubleToOther gfx90a
  v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 10
  v_mov_b32 v20, v1

== HazardLargeDoubleOverwritten gfx90a
  v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 10
  v_mov_b32 v1, 0

== HazardSmallDoubleToMemory gfx90a
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 8
  global_store_dword v[30:31], v1, off

== HazardLargeDoubleToMemory gfx90a
  v_mfma_f64_16x16x4f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 15
+ s_nop 1
  global_store_dword v[30:31], v1, off

== HazardSingleAddendOverwritten gfx90a
  v_mfma_f32_16x16x16f16 v[4:7], v[40:41], v[42:43], v[0:3]
+ s_nop 6
  v_mov_b32 v1, 0

== HazardDoubleMfmaToFma gfx90a
  v_mfma_f64_4x4x4f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 1
  v_fma_f64 v[20:21], v[22:23], v[24:25], v[26:27]

== HazardDoubleMfmaToMemory gfx90a
  v_mfma_f64_4x4x4f64 v[4:5], v[40:41], v[42:43], v[4:5]
+ s_nop 0
  global_store_dword v[30:31], v1, off

== HazardFloatToWideAddend gfx942
  v_mfma_f32_16x16x4_f32 v[0:3], v40, v42, v[0:3]
+ s_nop 7
  v_mfma_f32_16x16x4_f32 v[2:5], v40, v42, v[2:5]

== HazardSmallDoubleToWideAddend gfx942
  v_mfma_f64_4x4x4_4b_f64 v[0:1], v[40:41], v[42:43], v[0:1]
+ s_nop 3
  v_mfma_f32_16x16x4_f32 v[0:3], v40, v42, v[0:3]

== HazardLargeDoubleToWideAddend gfx942
  v_mfma_f64_16x16x4_f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 8
  v_mfma_f32_16x16x4_f32 v[0:3], v40, v42, v[0:3]

== HazardXdlToAddend gfx942
  v_mfma_f32_16x16x16_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 4
  v_mfma_f32_16x16x16_f16 v[2:5], v[40:41], v[42:43], v[2:5]

== HazardShortChain gfx942
  v_mfma_f32_4x4x4_16b_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 1
  v_mfma_f32_4x4x4_16b_f16 v[0:3], v[40:41], v[42:43], v[0:3]

== HazardFloatToFactor gfx942
  v_mfma_f32_16x16x4_f32 v[0:3], v40, v42, v[0:3]
+ s_nop 9
  v_mfma_f32_16x16x4_f32 v[4:7], v0, v42, v[4:7]

== HazardFloatToOther gfx942
  v_mfma_f32_16x16x4_f32 v[0:3], v40, v42, v[0:3]
+ s_nop 9
  v_mov_b32 v20, v1

== HazardXdlToFactor gfx942
  v_mfma_f32_16x16x16_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 6
  v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[42:43], v[4:7]

== HazardXdlToOther gfx942
  v_mfma_f32_16x16x16_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 6
  v_mov_b32 v20, v1

== HazardXdlToOther gfx942
  v_mfma_f32_32x32x8_f16 v[0:15], v[40:41], v[42:43], v[0:15]
+ s_nop 10
  global_store_dword v[30:31], v1, off

== HazardXdlAddendOverwritten gfx942
  v_mfma_f32_16x16x16_f16 v[4:7], v[40:41], v[42:43], v[0:3]
+ s_nop 2
  v_mov_b32 v1, 0

== HazardLongXdlToAddend gfx950
  v_mfma_f32_16x16x16_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 5
  v_mfma_f32_16x16x16_f16 v[2:5], v[40:41], v[42:43], v[2:5]

== HazardShortXdlToAddend gfx950
  v_mfma_f32_4x4x4_16b_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 3
  v_mfma_f32_4x4x4_16b_f16 v[2:5], v[40:41], v[42:43], v[2:5]

== HazardLongXdlToFactor gfx950
  v_mfma_f32_16x16x16_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 7
  v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[42:43], v[4:7]

== HazardLongXdlToOther gfx950
  v_mfma_f32_16x16x16_f16 v[0:3], v[40:41], v[42:43], v[0:3]
+ s_nop 7
  v_mov_b32 v20, v1

== HazardLargeDoubleToOther gfx950
  v_mfma_f64_16x16x4_f64 v[0:7], v[40:41], v[42:43], v[0:7]
+ s_nop 15
+ s_nop 2
  v_mov_b32 v20, v1
