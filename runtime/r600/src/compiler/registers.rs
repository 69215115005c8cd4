//! Gives words their general registers as they are scheduled, since a result's channel decides its slot.

use opsmith_mc::Reg;

use super::graph::{Graph, Home, WordId};
use crate::isa::table::Fact;
use crate::isa::{CHANNELS, reg};

/// A bit for each channel.
pub type Channels = u8;
pub const ALL_CHANNELS: Channels = (1 << CHANNELS) - 1;

pub struct Registers<'a> {
    graph: &'a Graph,
    /// For each channel, a bit for each row in which it is free.
    free: [u128; CHANNELS as usize],
    units: Vec<u16>,
    /// For each word, its readers that are not scheduled yet.
    readers: Vec<u32>,
    /// The row of each tuple, from when its first word is computed.
    tuple_rows: Vec<Option<u16>>,
    /// How many rows have been used.
    pub rows: u32,
}

impl<'a> Registers<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let mut registers = Registers {
            graph,
            free: [(1 << Fact::AllocatableRows.value) - 1; CHANNELS as usize],
            units: vec![0; graph.words.len()],
            readers: graph.words.iter().map(|word| word.readers).collect(),
            tuple_rows: vec![None; graph.tuples.len()],
            rows: 1,
        };
        for (id, word) in graph.words.iter().enumerate().filter(|(_, word)| word.readers > 0) {
            if let Home::Input(unit) = word.home {
                registers.units[id] = unit;
                registers.take(unit / CHANNELS, unit % CHANNELS);
            }
        }
        registers
    }

    /// The register of some words that are in one row, in order.
    pub fn of(&self, words: &[WordId]) -> Reg {
        reg::gpr(self.units[words[0]], words.len() as u8)
    }

    /// The channels that a word may be in.
    pub fn channels(&self, word: WordId) -> Channels {
        match self.graph.words[word].home {
            Home::Tuple { channel, .. } => 1 << channel,
            _ => ALL_CHANNELS,
        }
    }

    /// Notes that an instruction has read a word. Sources are read first, so its result may take the register.
    pub fn read(&mut self, word: WordId) {
        self.readers[word] -= 1;
        self.release_if_unread(word);
    }

    pub fn release_if_unread(&mut self, word: WordId) {
        if self.readers[word] == 0 {
            let unit = self.units[word];
            self.free[usize::from(unit % CHANNELS)] |= 1 << (unit / CHANNELS);
        }
    }

    /// Puts a word in the lowest free row of one of these channels, and gives the channel.
    pub fn allocate(&mut self, word: WordId, among: Channels) -> Option<u16> {
        let (row, channel) = match self.graph.words[word].home {
            Home::Tuple { tuple, channel } => (self.tuple_row(tuple)?, channel),
            _ => {
                // X comes last, as every tuple needs it.
                let channels = (0..CHANNELS).rev().filter(|channel| among >> channel & 1 != 0);
                let places = channels.filter_map(|channel| Some((lowest(self.free[usize::from(channel)])?, channel)));
                let (row, channel) = places.min_by_key(|&(row, _)| row)?;
                self.take(row, channel);
                (row, channel)
            }
        };
        self.units[word] = row * CHANNELS + channel;
        Some(channel)
    }

    fn tuple_row(&mut self, tuple: usize) -> Option<u16> {
        if self.tuple_rows[tuple].is_none() {
            let size = self.graph.tuples[tuple];
            let row = lowest(self.free[..size.into()].iter().fold(!0, |all, rows| all & rows))?;
            (0..size).for_each(|channel| self.take(row, channel));
            self.tuple_rows[tuple] = Some(row);
        }
        self.tuple_rows[tuple]
    }

    fn take(&mut self, row: u16, channel: u16) {
        self.free[usize::from(channel)] &= !(1 << row);
        self.rows = self.rows.max(u32::from(row) + 1);
    }
}

fn lowest(rows: u128) -> Option<u16> {
    (rows != 0).then(|| rows.trailing_zeros() as u16)
}
