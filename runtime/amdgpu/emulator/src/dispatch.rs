//! Running a grid: one workgroup after another, and its waves in turn.

use opsmith_amdgpu_isa::bits::GprIndex;
use opsmith_mc::{Decoded, Operand};
use opsmith_semantics::launch::coordinates;

use crate::alu::{Frame, Role};
use crate::code::{Action, Code};
use crate::error::Stop;
use crate::hooks::Machine;
use crate::memory::{Memory, junk_bytes};
use crate::setup::Setup;
use crate::wave::{State, Wave, each_lane, is_vgpr};
use crate::{Error, Event, Fault, Site, Stats, trace};

/// The most instructions that a wave runs at a stretch. Long turns show a missing barrier, and turns that end let a
/// wave spin on a lock that another holds.
const TURN: u64 = 1 << 14;
const PROGRESS_STEPS: u64 = 1 << 20;

struct Dispatch<'a, 'm> {
    setup: &'a Setup<'a>,
    code: &'a Code<'a>,
    memory: Memory<'m>,
    lds: Vec<u8>,
    frames: Box<[Frame; 2]>,
    observer: &'a mut dyn FnMut(Event<'_>),
    /// The number of the workgroup that is running.
    workgroup: u32,
    /// Where in the code the next instruction probably is.
    cursor: usize,
    stats: Stats,
}

pub fn run(
    setup: &Setup<'_>,
    code: &Code<'_>,
    memory: Memory<'_>,
    observer: &mut dyn FnMut(Event<'_>),
) -> Result<Stats, Error> {
    let junk = junk_bytes(setup.lds_bytes);
    let mut dispatch = Dispatch {
        setup,
        code,
        memory,
        lds: Vec::new(),
        frames: Box::default(),
        observer,
        workgroup: 0,
        cursor: 0,
        stats: Stats::default(),
    };
    for workgroup in 0..setup.launch.grid.iter().product() {
        dispatch.workgroup = workgroup;
        dispatch.lds.clone_from(&junk);
        dispatch.run_workgroup()?;
    }
    Ok(dispatch.stats)
}

impl Dispatch<'_, '_> {
    fn run_workgroup(&mut self) -> Result<(), Error> {
        let id = coordinates(self.workgroup, self.setup.launch.grid);
        let mut waves: Vec<Wave> =
            (0..self.setup.waves()).map(|number| self.setup.wave(id, number, &self.code.rules)).collect();
        loop {
            for wave in &mut waves {
                self.take_turn(wave)?;
            }
            for ended in waves.extract_if(.., |wave| wave.state == State::Ended) {
                self.stats.instructions += ended.monitor.instructions();
                self.stats.cycles += ended.monitor.cycles();
            }
            // As in hardware, a barrier does not wait for the waves that have ended.
            let Some(completed) = waves.iter().map(|wave| wave.signalled).min() else { return Ok(()) };
            waves.iter_mut().filter(|wave| wave.awaited <= completed).for_each(|wave| wave.state = State::Running);
            if waves.iter().all(|wave| wave.state != State::Running)
                && let Some(wave) = waves.iter().min_by_key(|wave| wave.signalled)
                && let State::Waiting(address) = wave.state
            {
                let stop =
                    Fault::Barrier.because("the barrier cannot complete, because this wave has not signalled it");
                return Err(self.blame(stop, wave, address));
            }
            // Next time the last wave goes first, so that a race shows whichever way it runs.
            waves.reverse();
        }
    }

    fn take_turn(&mut self, wave: &mut Wave) -> Result<(), Error> {
        let (first, limit) = (self.stats.steps, self.setup.launch.max_steps);
        while wave.state == State::Running && self.stats.steps < first + TURN {
            let address = wave.pc;
            let outcome = match self.setup.launch.trace {
                _ if self.stats.steps >= limit => {
                    Err(Fault::StepLimit.because(format_args!("the limit of {limit} steps is reached")))
                }
                true => self.traced_step(wave),
                false => self.step(wave),
            };
            outcome.map_err(|stop| self.blame(stop, wave, address))?;
            self.stats.steps += 1;
        }
        if first / PROGRESS_STEPS != self.stats.steps / PROGRESS_STEPS {
            (self.observer)(Event::Progress { steps: self.stats.steps, workgroups: self.workgroup.into() });
        }
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, wave: &mut Wave) -> Result<(), Stop> {
        let (address, rules) = (wave.pc, &self.code.rules);
        let (step, mut action, timing) = self.code.step(address, &mut self.cursor)?;
        let indexed;
        if wave.indexing && matches!(action, Action::Vector(_)) {
            indexed = self.indexed(&step.decoded, wave)?;
            action = &indexed;
        }
        wave.pc = step.end;
        let [frame, other_frame] = &mut *self.frames;
        match action {
            Action::Scalar(plan) => {
                wave.monitor.issue(rules, &timing[0], address)?;
                plan.run_once(&mut wave.registers, wave.mode, frame);
            }
            Action::Vector(plan) => {
                wave.monitor.issue(rules, &timing[0], address)?;
                let lanes = plan.compute(&wave.registers, wave.mode, frame);
                plan.commit(&mut wave.registers, frame, lanes);
            }
            Action::Pair(plans) => {
                let [first, second] = &**plans;
                wave.monitor.issue(rules, &timing[0], address)?;
                wave.monitor.issue(rules, &timing[1], address)?;
                let lanes = first.compute(&wave.registers, wave.mode, frame);
                second.compute(&wave.registers, wave.mode, other_frame);
                first.commit(&mut wave.registers, frame, lanes);
                second.commit(&mut wave.registers, other_frame, lanes);
            }
            Action::Hook(hook) | Action::Flat(hook) => {
                let Dispatch { setup, code, memory, lds, .. } = self;
                let mut machine =
                    Machine { setup, code, memory, lds, wave, inst: &step.decoded.inst, address, debug_trapped: false };
                if matches!(action, Action::Flat(_)) && machine.reaches_lds(hook) {
                    machine.wave.monitor.issue_reaching_lds(rules, &timing[0], address, true)?;
                } else {
                    machine.wave.monitor.issue(rules, &timing[0], address)?;
                }
                hook.call(&mut machine)?;
                if machine.debug_trapped {
                    let site = self.site(wave, address);
                    (self.observer)(Event::DebugTrap(&site));
                }
            }
        }
        Ok(())
    }

    /// A vector instruction with the index added to the VGPRs that `s_set_gpr_idx_on` has picked.
    #[cold]
    fn indexed(&self, original: &Decoded, wave: &Wave) -> Result<Box<Action>, Stop> {
        let (index, mut decoded) = (GprIndex(wave.registers.m0()), *original);
        for (at, operand) in decoded.inst.operands.iter_mut().enumerate() {
            let role = Role::of(&original.inst, at).filter(|&role| index.operands() >> role as u32 & 1 != 0);
            if let Some(register) = operand.reg().filter(|&register| role.is_some() && is_vgpr(register)) {
                let register = self.code.indexed(register, index.distance())?;
                wave.monitor.check_register(&self.code.rules, register, role == Some(Role::Result))?;
                *operand = Operand::Reg(register);
            }
        }
        self.code.action(&decoded).map(Box::new)
    }

    #[cold]
    fn traced_step(&mut self, wave: &mut Wave) -> Result<(), Stop> {
        let (site, before) = (self.site(wave, wave.pc), wave.registers.clone());
        self.step(wave)?;
        let changes = trace::changes(&before, &wave.registers);
        (self.observer)(Event::Step { site: &site, changes: &changes });
        Ok(())
    }

    #[cold]
    fn blame(&self, stop: Stop, wave: &Wave, address: u64) -> Error {
        stop.at(self.site(wave, address), |address| self.code.place(address))
    }

    fn site(&self, wave: &Wave, address: u64) -> Site {
        Site {
            place: self.code.place(address),
            instruction: self.code.text(address),
            workgroup: coordinates(self.workgroup, self.setup.launch.grid),
            wave: wave.number,
            lane: each_lane(wave.registers.exec()).next().map(|lane| lane as u32),
        }
    }
}
