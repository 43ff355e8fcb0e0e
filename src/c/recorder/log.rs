//! The file that `runtime.c` writes. The program can write anything there, so nothing is assumed.

pub const LOG: &str = ".labgrade-recording";
pub const LOG_SIZE: u64 = (HEAD + 2 * HALF) as u64;

/// As in `runtime.c`.
const HALF: usize = 1 << 20;
const NAME_SIZE: usize = 256;
const HEAD: usize = 8 + NAME_SIZE + 4 * 8 + 64;

/// Why the runtime ended the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    PastTheMark,
    TooLong,
    TooDeep,
}

#[derive(Debug, Clone, Copy)]
pub enum Event<'a> {
    Enter {
        site: usize,
        base: usize,
    },
    Leave,
    /// Variables from the place `live` on have gone out of scope.
    Step {
        site: usize,
        live: usize,
    },
    /// The change that follows it has the variable's size and its first bytes.
    Declare {
        variable: usize,
        address: u64,
        place: usize,
        layout: [u64; 3],
    },
    Change {
        place: usize,
        offset: usize,
        size: u64,
        bytes: &'a [u8],
    },
    Note {
        probe: usize,
        value: u64,
        kind: u8,
        size: usize,
        text: &'a [u8],
    },
    Decide(bool),
    Printed(usize),
    Block {
        address: u64,
        size: u64,
    },
    Freed(u64),
    /// All before it only says what was live when the half began.
    CaughtUp {
        printed: usize,
    },
}

pub struct Log<'a> {
    pub stop: Option<Stop>,
    /// Whether it goes back to the start of the run.
    pub is_whole: bool,
    pub events: Vec<Event<'a>>,
}

/// What a run is given. It ends soon after `file`, or else standard output, is longer than `mark`.
pub fn empty_log(mark: Option<usize>, file: Option<&str>) -> Vec<u8> {
    let mut log = mark.map_or(u64::MAX, |it| it as u64).to_ne_bytes().to_vec();
    log.extend(file.unwrap_or_default().bytes().take(NAME_SIZE - 1));
    log
}

impl<'a> Log<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let word = |number: usize| words(bytes.get(8 + NAME_SIZE..)?).nth(number);
        let half = |number: u64| {
            let which = (number % 2) as usize;
            let used = (word(2 + which)? as usize).min(HALF);
            let mut rest = bytes.get(HEAD + which * HALF..)?.get(..used)?;
            Some(std::iter::from_fn(move || next_event(&mut rest)))
        };
        let latest = word(1)?;
        let mut events: Vec<_> = half(latest.saturating_sub(1))?.collect();
        if latest > 0 {
            let own = half(latest)?.skip_while(|it| !matches!(it, Event::CaughtUp { .. }));
            events.extend(own.skip(1));
        }
        Some(Self {
            stop: match word(0)? {
                0 => None,
                1 => Some(Stop::PastTheMark),
                2 => Some(Stop::TooLong),
                _ => Some(Stop::TooDeep),
            },
            is_whole: latest <= 1,
            events,
        })
    }
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u64> {
    bytes.as_chunks().0.iter().map(|it| u64::from_ne_bytes(*it))
}

fn next_event<'a>(rest: &mut &'a [u8]) -> Option<Event<'a>> {
    let mut head = words(rest.split_off(..24)?);
    let (packed, first, second) = (head.next()?, head.next()?, head.next()?);
    let (size, id) = (usize::from((packed >> 16) as u16), (packed >> 32) as usize);
    let bytes = &rest.split_off(..size.next_multiple_of(8))?[..size];
    let number = first as usize;
    Some(match packed as u16 {
        0 => Event::Enter {
            site: id,
            base: number,
        },
        1 => Event::Leave,
        2 => Event::Step {
            site: id,
            live: number,
        },
        3 => Event::Declare {
            variable: id,
            address: first,
            place: usize::from(second as u16),
            layout: words(bytes).collect::<Vec<_>>().try_into().ok()?,
        },
        4 => Event::Change {
            place: id,
            offset: number,
            size: second,
            bytes,
        },
        5 => Event::Note {
            probe: id,
            value: first,
            kind: second as u8,
            size: (second >> 8) as usize,
            text: bytes,
        },
        6 => Event::Decide(first != 0),
        7 => Event::Printed(number),
        8 => Event::Block {
            address: first,
            size: second,
        },
        9 => Event::Freed(first),
        10 => Event::CaughtUp { printed: number },
        _ => return None,
    })
}
