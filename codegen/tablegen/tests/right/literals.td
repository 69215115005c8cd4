// --- numbers
def Numbers {
  int decimal = 42;
  int negative = -7;
  int signed = +3;
  int hex = 0xFFffFFffFFffFFff;
  int smallest = -9223372036854775808;
  int binary = 0b101;
  bit yes = true;
  int no = false;
}
// --- names that start with digits
def 8bit;
def 0x;
def Uses { dag both = (8bit 0x); }
// --- strings and code
def Text {
  string escapes = "tab\t newline\n quote\" apostrophe\' backslash\\";
  string adjacent = "one" /* gap */ "two"
                    "three";
  code block = [{ "not a string" // nor a comment }}] }];
  string mixed = "a" # [{b}];
  code plain = "still a string";
  string accents = "déjà";
}
// --- comments
/* outer /* nested */ still a comment */ def A; // def B;
def/**/C/**/{int/**/x/**/=/**/1;}
// --- bits
def Bits {
  bits<4> unset;
  bits<4> negative = -2;
  bits<4> joined = { 0b10, 1, ? };
  bits<0> none = {};
  bits<70> wide = 5;
  bits<3> some = 0xA5{7, 1...0};
  bits<4> reversed = negative{0-3};
  bit one = negative{3};
  bits<1> widened = one;
  int number = reversed;
  list<bits<2>> listed = [ {0, 1}, 2 ];
}
// --- lists
class A; class B : A; class C : A;
def b : B; def c : C;
def Lists {
  list<int> trailing = [1, 2, ];
  list<int> empty = [];
  list<A> common = [b, c];
  list<bit> converted = [1, 0];
  list<list<int>> nested = [[], [1], ?];
  int stated = !size([]<string>);
}
// --- slices
defvar letters = ["a", "b", "c", "d", "e"];
class Pick<int n, list<int> some> {
  string one = letters[n];
  list<string> single = letters[n,];
  list<string> range = letters[n...3];
  list<string> mixed = letters[4-2, some, 0];
}
def Picked : Pick<1, [3, 3]>;
// --- dags
def op;
def Dags {
  dag bare = (op);
  dag named = (op:$whole 1:$a, $b, ?:$c, "s", (op -1), [1]);
  dag unset = (? 1);
  dag cast = (!cast<string>(op) 1);
  dag listed = ([op, op] 1);
  dag block = (op [{c}]);
}
// --- paste
defvar global = "G";
def def_;
class Paste<int n, bits<2> b, list<int> l> {
  string local = "x" # n # b;
  string spelt = global # global;
  string record = def_ # "";
  string trailing = n #;
  list<int> lists = l # [n] # l;
}
def P#1#global : Paste<1, 2, [0]>;
def "Quoted name";
// --- preprocessor
#define ONE
#ifdef ONE
def Taken;
  #ifndef ONE // a comment
  def 'not even lexed
  #else
  def Inner;
  #endif
#else
#define TWO
#endif
/* lead */ #ifdef TWO
def Wrong;
#endif
def Split {
#ifdef ONE
  int x = 1;
#endif
}
