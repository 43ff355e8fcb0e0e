//! Just enough of classic BPF to write a seccomp filter as a tree of decisions.
//!
//! Installing a filter is the dearest step of a run, and its cost grows with the filter's size and
//! depth. So neighbouring calls with the same answer share a leaf of one binary search.

use std::collections::BTreeMap;
use std::io;

use libc::{
    BPF_ABS, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W, c_int,
    c_long,
};

use crate::sandbox::checked;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

/// The kernel's `sock_filter`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Instruction {
    code: u16,
    skip_if_true: u8,
    skip_if_false: u8,
    operand: u32,
}

/// Instructions that end in an answer on every path.
pub type Filter = Vec<Instruction>;

fn instruction(code: u32, operand: u32, skip_if_true: usize) -> Instruction {
    let skip_if_true = skip_if_true
        .try_into()
        .expect("a branch of the filter is within a jump's reach");
    Instruction {
        code: code as u16,
        skip_if_true,
        skip_if_false: 0,
        operand,
    }
}

pub fn answer(action: u32) -> Filter {
    vec![instruction(BPF_RET, action, 0)]
}

pub fn allow() -> Filter {
    answer(libc::SECCOMP_RET_ALLOW)
}

pub fn fail(errno: c_int) -> Filter {
    answer(libc::SECCOMP_RET_ERRNO | errno as u32)
}

fn load(offset: u32, then: Filter) -> Filter {
    [vec![instruction(BPF_LD | BPF_W | BPF_ABS, offset, 0)], then].concat()
}

fn branch(test: u32, operand: u32, yes: Filter, no: Filter) -> Filter {
    let jump = if no.len() <= u8::MAX.into() {
        vec![instruction(BPF_JMP | test, operand, no.len())]
    } else {
        // Only a jump without a test reaches further.
        let test = Instruction {
            skip_if_false: 1,
            ..instruction(BPF_JMP | test, operand, 0)
        };
        vec![test, instruction(BPF_JMP | BPF_JA, no.len() as u32, 0)]
    };
    [jump, no, yes].concat()
}

/// An argument of a system call, counted from 0.
pub struct Argument(pub u32);

impl Argument {
    fn low_word(&self) -> u32 {
        16 + 8 * self.0
    }

    pub fn has_any(&self, bits: c_int, yes: Filter, no: Filter) -> Filter {
        load(self.low_word(), branch(BPF_JSET, bits as u32, yes, no))
    }

    pub fn is_one_of(&self, values: &[c_int], yes: Filter, no: Filter) -> Filter {
        let test = |rest: Filter, &value: &c_int| {
            [
                vec![instruction(BPF_JMP | BPF_JEQ, value as u32, rest.len())],
                rest,
            ]
            .concat()
        };
        [load(self.low_word(), values.iter().fold(no, test)), yes].concat()
    }

    pub fn is_at_least(&self, least: u64, yes: Filter, no: Filter) -> Filter {
        let (high, low) = ((least >> 32) as u32, least as u32);
        let by_low_word = load(
            self.low_word(),
            branch(BPF_JGE, low, yes.clone(), no.clone()),
        );
        load(
            self.low_word() + 4,
            branch(BPF_JGT, high, yes, branch(BPF_JEQ, high, by_low_word, no)),
        )
    }
}

/// A whole filter. The calls of another architecture are answered like those that are not listed.
pub fn by_call(listed: &BTreeMap<c_long, Filter>, otherwise: &Filter) -> Filter {
    fn search(ranges: &[(c_long, &Filter)]) -> Filter {
        match ranges.split_at(ranges.len() / 2) {
            ([], _) => ranges[0].1.clone(),
            (low, high) => branch(BPF_JGE, high[0].0 as u32, search(high), search(low)),
        }
    }
    let past_last = listed.keys().last().map_or(0, |last| last + 1);
    let mut ranges: Vec<_> = (0..=past_last)
        .map(|call| (call, listed.get(&call).unwrap_or(otherwise)))
        .collect();
    ranges.dedup_by_key(|(_, decision)| *decision);
    load(
        4,
        branch(
            BPF_JEQ,
            ARCHITECTURE,
            load(0, search(&ranges)),
            otherwise.clone(),
        ),
    )
}

pub fn install(filter: &[Instruction]) -> io::Result<()> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    // Without this flag, kernels before 5.16 slow a filtered process down.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the instructions, which have its layout.
    checked(unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            flags,
            &program,
        )
    })
    .map(drop)
}
