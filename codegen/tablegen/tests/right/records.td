// --- inheritance
class A { int x = 1; string s = "a"; }
class B : A { let x = 2; int y = !add(x, 1); }
class C : A { bit z = 1; }
def Diamond : B, C;
def Late : B { let x = 10; string s = "again"; }
// --- template arguments
class T<int a, int b = !add(a, 1), string c = NAME # b, bits<2> d = 1> {
  list<int> numbers = [a, b, d];
  string text = c;
}
def Defaults : T<1>;
def Named : T<1, d = 2, b = 7>;
class Heir<int n> : T<n, c = "heir">;
def Derived : Heir<4>;
// --- encodings
class Format<bits<4> opcode> {
  field bits<12> Inst;
  bits<3> rd;
  bit flag;
  let Inst{11...8} = opcode;
  let Inst{0, 2-3} = rd;
  let Inst{7} = flag;
  let Inst{6-5} = -1;
}
def Open : Format<9>;
def Fixed : Format<3> { let rd = 0b110; let flag = 1; }
let Inst<4, 1> = 0b10 in def Outer : Format<0>;
// --- fields that stay unresolved
def Lax { int unset; field int sum = !add(unset, 1); field int alias = unset; }
// --- forward declarations
class Node;
class Edge<Node n> { Node to = n; }
class Base { int id = 3; }
class Node : Base { list<Edge> edges = []; }
def Leaf : Node;
def Root : Node { let edges = [Edge<Leaf>]; Base base = Edge<Leaf>.to; }
// --- self reference
class Linked { Linked next = !cast<Linked>(NAME); bit exists = !exists<Linked>(NAME); }
def Loop : Linked { dag d = (Loop Loop); }
def : Linked;
// --- anonymous instances
class Pair<int a, int b = 0> { int sum = !add(a, b); }
class User<int n> { Pair same = Pair<n, 1>; int sum = Pair<n, b = n>.sum; }
def One : User<1> { Pair shared = Pair<1, 1>; }
def Two : User<2>;
// --- recursion
class Factorial<int n> { int value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.value)); }
def Five { int value = Factorial<5>.value; }
// --- instances of fields
class Box<int n> { int inside = n; }
class Boxed { int size = 1; Box box = Box<size>; }
def Big : Boxed { let size = 8; }
// --- types and variables
deftype Word = bits<4>;
deftype Words = list<Word>;
defvar base = 2;
class Scoped<Word w> { defvar base = !add(w, 1); Words both = [w, base]; }
def S : Scoped<base>;
// --- assertions that hold
class Even<int n> { int half = !div(n, 2); assert !eq(!mul(half, 2), n), NAME # " is odd"; }
def Four : Even<4>;
assert !eq(Four.half, 2), "top";
dump Four;
