//! Runaway descriptions end in a clear error, and deep ones that are within the limits load, print and drop.

use opsmith_tablegen::{Error, Loader, Records};

fn load(text: &str) -> Result<Records, Error> {
    Loader::new().file("main.td", text).load("main.td")
}

#[track_caller]
fn check(text: &str, expected: &str) {
    let error = load(text).map(drop).unwrap_err();
    assert_eq!(error.messages().next(), Some(expected));
    assert!(error.to_string().lines().count() < 100);
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + middle + &close.repeat(depth)
}

#[test]
fn includes_that_never_end() {
    let loader = Loader::new().file("a.td", "include \"b.td\"").file("b.td", "\ninclude \"a.td\"");
    let report = loader.load("a.td").unwrap_err().to_string();
    assert!(report.contains("`a.td` includes itself") && report.contains("included from a.td:1"), "{report}");

    let chain = |count: usize, text: fn(usize) -> String| {
        let loader = (0..count).fold(Loader::new(), |loader, n| loader.file(n.to_string(), text(n + 1)));
        loader.file(count.to_string(), "").load("0").unwrap_err().messages().collect::<String>()
    };
    assert_eq!(chain(300, |next| format!("include \"{next}\"")), "includes are nested more than 200 deep");
    assert_eq!(chain(40, |next| format!("include \"{next}\" ").repeat(2)), "there are more than 100000 includes");
}

#[test]
fn a_guarded_file_may_include_itself() {
    assert_eq!(load("#ifndef G\n#define G\ninclude \"main.td\"\ndef A;\n#endif").unwrap().defs().len(), 1);
}

#[test]
fn recursion_that_never_ends() {
    let class = |body: &str| format!("class F<int n> {{ int x = {body}; }} def A {{ int x = F<0>.x; }}");
    let declared = |body: &str| class(&format!("0; let x = {body}"));
    let instances = "class instances are nested more than 5000 deep";
    check(&declared("F<!add(n, 1)>.x"), instances);
    check(&declared("F<n>.x"), instances);
    check(&declared("!add(F<!add(n, 1)>.x, F<!add(n, 2)>.x)"), instances);
    let deep = "evaluation is nested more than 50000 deep";
    check(&declared(&nest("!add(1, ", "F<!add(n, 1)>.x", ")", 100)), deep);
    let loops: String = (0..20).map(|depth| format!("!head(!foreach(v{depth}, [n], ")).collect();
    check(&declared(&format!("{loops}F<!add(v19, 1)>.x{}", "))".repeat(20))), instances);
    check("class A; class B : A; class A : B;", "`A` cannot derive from itself");
}

#[test]
fn deep_recursion_that_ends() {
    let text = "class Sum<int n> { int x = !if(n, !add(n, Sum<!sub(n, 1)>.x), 0); } def A { int x = Sum<4000>.x; }";
    assert_eq!(load(text).unwrap().def("A").unwrap().get::<u32>("x").unwrap(), 4000 * 4001 / 2);
}

#[test]
fn too_many_elements() {
    let elements = "this has more than 1048576 elements";
    check("defvar l = !range(0x7fffffffffffffff);", elements);
    check("defvar l = !range(-9223372036854775808, 0x7fffffffffffffff);", elements);
    check("defvar l = !listsplat(0, 1000000000000);", elements);
    check("defvar l = [1]; defvar m = l[0...0x7fffffffffffffff];", elements);
    check("foreach i = 0...4000000000 in def A#i;", elements);
    check("defvar l = !foldl([1], !range(64), all, _, all # all);", elements);
    check("def A { bits<4000000000> b; }", "the width of `bits` must be from 0 to 65536");
    check("def A { bits<65536> b; bit c = {b, b}{0}; }", "131072 bits are more than the limit of 65536");
    check(
        r#"defvar s = !foldl("s", !range(64), all, _, all # all);"#,
        "this string is longer than the limit of 67108864 bytes",
    );
}

#[test]
fn too_many_records() {
    check(
        "multiclass M { foreach i = 0...2999 in foreach j = 0...2999 in def; }",
        "there are more than 4194304 records",
    );
}

#[test]
fn too_much_work() {
    for text in [
        "foreach i = 0...99999 in foreach j = 0...99999 in {} def Later;",
        "defvar l = !range(99999); defvar m = !foreach(i, l, !size(!filter(j, l, !eq(i, j))));",
        "defvar l = !listsplat(!range(1000), 1000); foreach i = 0...99999 in def { list<list<int>> all = l; }",
    ] {
        let error = load(text).map(drop).unwrap_err();
        let messages: Vec<_> = error.messages().collect();
        assert!(matches!(messages[..], [only] if only.starts_with("evaluation takes more than")), "{messages:?}");
    }
    check("def op; defvar d = !foldl((op), !range(64), d, _, (op d, d));", "this value has more than 16777216 parts");
    check(&format!("defvar l = [{}];", "1,".repeat(2 << 20)), "this statement is longer than the limit of 2 MiB");
}

#[test]
fn too_much_nesting() {
    let brackets = "brackets are nested more than 1000 deep";
    check(&format!("defvar x = {};", nest("[", "1", "]", 100_000)), brackets);
    check(&format!("def A {{ {} x; }}", nest("list<", "int", ">", 100_000)), brackets);
    check(&("if 1 then ".repeat(100_000) + "def A;"), "statements are nested more than 1000 deep");
    check(&format!("defvar x = {}1;", "1 # ".repeat(100_000)), "there are more than 1000 pastes in a row");
    check("def op; defvar d = !foldl((op), !range(9999), d, _, (op d));", "this value is nested more than 2000 deep");
    let heirs: String = (0..3000).map(|n| format!("class C{} : C{n};", n + 1)).collect();
    check(&format!("class C0; {heirs}"), "`C2001` has more than 2000 superclasses");
}

#[test]
fn deep_values_need_little_of_the_callers_stack() {
    let text = format!(
        "def op; def A {{ dag deep = !foldl((op), !range(1900), d, _, (op d)); int n = {}; }}",
        nest("!not(", "1", ")", 990)
    );
    let work = move || {
        let records = load(&text).unwrap();
        let mut json = Vec::new();
        records.write_json(&mut json).unwrap();
        assert!(json.starts_with(b"{\"!instanceof\""));
        assert!(records.to_string().contains(&nest("(op ", "(op)", ")", 1900)));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn errors_stop_at_twenty() {
    let text: String = (0..50).map(|n| format!("def A{n} : Missing;\n")).collect();
    let error = load(&text).unwrap_err();
    assert_eq!(error.messages().len(), 20);
    assert!(error.to_string().ends_with("stopped after 20 errors"));
}
