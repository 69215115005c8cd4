//! Interned types, and which converts to which.

use rustc_hash::FxHashMap;

use super::{RecordId, Store};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Ty(pub(super) u32);

impl Ty {
    /// The type of `?`, which has none.
    pub const NONE: Ty = Ty(0);
    pub const BIT: Ty = Ty(1);
    pub const INT: Ty = Ty(2);
    pub const STRING: Ty = Ty(3);
    pub const DAG: Ty = Ty(4);
    pub const ANY_RECORD: Ty = Ty(5);
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Shape {
    None,
    Bit,
    Int,
    String,
    Dag,
    Bits(u32),
    List(Ty),
    /// A record that derives from all of [`Types::classes`].
    Record,
}

struct Entry {
    shape: Shape,
    classes: Box<[RecordId]>,
    list: Option<Ty>,
}

pub struct Types {
    entries: Vec<Entry>,
    bits: Vec<Option<Ty>>,
    records: FxHashMap<Box<[RecordId]>, Ty>,
}

impl Types {
    pub fn new() -> Self {
        let mut types = Types { entries: Vec::new(), bits: Vec::new(), records: FxHashMap::default() };
        for shape in [Shape::None, Shape::Bit, Shape::Int, Shape::String, Shape::Dag] {
            types.add(shape, &[]);
        }
        types.record(&mut []);
        types
    }

    fn add(&mut self, shape: Shape, classes: &[RecordId]) -> Ty {
        self.entries.push(Entry { shape, classes: classes.into(), list: None });
        Ty(self.entries.len() as u32 - 1)
    }

    pub fn shape(&self, ty: Ty) -> Shape {
        self.entries[ty.0 as usize].shape
    }

    pub fn classes(&self, ty: Ty) -> &[RecordId] {
        &self.entries[ty.0 as usize].classes
    }

    pub fn element(&self, ty: Ty) -> Option<Ty> {
        match self.shape(ty) {
            Shape::List(element) => Some(element),
            _ => None,
        }
    }

    pub fn is_record(&self, ty: Ty) -> bool {
        self.shape(ty) == Shape::Record
    }

    pub fn bits(&mut self, width: usize) -> Ty {
        if let Some(&Some(ty)) = self.bits.get(width) {
            return ty;
        }
        let ty = self.add(Shape::Bits(width as u32), &[]);
        self.bits.resize(self.bits.len().max(width + 1), None);
        self.bits[width] = Some(ty);
        ty
    }

    pub fn list(&mut self, element: Ty) -> Ty {
        if let Some(ty) = self.entries[element.0 as usize].list {
            return ty;
        }
        let ty = self.add(Shape::List(element), &[]);
        self.entries[element.0 as usize].list = Some(ty);
        ty
    }

    pub fn record(&mut self, classes: &mut [RecordId]) -> Ty {
        classes.sort_unstable();
        if let Some(&ty) = self.records.get(classes) {
            return ty;
        }
        let ty = self.add(Shape::Record, classes);
        self.records.insert((*classes).into(), ty);
        ty
    }
}

impl Store {
    pub fn derives_from(&self, ty: Ty, class: RecordId) -> bool {
        self.types.classes(ty).iter().any(|&own| own == class || self.class(own).ancestors.contains(&class))
    }

    /// Whether a value of type `from` serves as a `to` with no change.
    #[inline]
    pub fn is_subtype(&self, from: Ty, to: Ty) -> bool {
        from == to || self.is_proper_subtype(from, to)
    }

    fn is_proper_subtype(&self, from: Ty, to: Ty) -> bool {
        match (self.types.shape(from), self.types.shape(to)) {
            (Shape::List(from), Shape::List(to)) => self.is_subtype(from, to),
            (Shape::Record, Shape::Record) => {
                self.types.classes(to).iter().all(|&class| self.derives_from(from, class))
            }
            _ => false,
        }
    }

    /// Whether some values of type `from` can become a `to`.
    pub fn is_convertible(&self, from: Ty, to: Ty) -> bool {
        from == to
            || match (self.types.shape(from), self.types.shape(to)) {
                (Shape::Bit, Shape::Int | Shape::Bits(1))
                | (Shape::Bits(1), Shape::Bit)
                | (Shape::Bits(_), Shape::Int)
                | (Shape::Int, Shape::Bit | Shape::Bits(_)) => true,
                (Shape::List(from), Shape::List(to)) => self.is_convertible(from, to),
                _ => self.is_subtype(from, to),
            }
    }

    /// The type that can hold values of both types.
    pub fn common_type(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        if a == b {
            return Some(a);
        }
        if self.types.is_record(a) && self.types.is_record(b) {
            return Some(self.common_superclasses(a, b));
        }
        if self.is_convertible(a, b) {
            return Some(b);
        }
        if self.is_convertible(b, a) {
            return Some(a);
        }
        let element = self.common_type(self.types.element(a)?, self.types.element(b)?)?;
        Some(self.types.list(element))
    }

    fn common_superclasses(&mut self, a: Ty, b: Ty) -> Ty {
        let mut pending = smallvec::SmallVec::<[RecordId; 8]>::from_slice(self.types.classes(a));
        let mut common = smallvec::SmallVec::<[RecordId; 8]>::new();
        while let Some(class) = pending.pop() {
            if !self.derives_from(b, class) {
                pending.extend_from_slice(self.bases(class));
            } else if !common.contains(&class) {
                common.push(class);
            }
        }
        self.types.record(&mut common)
    }
}
