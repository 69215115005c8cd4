// --- too many arguments
class A<int x>; def B : A<1, 2>;
// --- missing argument
class A<int x, int y>; def B : A<1>;
// --- unset default
class A<int x = ?>; def B : A;
// --- argument of the wrong type
class A<int x>; def B : A<"s">;
// --- default of the wrong type
class A<int x = "s">;
// --- unknown named argument
class A<int size = 0>; def B : A<sice = 1>;
// --- argument given twice
class A<int x, int y = 0>; def B : A<1, x = 2>;
// --- positional after named
class A<int x, int y>; def B : A<x = 1, 2>;
// --- unset named argument
class A<int x>; def B : A<x = ?>;
// --- missing multiclass argument
multiclass M<int x> { def a; } defm A : M;
// --- inherited twice
class A; def B : A, A;
// --- empty multiclass
multiclass M { }
// --- class in a multiclass
multiclass M { class A; def a; }
// --- class in a loop
foreach i = [1] in class A;
// --- defset in a multiclass
class A; multiclass M { defset list<A> S = { } }
// --- multiclass after a class
class C; multiclass M { def a; } multiclass N { def b; } defm A : M, C, N;
// --- range that is not known
multiclass M<int n> { foreach i = 0...n in def a#i; }
