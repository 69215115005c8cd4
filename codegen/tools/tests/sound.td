// Rules that hold only because of a guard or a liberty of the IR, and rules that cannot be run.

include "core/expansions/integers.td"
include "core/expansions/division.td"

def : Expand<(udiv i32:$a, 4), (ashr $a, 2), [(fitsUnsigned $a, 31)]>;
def : Expand<(or i32:$a, $b), (add $a, $b), [(isDisjoint $root)]>;
def : Expand<(lshr (add i32:$a, $a):$sum, 1), (same $a), [(noUnsignedWrap $sum)]>;
def : Expand<(minimum f32:$a, $b), (minnum $a, $b), [(noNans $root)]>;
def : Expand<(fadd (fmul f32:$a, $b), $c), (fma $a, $b, $c), [(mayContract $root)]>;
def : Expand<(fdiv f32:$a, $b), (fmul $a, (rcp $b)), [(mayApproximate $root)]>;
def : Expand<(add v2i16:$a, $a), (shl $a, (v2i16 1))>;
// The result for zero is open.
def : Expand<(ctlz_nonzero i16:$a), (ctlz (or $a, 1))>;

def : Expand<(division_mad $a, $b, $c), (fma $a, $b, $c)>;
defm : NarrowDivision;

def isEven : Guard<[i32]>;
def : Expand<(shl (lshr i32:$a, 1), 1), (same $a), [(isEven $a)]>;
def : Expand<(mul i32:$a, $b), (same $a), [(within $root, 12345, 12345), (within $b, 1, 1)]>;

// One processor has an instruction that the other lacks, and an expansion leans on it.
def FeatureMinimum : SubtargetFeature<"minimum", "It has MIN">;
def : Processor<"large", V1, [FeatureMinimum]>;
def MIN : Alu<6, (umin $a, $b)> { let encodings = [From<V1, 6, needs = [FeatureMinimum]>]; }
def : Expand<(umax i32:$a, $b), (sub (add $a, $b), (umin $a, $b))>;
