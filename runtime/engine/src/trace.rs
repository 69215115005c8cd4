//! Watches the passes, for `-print-after` and `--time-passes`.

use std::fmt::{Display, Write};
use std::time::{Duration, Instant};

use opsmith_ir::{self as ir, Module};
use opsmith_mc::Subtarget;

use crate::{Options, mir};

/// What one thread has seen of its passes.
#[derive(Debug)]
pub struct Trace<'a> {
    print_after: &'a [String],
    /// When the last pass ended, if they are timed.
    clock: Option<Instant>,
    /// The functions printed so far.
    pub text: String,
    /// The time in each pass so far, in the order in which they first ran.
    pub times: Vec<(&'static str, Duration)>,
}

impl<'a> Trace<'a> {
    /// Starts the clock.
    pub fn new(options: &'a Options) -> Self {
        let clock = options.time_passes.then(Instant::now);
        Trace { print_after: &options.print_after, clock, text: String::new(), times: Vec::new() }
    }

    /// Notes that a pass over a function has ended.
    #[inline]
    pub fn after(&mut self, pass: &'static str, function: &str, code: &dyn Display) {
        self.lap(pass);
        if self.print_after.iter().any(|wanted| wanted == pass || wanted == "all") {
            let _ = writeln!(self.text, "; {function} after {pass}\n{code}");
        }
    }

    /// Gives a pass the time since the last one ended.
    #[inline]
    pub fn lap(&mut self, pass: &'static str) {
        if let Some(start) = self.clock {
            let now = Instant::now();
            self.add(pass, now - start);
            self.clock = Some(now);
        }
    }

    /// Takes in the times of another thread, in place of the time spent waiting for it.
    pub fn absorb(&mut self, other: &Trace) {
        other.times.iter().for_each(|&(pass, time)| self.add(pass, time));
        self.clock = self.clock.map(|_| Instant::now());
    }

    fn add(&mut self, pass: &'static str, time: Duration) {
        match self.times.iter_mut().find(|(known, _)| *known == pass) {
            Some((_, total)) => *total += time,
            None => self.times.push((pass, time)),
        }
    }
}

/// A [`Trace`] of the passes over one function.
pub struct Watch<'a, 'options> {
    /// Where it all goes.
    pub trace: &'a mut Trace<'options>,
    /// The function's name.
    pub name: &'a str,
    /// The module that names its symbols.
    pub module: &'a Module,
    /// The processor that names its instructions.
    pub subtarget: &'a Subtarget,
}

impl Watch<'_, '_> {
    /// Notes that a pass over the IR has ended.
    #[inline]
    pub fn ir(&mut self, pass: &'static str, function: &ir::Function) {
        self.trace.after(pass, self.name, &function.display(self.module));
    }

    /// Notes that a pass over machine IR has ended.
    #[inline]
    pub fn code(&mut self, pass: &'static str, function: &mir::Function) {
        self.trace.after(pass, self.name, &mir::display(function, self.subtarget));
    }
}

/// `pass!(watch, "name", ir, work)` gives the value of `work`, and then shows a [`Watch`] the IR.
#[macro_export]
macro_rules! pass {
    ($watch:ident, $name:literal, $ir:ident, $work:expr) => {{
        let result = $work;
        $watch.ir($name, &$ir);
        result
    }};
}
