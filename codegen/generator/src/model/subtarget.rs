//! Features, the tree of generations, and processors.

use std::collections::{BTreeMap, BTreeSet};

use opsmith_tablegen::{Error, Record, Records};

use super::target::Numbered;

/// Features, by number.
pub(crate) type FeatureSet = BTreeSet<usize>;

/// Where something holds: a bit for each generation, and a feature that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Condition {
    pub generations: u32,
    pub feature: Option<usize>,
}

impl Condition {
    pub fn includes(self, generation: usize) -> bool {
        self.generations >> generation & 1 != 0
    }
}

pub(crate) struct Processor<'a> {
    pub record: Record<'a>,
    pub generation: usize,
    pub features: FeatureSet,
}

impl Processor<'_> {
    pub fn meets(&self, condition: Condition) -> bool {
        condition.includes(self.generation) && condition.feature.is_none_or(|it| self.features.contains(&it))
    }
}

pub(crate) struct Subtargets<'a> {
    pub features: Numbered<'a>,
    /// For each feature, itself and all that it turns on.
    pub implied: Vec<FeatureSet>,
    /// A parent comes before its children, since a record can only name earlier ones.
    pub generations: Numbered<'a>,
    pub parents: Vec<Option<usize>>,
    /// For each generation, a bit for itself and for each ancestor.
    pub lineages: Vec<u32>,
    pub processors: Vec<Processor<'a>>,
}

impl<'a> Subtargets<'a> {
    pub fn read(records: &'a Records) -> Result<Self, Error> {
        let mut all = Self {
            features: Numbered::new(records.defs_of("SubtargetFeature"), 255, "features")?,
            generations: Numbered::new(records.defs_of("Generation"), 32, "generations")?,
            implied: Vec::new(),
            parents: Vec::new(),
            lineages: Vec::new(),
            processors: Vec::new(),
        };
        for (number, feature) in all.features.iter() {
            let mut implied = all.with_implied(feature, "implies")?;
            implied.insert(number);
            all.implied.push(implied);
        }
        let mut inherited: Vec<FeatureSet> = Vec::new();
        for (number, generation) in all.generations.iter() {
            let parent = match generation.get::<Vec<Record>>("parent")?[..] {
                [] => None,
                [parent] if parent != generation => Some(all.generations.number(parent)),
                _ => return Err(generation.error("a generation has at most one parent, which is another generation")),
            };
            let mut features = parent.map(|parent| inherited[parent].clone()).unwrap_or_default();
            features.extend(all.with_implied(generation, "adds")?);
            for dropped in generation.get::<Vec<Record>>("drops")? {
                features.remove(&all.features.number(dropped));
            }
            inherited.push(features);
            all.lineages.push(parent.map_or(0, |parent| all.lineages[parent]) | 1 << number);
            all.parents.push(parent);
        }
        for (_, record) in Numbered::new(records.defs_of("Processor"), 256, "processors")?.iter() {
            let generation = all.generations.number(record.get("generation")?);
            let features = &inherited[generation] | &all.with_implied(record, "features")?;
            all.processors.push(Processor { record, generation, features });
        }
        check_names(records.defs_of("Processor"))?;
        check_names(records.defs_of("SubtargetFeature"))?;
        Ok(all)
    }

    /// The features in a field, and all that they turn on.
    fn with_implied(&self, record: Record<'a>, field: &str) -> Result<FeatureSet, Error> {
        let listed = record.get::<Vec<Record>>(field)?.into_iter().map(|feature| self.features.number(feature));
        Ok(listed.filter_map(|feature| self.implied.get(feature)).flatten().copied().collect())
    }

    /// The features that turning one on turns off.
    pub fn excluded(&self, feature: Record<'a>) -> Result<FeatureSet, Error> {
        let named = |name: &str| {
            let found = self.features.iter().find(|(_, other)| other.get::<&str>("name").is_ok_and(|it| it == name));
            found.map(|(number, _)| number).ok_or_else(|| feature.error(format!("no feature is called '{name}'")))
        };
        feature.get::<Vec<&str>>("excludes")?.into_iter().map(named).collect()
    }

    /// Reads a `When` that the assembler's tables are to hold.
    pub fn condition(&self, when: Record<'a>) -> Result<Condition, Error> {
        let roots = |field| -> Result<u32, Error> {
            Ok(when.get::<Vec<Record>>(field)?.into_iter().fold(0, |all, it| all | 1 << self.generations.number(it)))
        };
        let (from, until) = (roots("from")?, roots("until")?);
        let holds = |lineage: u32| (from == 0 || lineage & from != 0) && lineage & until == 0;
        let generations = self.lineages.iter().zip(0..).map(|(&lineage, bit)| u32::from(holds(lineage)) << bit).sum();
        let (with, without): (Vec<Record>, Vec<Record>) = (when.get("with")?, when.get("without")?);
        if with.len() > 1 || !without.is_empty() {
            let error = when.error("an encoding or a spelling can ask for one feature, and for the absence of none");
            return Err(error.with_help("define a feature that stands for the combination"));
        }
        Ok(Condition { generations, feature: with.first().map(|&feature| self.features.number(feature)) })
    }
}

/// A second record of the same name could never be asked for.
fn check_names<'a>(records: impl Iterator<Item = Record<'a>>) -> Result<(), Error> {
    let mut known = BTreeMap::new();
    for record in records {
        let aliases = record.value("aliases").map_or(Ok(Vec::new()), |aliases| aliases.to::<Vec<&str>>())?;
        for name in aliases.into_iter().chain([record.get("name")?]) {
            if let Some(first) = known.insert(name, record) {
                return Err(record.error(format!("the name '{name}' is taken")).with_label(first, "first used here"));
            }
        }
    }
    Ok(())
}
