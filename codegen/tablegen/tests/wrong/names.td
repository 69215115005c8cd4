// --- unknown class
class Register; def R0 : Regster;
// --- unknown multiclass
multiclass Forms { def a; } defm A : Form;
// --- def of a multiclass
multiclass M { def a; } def A : M;
// --- defm of a class
class C; defm A : C;
// --- inheriting from a def
def A; def B : A;
// --- unknown type
def A { strng s; }
// --- unknown variable
class A<int width> { int x = widht; }
// --- class as a value
class C; def A { C c = C; }
// --- NAME in a def
def A { string s = NAME; }
// --- unknown field in a let
class A { int size; } def B : A { let sise = 1; }
// --- unknown field in an outer let
class A { int size; } let Size = 1 in def B : A;
// --- unknown member
def A { int size = 1; } def B { int x = A.siz; }
// --- member of an int
def A { int x = 1; int y = x.z; }
// --- unknown operator
def A { string s = !strconcatt("a", "b"); }
// --- unknown def in a cast
class C; def Alpha : C; def B { C c = !cast<C>("Alpa"); }
// --- def defined twice
def A;
def A;
// --- def defined twice through a multiclass
multiclass M { def _r; }
def A_r;
defm A : M;
// --- def defined twice in a loop
foreach i = [1, 2] in
  def A;
// --- class defined twice
class A { int x; }
class A;
// --- multiclass defined twice
multiclass M { def a; }
multiclass M { def b; }
// --- global defined twice
defvar x = 1; defvar x = 2;
// --- global named as a def
def A; defvar A = 1;
// --- local defined twice
def A { defvar x = 1; defvar x = 2; }
// --- local named as a field
def A { int x; defvar x = 2; }
// --- field named as a local
def A { defvar x = 2; int x; }
// --- field called NAME
def A { string NAME; }
// --- parameter declared twice
class A<int x, int x>;
// --- type defined twice
deftype T = int; deftype T = bit;
// --- class named as a type
deftype T = int; class T;
// --- operator variable named as a field
def A { int x; list<int> l = !foreach(x, [1], x); }
// --- local used outside its block
if 1 then { defvar x = 1; } def A { int y = x; }
