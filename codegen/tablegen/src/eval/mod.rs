//! The evaluator.
//!
//! Each statement is read once. An expression becomes a value at once, folded as far as it can be;
//! classes, multiclasses and loops keep such partial values, and using one substitutes into them.
//!
//! | Module | Job |
//! |---|---|
//! | `statement`, `definition` | Statements, and the bodies of records |
//! | `expression`, `operator`, `scope` | Syntax to typed values |
//! | `expand`, `record` | Multiclasses and loops to records, inheritance, and completing a def |
//! | `rewrite`, `fold`, `convert` | Substitution, what operators compute, and conversions |
//! | `budget` | The limits on work and memory |
//! | `report` | Errors, and going on after one |

mod budget;
mod convert;
mod definition;
mod expand;
mod expression;
mod fold;
mod operator;
mod record;
mod report;
mod rewrite;
mod scope;
mod statement;

use rustc_hash::FxHashMap;

use self::expand::{Entry, Multiclass};
use self::report::{Report, Stop};
use self::rewrite::Binding;
use self::scope::Scopes;
use self::statement::{Defset, Let};
use crate::Error;
use crate::store::{Name, RecordId, Store, Ty, Val};
use crate::syntax::{KEYWORDS, Parser, Sources, Span};

type Result<T> = std::result::Result<T, Stop>;

/// Evaluates preprocessed text to records and notes for the user.
pub fn evaluate(sources: &Sources, text: &str) -> std::result::Result<(Store, Vec<String>), Error> {
    let mut evaluator = Evaluator::new(sources, text);
    evaluator.file();
    let Evaluator { store, report, .. } = evaluator;
    report.finish().map(|notes| (store, notes))
}

struct Evaluator<'s> {
    sources: &'s Sources,
    text: &'s str,
    parser: Parser<'s>,
    store: Store,
    report: Report,
    /// Interned in the order of `KEYWORDS`, before any other string.
    keywords: [Name; KEYWORDS.len()],
    /// `NAME`
    name_word: Name,

    scopes: Scopes,
    globals: FxHashMap<Name, Val>,
    type_aliases: FxHashMap<Name, Ty>,
    multiclass_names: FxHashMap<Name, usize>,
    multiclasses: Vec<Multiclass>,

    /// The record whose body is being read.
    record: Option<RecordId>,
    /// The multiclass whose body is being read.
    multiclass: Option<usize>,
    /// What the enclosing `foreach` and `if` statements have gathered so far.
    loop_bodies: Vec<Vec<Entry>>,
    lets: Vec<Let>,
    defsets: Vec<Defset>,
    /// The statement that is being evaluated, for errors that have no better place.
    statement: Span,

    /// The def that each `Class<...>` with known arguments stands for.
    instances: FxHashMap<Val, Val>,
    anonymous_names: u32,
    regexes: FxHashMap<Val, fold::Pattern>,

    /// The variables of all substitutions that are under way.
    bindings: Vec<Binding>,
    /// The operands of all sequences that are being built.
    operands: Vec<Val>,
    buffer: String,
    stamps: u32,
    /// Counts the times that a variable was met within its own value.
    cycles: u32,
    nesting: usize,
    rewrite_depth: usize,
    instance_depth: usize,
}

impl<'s> Evaluator<'s> {
    fn new(sources: &'s Sources, text: &'s str) -> Self {
        let mut store = Store::new();
        Evaluator {
            sources,
            text,
            parser: Parser::new(sources, text),
            keywords: KEYWORDS.map(|keyword| store.string(keyword)),
            name_word: store.string("NAME"),
            store,
            report: Report::default(),
            scopes: Scopes::default(),
            globals: FxHashMap::default(),
            type_aliases: FxHashMap::default(),
            multiclass_names: FxHashMap::default(),
            multiclasses: Vec::new(),
            record: None,
            multiclass: None,
            loop_bodies: Vec::new(),
            lets: Vec::new(),
            defsets: Vec::new(),
            statement: Span::at(0),
            instances: FxHashMap::default(),
            anonymous_names: 0,
            regexes: FxHashMap::default(),
            bindings: Vec::new(),
            operands: Vec::new(),
            buffer: String::new(),
            stamps: 0,
            cycles: 0,
            nesting: 0,
            rewrite_depth: 0,
            instance_depth: 0,
        }
    }

    fn source(&self, span: Span) -> &'s str {
        &self.text[span.range()]
    }
}
