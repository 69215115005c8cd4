// RV64I. A meaning whose operands are all registers is also the pattern that selects its instruction.

def ADD  : RType<OP, 0, 0x00, (add $rs1, $rs2), Doubles>;
def SUB  : RType<OP, 0, 0x20, (sub $rs1, $rs2), Doubles>;
def SLL  : RType<OP, 1, 0x00, (shl_masked $rs1, $rs2), Shifted>;
def SLT  : RType<OP, 2, 0x00, (zext (icmp_slt $rs1, $rs2)), Doubles>;
def SLTU : RType<OP, 3, 0x00, (zext (icmp_ult $rs1, $rs2)), Doubles>;
def XOR  : RType<OP, 4, 0x00, (xor $rs1, $rs2), Doubles>;
def SRL  : RType<OP, 5, 0x00, (lshr_masked $rs1, $rs2), Shifted>;
def SRA  : RType<OP, 5, 0x20, (ashr_masked $rs1, $rs2), Shifted>;
def OR   : RType<OP, 6, 0x00, (or $rs1, $rs2), Doubles>;
def AND  : RType<OP, 7, 0x00, (and $rs1, $rs2), Doubles>;

def ADDW : RType<OP_32, 0, 0x00, (add $rs1, $rs2), Words>;
def SUBW : RType<OP_32, 0, 0x20, (sub $rs1, $rs2), Words>;
def SLLW : RType<OP_32, 1, 0x00, (shl_masked $rs1, $rs2), Words>;
def SRLW : RType<OP_32, 5, 0x00, (lshr_masked $rs1, $rs2), Words>;
def SRAW : RType<OP_32, 5, 0x20, (ashr_masked $rs1, $rs2), Words>;

def ADDI  : IType<OP_IMM, 0, (add $rs1, $imm)>;
def SLTI  : IType<OP_IMM, 2, (zext (icmp_slt $rs1, $imm))>;
def SLTIU : IType<OP_IMM, 3, (zext (icmp_ult $rs1, $imm))>;
def XORI  : IType<OP_IMM, 4, (xor $rs1, $imm)>;
def ORI   : IType<OP_IMM, 6, (or $rs1, $imm)>;
def ANDI  : IType<OP_IMM, 7, (and $rs1, $imm)>;
def ADDIW : IType<OP_IMM_32, 0, (add $rs1, $imm), Word>;

def SLLI  : ShiftType<OP_IMM, 1, 0x00, (shl_masked $rs1, $shamt), Doubles>;
def SRLI  : ShiftType<OP_IMM, 5, 0x00, (lshr_masked $rs1, $shamt), Doubles>;
def SRAI  : ShiftType<OP_IMM, 5, 0x10, (ashr_masked $rs1, $shamt), Doubles>;
def SLLIW : ShiftType<OP_IMM_32, 1, 0x00, (shl_masked $rs1, $shamt), Words>;
def SRLIW : ShiftType<OP_IMM_32, 5, 0x00, (lshr_masked $rs1, $shamt), Words>;
def SRAIW : ShiftType<OP_IMM_32, 5, 0x20, (ashr_masked $rs1, $shamt), Words>;

def LUI   : UType<0x37, (sext (shl_masked $imm, 12))>;
def AUIPC : UType<0x17, (add PC, (sext (shl_masked $imm, 12)))>;

def LB  : LoadType<0, 1, true>;
def LH  : LoadType<1, 2, true>;
def LW  : LoadType<2, 4, true>;
def LD  : LoadType<3, 8, false>;
def LBU : LoadType<4, 1, false>;
def LHU : LoadType<5, 2, false>;
def LWU : LoadType<6, 4, false>;

def SB : SType<0, 1>;
def SH : SType<1, 2>;
def SW : SType<2, 4>;
def SD : SType<3, 8>;

def BEQ  : BType<0, icmp_eq>;
def BNE  : BType<1, icmp_ne>;
def BLT  : BType<4, icmp_slt>;
def BGE  : BType<5, icmp_sge>;
def BLTU : BType<6, icmp_ult>;
def BGEU : BType<7, icmp_uge>;
def OppositeBranch : OpcodeMap<"The branch that is taken where this one is not", [[BEQ, BNE], [BLT, BGE], [BLTU, BGEU]],
                               true>;

def JAL : JType<0x6f>;
def JALR : IFormat<0x67, 0> {
  let syntax = "$rd, $imm($rs1)";
  let meaning = [(set $rd, (add PC, 4)), (set PC, (and (add $rs1, $imm), -2))];
}

def ECALL  : SystemType<0, 0x000, "system_call">;
def EBREAK : SystemType<0, 0x001, "breakpoint">;
// A write to a read-only register, which traps on every processor.
def UNIMP  : SystemType<1, 0xc00, "trap">;

// The accesses that a fence orders: device input and output, and reads and writes of memory.
defvar Accesses = ["0", "w", "r", "rw", "o", "ow", "or", "orw", "i", "iw", "ir", "irw", "io", "iow", "ior", "iorw"];
def AccessSet : Immediate<i32, !foreach(value, !range(16), Named<"", Accesses[value], value>)>;
def FENCE : RV<(outs), (ins AccessSet:$pred, AccessSet:$succ), "fence",
               [Fixed<31, 28>, Field<"pred", 27, 24>, Field<"succ", 23, 20>, Fixed<19, 7>, Op<6, 0>], MISC_MEM, []> {
  let hook = Hook<"fence", ["pred", "succ"]>;
  let hasSideEffects = true;
}
