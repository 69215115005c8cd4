// --- unterminated string
def A { string s = "open; }
// --- unknown escape
def A { string s = "a\qb"; }
// --- unterminated code
def A { code c = [{ return 1; }; }
// --- unterminated comment
def A; /* one /* two */
// --- single quotes
def A { string s = 'a'; }
// --- infix operator
def A { int x = 2 * 3; }
// --- number too large
def A { int x = 18446744073709551616; }
// --- negative number too large
def A { int x = -9223372036854775809; }
// --- missing include
include "nowhere.td"
// --- include with no name
include nowhere
// --- ifdef with no endif
#ifdef A
def A;
// --- endif with no ifdef
#endif
// --- else with no ifdef
#else
// --- two elses
#ifdef A
#else
#else
#endif
// --- ifdef with no name
#ifdef
#endif
// --- text after a directive
#define A 1
// --- unknown directive
#include "other.td"
// --- letter outside ASCII
def Zoë;
// --- no-break space
def A;
