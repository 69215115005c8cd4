// --- missing semicolon
def A {
  int x = 1
  int y = 2;
}
// --- missing body
def A : B
// --- semicolon after a body
class A { };
// --- misspelt keyword
clas A;
// --- unclosed body
def A {
  int x;
// --- unclosed block
foreach i = [1] in {
  def A#i;
// --- stray brace
def A; }
// --- stray else
else def A;
// --- missing value
def A { int x = ; }
// --- missing field name
def A { int = 1; }
// --- missing comma in a list
def A { list<int> l = [1 2]; }
// --- unclosed dag
def op; def A { dag d = (op 1; }
// --- trailing comma in a dag
def op; def A { dag d = (op 1,); }
// --- dag name with no dollar
def op; def A { dag d = (op 1:x); }
// --- unclosed arguments
class A<int x>; def B : A<1;
// --- empty parameters
class A<>;
// --- missing in
let x = 1 def A;
// --- missing then
if 1 def A;
// --- missing equals
defvar x 1;
// --- let with braces at the top
class A { bits<2> b; } let b{0} = 1 in def B : A;
// --- defm with no multiclass
defm A;
// --- assert with no message
assert 1;
// --- cond with no colon
def A { int x = !cond(1, 2); }
// --- operator with no parentheses
def A { int x = !not 1; }
// --- reserved word as a name
class dag;
// --- reserved word as a value
def A { int x = in; }
// --- two dots
foreach i = 0..3 in def A#i;
// --- head with no body
foreach i = [1] in
// --- two syntax errors
def A { int x }
def B;
def C : { }
