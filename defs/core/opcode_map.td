// Relations between instructions.

// Pairs of instructions. A record `OppositeBranch` becomes `fn opposite_branch(Opcode) -> Option<Opcode>` among the
// builders, which maps the first of each pair to the second, and if `symmetric` the second to the first as well.
class OpcodeMap<string help, list<list<Instruction>> entries, bit bothWays = false> {
  string description = help;
  list<list<Instruction>> pairs = entries;
  bit symmetric = bothWays;
}
