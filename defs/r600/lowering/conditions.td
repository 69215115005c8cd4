// Comparisons and choices. A condition is a word of zeros or of ones.

def : WholeConditions;

multiclass Ordered<Type type, Instruction greater, Comparison test> {
  def : Pat<(test type:$a, $b), (greater $a, $b)>;
  if !not(test.commutative) then
    def : Pat<(!cast<Operation>(test.swapped) type:$a, $b), (greater $b, $a)>;
}
defm : Ordered<i32, SETE_INT, icmp_eq>;
defm : Ordered<i32, SETNE_INT, icmp_ne>;
defm : Ordered<i32, SETGT_INT, icmp_sgt>;
defm : Ordered<i32, SETGE_INT, icmp_sge>;
defm : Ordered<i32, SETGT_UINT, icmp_ugt>;
defm : Ordered<i32, SETGE_UINT, icmp_uge>;
defm : Ordered<f32, SETE_DX10, fcmp_oeq>;
defm : Ordered<f32, SETNE_DX10, fcmp_une>;
defm : Ordered<f32, SETGT_DX10, fcmp_ogt>;
defm : Ordered<f32, SETGE_DX10, fcmp_oge>;

// These are patterns, as the folder would undo such expansions.
defvar Differ = (OR_INT (SETGT_DX10 $a, $b), (SETGT_DX10 $b, $a));
def : Pat<(fcmp_one f32:$a, $b), Differ>;
def : Pat<(fcmp_ueq f32:$a, $b), (NOT_INT Differ)>;
def : Pat<(fcmp_ult f32:$a, $b), (NOT_INT (SETGE_DX10 $a, $b))>;
def : Pat<(fcmp_ule f32:$a, $b), (NOT_INT (SETGT_DX10 $a, $b))>;
def : Pat<(fcmp_ugt f32:$a, $b), (NOT_INT (SETGE_DX10 $b, $a))>;
def : Pat<(fcmp_uge f32:$a, $b), (NOT_INT (SETGT_DX10 $b, $a))>;
def : Pat<(fcmp_ord f32:$a, $b), (AND_INT (SETE_DX10 $a, $a), (SETE_DX10 $b, $b))>;
def : Pat<(fcmp_uno f32:$a, $b), (OR_INT (SETNE_DX10 $a, $a), (SETNE_DX10 $b, $b))>;

def : Pat<(and i1:$a, $b), (AND_INT $a, $b)>;
def : Pat<(or i1:$a, $b), (OR_INT $a, $b)>;
def : Pat<(xor i1:$a, $b), (XOR_INT $a, $b)>;

defm : ConditionExpansions;
foreach type = [i32, f32] in
  def : Pat<(select $c, type:$a, $b), (CNDE_INT $c, $b, $a)>;
def : Pat<(i32 (select $c, -1, 0)), (same $c)>;
