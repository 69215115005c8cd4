// The intrinsics that are not the meaning of an ALU instruction.

def ConstantPointer : PointerType<4, 64>;

// What a kernel is started with.
foreach axis = ["x", "y", "z"] in {
  let uniformity = AlwaysDivergent in
    def "amdgcn_workitem_id_" # axis : Operation<i32, []>, Amdgcn<"workitem.id." # axis>;
  def "amdgcn_workgroup_id_" # axis : Operation<i32, []>, Amdgcn<"workgroup.id." # axis>;
}
def amdgcn_dispatch_ptr : Operation<ConstantPointer, []>, Amdgcn<"dispatch.ptr">;
def amdgcn_queue_ptr : Operation<ConstantPointer, []>, Amdgcn<"queue.ptr">;
def amdgcn_kernarg_segment_ptr : Operation<ConstantPointer, []>, Amdgcn<"kernarg.segment.ptr">;
def amdgcn_implicitarg_ptr : Operation<ConstantPointer, []>, Amdgcn<"implicitarg.ptr">;
def amdgcn_dispatch_id : Operation<i64, []>, Amdgcn<"dispatch.id">;
def amdgcn_wavefrontsize : Operation<i32, []>, Amdgcn<"wavefrontsize">;
foreach wave = [MaskSetNarrow, MaskSetWide] in
  let where = [wave.when] in
    def : Expand<(amdgcn_wavefrontsize), (i32 !mul(wave.exec.size, 32))>;
def amdgcn_groupstaticsize : Operation<i32, []>, Amdgcn<"groupstaticsize">;

// Where a callable function finds the same. The three work-item ids share their register.
class CallerInput<Input of, RegisterFile in_, bits<16> first> {
  Input input = of;
  RegisterFile file = in_;
  bits<16> index = first;
}
def : Table<"CallerInput", "An input that a caller passes on">;
def : CallerInput<InputDispatchPtr, SGPR, 4>;
def : CallerInput<InputQueuePtr, SGPR, 6>;
// It points to the hidden arguments.
def : CallerInput<InputKernargSegmentPtr, SGPR, 8>;
def : CallerInput<InputDispatchId, SGPR, 10>;
def : CallerInput<InputWorkgroupIdX, SGPR, 12>;
def : CallerInput<InputWorkgroupIdY, SGPR, 13>;
def : CallerInput<InputWorkgroupIdZ, SGPR, 14>;
def : CallerInput<InputWorkitemIdX, VGPR, 31>;

// Which registers hold arguments and results. A callable function's return address follows its SGPRs.
class RegisterConvention<bits<16> first, bits<16> sgprs, bits<16> vgprs> {
  bits<16> firstSgpr = first;
  bits<16> sgprEnd = sgprs;
  bits<16> vgprEnd = vgprs;
}
def : Table<"RegisterConvention", "The registers that pass arguments and results">;
def RegisterConventionCallable : RegisterConvention<16, 30, 31>;
def RegisterConventionShader : RegisterConvention<0, 44, 136>;
// Mesa passes a pointer to scratch memory first.
def RegisterConventionMesaShader : RegisterConvention<2, 44, 136>;

// The high half of the generic addresses of LDS and of scratch memory.
def amdgcn_is_shared : Operation<i1, [AnyPointer]>, Amdgcn<"is.shared">;
def amdgcn_is_private : Operation<i1, [AnyPointer]>, Amdgcn<"is.private">;
def shared_aperture : Operation<i32, []>;
def private_aperture : Operation<i32, []>;
def : Pat<(shared_aperture), (high_half (S_MOV_B64 (i64 SHARED_BASE)))>;
def : Pat<(private_aperture), (high_half (S_MOV_B64 (i64 PRIVATE_BASE)))>;

// Orders the instructions around it, and becomes none.
let hasSideEffects = true, mayLoad = true, mayStore = true in
  def SI_ORDER : Pseudo<(outs), (ins)>;

let hasSideEffects = true in {
  let convergent = true, readsMemory = true, writesMemory = true in {
    def amdgcn_s_barrier : Operation<void, []>, Amdgcn<"s.barrier">;
    def amdgcn_wave_barrier : Operation<void, []>, Amdgcn<"wave.barrier">;
  }
  def amdgcn_sched_barrier : Operation<void, [i32]>, Amdgcn<"sched.barrier">;
  def amdgcn_s_sleep : Operation<void, [i32]>, Amdgcn<"s.sleep">;
  def amdgcn_s_nop : Operation<void, [i16]>, Amdgcn<"s.nop">;
  def amdgcn_s_setprio : Operation<void, [i16]>, Amdgcn<"s.setprio">;
  def amdgcn_s_waitcnt : Operation<void, [i32]>, Amdgcn<"s.waitcnt">;
  def amdgcn_s_getreg : Operation<i32, [i32]>, Amdgcn<"s.getreg">;
  def amdgcn_sched_group_barrier : Operation<void, Word3>, Amdgcn<"sched.group.barrier">;
  def amdgcn_iglp_opt : Operation<void, [i32]>, Amdgcn<"iglp.opt">;
  def readcyclecounter : Operation<i64, []>, Intrinsic<"readcyclecounter">;
  def amdgcn_s_memtime : Operation<i64, []>, Amdgcn<"s.memtime">;
  def amdgcn_s_memrealtime : Operation<i64, []>, Amdgcn<"s.memrealtime">;
}
def : Pat<(amdgcn_s_barrier), (S_BARRIER)>;
def : Pat<(amdgcn_s_barrier), (each (S_BARRIER_SIGNAL -1), (S_BARRIER_WAIT -1))>;
def : Pat<(amdgcn_wave_barrier), (SI_ORDER)>;
def : Pat<(amdgcn_sched_barrier $mask), (SI_ORDER)>;
def : Pat<(amdgcn_s_sleep constant:$time), (S_SLEEP $time)>;
def : Pat<(amdgcn_s_nop constant:$count), (S_NOP $count)>;
def : Pat<(amdgcn_s_setprio constant:$priority), (S_SETPRIO $priority)>;
def : Pat<(amdgcn_s_waitcnt constant:$counts), (S_WAITCNT $counts)>;
def : Pat<(amdgcn_s_getreg constant:$which), (S_GETREG_B32 $which)>;
def : Pat<(amdgcn_sched_group_barrier $mask, $size, $group), (SI_ORDER)>;
def : Pat<(amdgcn_iglp_opt $strategy), (SI_ORDER)>;
def : Pat<(readcyclecounter), (S_MEMTIME)>;
def : Pat<(amdgcn_s_memtime), (S_MEMTIME)>;
def : Pat<(amdgcn_s_memrealtime), (S_MEMREALTIME)>;

// Between lanes.
let convergent = true in {
  let uniformity = AlwaysUniform in {
    def amdgcn_readfirstlane : Operation<AnyType, [AnyType]>, Amdgcn<"readfirstlane">;
    def amdgcn_readlane : Operation<AnyType, [AnyType, i32]>, Amdgcn<"readlane">;
    def amdgcn_ballot : Operation<AnyInt, [i1]>, Amdgcn<"ballot">;
  }
  let uniformity = AlwaysDivergent in {
    def amdgcn_writelane : Operation<AnyType, [AnyType, i32, AnyType]>, Amdgcn<"writelane">;
    def amdgcn_ds_permute : Operation<i32, Word2>, Amdgcn<"ds.permute">;
    def amdgcn_ds_bpermute : Operation<i32, Word2>, Amdgcn<"ds.bpermute">;
    def amdgcn_ds_swizzle : Operation<i32, Word2>, Amdgcn<"ds.swizzle">;
    // The value for lanes that are not written, the source, the control, the row and bank masks, and bound_ctrl.
    def amdgcn_update_dpp : Operation<AnyType, [AnyType, AnyType, i32, i32, i32, i1]>, Amdgcn<"update.dpp">;
    def amdgcn_mov_dpp : Operation<AnyType, [AnyType, i32, i32, i32, i1]>, Amdgcn<"mov.dpp">;
  }
}
let convergent = true, uniformity = AlwaysDivergent in {
  // The value for lanes that are not written, the source, two words of lane numbers, fi, and bound_ctrl.
  foreach name = ["permlane16", "permlanex16"] in
    def "amdgcn_" # name : Operation<AnyType, [AnyType, AnyType, i32, i32, i1, i1]>, Amdgcn<name>;
  def amdgcn_permlane64 : Operation<AnyType, [AnyType]>, Amdgcn<"permlane64">;
  def amdgcn_inverse_ballot : Operation<i1, [AnyInt]>, Amdgcn<"inverse.ballot">;
}
let uniformity = AlwaysDivergent in {
  def amdgcn_mbcnt_lo : Operation<i32, Word2>, Amdgcn<"mbcnt.lo">;
  def amdgcn_mbcnt_hi : Operation<i32, Word2>, Amdgcn<"mbcnt.hi">;
}

// A copy from a VGPR to an SGPR reads the first lane.
foreach type = [i16, i32, i64, f16, bf16, f32, f64] in
  def : Pat<(amdgcn_readfirstlane type:$a), (same $a)>;
def : Expand<(amdgcn_readfirstlane i1:$c), (icmp_ne (amdgcn_readfirstlane (i32 (zext $c))), 0)>;
def : Expand<(amdgcn_readlane i1:$c, $lane), (icmp_ne (amdgcn_readlane (i32 (zext $c)), $lane), 0)>;

// A move by DPP, whose result starts as `$old`. It becomes v_mov_b32 once it has its registers.
let uses = [EXEC] in
  def SI_UPDATE_DPP : Pseudo<(outs VReg<i32>:$vdst), (ins VReg<i32>:$src0, Tied<VReg<i32>, "vdst">:$old)>;

foreach type = [i16, i32, f16, bf16, f32] in {
  def : Pat<(amdgcn_readlane type:$a, $lane), (V_READLANE_B32 $a, $lane)>;
  def : Pat<(amdgcn_writelane type:$a, $lane, $old), (V_WRITELANE_B32 $a, $lane, $old)>;
  let where = [Since<GFX8>] in
    def : Pat<(amdgcn_update_dpp type:$old, $a, constant:$control, constant:$rows, constant:$banks, constant:$bound),
              (SI_UPDATE_DPP $a, $old, (DPP_CTRL $control), (ROW_MASK $rows), (BANK_MASK $banks), (BOUND_CTRL $bound))>;
}
multiclass PermuteRows<Operation op, Type type, Instruction instruction> {
  def : Pat<(op type:$old, $a, $low, $high, constant:$inactive, constant:$bound),
            (instruction $a, $low, $high, $old, (OP_SEL (or (i32 (zext $inactive)), (shl (i32 (zext $bound)), 1))))>;
}
foreach type = [i32, f16, f32] in {
  defm : PermuteRows<amdgcn_permlane16, type, V_PERMLANE16_B32>;
  defm : PermuteRows<amdgcn_permlanex16, type, V_PERMLANEX16_B32>;
  def : Pat<(amdgcn_permlane64 type:$a), (V_PERMLANE64_B32 $a)>;
}
foreach type = [i32, i64] in
  def : Expand<(amdgcn_mov_dpp type:$a, $control, $rows, $banks, $bound),
               (amdgcn_update_dpp $a, $a, $control, $rows, $banks, $bound)>;

// 64 bits move as two words. `rest` are the operands that both moves have.
class ByWords<Operation op, Type type, list<string> before, dag rest, list<string> after = []> {
  defvar longs = !foreach(name, before # after, (i64 (bitcast !dag(same, ?, [name]))));
  defvar lows = !foreach(value, longs, (op (i32 (trunc value))));
  defvar highs = !foreach(value, longs, (op (high_half value)));
  defvar order = !foreach(words, [lows, highs],
      !foldl((op), !range(!add(!size(longs), 1)), all, index,
             !con(all, !cond(!lt(index, !size(before)): words[index],
                             !eq(index, !size(before)): !setdagop(rest, op),
                             true: words[!sub(index, 1)]))));
  dag value = (type (bitcast (join_halves order[0], order[1])));
}
foreach type = [i64, f64] in {
  def : Expand<(amdgcn_readlane type:$a, $lane), ByWords<amdgcn_readlane, type, ["a"], (? $lane)>.value>;
  def : Expand<(amdgcn_writelane type:$a, $lane, $old),
               ByWords<amdgcn_writelane, type, ["a"], (? $lane), ["old"]>.value>;
  def : Expand<(amdgcn_update_dpp type:$old, $a, $control, $rows, $banks, $bound),
               ByWords<amdgcn_update_dpp, type, ["old", "a"], (? $control, $rows, $banks, $bound)>.value>;
}

let where = [Having<FeatureWavefrontsize64>] in {
  def : Pat<(i64 (amdgcn_ballot $c)), (S_AND_B64 $c, (i64 EXEC))>;
  def : Pat<(amdgcn_inverse_ballot i64:$lanes), (same $lanes)>;
  def : Expand<(i32 (amdgcn_ballot $c)), (trunc (i64 (amdgcn_ballot $c)))>;
}
let where = [Having<FeatureWavefrontsize32>] in {
  def : Pat<(i32 (amdgcn_ballot $c)), (S_AND_B32 $c, EXEC_LO)>;
  def : Pat<(amdgcn_inverse_ballot i32:$lanes), (same $lanes)>;
  def : Expand<(i64 (amdgcn_ballot $c)), (zext (i32 (amdgcn_ballot $c)))>;
}

def : Pat<(amdgcn_mbcnt_lo $mask, $base), (V_MBCNT_LO_U32_B32 $mask, $base)>;
def : Pat<(amdgcn_mbcnt_hi $mask, $base), (V_MBCNT_HI_U32_B32 $mask, $base)>;
def : Pat<(amdgcn_ds_permute $lane, $a), (DS_PERMUTE_B32 $lane, $a)>;
def : Pat<(amdgcn_ds_bpermute $lane, $a), (DS_BPERMUTE_B32 $lane, $a)>;
def : Pat<(amdgcn_ds_swizzle $a, constant:$pattern), (DS_SWIZZLE_B32 $a, (OFFSET $pattern))>;
