// Each case follows the definitions that `opsmith new` writes.

// --- an opcode that is taken
def OR : Alu<3, (or $a, $b)>;
// --- an opcode that is taken, through two defms
multiclass Pair<int first> {
  def _MIN : Alu<first, (umin $a, $b)>;
  def _MAX : Alu<!add(first, 8), (umax $a, $b)>;
}
multiclass Pairs { defm _U : Pair<5>; }
defm PICK : Pairs;
// --- formats that cannot be told apart
def Loose : Word<[Fixed<15, 14, 0>, Op<13, 12>, Unused<11, 3>, Field<"dst", 2, 0>]>;
def ZERO : Encoded<(outs Reg:$dst), (ins), Loose, 0>;
// --- an opcode that does not fit
def OR : Alu<16, (or $a, $b)>;
// --- bits that nothing sets
def Gappy : Word<[Fixed<15, 13, 1>, Op<12, 9>, Field<"dst", 2, 0>]>;
def ZERO : Encoded<(outs Reg:$dst), (ins), Gappy, 0>;
// --- fields on the same bits
def Crowded : Word<[Fixed<15, 13, 1>, Op<12, 5>, Field<"dst", 4, 2>, Field<"a", 2, 0>]>;
def MOV : Encoded<(outs Reg:$dst), (ins Reg:$a), Crowded, 0>;
// --- a fixed value that is too wide
def Wide : Word<[Fixed<15, 13, 9>, Op<12, 0>]>;
def NOP : Encoded<(outs), (ins), Wide, 0>;
// --- a field outside the word
def Long : Word<[Fixed<16, 13, 1>, Op<12, 0>]>;
def NOP : Encoded<(outs), (ins), Long, 0>;
// --- an operand with no field
def MAD : Encoded<(outs Reg:$dst), (ins Reg:$a, Reg:$b, Reg:$c), RRR, 6>;
// --- two operands of one name
def TWICE : Encoded<(outs Reg:$dst), (ins Reg:$a, Reg:$a), RRR, 6>;
// --- no encoding
def LOST : Instruction<(outs), (ins)>;
// --- removed before it is added
def V2 : Generation<"v2", [V1]>;
def OR : Alu<6, (or $a, $b)> { let encodings = [Removed<V1>, From<V2, 6>]; }
// --- a syntax that leaves out an operand
def OR : Alu<6, (or $a, $b)> { let syntax = "$dst, $a"; }
// --- register files that overlap
def F : RegisterFile<"a float register", 4, 8, "f">;
// --- a mnemonic that is taken
def OR : Alu<6, (or $a, $b)> { let mnemonic = "xor"; }
// --- a processor's name that is taken
def : Processor<"large", V1, [], ["generic"]>;
// --- an operation that is made of itself
def twice : Composite<i32, [i32], (add (twice $a), $a)>;
// --- a meaning that sets nothing
def CMP : Encoded<(outs), (ins Reg:$a, Reg:$b), RRR, 6> { let meaning = [(set $less, (icmp_slt $a, $b))]; }
// --- a misspelt operation
def POP : Alu<6, (add (ctpopp $a), $b)>;
// --- an operand that the meaning does not use
def OR : Alu<6, (or $a, $a)>;
// --- a meaning with an unknown name
def OR : Alu<6, (or $a, $c)>;
// --- a meaning that sets no result
def OR : Alu<6, (or $a, $b)> { let meaning = [(set $other, (or $a, $b))]; }
// --- an ill-typed meaning
def FADD : Alu<6, (fadd $a, $b)>;
// --- a meaning that leaves results open
def SHR : Alu<6, (lshr $a, $b)>;
// --- an ill-typed pattern
def : Pat<(add i64:$a, $b), (ADD $a, $b)>;
// --- a pattern with too few inputs
def : Pat<(abs i32:$a), (SUB $a)>;
// --- a pattern whose types are open
def : Pat<(umin $a, $a), (AND $a, $a)>;
// --- a shadowed pattern
def : Pat<(sub i32:$a, $a), (XOR $a, $a)> { let priority = -1; }
// --- ambiguous patterns
def : Pat<(or i32:$x, $y), (SUB (ADD $x, $y), (AND $x, $y))>;
// --- swapped operands
def : Pat<(add i32:$a, (sub 0, $b)), (SUB $b, $a)>;
// --- a wrong shift
def : Expand<(mul i32:$a, 8), (shl $a, 2)>;
// --- a shift by the whole width
def : Expand<(fshl i32:$a, $b, $n), (or (shl $a, (and $n, 31):$by), (lshr $b, (sub 32, $by)))>;
// --- a guard that is too weak
def : Expand<(udiv i32:$a, 4), (ashr $a, 2), [(fitsUnsigned $a, 32)]>;
// --- trust in the high bits of a register
def : Pat<(i32 (zext i16:$a)), (ADDI $a, 0)>;
// --- a difference in one of 65536 inputs
def : Expand<(icmp_eq (mul i16:$a, 3), 12345), (icmp_ne $a, $a)>;
// --- the sign of a zero
def : Expand<(fneg f32:$a), (fsub "0.0", $a)>;
// --- a false claim to refine
def shl_by_sixteen : Composite<i32, [i32, i32], (shl_masked $a, (and $b, 15))>, Refines<shl>;
def SHL16 : Alu<6, (shl_by_sixteen $a, $b)>;
// --- the narrow division at 24 bits
include "core/expansions/integers.td"
include "core/expansions/division.td"
def : Expand<(division_mad $a, $b, $c), (fma $a, $b, $c)>;
def : Expand<(udiv i32:$a, $b), NarrowQuotient<uitofp, fptoui, (i32 1)>.value,
             [(fitsUnsigned $a, 24), (fitsUnsigned $b, 24)]>;
// --- the narrow division at 24 signed bits
include "core/expansions/integers.td"
include "core/expansions/division.td"
def : Expand<(division_mad $a, $b, $c), (fma $a, $b, $c)>;
def : Expand<(sdiv i32:$a, $b), NarrowQuotient<sitofp, fptosi, (or (ashr (xor $a, $b), 31), 1)>.value,
             [(fitsSigned $a, 24), (fitsSigned $b, 24)]>;
// --- the narrow division at 23 bits, where the reciprocal may be an ulp off
include "core/expansions/integers.td"
include "core/expansions/division.td"
def : Expand<(division_mad $a, $b, $c), (fma $a, $b, $c)>;
def : Expand<(udiv i32:$a, $b), NarrowQuotient<uitofp, fptoui, (i32 1)>.value,
             [(fitsUnsigned $a, 23), (fitsUnsigned $b, 23)]>;
// --- an expansion that gives its own source
def : Expand<(udiv i32:$a, 3), (udiv $a, 3)>;
// --- an expansion that applies to its own result
def : Expand<(umin i32:$a, $b), (umin $b, $a)>;
// --- expansions that undo each other
def : Expand<(umin i32:$a, $b), (sub (add $a, $b), (umax $a, $b))>;
def : Expand<(umax i32:$a, $b), (sub (add $a, $b), (umin $a, $b))>;
