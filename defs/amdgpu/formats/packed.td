// VOP3P: packed arithmetic, mixed precision and matrices.

defvar Vop3p9 = [Fixed<31, 23, 0b110100111>, Op<22, 16>];
defvar Vop3p10 = [Fixed<31, 24, 0b11001100>, Op<23, 16>];

// OP_SEL_HI is in two places. An instruction that has no use for a bit of it sets the bit.
class HighSelect<int hi, int lo, int at, int assumed> : Mod<OP_SEL_HI, hi, lo, at> {
  let unwritten = assumed;
  let otherwise = !and(!srl(assumed, at), !sub(!shl(2, !sub(hi, lo)), 1));
}
class Selects<int assumed> {
  list<FormatItem> items = [Mod<OP_SEL, 13, 11>, HighSelect<60, 59, 0, assumed>, HighSelect<14, 14, 2, assumed>];
}
defvar PackedNegation = [Mod<NEG, 63, 61, 0, [Array<"neg_lo">]>, Mod<NEG_HI, 10, 8>];

class PackedFamily<list<FormatItem> modifiers, bit takesDpp> : Family<[
  FormFormats<E64, [
    Format<"VOP3P", 8, Between<GFX9, GFX10>, Vop3p9 # [Field<"vdst", 7, 0>] # Vop3Src0 # Vop3Sources # modifiers>,
    OpenFormat<"VOP3P", 8, Since<GFX10>, Vop3p10 # [Field<"vdst", 7, 0>] # Vop3Src0 # Vop3Sources # modifiers>]>] #
  !if(takesDpp, [
    FormFormats<E64_DPP, LongDpp<"VOP3P", Vop3p10 # [Field<"vdst", 7, 0>] # modifiers>.dpp, true>,
    FormFormats<E64_DPP8, LongDpp<"VOP3P", Vop3p10 # [Field<"vdst", 7, 0>] # modifiers>.dpp8, true>], [])>;

defvar PackedModifiers = Selects<7>.items # PackedNegation # [Bit<CLAMP, 15>];
def Vop3p : PackedFamily<PackedModifiers, false>;
def Vop3pWithDpp : PackedFamily<PackedModifiers, true>;
// Each source is one number, so it has its negation and absolute value written on it.
def Vop3pMixed : PackedFamily<Selects<0>.items # [Any<NEG, 63, 61>, Any<ABS, 10, 8>, Bit<CLAMP, 15>], true>;

// gfx12's sparse products pick a part of their index register.
def Vop3pSparse : PackedFamily<[Mod<INDEX_KEY, 12, 11>, Fixed<13, 13>, Fixed<14, 14, 1>, Fixed<60, 59, 3>] #
                               [Field<"index", 58, 50>] # PackedNegation # [Bit<CLAMP, 15>], false>;

// MFMA. On gfx908 the sums are in AGPRs; later one bit says which file they and the result are in.

def Agprs : OnlyRegisters<[AGPR]>;

class MfmaFamily<list<FormatItem> sources, list<FormatItem> sums, list<Spelling> broadcast = []> : OneForm<[
  Format<"VOP3P-MAI", 8, Between<GFX908, GFX90A>,
    Vop3p9 # sources # [Field<"vdst", 7, 0, Agprs>, Field<"src2", 58, 50, Agprs>, Fixed<15, 15>,
                        Mod<CBSZ, 10, 8>, Mod<ABID, 14, 11>, Mod<BLGP, 63, 61>]>,
  Format<"VOP3P-MAI", 8, Since<GFX90A>,
    Vop3p9 # sources # sums # [Field<"vdst", 7, 0>, AccBit<"vdst", 15>,
                               Mod<CBSZ, 10, 8>, Mod<ABID, 14, 11>, Mod<BLGP, 63, 61, 0, broadcast>]>], E64>;

defvar MfmaFactors = [Field<"src0", 40, 32>, AccBit<"src0", 59>, Field<"src1", 49, 41>, AccBit<"src1", 60>];
defvar MfmaSums = [Field<"src2", 58, 50>, AccBit<"src2", 15>];
def Mai : MfmaFamily<MfmaFactors, MfmaSums>;
// From gfx940 the f64 products have a negation for each source in place of BLGP.
def MaiNegating : MfmaFamily<MfmaFactors, MfmaSums, [Array<"neg">]>;
def MaiSparse : MfmaFamily<MfmaFactors # [Field<"index", 58, 50>], []>;

// The factors' format, which CBSZ and BLGP give, decides how many registers they take.
class SizedFactor<string name, int hi, int lo, Modifier by> : Field<name, hi, lo> {
  let growsWith = by;
  let growth = [0, 0, -2, -2, -4];
}
defvar SizedFactors = [SizedFactor<"src0", 40, 32, CBSZ>, AccBit<"src0", 59>,
                       SizedFactor<"src1", 49, 41, BLGP>, AccBit<"src1", 60>];
def MaiAnyFormat : MfmaFamily<SizedFactors, MfmaSums>;

// v_mfma_ld_scale_b32 and then a product, as one instruction.
def MaiScaled : OneForm<[Format<"VOP3PX2", 16, Since<GFX950>, [
  Fixed<31, 23, 0b110100111>, Fixed<22, 16, 0x2c>, Fixed<15, 13>, Fixed<10, 0>, Fixed<63, 61>, Fixed<58, 50>,
  Field<"scale0", 40, 32>, Field<"scale1", 49, 41>, Mod<SCALE_SEL, 12, 11>, Mod<SCALE_SEL_HI, 60, 59>,
  Fixed<95, 87, 0b110100111>, Op<86, 80>, Fixed<78, 75, 1>, Field<"vdst", 71, 64>, AccBit<"vdst", 79>,
  SizedFactor<"src0", 104, 96, CBSZ>, AccBit<"src0", 123>, SizedFactor<"src1", 113, 105, BLGP>, AccBit<"src1", 124>,
  Field<"src2", 122, 114>, AccBit<"src2", 79>, Mod<CBSZ, 74, 72>, Mod<BLGP, 127, 125>]>], E64>;
