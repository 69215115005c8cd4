// The rules that do not follow from meanings.
//
// An i32 is kept with its sign extended, and an i1 as 0 or 1, so most 64-bit instructions serve them too.
// A constant where a register belongs is put in one.

include "core/expansions/integers.td"
include "core/expansions/bits.td"

defvar Small = [(fitsSigned $c, 12)];

// Immediates.
foreach type = [i32, i64] in {
  defvar suffix = !if(!eq(type, i32), "W", "");
  defvar last = !sub(type.width, 1);
  defvar addi = !cast<Instruction>("ADDI" # suffix);
  def : Pat<(add type:$a, constant:$c), (addi $a, $c), Small>;
  foreach row = [[shl, SLLI], [lshr, SRLI], [ashr, SRAI]] in
    def : Pat<(row[0] type:$a, (i32 constant:$c)), (!cast<Instruction>(!cast<string>(row[1]) # suffix) $a, $c),
              [(within $c, 0, last)]>;
  defvar rori = !cast<Instruction>("RORI" # suffix);
  def : Pat<(fshr type:$a, $a, constant:$c), (rori $a, (and $c, last))>;
  def : Pat<(fshl type:$a, $a, constant:$c), (rori $a, (and (sub 0, $c), last))>;
}

// Logic and order are the same on narrow values as on their extensions.
multiclass Logic<Operation op, Instruction registers, Instruction immediate> {
  foreach type = [i1, i32] in
    def : Pat<(op type:$a, $b), (registers $a, $b)>;
  foreach type = [i32, i64] in
    def : Pat<(op type:$a, constant:$c), (immediate $a, $c), Small>;
}
defm : Logic<and, AND, ANDI>;
defm : Logic<or, OR, ORI>;
defm : Logic<xor, XOR, XORI>;
def : Pat<(xor i1:$a, 1), (XORI $a, 1)>;
def : Pat<(and i32:$a, (xor $b, -1)), (ANDN $a, $b)>;
def : Pat<(or i32:$a, (xor $b, -1)), (ORN $a, $b)>;
def : Pat<(smin i32:$a, $b), (MIN $a, $b)>;
def : Pat<(umin i32:$a, $b), (MINU $a, $b)>;
def : Pat<(smax i32:$a, $b), (MAX $a, $b)>;
def : Pat<(umax i32:$a, $b), (MAXU $a, $b)>;

// Changes of width. The engine knows those that change no bit.
def : Pat<(i32 (trunc i64:$a)), (ADDIW $a, 0)>;
def : Pat<(i64 (zext i32:$a)), (ADD_UW $a, 0)>;
def : Pat<(i64 (zext i32:$a)), (SRLI (SLLI $a, 32), 32)> {
  let priority = -1;
}
def : Pat<(shl (i64 (zext i32:$a)), (i32 constant:$c)), (SLLI_UW $a, $c), [(within $c, 0, 63)]>;
def : Pat<(ashr (shl i32:$a, 24), 24), (SEXT_B $a)>;
def : Pat<(ashr (shl i32:$a, 16), 16), (SEXT_H $a)>;
def : Pat<(and i32:$a, 0xffff), (ZEXT_H $a)>;

// Conditions, as values and in branches. The engine fills in a branch's target.
multiclass Order<Type type, list<Operation> ops, Instruction less, Instruction lessThanSmall, Instruction ifLess,
                 Instruction unlessLess> {
  def : Pat<(ops[0] type:$a, constant:$c), (lessThanSmall $a, $c), Small>;
  def : Pat<(ops[0] type:$a, $b), (less $a, $b)>;
  def : Pat<(ops[1] type:$a, $b), (less $b, $a)>;
  def : Pat<(ops[2] type:$a, $b), (XORI (less $a, $b), 1)>;
  def : Pat<(ops[3] type:$a, $b), (XORI (less $b, $a), 1)>;
  let absorbsShared = true in {
    def : Pat<(br_if (ops[0] type:$a, $b)), (ifLess $a, $b, 0)>;
    def : Pat<(br_if (ops[1] type:$a, $b)), (ifLess $b, $a, 0)>;
    def : Pat<(br_if (ops[2] type:$a, $b)), (unlessLess $a, $b, 0)>;
    def : Pat<(br_if (ops[3] type:$a, $b)), (unlessLess $b, $a, 0)>;
  }
}
foreach type = [i32, i64] in {
  defm : Order<type, [icmp_slt, icmp_sgt, icmp_sge, icmp_sle], SLT, SLTI, BLT, BGE>;
  defm : Order<type, [icmp_ult, icmp_ugt, icmp_uge, icmp_ule], SLTU, SLTIU, BLTU, BGEU>;
  def : Pat<(icmp_eq type:$a, 0), (SLTIU $a, 1)>;
  def : Pat<(icmp_ne type:$a, 0), (SLTU 0, $a)>;
  def : Pat<(icmp_eq type:$a, $b), (SLTIU (XOR $a, $b), 1)>;
  def : Pat<(icmp_ne type:$a, $b), (SLTU 0, (XOR $a, $b))>;
  let absorbsShared = true in {
    def : Pat<(br_if (icmp_eq type:$a, $b)), (BEQ $a, $b, 0)>;
    def : Pat<(br_if (icmp_ne type:$a, $b)), (BNE $a, $b, 0)>;
  }
  def : Pat<(type (sext i1:$c)), (SUB 0, $c)>;
  def : Pat<(i1 (trunc type:$a)), (ANDI $a, 1)>;
}
def : Pat<(br_if $c), (BNE $c, 0, 0)>;

// Memory.
multiclass Load<Instruction inst, Type type, int size, bit signed = false> {
  let spaces = [0], bytes = size, extendsSign = signed, absorbsShared = true in {
    def : Pat<(type (load (add i64:$base, constant:$c))), (inst $base, $c), Small>;
    def : Pat<(type (load i64:$base)), (inst $base, 0)>;
  }
}
defm : Load<LB, i32, 1, true>;
defm : Load<LH, i32, 2, true>;
defm : Load<LBU, i32, 1>;
defm : Load<LHU, i32, 2>;
defm : Load<LW, i32, 4>;
defm : Load<LD, i64, 8>;

multiclass Store<Instruction inst, Type type, int size> {
  let spaces = [0], bytes = size, absorbsShared = true in {
    def : Pat<(store (add i64:$base, constant:$c), type:$data), (inst $data, $base, $c), Small>;
    def : Pat<(store i64:$base, type:$data), (inst $data, $base, 0)>;
  }
}
defm : Store<SB, i32, 1>;
defm : Store<SH, i32, 2>;
defm : Store<SW, i32, 4>;
defm : Store<SD, i64, 8>;

def : Pat<(trap), (UNIMP)>;
def : Pat<(debugtrap), (EBREAK)>;

// What there is no instruction for.
defm : WideRegisterExpansions;
foreach type = [i32, i64] in {
  defm : MaskExpansions<type>;
  defm : OverflowExpansions<type>;
  defm : SaturationExpansions<type>;
  defm : FunnelShiftExpansions<type>;
  let where = [Lacking<FeatureZbb>] in
    defm : MinMaxExpansions<type>;
  // A rotation stays as it is.
  let where = [Having<FeatureZbb>] in
    foreach op = [fshl, fshr] in
      def : Expand<(op type:$a, $a, $c), (same $root)>;
}
defm : BitReverseExpansions;
let where = [Lacking<FeatureZbb>] in
  defm : CountAndSwapExpansions;
