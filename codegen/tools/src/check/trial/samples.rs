//! The values that a rule is tried on. They are the same in every run.

use opsmith_generator::model::operation::{Element, Type};

/// Inputs that have at most so many values between them are tried on all.
const EXHAUSTIVE: u128 = 1 << 16;
/// At most so many combinations of edge values are tried.
const EDGE_CASES: usize = 2000;
const RANDOM_CASES: usize = 6000;

/// SplitMix64.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(bound)) >> 64) as u64
    }

    /// Random bits, then a run of zeros, give or take one: the values at which carries and roundings turn.
    fn near_round(&mut self, bits: u32) -> u64 {
        (self.next() << self.below(bits.into())).wrapping_add(self.below(3)).wrapping_sub(1)
    }
}

/// The values that one input may take.
pub struct Domain {
    ty: Type,
    /// An element is this plus an offset of at most `span`, wrapped to its type.
    least: u64,
    span: u64,
    /// A float is neither tiny nor huge.
    is_tame: bool,
}

impl Domain {
    pub fn new(ty: Type) -> Domain {
        Domain { ty, least: 0, span: ty.element.mask(), is_tame: false }
    }

    /// Keeps to a range, if that is narrower than what it has. A range may wrap, as a signed one does.
    pub fn narrow(&mut self, least: u64, most: u64) {
        if most.wrapping_sub(least) < self.span {
            (self.least, self.span) = (least, most.wrapping_sub(least));
        }
    }

    pub fn tame(&mut self) {
        self.is_tame = self.ty.is_float();
    }

    fn size(&self) -> u128 {
        if self.is_tame || self.ty.count > 1 { u128::MAX } else { u128::from(self.span) + 1 }
    }

    fn offset(&self, value: u64) -> u64 {
        value.wrapping_sub(self.least) & self.ty.element.mask()
    }

    fn edges(&self) -> Vec<u64> {
        let ty = self.ty.element;
        let (sign, width, most) = (ty.sign_bit(), u64::from(ty.bits()), self.least.wrapping_add(self.span));
        let mut edges = if self.is_tame {
            [1.0, 0.5, 3.0].map(|value| ty.nearest(value)).to_vec()
        } else if self.ty.is_float() {
            let plain = [0.0, 1.0, 0.5, 1.5, 2.5, 2f64.powi(31), 2f64.powi(32), 2f64.powi(63), 2f64.powi(64), f64::NAN];
            let (infinity, normal) = (ty.nearest(f64::INFINITY), least_normal(ty));
            let extreme = [infinity, infinity - 1, infinity + 1, 1, normal - 1, normal];
            plain.map(|value| ty.nearest(value)).into_iter().chain(extreme).flat_map(|it| [it, it | sign]).collect()
        } else {
            let half = 1 << (width / 2);
            let ends = [self.least, self.least.wrapping_add(1), most.wrapping_sub(1), most];
            [&[0, 1, 2, 3, 7, !0, !1, width - 1, width, half - 1, half, sign - 1, sign], &ends[..]].concat()
        };
        edges.iter_mut().for_each(|edge| *edge &= ty.mask());
        edges.retain(|&edge| self.offset(edge) <= self.span);
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// `other` is the input before this one, since values that are alike find their own faults.
    fn draw(&self, random: &mut Random, edges: &[u64], other: u64) -> u64 {
        let ty = self.ty.element;
        let (sign, width) = (random.next() & ty.sign_bit(), u64::from(ty.bits()));
        let scaled = |random: &mut Random, least: i32, exponents: u64| {
            let power = ty.nearest(2f64.powi(least + random.below(exponents) as i32));
            sign | power | random.near_round(least_normal(ty).ilog2()) & (least_normal(ty) - 1)
        };
        let value = match random.below(8) {
            _ if self.is_tame => scaled(random, -3, 6),
            0 => edges[random.below(edges.len() as u64) as usize],
            1 => other.wrapping_add(random.below(3)).wrapping_sub(1),
            2 | 3 => random.next(),
            4 | 5 if self.ty.is_float() => scaled(random, -4, 12),
            _ if self.ty.is_float() => scaled(random, -30, 100),
            4 => random.below(2 * width),
            5 => (1u64 << random.below(width)) - random.below(2),
            6 => random.near_round(ty.bits()),
            _ => ((random.next() & ty.mask()) >> random.below(width)) ^ if sign == 0 { 0 } else { !0 },
        };
        let offset = self.span.checked_add(1).map_or(self.offset(value), |size| self.offset(value) % size);
        self.least.wrapping_add(offset) & ty.mask()
    }

    fn pack(&self, mut element: impl FnMut() -> u64) -> u64 {
        (0..u32::from(self.ty.count)).map(|index| element() << (index * self.ty.element.bits())).sum()
    }
}

pub fn least_normal(ty: Element) -> u64 {
    1 << ty.nearest(f64::INFINITY).trailing_zeros()
}

/// The combinations of inputs to try: all of them if they are few, or else edge values and then random ones.
pub struct Samples<'d> {
    domains: &'d [Domain],
    edges: Vec<Vec<u64>>,
    pub is_exhaustive: bool,
    /// How many come in order, before the random ones.
    ordered: usize,
    pub count: usize,
}

impl<'d> Samples<'d> {
    pub fn new(domains: &'d [Domain]) -> Self {
        let edges: Vec<_> = domains.iter().map(Domain::edges).collect();
        let all = domains.iter().fold(1, |all: u128, domain| all.saturating_mul(domain.size()));
        let combinations = edges.iter().fold(1, |all: usize, edges| all.saturating_mul(edges.len()));
        let (ordered, random) = if all <= EXHAUSTIVE { (all as usize, 0) } else { (combinations, RANDOM_CASES) };
        let count = if random == 0 { ordered } else { ordered.min(EDGE_CASES) + random };
        Samples { domains, edges, is_exhaustive: random == 0, ordered, count }
    }

    /// Writes the inputs of the case with this index.
    pub fn fill(&self, index: usize, random: &mut Random, inputs: &mut [u64]) {
        let is_edge = index < self.ordered.min(EDGE_CASES);
        let mut digits = if is_edge && !self.is_exhaustive && self.ordered > EDGE_CASES {
            random.below(self.ordered as u64)
        } else {
            index as u64
        };
        let mut digit = |base: u64| {
            let lowest = digits % base;
            digits /= base;
            lowest
        };
        let mut other = 0;
        for ((domain, edges), input) in self.domains.iter().zip(&self.edges).zip(inputs) {
            *input = if self.is_exhaustive {
                domain.least.wrapping_add(digit(domain.span + 1)) & domain.ty.element.mask()
            } else if is_edge {
                let edge = edges[digit(edges.len() as u64) as usize];
                domain.pack(|| edge)
            } else {
                domain.pack(|| domain.draw(random, edges, other))
            };
            other = *input;
        }
    }
}
