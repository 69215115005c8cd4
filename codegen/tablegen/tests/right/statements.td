// --- let
class A { int x = 0; int y = 0; }
let x = 1, y = 2 in {
  def Outer : A;
  let x = 3 in def Inner : A { let y = 4; }
  class B : A;
}
def After : B;
// --- foreach
class N<int n> { int value = n; }
foreach i = [1, 2] in foreach j = 0...1 in def A#i#j : N<!mul(i, j)>;
foreach i = {3-2, 7} in { defvar twice = !add(i, i); def B#i : N<twice>; def : N<i>; }
foreach i = []<int> in def Never#i;
// --- if
class N<int n> { int value = n; }
foreach i = 0-2 in
  if !eq(i, 0) then def Zero : N<i>;
  else if !eq(i, 1) then { def One : N<i>; }
  else def Many : N<i>;
if !exists<N>("One") then def Found; else def Lost;
if !exists<N>("Two") then def FoundToo;
// --- defset
class A; class B : A;
defset list<A> All = {
  def a : A;
  defset list<B> Some = { foreach i = [1, 2] in def b#i : B; }
}
def Sets { list<A> all = All; list<A> some = Some; }
// --- multiclass
class I<string s> { string text = s; int size = 0; }
multiclass Forms<string m, int n = 1> {
  def _r : I<m>;
  let size = n in def _i : I<m # "i">;
  def pre_#NAME : I<NAME>;
  def "" : I<!cast<I>(NAME # "_r").text>;
}
multiclass Both<string m> { defm _a : Forms<m>; defm _b : Forms<m, n = 2>; }
multiclass More<string m> : Forms<m, 3> { def _x : I<"x">; }
multiclass Same : More<"same">;
class Tag<int t> { int tag = t; }
defm ADD : Both<"add">;
let size = 9 in defm SUB : More<"sub">, Both<"s">, Tag<1>;
defm S : Same;
// --- loops in a multiclass
class N<int n> { int value = n; }
multiclass Each<list<int> l, bit extra> {
  foreach i = l in def _#i : N<i>;
  if extra then def _extra : N<0>;
  assert !not(!empty(l)), "empty";
}
multiclass Outer<int n> { defm _in : Each<!range(n), !gt(n, 1)>; }
foreach n = [1, 2] in defm X#n : Outer<n>;
// --- anonymous defs
class N<int n> { int value = n; string name = NAME; }
multiclass M<int n> { def : N<n>; def _named : N<n>; }
defm : M<1>;
defm A : M<2>;
multiclass Wrap { defm : M<3>; }
defm W : Wrap;
// --- arguments of a base multiclass keep their type
class Flag<bit b> { bit flag = b; }
multiclass Base<bit b> { def "" { Flag flag = Flag<b>; } }
multiclass Heir : Base<1>;
defm A : Base<1>;
defm B : Heir;
