// The formats of LDS, buffer, flat, global and scratch instructions.

// LDS. An instruction has one offset of 16 bits, or two of 8.

defvar DsBody = [
  Fixed<31, 26, 0b110110>, Field<"vaddr", 39, 32>, Field<"vdata", 47, 40>, Field<"vdata1", 55, 48>,
  Field<"vdst", 63, 56>, Mod<OFFSET, 15, 0>, Mod<OFFSET0, 7, 0>, Mod<OFFSET1, 15, 8>];
// The global wave sync instructions have their data in the address's field.
defvar GwsBody = [Fixed<31, 26, 0b110110>, Field<"vdata", 39, 32>, Fixed<63, 40>, Mod<OFFSET, 15, 0>];

class DsFamily<list<FormatItem> body, list<string> data> : OneForm<[
  Format<"DS", 8, Before<GFX8>, body # [Op<25, 18>, Bit<GDS, 17>, Fixed<16, 16>]>,
  Format<"DS", 8, When<[GFX8], [GFX90A, GFX10]>, body # [Fixed<25, 25>, Op<24, 17>, Bit<GDS, 16>]>,
  Format<"DS", 8, Since<GFX90A>, body # !foreach(name, data, AccBit<name, 25>) # [Op<24, 17>, Bit<GDS, 16>]>,
  Format<"DS", 8, Since<GFX10>, body # [Op<25, 18>, Bit<GDS, 17>, Fixed<16, 16>]>]>;
def Ds : DsFamily<DsBody, ["vdst", "vdata", "vdata1"]>;
def DsGws : DsFamily<GwsBody, ["vdata"]>;

// Buffers.

// TFE asks for one more register, for the status.
class BufferResult<int hi, int lo> : Field<"vdst", hi, lo> {
  let growsWith = TFE;
  let growth = [0, 1];
}

class VgprAddress<int hi, int lo, int words> : Field<"vaddr", hi, lo, OnlyRegisters<[VGPR], words>>;

// The operands for one way of addressing, in two words and in gfx12's three.
class BufferOperands<bit index, bit offset, bit address> {
  defvar words = !add(index, offset, address, address);
  defvar told = !foreach(modifier, !if(index, [WITH_INDEX], []<Modifier>) # !if(offset, [WITH_OFFSET], []<Modifier>) #
                                   !if(address, [WITH_ADDRESS], []<Modifier>), Understood<modifier, 1>);
  defvar off = Absent<"vaddr", "off">;
  int mode = !add(index, index, offset);
  list<FormatItem> narrow = told # !if(words, [VgprAddress<39, 32, words>], [off, Fixed<39, 32>]) # [
    BufferResult<47, 40>, Field<"vdata", 47, 40>, Field<"srsrc", 52, 48, at = 2>, Field<"soffset", 63, 56>,
    Mod<OFFSET, 11, 0>];
  list<FormatItem> wide = told # !if(words, [VgprAddress<71, 64, words>], [off, Fixed<71, 64>]) # [
    Fixed<31, 26, 0b110001>, Fixed<25, 23>, Fixed<13, 8>, Field<"soffset", 6, 0>, BufferResult<39, 32>,
    Field<"vdata", 39, 32>, Fixed<40, 40>, Field<"srsrc", 49, 41>, Fixed<63, 62, mode>, Fixed<95, 95>,
    Mod<OFFSET, 94, 72>, Mod<TH, 54, 52>, Mod<SCOPE, 51, 50>, Bit<NV, 7>, Bit<TFE, 22>];
}

class BufferFormats<bit index, bit offset, bit address> {
  defvar operands = BufferOperands<index, offset, address>;
  defvar mode = operands.mode;
  defvar body = operands.narrow # [Fixed<31, 26, 0b111000>];
  defvar early = body # [Fixed<13, 12, mode>, Op<24, 18>, Fixed<53, 53>];
  defvar gfx8 = early # [Fixed<25, 25>, Fixed<54, 54>];
  defvar acc = [AccBit<"vdst", 55>, AccBit<"vdata", 55>];

  list<Format> gfx6 = [Format<"MUBUF", 8, Before<GFX8>, early # [
    Fixed<25, 25>, Fixed<17, 17>, Fixed<15, 15, address>, Bit<GLC, 14>, Bit<SLC, 54>, Bit<LDS, 16>, Bit<TFE, 55>]>];
  list<Format> all = gfx6 # [
    Format<"MUBUF", 8, When<[GFX8], [GFX90A, GFX10]>,
           gfx8 # [Fixed<15, 15>, Bit<GLC, 14>, Bit<SLC, 17>, Bit<LDS, 16>, Bit<TFE, 55>]>,
    Format<"MUBUF", 8, Between<GFX90A, GFX940>,
           gfx8 # acc # [Bit<GLC, 14>, Bit<SLC, 17>, Bit<SYSTEM_COHERENT, 15>, Bit<LDS, 16>]>,
    Format<"MUBUF", 8, Since<GFX940>,
           gfx8 # acc # [Bit<GLC, 14, "sc0">, Bit<SLC, 17, "nt">, Bit<SYSTEM_COHERENT, 15, "sc1">, Bit<LDS, 16>]>,
    Format<"MUBUF", 8, Between<GFX10, GFX11>, early # [
      Op<25, 25, 7>, Fixed<17, 17>, Bit<GLC, 14>, Bit<SLC, 54>, Bit<DLC, 15>, Bit<LDS, 16>, Bit<TFE, 55>]>,
    Format<"MUBUF", 8, Between<GFX11, GFX12>, body # [
      Op<25, 18>, Fixed<17, 15>, Fixed<55, 54, mode>, Bit<GLC, 14>, Bit<SLC, 12>, Bit<DLC, 13>, Bit<TFE, 53>]>,
    Format<"VBUFFER", 12, Since<GFX12>, operands.wide # [Op<21, 14>, Fixed<61, 55, 1>]>];
}

def Mubuf : Family<[
  FormFormats<FormOffset, BufferFormats<false, false, false>.all>,
  FormFormats<FormOffen, BufferFormats<false, true, false>.all>,
  FormFormats<FormIdxen, BufferFormats<true, false, false>.all>,
  FormFormats<FormBothen, BufferFormats<true, true, false>.all>,
  FormFormats<FormAddr64, BufferFormats<false, false, true>.gfx6>]>;
// Those that have no address.
def MubufPlain : OneForm<BufferFormats<false, false, false>.all>;

// Typed buffers, whose instructions say what format the data has.
class TypedFormats<bit index, bit offset, bit address> {
  defvar operands = BufferOperands<index, offset, address>;
  defvar body = [Fixed<31, 26, 0b111010>, Any<FORMAT, 25, 19>] # operands.narrow;
  defvar early = body # [Fixed<13, 12, operands.mode>];
  defvar cdna = early # [Op<18, 15>, AccBit<"vdst", 55>, AccBit<"vdata", 55>];
  defvar policy = [Bit<GLC, 14>, Bit<SLC, 54>];

  list<Format> gfx6 = [
    Format<"MTBUF", 8, Before<GFX8>, early # [Op<18, 16>, Fixed<15, 15, address>, Fixed<53, 53>, Fixed<55, 55>] # policy>];
  list<Format> all = gfx6 # [
    Format<"MTBUF", 8, When<[GFX8], [GFX90A, GFX10]>, early # [Op<18, 15>, Fixed<53, 53>, Fixed<55, 55>] # policy>,
    Format<"MTBUF", 8, Between<GFX90A, GFX940>, cdna # policy # [Bit<SYSTEM_COHERENT, 53>]>,
    Format<"MTBUF", 8, Since<GFX940>, cdna # [Bit<GLC, 14, "sc0">, Bit<SLC, 54, "nt">, Bit<SYSTEM_COHERENT, 53, "sc1">]>,
    Format<"MTBUF", 8, Between<GFX10, GFX11>,
           early # [Op<18, 16>, Op<53, 53, 3>, Fixed<55, 55>] # policy # [Bit<DLC, 15>]>,
    Format<"MTBUF", 8, Between<GFX11, GFX12>,
           body # [Op<18, 15>, Fixed<53, 53>, Fixed<55, 54, operands.mode>, Bit<GLC, 14>, Bit<SLC, 12>, Bit<DLC, 13>]>,
    Format<"VBUFFER", 12, Since<GFX12>, [Any<FORMAT, 61, 55>, Fixed<21, 18, 0b1000>, Op<17, 14>] # operands.wide>];
}

def Mtbuf : Family<[
  FormFormats<FormOffset, TypedFormats<false, false, false>.all>,
  FormFormats<FormOffen, TypedFormats<false, true, false>.all>,
  FormFormats<FormIdxen, TypedFormats<true, false, false>.all>,
  FormFormats<FormBothen, TypedFormats<true, true, false>.all>,
  FormFormats<FormAddr64, TypedFormats<false, false, true>.gfx6>]>;

// buffer_store_lds_dword is written with `lds` before its cache policy.
class FromLds<When where, list<FormatItem> policy> : Format<"MUBUF", 8, where, [
  Fixed<31, 26, 0b111000>, Fixed<25, 25>, Op<24, 18>, Unused<15, 15>, Fixed<13, 12>, Fixed<47, 32>, Fixed<55, 53>,
  Field<"srsrc", 52, 48, at = 2>, Field<"soffset", 63, 56>, Mod<OFFSET, 11, 0>, Bit<LDS, 16>] # policy>;
def MubufFromLds : OneForm<[
  FromLds<Before<GFX90A>, [Bit<GLC, 14>, Bit<SLC, 17>]>,
  FromLds<Between<GFX90A, GFX940>, [Bit<GLC, 14>, Bit<SLC, 17>, Bit<SYSTEM_COHERENT, 15>]>,
  FromLds<Since<GFX940>, [Bit<GLC, 14, "sc0">, Bit<SLC, 17, "nt">, Bit<SYSTEM_COHERENT, 15, "sc1">]>]>;

// Flat, global and scratch.

class FlatOffset<int hi, int lo, bit negative> : Mod<OFFSET, hi, lo> {
  let signed = negative;
}

defvar FlatBody = [Fixed<31, 26, 0b110111>, Fixed<25, 25>, Op<24, 18>, Field<"vdata", 47, 40>, Field<"vdst", 63, 56>];

// The formats for one segment (0 is flat, 1 scratch and 2 global), with addresses of so many words in each file.
class FlatFormats<int segment, int vectorWords, int scalarWords> {
  defvar negative = !ne(segment, 0);
  defvar scratch = !eq(segment, 1);
  defvar noVaddr = Absent<"vaddr", "off">;
  defvar noSaddr = Absent<"saddr", "off">;
  defvar sgprs = OnlyRegisters<!listremove(AddressFiles, [NullFile]) # !if(scratch, [M0File], []<RegisterFile>), scalarWords>;
  defvar vaddr = !if(vectorWords, [VgprAddress<39, 32, vectorWords>], [noVaddr, Fixed<39, 32>]);
  // What stands for no scalar address is 127, or the null register's code where there is one.
  defvar saddr9 = !if(scalarWords, [Field<"saddr", 54, 48, sgprs>], [noSaddr, Fixed<54, 48, !if(segment, 127, 0)>]);
  defvar saddr10 = !if(scalarWords, saddr9, [noSaddr, Fixed<54, 48, !if(vectorWords, 125, !if(scratch, 127, 125))>]);
  defvar saddr11 = !if(scalarWords, saddr9, [noSaddr, Fixed<54, 48, 124>]);
  defvar hasVaddr = !and(scratch, !ne(vectorWords, 0));

  defvar gfx9Body = [Fixed<31, 26, 0b110111>, Op<24, 18>, Field<"vdata", 47, 40>, Field<"vdst", 63, 56>,
                     Fixed<15, 14, segment>, Unused<12, 12>, FlatOffset<!if(negative, 12, 11), 0, negative>] #
                    vaddr # saddr9;
  defvar acc = [AccBit<"vdst", 55>, AccBit<"vdata", 55>];

  list<Format> gfx7 = [Format<"FLAT", 8, Between<GFX7, GFX9>,
    FlatBody # vaddr # [Fixed<15, 0>, Fixed<55, 48>, Bit<GLC, 16>, Bit<SLC, 17>]>];
  list<Format> gfx9 = [
    Format<"FLAT", 8, When<[GFX9], [GFX90A, GFX10]>,
           gfx9Body # [Fixed<25, 25>, Fixed<55, 55>, Bit<GLC, 16>, Bit<SLC, 17>, Bit<LDS, 13>]>,
    Format<"FLAT", 8, Between<GFX90A, GFX940>,
           gfx9Body # acc # [Bit<GLC, 16>, Bit<SLC, 17>, Bit<SYSTEM_COHERENT, 25>, Bit<LDS, 13>]>];
  list<Format> gfx940 = [Format<"FLAT", 8, Since<GFX940>, gfx9Body # acc # [
    Fixed<13, 13, hasVaddr>, Bit<GLC, 16, "sc0">, Bit<SLC, 17, "nt">, Bit<SYSTEM_COHERENT, 25, "sc1">]>];
  list<Format> gfx10 = [Format<"FLAT", 8, !if(!or(vectorWords, scalarWords, !not(scratch)), Between<GFX10, GFX11>,
                                              Between<GFX10_3, GFX11>),
    FlatBody # vaddr # saddr10 # [
      Fixed<15, 14, segment>, Fixed<55, 55>, Unused<11, 11>, FlatOffset<!if(negative, 11, 10), 0, negative>,
      Bit<GLC, 16>, Bit<SLC, 17>, Bit<DLC, 12>, Bit<LDS, 13>]>];
  list<Format> gfx11 = [
    Format<"FLAT", 8, Between<GFX11, GFX12>, FlatBody # vaddr # saddr11 # [
      Fixed<17, 16, segment>, Fixed<55, 55, hasVaddr>, Unused<12, 12>, FlatOffset<!if(negative, 12, 11), 0, negative>,
      Bit<GLC, 14>, Bit<SLC, 15>, Bit<DLC, 13>]>,
    Format<"VFLAT", 12, Since<GFX12>,
      !if(vectorWords, [VgprAddress<71, 64, vectorWords>], [noVaddr, Fixed<71, 64>]) #
      !if(scalarWords, [Field<"saddr", 6, 0, sgprs>], [noSaddr, Fixed<6, 0, 124>]) # [
      Fixed<31, 26, 0b111011>, Fixed<25, 24, segment>, Fixed<23, 22>, Op<21, 14>, Fixed<13, 8>, Field<"vdst", 39, 32>,
      Fixed<47, 40>, Fixed<49, 49, hasVaddr>, Field<"vdata", 62, 55>, Fixed<63, 63>, FlatOffset<95, 72, true>,
      Bit<SCALE_OFFSET, 48>, Mod<TH, 54, 52>, Mod<SCOPE, 51, 50>, Bit<NV, 7>]>];
  list<Format> all = gfx9 # gfx940 # gfx10 # gfx11;
}

def Flat : OneForm<FlatFormats<0, 2, 0>.gfx7 # FlatFormats<0, 2, 0>.all, FormVaddr>;
def Global : Family<[FormFormats<FormVaddr, FlatFormats<2, 2, 0>.all>, FormFormats<FormSaddr, FlatFormats<2, 1, 2>.all>]>;
def Scratch : Family<[
  FormFormats<FormVaddr, FlatFormats<1, 1, 0>.all>,
  FormFormats<FormSaddr, FlatFormats<1, 0, 1>.all>,
  FormFormats<FormBoth, FlatFormats<1, 1, 1>.gfx940 # FlatFormats<1, 1, 1>.gfx11>,
  FormFormats<FormOffset, FlatFormats<1, 0, 0>.gfx940 # FlatFormats<1, 0, 0>.gfx10 # FlatFormats<1, 0, 0>.gfx11>]>;
// Those that have no vector address.
def GlobalByLane : Family<[
  FormFormats<FormOffset, FlatFormats<2, 0, 0>.all>, FormFormats<FormSaddr, FlatFormats<2, 0, 2>.all>]>;
def GlobalPlain : OneForm<FlatFormats<2, 0, 0>.gfx11>;
