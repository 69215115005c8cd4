//! Classes, defs, and the prototypes of defs that wait in a multiclass or a loop.

use rustc_hash::FxHashMap;

use super::{Field, Layout, Name, Store, Ty, Val};
use crate::syntax::Span;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct RecordId(pub(super) u32);

#[derive(Clone)]
pub struct RecordData {
    /// A string once the record is complete.
    pub name: Val,
    pub is_anonymous: bool,
    pub layout: Layout,
    pub values: Vec<Val>,
    pub checks: Vec<Check>,
    pub origin: OriginId,
    /// The record as a value, or `?` until something asks for that.
    pub(super) value: Val,
    bases: BasesId,
    /// An index into `RecordTable::classes`.
    class: Option<u32>,
}

/// An `assert`, or a `dump` if it has no condition.
#[derive(Clone, Copy)]
pub struct Check {
    pub span: Span,
    pub condition: Option<Val>,
    pub message: Val,
}

/// What a class has and a def has not.
pub struct Class {
    pub signature: Signature,
    /// Every superclass, each after its own, and once for each path to it.
    pub ancestors: Vec<RecordId>,
    pub ty: Ty,
}

/// The template parameters of a class or a multiclass.
#[derive(Clone)]
pub struct Signature {
    pub name: Name,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// The variable that `NAME` stands for in the body.
    pub name_variable: Name,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: Name,
    /// `Class:name`, which tells it from the parameters of other classes.
    pub qualified: Name,
    pub ty: Ty,
    pub default: Val,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct OriginId(u32);

/// One step in the making of a record: its `def`, or a `defm` that copied it.
#[derive(Clone, Copy)]
pub struct Origin {
    pub span: Span,
    pub inner: Option<OriginId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct BasesId(u32);

/// A list of direct superclasses.
struct Bases {
    classes: Vec<RecordId>,
    ty: Ty,
}

pub struct RecordTable {
    records: Vec<RecordData>,
    free: Vec<RecordId>,
    classes: Vec<Class>,
    origins: Vec<Origin>,
    bases: Vec<Bases>,
    longer_bases: FxHashMap<(BasesId, RecordId), BasesId>,
    /// Complete defs, in order of definition.
    pub defs: Vec<RecordId>,
    pub class_names: FxHashMap<Name, RecordId>,
}

impl RecordTable {
    pub fn new() -> Self {
        RecordTable {
            records: Vec::new(),
            free: Vec::new(),
            classes: Vec::new(),
            origins: Vec::new(),
            bases: vec![Bases { classes: Vec::new(), ty: Ty::ANY_RECORD }],
            longer_bases: FxHashMap::default(),
            defs: Vec::new(),
            class_names: FxHashMap::default(),
        }
    }

    pub fn create(&mut self, name: Val, is_anonymous: bool, span: Span) -> RecordId {
        let origin = self.add_origin(Origin { span, inner: None });
        let (layout, bases, values, checks) = (Layout::default(), BasesId(0), Vec::new(), Vec::new());
        self.add(RecordData {
            name,
            is_anonymous,
            layout,
            values,
            checks,
            origin,
            value: Val::UNSET,
            bases,
            class: None,
        })
    }

    pub fn add(&mut self, record: RecordData) -> RecordId {
        if let Some(id) = self.free.pop() {
            self[id] = record;
            return id;
        }
        self.records.push(record);
        RecordId(self.records.len() as u32 - 1)
    }

    /// Two different records, one to read and one to change.
    pub fn pair_mut(&mut self, source: RecordId, target: RecordId) -> (&RecordData, &mut RecordData) {
        let pair = self.records.get_disjoint_mut([source.0 as usize, target.0 as usize]);
        let [source, target] = pair.expect("the records differ");
        (source, target)
    }

    /// Frees a prototype. No value can refer to one.
    pub fn release(&mut self, id: RecordId) {
        self[id].values = Vec::new();
        self.free.push(id);
    }

    pub fn add_origin(&mut self, origin: Origin) -> OriginId {
        self.origins.push(origin);
        OriginId(self.origins.len() as u32 - 1)
    }

    pub fn origin(&self, id: OriginId) -> Origin {
        self.origins[id.0 as usize]
    }

    /// The places that made a record, from the outermost `defm` to the `def`.
    pub fn spans(&self, id: RecordId) -> impl Iterator<Item = Span> + '_ {
        let outermost = self.origin(self[id].origin);
        std::iter::successors(Some(outermost), |origin| Some(self.origin(origin.inner?))).map(|origin| origin.span)
    }

    pub fn count(&self) -> usize {
        self.records.len() - self.free.len()
    }

    pub fn is_class(&self, id: RecordId) -> bool {
        self[id].class.is_some()
    }
}

impl std::ops::Index<RecordId> for RecordTable {
    type Output = RecordData;

    fn index(&self, id: RecordId) -> &RecordData {
        &self.records[id.0 as usize]
    }
}

impl std::ops::IndexMut<RecordId> for RecordTable {
    fn index_mut(&mut self, id: RecordId) -> &mut RecordData {
        &mut self.records[id.0 as usize]
    }
}

impl Store {
    pub fn create_class(&mut self, signature: Signature) -> RecordId {
        let id = self.records.create(signature.name, false, signature.span);
        self.records[id].class = Some(self.records.classes.len() as u32);
        self.records.class_names.insert(signature.name, id);
        let ty = self.types.record(&mut [id]);
        self.records.classes.push(Class { signature, ancestors: Vec::new(), ty });
        id
    }

    pub fn class(&self, id: RecordId) -> &Class {
        &self.records.classes[self.records[id].class.expect("the record is a class") as usize]
    }

    pub fn class_mut(&mut self, id: RecordId) -> &mut Class {
        let index = self.records[id].class.expect("the record is a class");
        &mut self.records.classes[index as usize]
    }

    pub fn bases(&self, id: RecordId) -> &[RecordId] {
        &self.records.bases[self.records[id].bases.0 as usize].classes
    }

    /// The type of the record as a value.
    pub fn record_type(&self, id: RecordId) -> Ty {
        self.records.bases[self.records[id].bases.0 as usize].ty
    }

    pub fn superclasses(&self, id: RecordId) -> impl Iterator<Item = RecordId> + '_ {
        self.bases(id).iter().flat_map(|&base| self.class(base).ancestors.iter().copied().chain([base]))
    }

    pub fn add_base(&mut self, id: RecordId, base: RecordId) {
        let table = &mut self.records;
        let shorter = table.records[id.0 as usize].bases;
        let longer = *table.longer_bases.entry((shorter, base)).or_insert_with(|| {
            let classes = [&table.bases[shorter.0 as usize].classes[..], &[base]].concat();
            let ty = self.types.record(&mut classes.clone());
            table.bases.push(Bases { classes, ty });
            BasesId(table.bases.len() as u32 - 1)
        });
        table[id].bases = longer;
        if table.is_class(id) {
            self.class_mut(id).ancestors = self.superclasses(id).collect();
        }
    }

    /// Tells the heirs of a forward-declared class about the superclasses that its definition gave it.
    pub fn update_heirs(&mut self, class: RecordId) {
        let is_heir = |&id: &RecordId| self.class(id).ancestors.contains(&class);
        let mut heirs: Vec<RecordId> = self.records.class_names.values().copied().filter(is_heir).collect();
        // A class has more ancestors than any of its bases, so this puts bases first.
        heirs.sort_by_key(|&id| self.class(id).ancestors.len());
        for heir in heirs {
            self.class_mut(heir).ancestors = self.superclasses(heir).take(crate::limits::SUPERCLASSES * 2).collect();
        }
    }

    pub fn fields(&self, id: RecordId) -> &[Field] {
        self.layouts.fields(self.records[id].layout)
    }

    /// Where the record keeps the field `name`.
    pub fn find_slot(&self, id: RecordId, name: Name) -> Option<usize> {
        let (hint, fields) = (self.slot_hint(name)?, self.fields(id));
        if fields.get(hint).is_some_and(|field| field.name == name) {
            return Some(hint);
        }
        fields.iter().rposition(|field| field.name == name)
    }

    /// As `find_slot`, and remembers the answer: related records keep a field in the same slot.
    pub fn slot(&mut self, id: RecordId, name: Name) -> Option<usize> {
        let slot = self.find_slot(id, name)?;
        self.set_slot_hint(name, slot);
        Some(slot)
    }

    pub fn add_field(&mut self, id: RecordId, field: Field, value: Val) -> usize {
        let record = &mut self.records[id];
        let slot = record.values.len();
        record.layout = self.layouts.extend(record.layout, field);
        record.values.push(value);
        self.set_slot_hint(field.name, slot);
        slot
    }

    /// Makes a complete record a def, which can be found by its name.
    pub fn register(&mut self, id: RecordId) {
        self.records[id].values.shrink_to_fit();
        self.records.defs.push(id);
        self.node_mut(self.records[id].name).result = self.def(id);
    }

    /// The def called `name`, as a value.
    pub fn def_named(&self, name: Name) -> Option<Val> {
        Some(self.node(name).result).filter(|&def| def != Val::UNSET)
    }

    pub fn find_def(&self, name: Name) -> Option<RecordId> {
        self.as_def(self.def_named(name)?)
    }

    pub fn def_names(&self) -> impl Iterator<Item = Name> + '_ {
        self.records.defs.iter().map(|&def| self.records[def].name)
    }

    pub fn find_class(&self, name: Name) -> Option<RecordId> {
        self.records.class_names.get(&name).copied()
    }
}
