// Constants and operand classes.

defvar SmallIntegers = [InlineIntegers<0, 1, 65, 128>, InlineIntegers<-1, -1, 16, 193>];

// Codes 240 to 247 are 0.5, 1, 2 and 4 with both signs, and 248 is 1/(2 pi).
class SmallFloats<list<int> positive, int sign, int inverseTurn, string inverseTurnText = "0.15915494"> {
  defvar texts = ["0.5", "1.0", "2.0", "4.0"];
  list<InlineFloat> all = !listflatten(!foreach(index, !range(4), [
      InlineFloat<texts[index], positive[index], !add(240, index, index)>,
      InlineFloat<"-" # texts[index], !or(positive[index], !shl(1, sign)), !add(241, index, index)>])) #
    [InlineFloat<inverseTurnText, inverseTurn, 248, Since<GFX8>>];
}
defvar HalfFloats = SmallFloats<[0x3800, 0x3c00, 0x4000, 0x4400], 15, 0x3118>.all;
defvar BrainFloats = SmallFloats<[0x3f00, 0x3f80, 0x4000, 0x4080], 15, 0x3e22>.all;
defvar SingleFloats = SmallFloats<[0x3f000000, 0x3f800000, 0x40000000, 0x40800000], 31, 0x3e22f983>.all;
defvar DoubleFloats = SmallFloats<[0x3fe0000000000000, 0x3ff0000000000000, 0x4000000000000000, 0x4010000000000000],
                                  63, 0x3fc45f306dc9c882, "0.15915494309189532">.all;

class GcnConstants<list<Type> of, int size, Type realsAs, list<InlineFloat> reals>
    : Constants<of, size, realsAs, SmallIntegers, reals, 255>;

// A packed operand's inline constant is one word, not two copies. A matrix's is each element.
def WordConstants : GcnConstants<[i32, f32, v2i16, v2f32, v2i32, v4i32, v8i32, v16i32, v32i32,
                                  v4f32, v8f32, v16f32, v32f32, v8i16, v16i16], 32, f32, SingleFloats>;
let readsWords = true in {
  def ShortConstants : GcnConstants<[i16], 16, f32, SingleFloats>;
  def HalfInWordConstants : GcnConstants<[], 32, f16, HalfFloats>;
}
def HalfConstants : GcnConstants<[f16], 16, f16, HalfFloats>;
def BrainConstants : GcnConstants<[bf16], 16, bf16, BrainFloats>;
def HalfPairConstants : GcnConstants<[v2f16, v8f16, v16f16], 32, f16, HalfFloats>;
def BrainPairConstants : GcnConstants<[v2bf16, v8bf16, v16bf16], 32, bf16, BrainFloats>;
def LongConstants : GcnConstants<[i64, i1], 64, f64, DoubleFloats>;
let widening = SignExtended in
  def SignedLongConstants : GcnConstants<[], 64, f64, DoubleFloats>;
let widening = InHighBits in
  def DoubleConstants : GcnConstants<[f64, v4f64], 64, f64, DoubleFloats>;

// An i64 whose literal is sign-extended. It stands for i64 in the lists of types that instructions give.
def SignedI64 : Type<64>;

// The type of so many words.
class Words<int count> {
  Type type = !cond(!eq(count, 1): i32, !eq(count, 2): i64, true: !cast<Type>("v" # count # "i32"));
}
foreach length = [5, 6] in
  def "v" # length # "i32" : VectorType<length, i32>;

defvar AddressFiles = [SGPR, VccFile, TTMP, SpecialFile, NullFile];
defvar WritableFiles = AddressFiles # [M0File, ExecFile];
defvar ScalarFiles = WritableFiles # [ApertureFile, StatusFile];

// A register, and nothing else.
class SReg<Type of> : RegisterOperand<of, WritableFiles>;
class SRegSrc<Type of> : RegisterOperand<of, ScalarFiles>;
class VReg<Type of> : RegisterOperand<of, [VGPR]>;
class AReg<Type of> : RegisterOperand<of, [AGPR]>;
// What goes to or from memory. Only gfx90a and its heirs have the bit that says AGPR.
class VData<Type of> : RegisterOperand<of, [VGPR, AGPR]>;
class SData<Type of> : RegisterOperand<of, AddressFiles>;

class Tied<OperandClass like, string result> : RegisterOperand<like.type, like.files> {
  let wideWaveSize = like.wideWaveSize;
  let tiedTo = result;
}
class EarlyClobber<OperandClass like> : RegisterOperand<like.type, like.files> {
  let earlyClobber = true;
}

def LaneMask : SReg<i1>;
def LaneMaskSrc : SRegSrc<i1>;
let maskedByExec = true in
  def ActiveLaneMask : SReg<i1>;

// A register or a constant.
class SourceOperand<Type of, list<RegisterFile> among, bit literal = true>
    : RegisterOperand<!if(!eq(of, SignedI64), i64, of), among> {
  let takesInline = true;
  let takesLiteral = literal;
  let constants = !if(!eq(of, SignedI64), SignedLongConstants, ?);
}
class SSrc<Type of> : SourceOperand<of, ScalarFiles>;
let constants = HalfInWordConstants in
  def ScalarHalf : SSrc<f16>;
// The same without the literal.
class SInline<Type of> : SourceOperand<of, ScalarFiles, false>;

defvar FloatTypes = [f16, bf16, f32, f64, v2f16, v2bf16, v2f32];
class IsFloat<Type of> {
  bit value = !not(!empty(!filter(type, FloatTypes, !eq(type, of))));
}

class VSrc<Type of, bit float = IsFloat<of>.value>
    : SourceOperand<of, [VGPR] # ScalarFiles # !if(!le(of.width, 32), [LdsDirectFile], [])> {
  let modifiers = !if(float, [NEG, ABS], [SEXT]);
}
// An instruction with a carry has no bits for absolute values.
class NegatedSrc<Type of> : VSrc<of> {
  let modifiers = [NEG];
}
class ModifiedScalar<Type of> : SSrc<of> {
  let modifiers = [NEG, ABS];
}
// What a lane is read from, and what M0 is added to.
def LaneSource : RegisterOperand<i32, [VGPR, LdsDirectFile]>;
let modifiers = [SEXT] in
  def VectorIndexed : VReg<i32>;

// A constant that is always in the literal word.
class LiteralOperand<Type of> : OperandClass<of> {
  let takesLiteral = true;
  let spellings = [Hex<>];
}

// Sixteen bits of the instruction.
class Imm16<Spelling way, bit extendsSign = false> : Immediate<i32, [way]> {
  let wraps = true;
  let signed = extendsSign;
}
def SignedImm : Imm16<Hex<>, true>;
def HexImm : Imm16<Hex<>>;
def SmallImm : Imm16<Spelling<AsEither>>;
let optional = true in
  def OptionalImm : Imm16<Decimal<>>;
// In words, from the next instruction.
let takesLabel = true, origin = 4, step = 4 in
  def BranchTarget : Imm16<Decimal<>, true>;

// A scalar load's offset: bytes, or a register.
let takesImmediate = true, spellings = [Hex<>], omissible = Everywhere in
  def ScalarOffset : SRegSrc<i32>;
