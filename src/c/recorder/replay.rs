//! From the events of a log to the steps of a run.

use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::log::{Event, Log, Stop};
use super::memory::{Cell, Memory, NOT_SET};
use super::outline::{Outline, Role, Site, SiteKind, Start};
use super::value::{Kind, Scalar};

const MOST_VARIABLES_SHOWN: usize = 24;
const MOST_NOTES: usize = 32;

pub struct Recording<'a> {
    pub outline: &'a Outline,
    pub steps: Vec<Step>,
    /// In the order in which they began.
    pub calls: Vec<Call>,
    pub stop: Option<Stop>,
    /// Whether the first step is the run's first.
    pub is_whole: bool,
}

/// One run of a statement or a condition. After a call that it makes, it goes on as a new step.
#[derive(Debug, Clone, Default)]
pub struct Step {
    pub site: usize,
    pub call: usize,
    pub notes: Vec<Note>,
    /// For a condition, once it is worked out.
    pub holds: Option<bool>,
    /// For a loop's condition: how often the body has run since the loop was reached.
    pub turns: usize,
    /// The bytes of the watched output that it wrote.
    pub printed: Range<usize>,
    /// Those in view after it, each with its value.
    pub variables: Vec<(usize, Rc<str>)>,
}

/// A value that a step met.
#[derive(Debug, Clone)]
pub struct Note {
    pub probe: usize,
    /// `None` for a type that is not shown.
    pub text: Option<Rc<str>>,
    pub is_unset: bool,
    pub is_pointer: bool,
    /// The step that set the variable, or in which the called function returned.
    pub source: Option<usize>,
    /// The size of the array that it is, or points to the start of.
    pub room: Option<String>,
}

#[derive(Debug, Clone)]
pub struct Call {
    /// The step at the function's head.
    pub entry: usize,
    /// Its last step, if it has returned.
    pub exit: Option<usize>,
    /// 1 for a call from code that is not recorded.
    pub depth: usize,
}

struct Frame {
    /// The place of its first variable.
    base: usize,
    /// Its latest step.
    step: usize,
    /// By its site, the turns of each loop that it is in.
    loops: Vec<(usize, usize)>,
}

struct Replay<'a> {
    recording: Recording<'a>,
    memory: Memory<'a>,
    frames: Vec<Frame>,
    printed: usize,
    /// Whether the events so far only say what was live.
    is_catching_up: bool,
    /// The cell whose first bytes come next.
    declared: Option<usize>,
    /// The last step of the call that has just returned.
    returned: Option<usize>,
}

impl<'a> Recording<'a> {
    /// `None` if no step was recorded, or the log makes no sense.
    pub fn read(outline: &'a Outline, log: &[u8]) -> Option<Self> {
        let log = Log::read(log)?;
        let mut replay = Replay {
            recording: Self {
                outline,
                steps: Vec::new(),
                calls: Vec::new(),
                stop: log.stop,
                is_whole: log.is_whole,
            },
            memory: Memory::new(outline),
            frames: Vec::new(),
            printed: 0,
            is_catching_up: true,
            declared: None,
            returned: None,
        };
        log.events.into_iter().try_for_each(|it| replay.apply(it))?;
        replay.close_step();
        Some(replay.recording).filter(|it| !it.steps.is_empty())
    }

    pub fn site(&self, step: usize) -> &'a Site {
        &self.outline.sites[self.steps[step].site]
    }
}

impl Replay<'_> {
    fn current(&self) -> Option<usize> {
        self.frames.last().map(|it| it.step)
    }

    /// As [`Self::current`], if what happens now really happens in it.
    fn witness(&self) -> Option<usize> {
        self.current().filter(|_| !self.is_catching_up)
    }

    fn apply(&mut self, event: Event) -> Option<()> {
        let outline = self.recording.outline;
        let witness = self.witness();
        match event {
            Event::Enter { site, base } => self.enter(site, base)?,
            Event::Leave => self.leave()?,
            Event::Step { site, live } => self.step(site, live)?,
            Event::Declare {
                variable,
                address,
                place,
                layout,
            } => {
                outline.variables.get(variable)?;
                self.memory.cells.resize_with(place, || None);
                (self.memory.cells).push(Some(Cell::new(variable, address, layout)));
                self.declared = Some(place);
            }
            Event::Change {
                place,
                offset,
                size,
                bytes,
            } => {
                let cell = self.memory.cells.get_mut(place)?.as_mut()?;
                let start = outline.variables[cell.variable].start;
                if self.declared.take() == Some(place) {
                    cell.start(size, bytes, start);
                    cell.set_at = witness.filter(|_| start == Start::Given);
                } else {
                    cell.change(offset, bytes, witness);
                }
            }
            Event::Note {
                probe,
                value,
                kind,
                size,
                text,
            } => {
                let bytes = value.to_le_bytes();
                let scalar = Kind::from_code(kind).zip(bytes.get(..size));
                self.note(
                    probe,
                    scalar.and_then(|(kind, it)| Scalar::new(kind, it)),
                    text,
                )?;
            }
            Event::Decide(holds) => self.recording.steps[witness?].holds = Some(holds),
            Event::Printed(length) => {
                self.printed = length.max(self.printed);
                if let Some(step) = witness {
                    self.recording.steps[step].printed.end = self.printed;
                }
            }
            Event::Block { address, size } => self.memory.allocate(address, size),
            Event::Freed(address) => {
                let line = witness.map(|it| self.recording.site(it).line);
                self.memory.free(address, line);
            }
            Event::CaughtUp { printed } => (self.printed, self.is_catching_up) = (printed, false),
        }
        Some(())
    }

    fn push(&mut self, step: Step) -> usize {
        self.recording.steps.push(Step {
            printed: self.printed..self.printed,
            ..step
        });
        self.recording.steps.len() - 1
    }

    fn enter(&mut self, site: usize, base: usize) -> Option<()> {
        self.recording.outline.sites.get(site)?;
        self.close_step();
        let step = self.push(Step {
            site,
            call: self.recording.calls.len(),
            ..Step::default()
        });
        self.frames.push(Frame {
            base,
            step,
            loops: Vec::new(),
        });
        self.recording.calls.push(Call {
            entry: step,
            exit: None,
            depth: self.frames.len(),
        });
        Some(())
    }

    fn leave(&mut self) -> Option<()> {
        self.close_step();
        let Frame { base, step, .. } = self.frames.pop()?;
        self.memory.cells.truncate(base);
        self.recording.calls[self.recording.steps[step].call].exit = Some(step);
        self.returned = Some(step);
        if let Some(caller) = self.current() {
            self.frames.last_mut()?.step = self.push(self.recording.steps[caller].clone());
        }
        Some(())
    }

    fn step(&mut self, site: usize, live: usize) -> Option<()> {
        let sites = &self.recording.outline.sites;
        let place = sites.get(site)?;
        self.close_step();
        self.memory.cells.truncate(live);
        self.returned = None;
        let frame = self.frames.last_mut()?;
        let last = &self.recording.steps[frame.step];
        let has_ended = |it: usize| it == last.site && last.holds == Some(false);
        (frame.loops).retain(|&(it, _)| sites[it].guards.contains(&site) && !has_ended(it));
        let mut turns = 0;
        if place.kind == SiteKind::Loop {
            // The body of a `do` has run once before its condition does.
            turns = usize::from(place.guards.start < site);
            if let Some(at) = frame.loops.iter().position(|it| it.0 == site) {
                turns = frame.loops.remove(at).1 + 1;
            }
            frame.loops.push((site, turns));
        }
        let call = last.call;
        self.frames.last_mut()?.step = self.push(Step {
            site,
            call,
            turns,
            ..Step::default()
        });
        place.peeks.iter().try_for_each(|&it| self.peek(it))
    }

    /// The place of a variable that the current function can name.
    fn place_of(&self, variable: usize) -> Option<usize> {
        let mut places = self.in_view();
        places.find(|&it| {
            self.memory
                .cell(it)
                .is_some_and(|it| it.variable == variable)
        })
    }

    /// The current frame's places, the innermost first, and then the globals'.
    fn in_view(&self) -> impl Iterator<Item = usize> + use<> {
        let end = self.memory.cells.len();
        let base = |frame: Option<&Frame>| frame.map_or(end, |it| it.base.min(end));
        (base(self.frames.last())..end)
            .rev()
            .chain(0..base(self.frames.first()))
    }

    fn add(&mut self, note: Note) -> Option<()> {
        let step = self.current()?;
        let notes = &mut self.recording.steps[step].notes;
        if notes.len() < MOST_NOTES {
            notes.push(note);
        }
        Some(())
    }

    fn peek(&mut self, probe: usize) -> Option<()> {
        let variable = self.recording.outline.probes[probe].variable;
        let Some(place) = variable.and_then(|it| self.place_of(it)) else {
            return Some(());
        };
        let text = self.memory.text(place);
        let cell = self.memory.cell(place)?;
        self.add(Note {
            probe,
            text,
            is_unset: false,
            is_pointer: cell.pointer().is_some(),
            source: cell.set_at.filter(|_| cell.is_watched_whole()),
            room: self.memory.room(place),
        })
    }

    fn note(&mut self, number: usize, scalar: Option<Scalar>, fetched: &[u8]) -> Option<()> {
        let probe = self.recording.outline.probes.get(number)?;
        let (place, witness) = (
            probe.variable.and_then(|it| self.place_of(it)),
            self.witness(),
        );
        if probe.role == Role::Write {
            if let Some(place) = place {
                self.memory.cells[place].as_mut()?.assign(witness);
            }
            return Some(());
        }
        let cell = place.and_then(|it| self.memory.cell(it));
        let is_read = matches!(probe.role, Role::Read | Role::Base);
        let is_unset = is_read
            && scalar.is_some_and(|it| it.is_pattern() && cell.is_none_or(|it| it.is_unset(0)));
        let text = scalar.map(
            |scalar| match is_unset && (cell.is_some() || !scalar.is_byte()) {
                true => NOT_SET.to_owned(),
                false => (self.memory.string(scalar.bits, fetched))
                    .unwrap_or_else(|| self.memory.scalar_in_words(scalar)),
            },
        );
        let pointer = scalar.filter(|it| it.kind == Kind::Pointer && probe.role == Role::Base);
        let array = pointer.and_then(|it| self.memory.array_at(it.bits));
        // A library may have changed it since the step began.
        let cell = cell.filter(|it| scalar.is_some_and(|scalar| it.has(scalar)));
        let source = match probe.role {
            Role::Call => self.returned.take().filter(|&it| {
                let callee = probe.text.split('(').next().unwrap_or_default();
                self.recording.site(it).function == callee.trim()
            }),
            _ => cell.and_then(|it| it.set_at),
        };
        self.add(Note {
            probe: number,
            text: text.map(Rc::from),
            is_unset,
            is_pointer: scalar.is_some_and(|it| it.kind == Kind::Pointer),
            source,
            room: array.and_then(|it| self.memory.room(it)),
        })
    }

    fn close_step(&mut self) {
        let Some(step) = self.witness() else {
            return;
        };
        let variables = &self.recording.outline.variables;
        let name = |place: &usize| Some(&variables[self.memory.cell(*place)?.variable].name);
        let places = self.in_view().unique_by(name).take(MOST_VARIABLES_SHOWN);
        let mut places = places.sorted().collect_vec();
        let pointers = places
            .iter()
            .filter_map(|&it| self.memory.cell(it)?.pointer());
        let targets: Vec<_> = pointers.filter_map(|it| self.memory.target(it)).collect();
        for target in targets {
            if !places.contains(&target) {
                places.push(target);
            }
        }
        let variables = places.into_iter().filter_map(|place| {
            Some((self.memory.cell(place)?.variable, self.memory.text(place)?))
        });
        self.recording.steps[step].variables = variables.collect();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::{LOG_SIZE, instrument};
    use super::*;
    use crate::fuzz::seeded;
    use crate::model::NamedFile;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_forged_log_names_only_places_that_exist(
            records in prop::collection::vec((0..11u64, 0..4u64, 0..3u64, prop::array::uniform5(prop_oneof![0..120u64, any::<u64>()])), 0..40),
        ) {
            let source = "int g[3][2]; int main(void) { int a = 1, *p = &a; while (*p) a = g[a][0]; }";
            let (_, outline) = instrument(&[NamedFile::new("a.c", source)], &[]);
            let mut words = vec![10, 0, 0, 0, 0, 0];
            for (tag, id, first, [second, rest @ ..]) in records {
                words.extend([tag | 24 << 16 | id << 32, first, second, rest[0], rest[1], rest[2]]);
            }
            let mut head = [0; 45];
            head[35] = 8 * words.len() as u64;
            let mut log: Vec<_> = head.iter().chain(&words).flat_map(|it| it.to_ne_bytes()).collect();
            log.resize(LOG_SIZE as usize, 0);
            if let Some(recording) = Recording::read(&outline, &log) {
                prop_assert!(recording.steps.iter().all(|it| it.site < outline.sites.len()));
                prop_assert!(recording.steps.iter().all(|it| it.call < recording.calls.len()));
            }
        }
    }
}
