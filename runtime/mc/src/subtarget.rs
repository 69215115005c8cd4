//! A processor with its features.

use crate::search::Index;
use crate::tables::Condition;
use crate::{Isa, RegisterFile};

/// Something that a processor has or lacks, or that `-mattr` switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Feature(pub u8);

/// A set of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FeatureSet(pub [u64; 4]);

impl FeatureSet {
    /// Whether `feature` is in the set.
    #[inline]
    pub const fn contains(&self, feature: Feature) -> bool {
        self.0[feature.0 as usize / 64] >> (feature.0 % 64) & 1 != 0
    }

    /// Puts `feature` in the set or takes it out.
    pub const fn set(&mut self, feature: Feature, on: bool) {
        let (word, bit) = (feature.0 as usize / 64, feature.0 % 64);
        self.0[word] = self.0[word] & !(1 << bit) | (on as u64) << bit;
    }
}

/// A node of the target's tree of generations. Each inherits its parent's encodings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Generation(pub u8);

/// One of the target's processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Processor(pub u8);

/// Where a fact of the definitions holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct When {
    /// On these generations and their descendants, or on all if there are none,
    pub from: &'static [Generation],
    /// but not on these or their descendants,
    pub until: &'static [Generation],
    /// with all of these features
    pub with: &'static [Feature],
    /// and none of these.
    pub without: &'static [Feature],
}

impl When {
    /// Whether the fact holds on a subtarget.
    pub fn holds(&self, subtarget: &Subtarget) -> bool {
        let within = |generations: &[Generation]| generations.iter().any(|&first| subtarget.descends_from(first));
        (self.from.is_empty() || within(self.from))
            && !within(self.until)
            && self.with.iter().all(|&feature| subtarget.has(feature))
            && !self.without.iter().any(|&feature| subtarget.has(feature))
    }
}

/// Why `-mcpu` or `-mattr` was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SubtargetError {
    #[error("unknown processor '{name}'; the nearest is '{nearest}'")]
    UnknownProcessor { name: String, nearest: &'static str },
    #[error("unknown feature '{name}'; the nearest is '{nearest}'")]
    UnknownFeature { name: String, nearest: &'static str },
    #[error("processor '{name}' was left out of this build; turn on the Cargo feature '{feature}'")]
    NotBuilt { name: &'static str, feature: &'static str },
}

/// A processor with its features: all that decides which instructions exist and how they are encoded.
#[derive(Clone, Copy)]
pub struct Subtarget {
    pub(crate) isa: &'static Isa,
    processor: Processor,
    pub(crate) generation: Generation,
    features: FeatureSet,
    /// The features that were switched by name, either way.
    named: FeatureSet,
    lane_mask_size: u8,
    pub(crate) index: Index,
}

impl std::fmt::Debug for Subtarget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Subtarget").field("name", &self.name()).field("features", &self.features).finish()
    }
}

/// The candidate that is the fewest edits from `name`.
pub(crate) fn nearest(name: &str, candidates: impl Iterator<Item = &'static str>) -> &'static str {
    let letters = |text: &str| text.bytes().fold(0u128, |set, byte| set | 1 << (byte & 127));
    let (own, mut best) = (letters(name), (usize::MAX, ""));
    for candidate in candidates {
        // Each letter that only one of the two has takes an edit, which rules out most at little cost.
        let other = letters(candidate);
        let least = (own & !other).count_ones().max((other & !own).count_ones()) as usize;
        if least.max(name.len().abs_diff(candidate.len())) < best.0 {
            let distance = strsim::osa_distance(name, candidate);
            best = if distance < best.0 { (distance, candidate) } else { best };
        }
    }
    best.1
}

impl Subtarget {
    /// The processor `cpu`, with `attributes` such as `+a,-b` applied in order.
    pub fn new(isa: &'static Isa, cpu: &str, attributes: &str) -> Result<Self, SubtargetError> {
        let found = isa.processors.iter().position(|row| row.name == cpu || row.aliases.contains(&cpu));
        let Some(index) = found else {
            let names = isa.processors.iter().flat_map(|row| row.aliases.iter().copied().chain([row.name]));
            return Err(SubtargetError::UnknownProcessor { name: cpu.into(), nearest: nearest(cpu, names) });
        };
        let row = &isa.processors[index];
        let generation = &isa.generations[usize::from(row.generation.0)];
        if !generation.enabled {
            return Err(SubtargetError::NotBuilt { name: row.name, feature: generation.cargo_feature });
        }
        let mut subtarget = Self {
            isa,
            processor: Processor(index as u8),
            generation: row.generation,
            features: row.features,
            named: FeatureSet::default(),
            lane_mask_size: 1,
            index: Index::new(isa, generation),
        };
        subtarget.find_lane_mask_size();
        subtarget.apply(attributes)?;
        Ok(subtarget)
    }

    /// The list of processors and features, if `cpu` or one of the `attributes` is `help`.
    pub fn help(isa: &'static Isa, cpu: &str, attributes: &str) -> Option<String> {
        if cpu != "help" && !attributes.split(',').any(|name| name.trim_start_matches('+') == "help") {
            return None;
        }
        let is_built = |(name, _): &(&str, _)| Subtarget::new(isa, name, "").is_ok();
        let processors = isa.processor_names().filter(is_built).map(|(name, aliases)| (name, aliases.join(", ")));
        let mut features: Vec<_> = isa.feature_names().map(|(name, meaning)| (name, meaning.to_owned())).collect();
        features.sort();
        let line = |(name, more): (&str, String)| format!("{}\n", format!("  {name:30}{more}").trim_end());
        let (processors, features): (String, String) =
            (processors.map(line).collect(), features.into_iter().map(line).collect());
        Some(format!(
            "Processors, with their other names:\n{processors}\nFeatures, for -mattr=+one,-another:\n{features}"
        ))
    }

    /// Switches features by a list such as `+a,-b`. A name without a sign is turned on.
    pub fn apply(&mut self, attributes: &str) -> Result<(), SubtargetError> {
        for attribute in attributes.split(',').map(str::trim).filter(|attribute| !attribute.is_empty()) {
            let name = attribute.strip_prefix(['+', '-']).unwrap_or(attribute);
            let feature = self.feature_named(name).ok_or_else(|| SubtargetError::UnknownFeature {
                name: name.into(),
                nearest: nearest(name, self.isa.features.iter().map(|row| row.name)),
            })?;
            self.set(feature, !attribute.starts_with('-'));
            self.named.set(feature, true);
        }
        Ok(())
    }

    /// The feature that `-mattr` calls `name`.
    pub fn feature_named(&self, name: &str) -> Option<Feature> {
        self.isa.features.iter().position(|row| row.name == name).map(|index| Feature(index as u8))
    }

    /// Turns a feature on, with all that it implies, or off, with all that implies it.
    pub fn set(&mut self, feature: Feature, on: bool) {
        if on {
            let row = &self.isa.features[usize::from(feature.0)];
            for (index, word) in self.features.0.iter_mut().enumerate() {
                *word = *word & !row.excludes.0[index] | row.implies.0[index];
            }
        } else {
            for (index, _) in self.isa.features.iter().enumerate().filter(|(_, row)| row.implies.contains(feature)) {
                self.features.set(Feature(index as u8), false);
            }
        }
        self.find_lane_mask_size();
    }

    fn find_lane_mask_size(&mut self) {
        let rows = self.isa.features.iter().enumerate().filter(|(index, _)| self.has(Feature(*index as u8)));
        // With the usual size switched off, the size that it excluded is left.
        let usual = self.isa.processors[usize::from(self.processor.0)].features;
        let others = self.isa.features.iter().enumerate().filter(|(index, _)| !usual.contains(Feature(*index as u8)));
        self.lane_mask_size =
            rows.chain(others).map(|(_, row)| row.lane_mask_size).find(|&size| size != 0).unwrap_or(1);
    }

    /// The instruction set.
    #[inline]
    pub fn isa(&self) -> &'static Isa {
        self.isa
    }

    /// The processor.
    pub fn processor(&self) -> Processor {
        self.processor
    }

    /// The processor's main name, whichever was asked for.
    pub fn name(&self) -> &'static str {
        self.isa.processors[usize::from(self.processor.0)].name
    }

    /// The processor's generation.
    pub fn generation(&self) -> Generation {
        self.generation
    }

    /// Whether the processor is of this generation or of one that descends from it.
    #[inline]
    pub fn descends_from(&self, generation: Generation) -> bool {
        self.isa.generations[usize::from(self.generation.0)].lineage >> generation.0 & 1 != 0
    }

    /// Whether a feature is on.
    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }

    #[inline]
    pub(crate) fn meets(&self, condition: Condition) -> bool {
        condition.0 >> self.generation.0 & 1 != 0 && condition.1.is_none_or(|feature| self.has(feature))
    }

    /// The features that are on.
    pub fn features(&self) -> FeatureSet {
        self.features
    }

    /// How a list of attributes last switched a feature, if one did.
    pub fn requested(&self, feature: Feature) -> Option<bool> {
        self.named.contains(feature).then(|| self.has(feature))
    }

    /// How many units a lane mask takes.
    #[inline]
    pub fn lane_mask_size(&self) -> u8 {
        self.lane_mask_size
    }

    /// What the number of a tuple's first register must be a multiple of.
    #[inline]
    pub fn alignment(&self, file: RegisterFile, size: u8) -> u8 {
        let file = self.isa.file(file);
        let limit = match file.stricter_alignment {
            Some((feature, limit)) if self.has(feature) => limit,
            _ => file.alignment,
        };
        size.min(limit).next_power_of_two()
    }
}
