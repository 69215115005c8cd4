// Lane masks, and the pseudo-instructions that send lanes different ways.
//
// A condition is a lane mask, whether it is uniform or not. The bits of inactive lanes are junk.

// The scalar instructions that work on a mask of the wave's size.
class MaskSet<SubtargetFeature size, string suffix, Register execMask, Register vccMask> {
  When when = Having<size>;
  Register exec = execMask;
  Register vcc = vccMask;
  Instruction copy = !cast<Instruction>("S_MOV_" # suffix);
  Instruction choose = !cast<Instruction>("S_CSELECT_" # suffix);
  Instruction both = !cast<Instruction>("S_AND_" # suffix);
  Instruction either = !cast<Instruction>("S_OR_" # suffix);
  Instruction differ = !cast<Instruction>("S_XOR_" # suffix);
  Instruction without = !cast<Instruction>("S_ANDN2_" # suffix);
  Instruction orNot = !cast<Instruction>("S_ORN2_" # suffix);
  Instruction narrowExec = !cast<Instruction>("S_AND_SAVEEXEC_" # suffix);
}
def : Table<"MaskSet", "The scalar instructions that work on a lane mask">;
def MaskSetNarrow : MaskSet<FeatureWavefrontsize32, "B32", EXEC_LO, VCC_LO>;
def MaskSetWide : MaskSet<FeatureWavefrontsize64, "B64", EXEC, VCC>;

foreach masks = [MaskSetNarrow, MaskSetWide] in
  let where = [masks.when] in {
    def : Pat<(and i1:$a, $b), (masks.both $a, $b)>;
    def : Pat<(or i1:$a, $b), (masks.either $a, $b)>;
    def : Pat<(xor i1:$a, $b), (masks.differ $a, $b)>;
    let absorbsShared = true in {
      def : Pat<(and i1:$a, (xor $b, 1)), (masks.without $a, $b)>;
      def : Pat<(or i1:$a, (xor $b, 1)), (masks.orNot $a, $b)>;
    }
  }

// A `$skip` is where the wave goes if no lane is left. It is absent if some always are, or if it is cheaper to go on.
let usesCustomInserter = true, hasSideEffects = true, isTerminator = true, uses = [EXEC], defs = [EXEC, SCC] in {
  // Keeps the lanes for which `$condition` holds.
  def SI_IF : Pseudo<(outs LaneMask:$saved), (ins SSrc<i1>:$condition, BranchTarget:$skip)>;
  // Switches to the lanes that SI_IF set aside.
  def SI_ELSE : Pseudo<(outs), (ins SSrc<i1>:$saved, SSrc<i1>:$condition, BranchTarget:$skip)>;
  // Switches off the lanes that have left.
  def SI_LEAVE : Pseudo<(outs), (ins SSrc<i1>:$left, BranchTarget:$skip)>;
  // The same at the end of a loop, which goes round again if any lane stays.
  def SI_LOOP : Pseudo<(outs), (ins SSrc<i1>:$left, BranchTarget:$header)>;
  // Switches to the lanes that have waited for this block.
  def SI_END_CF : Pseudo<(outs), (ins SSrc<i1>:$lanes, BranchTarget:$skip)>;
}

// Adds the active lanes for which `$condition` holds to those that have `$left`.
let usesCustomInserter = true, uses = [EXEC], defs = [SCC] in
  def SI_IF_BREAK : Pseudo<(outs LaneMask:$result), (ins SSrc<i1>:$condition, SSrc<i1>:$left)>;
