// Inputs, parameters, loads and stores.

foreach input = [InputWorkitemId, InputWorkgroupId, InputWorkgroups, InputGridSize, InputWorkgroupSize] in
  foreach axis = 0...2 in {
    defvar name = "r600.read." # input.intrinsic # "." # !substr("xyz", axis, 1);
    defvar read = !subst(".", "_", name);
    def read : Operation<i32, []>, Intrinsic<name>;
    def : Pat<(!cast<Operation>(read)), (same ReservedRegisters<input.file, !add(!cast<int>(input.index), axis), 1>)>;
  }

// The address of the parameters. It is zero, so that of each argument is a constant.
def parameters : Operation<PointerType<7, 32>, []>;

class AccessPat<list<AddressSpace> among, int size, dag from, dag to, list<dag> conditions = [], bit signed = false>
    : Pat<from, to, conditions> {
  let spaces = !foreach(space, among, !cast<int>(space.number));
  let bytes = size;
  let extendsSign = signed;
  let absorbsShared = true;
}

// The word of the first window that holds a byte of the parameters. Its users read it from there.
def PARAMETER : Pseudo<(outs Gpr<i32>:$dst), (ins Count:$byte)>;

defvar InWindow = [(within $byte, 0, !sub(!mul(KC0.count, 4), 1))];
defvar FromParameters = (i32 (load (i32 constant:$byte)));
def : AccessPat<[AddressSpaceParameters], 4, FromParameters, (PARAMETER $byte), InWindow>;
foreach size = [1, 2] in
  foreach extract = [BFE_UINT, BFE_INT] in
    def : AccessPat<[AddressSpaceParameters], size, FromParameters,
                    (extract (PARAMETER $byte), (shl (and $byte, 3), 3), !mul(size, 8)), InWindow,
                    !eq(extract, BFE_INT)>;

multiclass Loads<list<AddressSpace> among, int size, int buffer, dag address, dag operands, list<dag> conditions> {
  defvar from = (Words<!div(size, 4)>.type !setdagop(address, load));
  defvar fetch = !setdagop(!con(operands, (? buffer)), !cast<Instruction>("VTX_READ_" # !mul(size, 8)));
  def : AccessPat<among, size, from, fetch, conditions>;
  if !lt(size, 4) then
    def : AccessPat<among, size, from, (BFE_INT fetch, 0, !mul(size, 8)), conditions, true>;
}
defvar GlobalSpaces = [AddressSpaceGlobal, AddressSpaceConstant];
foreach size = [1, 2, 4, 8, 16] in {
  defm : Loads<GlobalSpaces, size, FetchBuffer.GLOBAL, (? i32:$base), (? $base, 0), []>;
  defm : Loads<GlobalSpaces, size, FetchBuffer.GLOBAL, (? (add i32:$base, constant:$offset)), (? $base, $offset),
               [(within $offset, 0, 0x7fff)]>;
  if !le(size, 4) then
    defm : Loads<[AddressSpaceParameters], size, FetchBuffer.PARAMETERS, (? i32:$base), (? $base, 0), []>;
}

foreach words = [1, 2, 4] in
  def : AccessPat<[AddressSpaceGlobal], !mul(words, 4), (store i32:$address, Words<words>.type:$data),
                  (!cast<Instruction>("STORE_RAW_" # !mul(words, 32)) $data, (LSHR $address, 2))>;

// A shift counts only the low five bits of its amount.
foreach size = [1, 2] in {
  defvar mask = !sub(!shl(1, !mul(size, 8)), 1);
  defvar change = (v4i32 (build_vector (LSHL (AND_INT $data, mask), (LSHL $address, 3):$shift), (i32 0), (i32 0),
                                       (LSHL mask, $shift)));
  def : AccessPat<[AddressSpaceGlobal], size, (store i32:$address, i32:$data), (MSKOR change, (LSHR $address, 2))>;
}
