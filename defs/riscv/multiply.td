// The M extension.

// A division never traps. By zero, its quotient is all ones and its remainder the dividend.
def udiv_total : Primitive<AnyInt, Int2>, Refines<udiv>;
def sdiv_total : Composite<AnyInt, Int2,
    (select (icmp_eq $b, 0), -1,
            (select (icmp_slt (xor $a, $b), 0), (sub 0, (udiv_total (abs $a), (abs $b)):$size), $size))>, Refines<sdiv>;
def urem_total : Composite<AnyInt, Int2, (sub $a, (mul (udiv_total $a, $b), $b))>, Refines<urem>;
def srem_total : Composite<AnyInt, Int2, (sub $a, (mul (sdiv_total $a, $b), $b))>, Refines<srem>;

class MType<int major, int funct3, dag value>
    : RType<major, funct3, 0x01, value, !if(!eq(major, OP), Doubles, Words), [FeatureM]>;

def MUL    : MType<OP, 0, (mul $rs1, $rs2)>;
def MULH   : MType<OP, 1, (smulh $rs1, $rs2)>;
def MULHSU : MType<OP, 2, (sub (umulh $rs1, $rs2), (and (ashr_masked $rs1, 63), $rs2))>;
def MULHU  : MType<OP, 3, (umulh $rs1, $rs2)>;
def DIV    : MType<OP, 4, (sdiv_total $rs1, $rs2)>;
def DIVU   : MType<OP, 5, (udiv_total $rs1, $rs2)>;
def REM    : MType<OP, 6, (srem_total $rs1, $rs2)>;
def REMU   : MType<OP, 7, (urem_total $rs1, $rs2)>;

def MULW  : MType<OP_32, 0, (mul $rs1, $rs2)>;
def DIVW  : MType<OP_32, 4, (sdiv_total $rs1, $rs2)>;
def DIVUW : MType<OP_32, 5, (udiv_total $rs1, $rs2)>;
def REMW  : MType<OP_32, 6, (srem_total $rs1, $rs2)>;
def REMUW : MType<OP_32, 7, (urem_total $rs1, $rs2)>;
