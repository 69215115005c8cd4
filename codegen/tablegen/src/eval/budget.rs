//! The limits on work and memory, which turn a runaway description into an error.

use super::{Evaluator, Result, Stop};
use crate::limits;
use crate::store::{RecordId, Val};
use crate::syntax::Span;

impl Evaluator<'_> {
    /// Counts work that is done, or about to be. Every loop of the evaluator comes through here.
    #[inline]
    pub(super) fn spend(&mut self, steps: usize, at: u32) -> Result<()> {
        self.store.steps += steps;
        if self.store.steps > self.most_steps() {
            let stop = self.exhausted(at, "evaluation takes more than", self.most_steps(), "steps");
            return Err(self.help(stop, "look for a loop or a recursion that multiplies the work"));
        }
        if self.store.footprint() > limits::VALUE_BYTES {
            return Err(self.exhausted(at, "the values take more than", limits::VALUE_BYTES >> 20, "MiB"));
        }
        Ok(())
    }

    fn most_steps(&self) -> usize {
        limits::STEPS + limits::STEPS_PER_BYTE * self.text.len()
    }

    /// Counts a pass over each of these values.
    #[inline]
    pub(super) fn spend_on(&mut self, values: &[Val], at: u32) -> Result<()> {
        self.spend(self.store.steps_to_read(values), at)
    }

    /// Counts the work of printing a def, so that what has loaded can be printed.
    pub(super) fn spend_on_def(&mut self, record: RecordId) -> Result<()> {
        self.spend(self.store.steps_to_read(&self.store.records[record].values), 0)
    }

    /// Counts a copy of a record's fields and checks.
    pub(super) fn spend_on_copy(&mut self, record: RecordId, at: u32) -> Result<()> {
        let data = &self.store.records[record];
        self.spend(1 + data.values.len() / limits::ELEMENTS_PER_STEP + data.checks.len(), at)
    }

    #[inline]
    pub(super) fn check_length(&mut self, length: usize, at: u32) -> Result<()> {
        if length > limits::LIST_LENGTH {
            return Err(self.past_limit(at, "this has more than", limits::LIST_LENGTH, "elements"));
        }
        self.spend(0, at)
    }

    pub(super) fn check_record_count(&mut self, at: u32) -> Result<()> {
        if self.store.records.count() >= limits::RECORDS {
            return Err(self.exhausted(at, "there are more than", limits::RECORDS, "records"));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn check_size(&mut self, value: Val, at: u32) -> Result<Val> {
        let node = self.store.node(value);
        if node.depth > limits::VALUE_DEPTH {
            return Err(self.past_limit(at, "this value is nested more than", limits::VALUE_DEPTH.into(), "deep"));
        }
        if node.size > limits::VALUE_SIZE {
            return Err(self.past_limit(at, "this value has more than", limits::VALUE_SIZE as usize, "parts"));
        }
        Ok(value)
    }

    #[cold]
    fn past_limit(&mut self, at: u32, before: &str, limit: usize, after: &str) -> Stop {
        self.fail(Span::at(at), format!("{before} {limit} {after}"))
    }

    /// Every later statement would fail in the same way.
    #[cold]
    fn exhausted(&mut self, at: u32, before: &str, limit: usize, after: &str) -> Stop {
        if std::mem::replace(&mut self.report.is_exhausted, true) {
            return self.report.silent();
        }
        self.past_limit(at, before, limit, after)
    }
}
