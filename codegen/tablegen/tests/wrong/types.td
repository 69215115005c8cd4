// --- string for an int
def A { int x = "one"; }
// --- list for an int
def A { int x = [1]; }
// --- wrong class
class A; class B; def b : B; def C { A a = b; }
// --- bits of another width
def A { bits<4> b = 0b101; }
// --- number too wide for its bits
def A { bits<2> b = 5; }
// --- two for a bit
def A { bit b = 2; }
// --- field declared again with another type
class A { int x = 1; } class B { string x = "s"; } def C : A, B;
// --- mixed list
def A { list<int> l = [1, "two"]; }
// --- list of the wrong class
class A; class B; def a : A; def b : B; def C { list<A> l = [a, b]; }
// --- list with no type
defvar l = [];
// --- string in bits
def A { bits<2> b = {1, "0"}; }
// --- bit past the end
def A { bits<4> b; bit c = b{4}; }
// --- bits of a string
def A { string s; bit c = s{0}; }
// --- negative bit
def A { bits<4> b; bit c = b{-1}; }
// --- bit set twice
def A { bits<4> b; let b{1, 1} = 0; }
// --- bits set in an int
def A { int x; let x{0} = 1; }
// --- bit range of another width
def A { bits<4> b; let b{1-0} = 0b101; }
// --- index of an int
def A { int x = 1; int y = x[0]; }
// --- string as an index
defvar l = [1]; def A { int x = l["a"]; }
// --- bits with no width
def A { bits b; }
// --- list with no element type
def A { list l; }
// --- alias of a class
class C; deftype T = C;
// --- defset of an int
defset int S = { }
// --- def of another class in a defset
class A; defset list<A> S = { def x; }
// --- number as a name
def 1;
// --- number as a dag operator
def A { dag d = (1 2); }
// --- unset pasted
def A { string s = ? # "a"; }
// --- foreach over a string
foreach c = "abc" in def A#c;
