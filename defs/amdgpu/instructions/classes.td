// What the instructions of each unit have in common.

def IsSALU : InstructionFlag<"It runs on the scalar ALU, as branches and waits do.">;
def IsVALU : InstructionFlag<"It runs on the vector ALU or the matrix cores.">;
def IsSMEM : InstructionFlag<"It goes through the scalar cache.">;
def IsVMEM : InstructionFlag<"It is a buffer instruction.">;
def IsFLAT : InstructionFlag<"Its address may be in any aperture.">;
def IsGLOBAL : InstructionFlag<"It is a GLOBAL instruction.">;
def IsSCRATCH : InstructionFlag<"It is a SCRATCH instruction.">;
def IsLDS : InstructionFlag<"It is a DS instruction. With the feature lds-requires-m0, it reads M0.">;
def IsAtomic : InstructionFlag<"It reads and writes memory in one step.">;
def IsTrans : InstructionFlag<"It runs on the transcendental unit.">;
def IsDot : InstructionFlag<"It is a dot product.">;
def IsMFMA : InstructionFlag<"It is a matrix product of CDNA.">;
def IsWMMA : InstructionFlag<"It is a matrix product of RDNA.">;
def IgnoresExec : InstructionFlag<"It does the same whichever lanes are active, even none.">;
def HasMixedSources : InstructionFlag<"OP_SEL_HI says which of its f32 sources are given as f16.">;
def HasOneScalarSource : InstructionFlag<"It reads one scalar at most, even where others may read two.">;
def HasFreeLaneSelect : InstructionFlag<"M0 as its second source does not use the constant bus.">;
def HasEvenData : InstructionFlag<"Its one register must be even, where tuples of VGPRs must be.">;
def HasReversedSources : InstructionFlag<"The hardware swaps its sources, so the first cannot be lds_direct.">;

class GcnInstruction<dag written, dag read, Family kind, list<Entry> entries> : Instruction<written, read> {
  let family = kind;
  let encodings = entries;
}

// In the lists of types below the result's comes first, and the last stands for all that are left out.
class Nth<list<Type> types, int index> {
  Type type = types[!if(!lt(index, !size(types)), index, !sub(!size(types), 1))];
}
// The same for a result, which has no literal to extend.
class ResultType<list<Type> types> {
  Type type = !if(!eq(types[0], SignedI64), i64, types[0]);
}

// The scalar ALU.

class SALU<dag written, dag read, Family kind, list<Entry> entries, list<dag> steps = []>
    : GcnInstruction<written, read, kind, entries> {
  let flags = [IsSALU, IgnoresExec];
  let meaning = steps;
}

class ScalarShape<list<Type> types, int sources> {
  dag results = (outs SReg<ResultType<types>.type>:$sdst);
  dag inputs = !dag(ins, !foreach(index, !range(sources), SSrc<Nth<types, !add(index, 1)>.type>),
                    !foreach(index, !range(sources), Sources[index]));
}

class SOP1<list<Type> types, dag value, list<Entry> entries, list<dag> more = []>
    : SALU<ScalarShape<types, 1>.results, ScalarShape<types, 1>.inputs, Sop1, entries, [(set $sdst, value)] # more>;
class SOP2<list<Type> types, dag value, list<Entry> entries, list<dag> more = []>
    : SALU<ScalarShape<types, 2>.results, ScalarShape<types, 2>.inputs, Sop2, entries, [(set $sdst, value)] # more>;

// These also set SCC if the result is not zero.
defvar SetsNonzero = [(set SCC, (icmp_ne $sdst, 0))];
class SOP1Z<list<Type> types, dag value, list<Entry> entries> : SOP1<types, value, entries, SetsNonzero>;
class SOP2Z<list<Type> types, dag value, list<Entry> entries> : SOP2<types, value, entries, SetsNonzero>;
// And these set it as they say.
class SOP2C<list<Type> types, dag value, dag flag, list<Entry> entries>
    : SOP2<types, value, entries, [(set SCC, flag)]>;

class SOPC<list<Type> types, dag test, list<Entry> entries>
    : SALU<(outs), (ins SSrc<types[0]>:$src0, SSrc<Nth<types, 1>.type>:$src1), Sopc, entries, [(set SCC, test)]>;

// The vector ALU.

class VALU<dag written, dag read, Family kind, list<Entry> entries, list<dag> steps = []>
    : GcnInstruction<written, read, kind, entries> {
  let flags = [IsVALU];
  let uses = [EXEC];
  let meaning = steps;
}

defvar Clamps = [Option<CLAMP>];
// Before gfx8 only a float can be clamped.
defvar LaterClamps = [Option<CLAMP, Since<GFX8>>];
defvar SelectsHalves = [Option<OP_SEL, Since<GFX9>>];

class VectorShape<list<Type> types, int sources> {
  defvar floatResult = IsFloat<types[0]>.value;
  defvar floatSource = IsFloat<Nth<types, 1>.type>.value;
  dag results = (outs VReg<ResultType<types>.type>:$vdst);
  dag inputs = !dag(ins, !foreach(index, !range(sources), VSrc<Nth<types, !add(index, 1)>.type>),
                    !foreach(index, !range(sources), Sources[index]));
  list<Option> options =
      !cond(floatResult: Clamps, floatSource: LaterClamps, true: []<Option>) #
      !if(floatResult, [Option<OMOD>], []<Option>) #
      !if(floatSource, [Option<SEXT>], []<Option>) #
      !if(!empty(!filter(type, types, !eq(type.width, 16))), []<Option>, SelectsHalves) #
      !if(!and(!eq(types[0], i16), !eq(!size(types), 1)), !cond(!eq(sources, 3): Clamps, !eq(sources, 2): [Option<CLAMP, Between<GFX10, GFX11>>],
                                   true: []<Option>), []<Option>);
}

// The modifiers that it takes follow from its types. `extraOptions` adds to them.
class VOP<VectorShape shape, Family kind, dag value, list<Entry> entries, dag moreResults = (outs),
          dag moreInputs = (ins), list<dag> more = []>
    : VALU<!con(shape.results, moreResults), !con(shape.inputs, moreInputs), kind, entries,
           [(set $vdst, value)] # more> {
  list<Option> extraOptions = [];
  let options = shape.options # extraOptions;
}

class VOP1<list<Type> types, dag value, list<Entry> entries> : VOP<VectorShape<types, 1>, Vop1, value, entries>;
class VOP2<list<Type> types, dag value, list<Entry> entries> : VOP<VectorShape<types, 2>, Vop2, value, entries>;
// VOP3 with two sources, and with three.
class VOP3x2<list<Type> types, dag value, list<Entry> entries> : VOP<VectorShape<types, 2>, Vop3, value, entries>;
class VOP3<list<Type> types, dag value, list<Entry> entries> : VOP<VectorShape<types, 3>, Vop3, value, entries>;

// The result's register is also the third source.
class VOP2Mac<list<Type> types, dag value, list<Entry> entries>
    : VOP<VectorShape<types, 2>, Vop2, value, entries, (outs), (ins Tied<VReg<types[0]>, "vdst">:$src2)>;

// A mix-in for an integer instruction that saturates under CLAMP.
class Saturates<dag value> : Saturating<value> {
  list<Option> extraOptions = LaterClamps;
}
// A mix-in for an instruction that can be half of a VOPD.
class Pairs<int number, string name, Family as = Dual, list<Entry> later = []> {
  list<list<Entry>> moreEncodings = [[From<GFX11, number, "v_dual_" # name, as>] # later];
}
// A mix-in for another mnemonic that is read.
class Alias<string name> {
  list<string> aliases = [name];
}
class Reversed {
  list<InstructionFlag> flags = [IsVALU, HasReversedSources];
}
