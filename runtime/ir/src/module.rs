//! A module: its functions and global variables, and what the text says about them.

use crate::{Error, Extension, Function, Op, Symbol, TrapClass, Type, Value};

/// Who else may define or see a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Linkage {
    /// `external`, the default.
    #[default]
    External,
    /// `weak`, `linkonce`, `common` and their kin: another definition may win.
    Weak,
    /// `internal`: a local symbol.
    Internal,
    /// `private`: not even that.
    Private,
}

/// An ELF visibility.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
#[allow(missing_docs)]
pub enum Visibility {
    #[default]
    Default,
    Hidden,
    Protected,
}

/// The attributes of a function: words such as `noinline`, and `"key"="value"` pairs.
#[derive(Clone, Default, Debug)]
pub struct Attributes {
    text: String,
    /// Where each key ends in `text`, and where its value does.
    ends: Vec<(u32, u32)>,
}

impl Attributes {
    /// The value of an attribute, which is empty if it has none.
    pub fn get(&self, key: &str) -> Option<&str> {
        let mut start = 0;
        self.ends.iter().map(|&(middle, end)| (middle as usize, end as usize)).find_map(|(middle, end)| {
            let start = std::mem::replace(&mut start, end);
            (middle - start == key.len() && self.text[start..middle] == *key).then(|| &self.text[middle..end])
        })
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.ends.iter().scan(0, |start, &(key, value)| {
            let (key, value) = (key as usize, value as usize);
            Some((&self.text[std::mem::replace(start, value)..key], &self.text[key..value]))
        })
    }

    pub(crate) fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..])
    }

    pub(crate) fn append(&mut self, more: &Attributes) {
        let shift = self.text.len() as u32;
        self.text.push_str(&more.text);
        self.ends.extend(more.ends.iter().map(|&(key, value)| (key + shift, value + shift)));
    }

    /// Adds an attribute.
    pub fn push(&mut self, key: &str, value: &str) {
        self.text.push_str(key);
        self.ends.push((self.text.len() as u32, (self.text.len() + value.len()) as u32));
        self.text.push_str(value);
    }
}

/// An operand of a metadata node.
#[derive(Clone, PartialEq, Debug)]
pub enum Datum {
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// A string.
    Text(Box<str>),
    /// Anything else, such as another node.
    Other,
}

/// A parameter as the source declares it.
#[derive(Clone, Debug)]
pub struct Param {
    /// Its name, which is empty if it has only a number.
    pub name: Box<str>,
    /// Its type, or `None` for an aggregate.
    pub ty: Option<Type>,
    /// How many operands of a call it takes: 1, or the number of an aggregate's members.
    pub members: u32,
    /// The size that it takes in memory. With `byref` or `byval`, that of what it points to.
    pub bytes: u32,
    /// The alignment that goes with `bytes`.
    pub align: u32,
    /// The `align` attribute of a pointer.
    pub pointee_align: Option<u32>,
    /// How many bytes behind a pointer can always be loaded.
    pub dereferenceable: u64,
    /// `zeroext` or `signext`.
    pub extension: Extension,
    /// `inreg`.
    pub in_register: bool,
    /// `noalias`.
    pub no_alias: bool,
    /// `readonly` or `readnone`.
    pub read_only: bool,
    /// `writeonly`.
    pub write_only: bool,
    /// `byref`: it points to the argument, in memory that the caller keeps.
    pub by_reference: bool,
    /// `byval`: it points to a copy of the argument.
    pub by_value: bool,
}

/// All of a function but its code.
#[derive(Clone, Default, Debug)]
pub struct Header {
    /// The calling convention as LLVM spells it, such as `amdgpu_kernel`, or empty.
    pub convention: Box<str>,
    /// The parameters.
    pub params: Vec<Param>,
    /// The values that it returns: none, one, or the members of an aggregate.
    pub results: Vec<Type>,
    /// `zeroext` or `signext` on the result.
    pub result_extension: Extension,
    /// Whether it takes further arguments.
    pub variadic: bool,
    /// Its own attributes and those of its groups.
    pub attributes: Attributes,
    /// The nodes attached to it, such as `reqd_work_group_size`, less debug information.
    pub metadata: Vec<(Box<str>, Vec<Datum>)>,
}

impl Header {
    /// The operands of an attached node.
    pub fn metadata(&self, name: &str) -> Option<&[Datum]> {
        self.metadata.iter().find(|(key, _)| **key == *name).map(|(_, node)| &node[..])
    }

    /// The parameter that an `argument` of the function is, or is a piece of.
    pub(crate) fn param_of(&self, function: &Function, argument: Value) -> &Param {
        &self.params[function.arguments[function[argument].payload as usize].param as usize]
    }

    /// Whether its attributes promise that it causes no trap of a class.
    pub fn promises(&self, class: TrapClass) -> bool {
        self.attributes.iter().any(|(key, _)| class != TrapClass::Never && (key == "notrap" || key == class.promise()))
    }

    /// The function's type as LLVM prints it, with an aggregate parameter as an array of bytes.
    pub fn type_text(&self) -> String {
        let list = |items: Vec<String>| items.join(", ");
        let param = |param: &Param| param.ty.map_or(format!("[{} x i8]", param.bytes), |ty| ty.to_string());
        let result = match self.results[..] {
            [] => Type::VOID.to_string(),
            [ty] => ty.to_string(),
            _ => format!("{{ {} }}", list(self.results.iter().map(Type::to_string).collect())),
        };
        format!("{result} ({})", list(self.params.iter().map(param).collect()))
    }
}

/// An address within an initialiser.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Relocation {
    /// Where it goes. The bytes there are zero.
    pub offset: u64,
    /// Its width.
    pub bytes: u32,
    /// What it is the address of.
    pub symbol: Symbol,
    /// What is added to that.
    pub addend: i64,
}

/// What a global variable starts as.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Initializer {
    /// It is defined elsewhere.
    External,
    /// `undef` or `poison`.
    Undefined,
    /// All zeros.
    Zero,
    /// Its bytes, little-endian, and the addresses among them.
    Data(Vec<u8>, Vec<Relocation>),
}

/// A global variable.
#[derive(Clone, Debug)]
pub struct Variable {
    /// Its address space.
    pub space: u8,
    /// Its size.
    pub bytes: u64,
    /// Its alignment.
    pub align: u32,
    /// Whether nothing ever writes to it.
    pub constant: bool,
    /// What it starts as.
    pub initializer: Initializer,
}

/// What a symbol stands for.
#[derive(Clone, Debug)]
pub enum Definition {
    /// A variable.
    Variable(Variable),
    /// A function, with its code unless it is only declared.
    Function(Box<Header>, Option<Box<Function>>),
    /// An intrinsic, or one of LLVM's own lists such as `llvm.used`. No instruction refers to it.
    Reserved,
}

/// A function or a variable.
#[derive(Clone, Debug)]
pub struct Global {
    /// Its name, without the `@`.
    pub name: Box<str>,
    /// Its linkage.
    pub linkage: Linkage,
    /// Its visibility.
    pub visibility: Visibility,
    /// The section that it asks for.
    pub section: Option<Box<str>>,
    /// The byte offset of its definition in the text.
    pub source: u32,
    /// What it is.
    pub definition: Definition,
}

/// A place in the program that the IR was made from, by its debug information.
#[derive(Clone, PartialEq, Eq, Debug)]
#[allow(missing_docs)]
pub struct DebugPosition {
    pub file: Box<str>,
    pub line: u32,
    pub column: u32,
}

/// One file of IR. Index it by a [`Symbol`].
#[derive(Clone, Default, Debug)]
pub struct Module {
    /// `source_filename`.
    pub source_name: Option<Box<str>>,
    /// `target triple`.
    pub triple: Option<Box<str>>,
    /// The symbols, in the order of their first mention.
    pub globals: Vec<Global>,
    /// The functions that have code, in the order of the text.
    pub defined: Vec<Symbol>,
    /// Named metadata, each with its nodes.
    pub metadata: Vec<(Box<str>, Vec<Vec<Datum>>)>,
    /// The debug positions of traps, by [`Inst::source`](crate::Inst::source).
    pub debug_positions: Vec<(u32, DebugPosition)>,
    /// What the reader has to say that is no error.
    pub warnings: Vec<Error>,
    /// A bit for each address space that the text names, by its number modulo 64.
    pub(crate) named_spaces: u64,
}

impl Module {
    /// False only if the text has no pointer into this address space.
    pub fn may_point_into(&self, space: u8) -> bool {
        self.named_spaces >> (space % 64) & 1 != 0
    }

    /// The header of a function.
    pub fn header(&self, symbol: Symbol) -> Option<&Header> {
        match &self[symbol].definition {
            Definition::Function(header, _) => Some(header),
            _ => None,
        }
    }

    /// The code of a function. Passes work on a clone of it.
    pub fn body(&self, symbol: Symbol) -> Option<&Function> {
        match &self[symbol].definition {
            Definition::Function(_, body) => body.as_deref(),
            _ => None,
        }
    }

    /// Takes the code of functions out, to be compiled. The module keeps a copy of those that may be called.
    pub fn take_bodies(&mut self, symbols: &[Symbol]) -> Vec<(Symbol, Box<Function>)> {
        let mut is_named = vec![false; self.globals.len()];
        for caller in self.defined.iter().filter_map(|&it| self.body(it)).filter(|body| body.may_contain(Op::CALL)) {
            let addresses = caller.insts.iter().filter(|inst| inst.op == Op::GLOBAL_ADDRESS);
            addresses.for_each(|address| is_named[address.symbol().index()] = true);
        }
        let take = |&symbol: &Symbol| match &mut self.globals[symbol.index()].definition {
            Definition::Function(_, body) => {
                Some((symbol, if is_named[symbol.index()] { body.clone() } else { body.take() }?))
            }
            _ => None,
        };
        symbols.iter().filter_map(take).collect()
    }

    /// A variable.
    pub fn variable(&self, symbol: Symbol) -> Option<&Variable> {
        match &self[symbol].definition {
            Definition::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The nodes of named metadata, such as `opencl.ocl.version`.
    pub fn named_metadata(&self, name: &str) -> &[Vec<Datum>] {
        self.metadata.iter().find(|(key, _)| **key == *name).map_or(&[], |(_, nodes)| nodes)
    }

    /// The value of an entry in `llvm.module.flags`.
    pub fn flag(&self, name: &str) -> Option<&Datum> {
        self.named_metadata("llvm.module.flags").iter().find_map(|node| match &node[..] {
            [_, Datum::Text(key), value] if **key == *name => Some(value),
            _ => None,
        })
    }

    /// Where debug information puts the trap that was read at this offset.
    pub fn debug_position(&self, source: u32) -> Option<&DebugPosition> {
        self.debug_positions.iter().find(|(at, _)| *at == source).map(|(_, position)| position)
    }
}

impl std::ops::Index<Symbol> for Module {
    type Output = Global;

    fn index(&self, symbol: Symbol) -> &Global {
        &self.globals[symbol.index()]
    }
}
