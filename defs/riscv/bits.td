// The Zba and Zbb extensions.

defvar Zba = [FeatureZba];
defvar Indexed = [Double, Word, Double];

def ADD_UW : RType<OP_32, 0, 0x04, (add (zext $rs1), $rs2), Indexed, Zba>;
foreach by = [1, 2, 3] in {
  def SH # by # ADD    : RType<OP, !mul(by, 2), 0x10, (add (shl_masked $rs1, by), $rs2), Doubles, Zba>;
  def SH # by # ADD_UW : RType<OP_32, !mul(by, 2), 0x10, (add (shl_masked (zext $rs1), by), $rs2), Indexed, Zba>;
}
def SLLI_UW : ShiftType<OP_IMM_32, 1, 0x02, (shl_masked (zext $rs1), $shamt), Indexed, Zba>;

defvar Zbb = [FeatureZbb];

def ANDN : RType<OP, 7, 0x20, (and $rs1, (xor $rs2, -1)), Doubles, Zbb>;
def ORN  : RType<OP, 6, 0x20, (or $rs1, (xor $rs2, -1)), Doubles, Zbb>;
def XNOR : RType<OP, 4, 0x20, (xor (xor $rs1, $rs2), -1), Doubles, Zbb>;
def MIN  : RType<OP, 4, 0x05, (smin $rs1, $rs2), Doubles, Zbb>;
def MINU : RType<OP, 5, 0x05, (umin $rs1, $rs2), Doubles, Zbb>;
def MAX  : RType<OP, 6, 0x05, (smax $rs1, $rs2), Doubles, Zbb>;
def MAXU : RType<OP, 7, 0x05, (umax $rs1, $rs2), Doubles, Zbb>;

def ROL   : RType<OP, 1, 0x30, (fshl $rs1, $rs1, $rs2), Doubles, Zbb>;
def ROR   : RType<OP, 5, 0x30, (fshr $rs1, $rs1, $rs2), Doubles, Zbb>;
def ROLW  : RType<OP_32, 1, 0x30, (fshl $rs1, $rs1, $rs2), Words, Zbb>;
def RORW  : RType<OP_32, 5, 0x30, (fshr $rs1, $rs1, $rs2), Words, Zbb>;
def RORI  : ShiftType<OP_IMM, 5, 0x18, (fshr $rs1, $rs1, (zext $shamt)), Doubles, Zbb>;
def RORIW : ShiftType<OP_IMM_32, 5, 0x30, (fshr $rs1, $rs1, $shamt), Words, Zbb>;

def CLZ    : UnaryType<OP_IMM, 1, 0x600, (ctlz $rs1), Double, Zbb>;
def CTZ    : UnaryType<OP_IMM, 1, 0x601, (cttz $rs1), Double, Zbb>;
def CPOP   : UnaryType<OP_IMM, 1, 0x602, (ctpop $rs1), Double, Zbb>;
def CLZW   : UnaryType<OP_IMM_32, 1, 0x600, (ctlz $rs1), Word, Zbb>;
def CTZW   : UnaryType<OP_IMM_32, 1, 0x601, (cttz $rs1), Word, Zbb>;
def CPOPW  : UnaryType<OP_IMM_32, 1, 0x602, (ctpop $rs1), Word, Zbb>;
def SEXT_B : UnaryType<OP_IMM, 1, 0x604, (ashr_masked (shl_masked $rs1, 56), 56), Double, Zbb>;
def SEXT_H : UnaryType<OP_IMM, 1, 0x605, (ashr_masked (shl_masked $rs1, 48), 48), Double, Zbb>;
def ZEXT_H : UnaryType<OP_32, 4, 0x080, (and $rs1, 0xffff), Double, Zbb>;
def REV8   : UnaryType<OP_IMM, 5, 0x6b8, (bswap $rs1), Double, Zbb>;

// Fills each byte that is not zero with ones. Its low seven bits carry into its top one if any is set.
defvar Sevens = 0x7f7f7f7f7f7f7f7f;
defvar TopBits = (and (or (add (and $rs1, Sevens), Sevens), $rs1), !xor(Sevens, -1));
def ORC_B  : UnaryType<OP_IMM, 5, 0x287, (mul (lshr_masked TopBits, 7), 0xff), Double, Zbb>;
