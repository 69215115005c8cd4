// --- too few operands
def A { int x = !add(1); }
// --- too many operands
def A { int x = !sub(3, 2, 1); }
// --- string operand of add
def A { int x = !add(1, "2"); }
// --- result of the wrong type
def A { string s = !add(1, 2); }
// --- comparing unlike things
def A { bit b = !eq(1, "1"); }
// --- ordering records
def a; def A { bit b = !lt(a, a); }
// --- arms of different types
def A { int x = !if(1, 2, "3"); }
// --- size of an int
def A { int x = !size(1); }
// --- head of an empty list
def A { int x = !head([]<int>); }
// --- cast with no type
def A { int x = !cast(1); }
// --- cast to code
def A { string x = !cast<code>("a"); }
// --- exists of a record
class C; def c : C; def A { bit b = !exists<C>(c); }
// --- foldl that changes type
def A { int x = !foldl(0, [1], a, b, "s"); }
// --- filter over a dag
def op; def A { dag d = !filter(x, (op 1), 1); }
// --- division by zero
class Ratio<int n> { int x = !div(8, n); }
def A : Ratio<0>;
// --- division that overflows
def A { int x = !div(-9223372036854775808, -1); }
// --- shift too far
def A { int x = !shl(1, 64); }
// --- logarithm of zero
def A { int x = !logtwo(0); }
// --- range with no step
def A { list<int> l = !range(0, 4, 0); }
// --- negative splat
def A { list<int> l = !listsplat(1, -1); }
// --- substring past the end
def A { string s = !substr("abc", 4); }
// --- substring of negative length
def A { string s = !substr("abc", 1, -1); }
// --- find past the end
def A { int x = !find("abc", "a", 4); }
// --- bad regular expression
def A { bit b = !match("a", "(a"); }
// --- index past the end
defvar l = [1, 2]; def A { int x = l[2]; }
// --- no true condition
class C<int n> { int x = !cond(!eq(n, 1): 1); }
def A : C<2>;
// --- dags of different operators
def a; def b; def A { dag d = !con((a 1), (b 2)); }
// --- dag argument past the end
def op; def A { int x = !getdagarg<int>((op 1), 1); }
// --- unknown dag argument
def op; def A { dag d = !setdagarg((op 1:$a), "b", 2); }
// --- dag of unequal lists
def op; def A { dag d = !dag(op, [1, 2], ["a"]); }
// --- dag operator of the wrong class
class C; def op; def A { C c = !getdagop<C>((op)); }
// --- cast to the wrong class
class C; def x;
def A { C c = !cast<C>("x"); }
// --- field set to itself
def A { int x = 1; let x = x; }
// --- fields that depend on each other
def A { int x; int y = !add(x, 1); let x = y; }
// --- use of an unset field
class C { int x; int y = !add(x, 1); }
def A : C;
// --- own field through own name
class C { int x = 1; } def A : C { int y = A.x; }
// --- failed assertion
class Even<int n> { assert !eq(!and(n, 1), 0), NAME # " is odd"; }
def Three : Even<3>;
// --- assertion at the top
assert !lt(2, 1), "two is not less than one";
// --- assertion of a string
assert "yes", "message";
// --- condition that is unset
if ? then def A;
// --- dump of a number
dump 1;
// --- chain of instantiations
class Ratio<int n> { int x = !div(8, n); }
multiclass Inner<int n> {
  def _r { int x = Ratio<n>.x; }
}

multiclass Outer<int n> {
  defm _a : Inner<!sub(n, 1)>;
}


foreach i = [2, 1] in
  defm A#i : Outer<i>;
// --- independent errors
class C { int x; }
def A : C { let x = "a"; let y = 1; }
def B : D;
def E : C;
// --- errors that only follow are not reported
class C { itn x; }
def A : C;
def B { C c = A; }
multiclass M { def a : C; }
defm X : M;
