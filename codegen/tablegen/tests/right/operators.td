// --- arithmetic
class Math<int a, int b> {
  list<int> basic = [!add(a, b, 1), !sub(a, b), !mul(a, b, 2), !div(a, b)];
  list<int> logic = [!and(a, b, 7), !or(a, b, 8), !xor(a, b, 1), !not(a)];
  list<int> shifts = [!shl(a, b), !sra(a, b), !srl(a, b), !logtwo(b)];
  int wraps = !add(0x7fffffffffffffff, b);
}
def M : Math<-13, 2>;
// --- short circuits
class Guarded<int n> {
  int conjunction = !and(n, !div(1, n));
  int disjunction = !or(!sub(n, 1), !div(1, n));
  int choice = !if(n, !div(1, n), 9);
}
def G : Guarded<0>;
// --- comparisons
class R; def a : R; def b : R;
class Compare<int n, string s, R r> {
  list<bit> numbers = [!eq(n, 0b11), !ne(n, 3), !lt(n, 4), !le(n, 2), !gt(n, -1), !ge(n, 3)];
  list<bit> strings = [!eq(s, [{b}]), !lt(s, "ab"), !ge(s, "B")];
  list<bit> records = [!eq(r, a), !ne(r, b)];
}
def C : Compare<3, "b", a>;
// --- cond
class Sign<int n> {
  string word = !cond(!lt(n, 0): "minus", !eq(n, 0): ?, true: "plus",);
  bits<2> coded = !cond(n: 0b01, true: 2);
}
def Minus : Sign<-1>; def Zero : Sign<0>;
// --- strings
class Strings<string s> {
  string joined = !strconcat(s, "-", s);
  list<string> cases = [!tolower(s), !toupper(s)];
  list<string> parts = [!substr(s, 2), !substr(s, 1, 2), !substr(s, 6, 9)];
  list<int> found = [!find(s, "a"), !find(s, "a", 2), !find(s, "z"), !size(s), !empty(s)];
  string replaced = !subst("an", "AN", s);
  list<string> interleaved = [!interleave([s, s], ", "), !interleave([1, 0b10], s), !interleave([]<int>, s)];
}
def S : Strings<"Banana">;
// --- regular expressions
def Matches {
  list<bit> plain = [!match("abc", "b"), !match("abc", "^b"), !match("abc", "^(a|x)b+c?$")];
  list<bit> classes = [!match("a1", "[[:alpha:]][0-9]{1,2}"), !match("]", "[]]"), !match("a", "[^a-]")];
  list<bit> backslashes = [!match("d", "\\d"), !match("\\", "[\\]"), !match("a.b", "a\\.b"), !match("a{", "a{")];
  bit newline = !match("a\nb", "a.b");
  list<bit> prefixes = [!match("ac", "ab?c"), !match("a", "ab*"), !match("a", "ab{0,1}"), !match("x", "ab|x"),
                        !match("xab", "^ab"), !match("xab", "ab$"), !match("a", "ab+")];
}
// --- lists
class Lists<list<int> l> {
  int head = !head(l);
  list<int> tail = !tail(l);
  list<int> joined = !listconcat(l, [], l);
  list<int> removed = !listremove(l, [2, 9]);
  list<int> flat = !listflatten([l, [0], l]);
  list<int> already = !listflatten(l);
  list<list<int>> splat = !listsplat(l, 2);
  list<list<int>> ranges = [!range(l), !range(2), !range(2, 5), !range(9, 0, -4), !range(3, 1)];
}
def L : Lists<[1, 2, 3, 2]>;
// --- iteration
class Iterate<list<int> l, int k> {
  list<string> mapped = !foreach(x, l, "n" # !mul(x, k));
  list<list<int>> nested = !foreach(x, l, !foreach(y, l, !add(x, y)));
  list<int> kept = !filter(x, l, !gt(x, k));
  int sum = !foldl(0, l, total, x, !add(total, x, k));
}
def I : Iterate<[1, 2, 3], 1>;
// --- iteration over a dag
def a; def b; def op;
def Mapped { dag d = !foreach(x, (a:$n a:$p, (op a, b)), !subst(a, b, x)); }
// --- dags
class Op; def op : Op; def other : Op;
class Dags<dag d> {
  dag joined = !con(d, (op:$late 3), (? 4));
  list<dag> made = [!dag(op, [1, 2], ["a", ?]), !dag(op, ?, ["a"]), !dag(op, [1], ?)];
  Op operator = !getdagop<Op>(d);
  dag again = (!getdagop(d) 0);
  list<int> arguments = [!getdagarg<int>(d, 0), !getdagarg<int>(d, "y"), !size(d), !empty(d)];
  list<string> names = [!getdagname(d, 0), !getdagname(d, 2), !getdagopname(d)];
  list<dag> edited = [!setdagop(d, other), !setdagopname(d, "z"), !setdagarg(d, "x", 9), !setdagname(d, 1, ?)];
}
def D : Dags<(op:$o 1:$x, "s":$y, 3)>;
// --- casts and tests
class A; class B : A { int n = 5; }
def b : B; def a : A;
class Probe<A r, string name, int maybe> {
  list<bit> kinds = [!isa<B>(r), !isa<A>(r), !isa<int>(name), !isa<bit>(maybe)];
  list<bit> known = [!exists<B>(name), !exists<B>("a"), !exists<A>("nothing"), !initialized(maybe)];
  int through = !cast<B>(name).n;
  list<string> strings = [!cast<string>(r), !cast<string>(0b11), !repr([r]), !repr(r)];
  int number = !cast<int>(0b11);
}
def P : Probe<b, "b", 1>;
def Unset { bit set = !initialized(?); }
// --- instances
class Reg;
def R10 : Reg; def R9 : Reg; def F0 : Reg;
defvar early = !instances<Reg>();
class All { list<Reg> now = !instances<Reg>("^R"); }
def R1 : Reg;
def Every : All { list<Reg> before = early; }
