//! The library as a backend sees it.

use opsmith_tablegen::{Bit, Dag, Error, FromRecord, Kind, Loader, Record, Records, Value};

const TEXT: &str = r#"class Unit<int n> { int issueWidth = n; }
def ALU : Unit<2>;
def ins;
class Instruction<bits<2> opcode> {
  bits<2> rd;
  bit flag;
  bits<6> Inst = { opcode, rd, flag, ? };
  bits<64> mask = -1;
  int latency = 300;
  string comment = ?;
  list<Unit> units = [ALU, Unit<4>];
  dag operands = (ins:$all ALU:$a, $b, 7);
}
multiclass Forms {
  def _r : Instruction<1>;
}
multiclass Family {
  defm _a : Forms;
}
defm ADD : Family;
def NOP : Instruction<0>;
"#;

fn load(text: &str) -> Records {
    Loader::new().file("isa.td", text).load("isa.td").unwrap()
}

fn messages(error: Error) -> Vec<String> {
    error.messages().map(String::from).collect()
}

#[test]
fn defs_come_in_order_of_definition() {
    let records = load(TEXT);
    assert_eq!(records.defs().map(Record::name).collect::<Vec<_>>(), ["ALU", "ins", "anonymous_0", "ADD_a_r", "NOP"]);
    assert_eq!(records.defs_of("Unit").map(Record::is_anonymous).collect::<Vec<_>>(), [false, true]);
    assert_eq!(records.defs_of("Missing").count(), 0);
    assert_eq!(records.def("Unit"), None);
    let nop = records.def("NOP").unwrap();
    assert!(nop.is_a("Instruction") && !nop.is_a("Unit"));
    assert_eq!(nop.fields().map(|(name, _)| name).take(3).collect::<Vec<_>>(), ["rd", "flag", "Inst"]);
}

#[test]
fn fields_read_as_rust_types() -> Result<(), Error> {
    let records = load(TEXT);
    let add = records.def("ADD_a_r").unwrap();
    assert_eq!(add.get::<u16>("latency")?, 300);
    assert_eq!(add.get::<u64>("mask")?, u64::MAX);
    assert_eq!(add.get::<Option<&str>>("comment")?, None);
    assert_eq!(add.get::<Option<u8>>("rd")?, None);
    let field = |name, index| Bit::Field { name, index };
    let encoding = [Bit::Unset, field("flag", 0), field("rd", 0), field("rd", 1), Bit::One, Bit::Zero];
    assert_eq!(add.get::<Vec<Bit>>("Inst")?, encoding);

    let operands: Dag = add.get("operands")?;
    assert_eq!((operands.operator().to::<Record>()?.name(), operands.name()), ("ins", Some("all")));
    let arguments: Vec<_> = operands.args().map(|(name, value)| (name, value.kind())).collect();
    let alu = Kind::Record(records.def("ALU").unwrap());
    assert_eq!(arguments, [(Some("a"), alu), (Some("b"), Kind::Unset), (None, Kind::Int(7))]);
    assert_eq!(add.get::<Value>("operands")?, records.def("NOP").unwrap().get("operands")?);
    Ok(())
}

#[test]
fn a_wrong_read_points_at_the_chain_of_defms() {
    let records = load(TEXT);
    let add = records.def("ADD_a_r").unwrap();
    assert_eq!(
        add.location().chain().map(|at| at.to_string()).collect::<Vec<_>>(),
        ["isa.td:20", "isa.td:18", "isa.td:15"]
    );
    let error =
        add.get::<u8>("latency").unwrap_err().with_label(records.def("NOP").unwrap(), "as here").with_help("use u16");
    let expected = "\
error: field `latency` of `ADD_a_r`: expected an integer from 0 to 255, found `300`
  --> isa.td:20:6
   |
20 | defm ADD : Family;
   |      ^^^
21 | def NOP : Instruction<0>;
   |     --- as here
   |
  ::: isa.td:18:8
   |
18 |   defm _a : Forms;
   |        -- through this defm
   |
  ::: isa.td:15:7
   |
15 |   def _r : Instruction<1>;
   |       -- made from this def
   |
   = help: use u16";
    assert_eq!(error.to_string(), expected);
    assert!(add.get::<u8>("latancy").unwrap_err().to_string().contains("did you mean `latency`?"));
    assert!(add.get::<i64>("mask").is_err() && add.get::<u8>("Inst").is_err() && add.get::<bool>("latency").is_err());
}

#[derive(FromRecord, Debug, PartialEq)]
#[record(class = "Unit")]
struct Unit<T> {
    issue_width: T,
}

#[derive(FromRecord)]
struct Instruction<'a> {
    #[record(name)]
    name: String,
    #[record(itself)]
    record: Record<'a>,
    #[record(rename = "Inst")]
    encoding: Vec<Bit<'a>>,
    units: Vec<Unit<u8>>,
    #[record(default)]
    comment: &'a str,
    #[record(default)]
    not_declared: u32,
}

#[test]
fn structs_are_derived() {
    let records = load(TEXT);
    let [add, nop] = &records.all::<Instruction>("Instruction").unwrap()[..] else { panic!("two instructions") };
    assert_eq!((add.name.as_str(), nop.record.name(), nop.encoding.len()), ("ADD_a_r", "NOP", 6));
    assert_eq!(add.units, [Unit { issue_width: 2 }, Unit { issue_width: 4 }]);
    assert_eq!((add.comment, add.not_declared), ("", 0));

    let errors = messages(records.all::<Unit<u8>>("Instruction").unwrap_err());
    assert_eq!(errors, ["`ADD_a_r` is not a `Unit`", "`NOP` is not a `Unit`"]);
    assert_eq!(messages(records.all::<Record>("Units").unwrap_err()), ["there is no class `Units`"]);
}

#[test]
fn includes_come_from_disk_and_from_memory() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("disk.td");
    std::fs::write(&path, "// café\r\n#ifdef WANTED\r\ndef Disk { list<int> l = [ include \"items.td\" ]; }\r\n#endif")
        .unwrap();
    let loader =
        Loader::new().include_dir(folder.path()).file("main.td", "include \"disk.td\"").file("items.td", "1, 2");
    assert_eq!(loader.load("main.td").unwrap().defs().len(), 0);
    let records = loader.define("WANTED").load("main.td").unwrap();
    let disk = records.def("Disk").unwrap();
    assert_eq!(disk.get::<Vec<i8>>("l").unwrap(), [1, 2]);
    assert_eq!((disk.location().file(), disk.location().line()), (path.as_path(), 3));
    assert_eq!(records.files().collect::<Vec<_>>(), [path]);
    assert_eq!(records.notes().count(), 0);
}

#[test]
fn notes_hold_dumps_and_warnings() {
    let first_lines =
        |text| load(text).notes().map(|note| note.lines().next().unwrap().to_string()).collect::<Vec<_>>();
    assert_eq!(first_lines("foreach i = [1, 2] in dump \"i is \" # i;"), ["note: i is 1", "note: i is 2"]);
    let twice = "multiclass M { def x; } foreach i = [1, 2] in defm : M;";
    assert_eq!(first_lines(twice), ["warning: `anonymous_0x` is already defined"]);
}

#[test]
fn long_strings_that_share_their_start_stay_apart() {
    let records = load(
        r#"defvar long = !foldl("", !range(2000), all, n, all # n);
           def A { string a = long # "a"; string b = long # "b"; bit same = !eq(a, long # "a"); }"#,
    );
    let (def, long) = (records.def("A").unwrap(), (0..2000).map(|n| n.to_string()).collect::<String>());
    assert_eq!(def.get::<String>("a").unwrap(), long.clone() + "a");
    assert_eq!(def.get::<String>("b").unwrap(), long + "b");
    assert!(def.get::<bool>("same").unwrap());
}

#[test]
fn json_has_every_kind_of_value() {
    let records = load(
        "class C; def op;\nmulticlass M { def x : C { int u; field int v = u; field int w = !not(u);
        bits<1> b; bits<2> e = {b, 1}; dag d = (op:$o \"\\n\":$a); } }\ndefm A : M;",
    );
    let mut text = Vec::new();
    records.write_json(&mut text).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let op = serde_json::json!({"def": "op", "kind": "def", "printable": "op"});
    let expected = serde_json::json!({
        "!anonymous": false, "!fields": ["v", "w"], "!locs": ["isa.td:2", "isa.td:4"], "!name": "Ax", "!superclasses": ["C"],
        "u": null,
        "v": {"kind": "var", "printable": "u", "var": "u"},
        "w": {"kind": "complex", "printable": "!not(u)"},
        "b": [null],
        "e": [1, {"index": 0, "kind": "varbit", "printable": "b{0}", "var": "b"}],
        "d": {"args": [["\n", "a"]], "kind": "dag", "name": "o", "operator": op, "printable": "(op:$o \"\n\":$a)"},
    });
    assert_eq!(json["Ax"], expected);
    assert_eq!(json["!instanceof"], serde_json::json!({"C": ["Ax"]}));
}

#[test]
fn records_and_errors_can_cross_threads() {
    let records = load(TEXT);
    let read = || records.def("ALU").unwrap().get::<u8>("missing");
    assert!(std::thread::scope(|scope| scope.spawn(read).join().unwrap()).is_err());
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "#ifndef G // café\n#define G\ndef A {\n  code c = [{one\ntwo}];\n}\n#endif\n";
    for saved in [text.replace('\n', "\r\n"), format!("\u{feff}{text}"), text.replace(' ', "\t"), text.trim().into()] {
        assert_eq!(load(&saved).to_string(), load(text).to_string());
    }
    let latin = Loader::new().file("a.td", b"def A;\n// caf\xe9").load("a.td").unwrap_err();
    assert_eq!(latin.to_string(), "error: cannot read `a.td`: line 2 is not UTF-8; save the file as UTF-8");
}
