// The hazards of CDNA's matrix cores, which the hardware does not wait for.

// How long a matrix product takes. The first row counts that has the instruction, or has none.
class MatrixPasses<When when_, int passes_, list<Instruction> instructions_> {
  When when = when_;
  int passes = passes_;
  list<Instruction> instructions = instructions_;
}
def : Table<"MatrixPasses", "How many passes a matrix product takes">;
def : MatrixPasses<Everywhere, 16, []>;
