//! The line that a terminal shows during a long run.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

/// A run that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Progress {
    /// When the run began, if it is to be watched.
    started: Option<Instant>,
    is_shown: bool,
}

impl Progress {
    /// A trace is progress enough.
    pub fn new(is_traced: bool) -> Progress {
        Progress { started: (!is_traced && io::stderr().is_terminal()).then(Instant::now), is_shown: false }
    }

    pub fn show(&mut self, prefix: impl Display, steps: u64) {
        if self.started.is_some_and(|started| started.elapsed() > PATIENCE) {
            let _ = write!(io::stderr(), "\r{prefix}{} million instructions", steps / 1_000_000);
            self.is_shown = true;
        }
    }

    pub fn show_workgroups(&mut self, ended: u64, grid: [u32; 3], steps: u64) {
        self.show(format_args!("{ended} of {} workgroups, ", grid.iter().product::<u32>()), steps);
    }

    /// Frees the line for other text.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_shown) {
            let _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}
