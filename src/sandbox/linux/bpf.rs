//! Just enough of classic BPF to write a seccomp filter as a tree of decisions.
//!
//! Installing a filter is the dearest step of a run, and its cost grows with the filter's size. So
//! the calls that are simply allowed are bits of a few words, and equal branches share their code.

use std::collections::BTreeMap;
use std::io;
use std::rc::Rc;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_IMM, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JGT, BPF_JMP, BPF_JSET,
    BPF_LD, BPF_LSH, BPF_MISC, BPF_RET, BPF_W, BPF_X, c_int, c_long,
};

use crate::sandbox::checked;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: u32 = 0xc000_003e;
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: u32 = 0xc000_00b7;

const LOAD: u32 = BPF_LD | BPF_W | BPF_ABS;
const A_TO_X: u32 = BPF_MISC;
const X_TO_A: u32 = BPF_MISC | 0x80;
const CALLS_IN_WORD: c_long = 32;

/// The kernel's `sock_filter`.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Instruction {
    code: u16,
    skip_if_true: u8,
    skip_if_false: u8,
    operand: u32,
}

/// An instruction and all that follows it, down to an answer on every path.
#[derive(Debug, Clone, PartialEq)]
pub struct Filter {
    code: u32,
    operand: u32,
    /// Nothing after an answer, and after a test the ways for true and for false.
    next: Rc<[Filter]>,
}

fn step<const N: usize>(code: u32, operand: u32, next: [Filter; N]) -> Filter {
    Filter {
        code,
        operand,
        next: next.into(),
    }
}

pub fn answer(action: u32) -> Filter {
    step(BPF_RET, action, [])
}

pub fn allow() -> Filter {
    answer(libc::SECCOMP_RET_ALLOW)
}

pub fn fail(errno: c_int) -> Filter {
    answer(libc::SECCOMP_RET_ERRNO | errno as u32)
}

fn load(offset: u32, then: Filter) -> Filter {
    step(LOAD, offset, [then])
}

fn branch(test: u32, operand: u32, yes: Filter, no: Filter) -> Filter {
    step(BPF_JMP | test, operand, [yes, no])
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
        let test = |rest, &value: &c_int| branch(BPF_JEQ, value as u32, yes.clone(), rest);
        load(self.low_word(), values.iter().fold(no, test))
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
    fn search(words: &[(c_long, Filter)]) -> Filter {
        match words.split_at(words.len() / 2) {
            ([], _) => words[0].1.clone(),
            (low, high) => branch(BPF_JGE, high[0].0 as u32, search(high), search(low)),
        }
    }
    let past_last = listed.keys().last().map_or(0, |it| it / CALLS_IN_WORD + 1);
    let firsts = (0..=past_last).map(|word| word * CALLS_IN_WORD);
    let mut words: Vec<_> = firsts
        .map(|first| (first, within_word(listed, first, otherwise)))
        .collect();
    words.dedup_by(|a, b| a.1 == b.1);
    // This leaves the call's bit in X, and its number in A.
    let start = [
        (LOAD, 0),
        (BPF_ALU | BPF_AND, CALLS_IN_WORD as u32 - 1),
        (A_TO_X, 0),
        (BPF_LD | BPF_IMM, 1),
        (BPF_ALU | BPF_LSH | BPF_X, 0),
        (A_TO_X, 0),
        (LOAD, 0),
    ];
    let native = (start.into_iter()).rfold(search(&words), |then, (code, operand)| {
        step(code, operand, [then])
    });
    load(4, branch(BPF_JEQ, ARCHITECTURE, native, otherwise.clone()))
}

fn within_word(listed: &BTreeMap<c_long, Filter>, first: c_long, otherwise: &Filter) -> Filter {
    let allow = allow();
    let (allowed, others): (Vec<_>, Vec<_>) = listed
        .range(first..first + CALLS_IN_WORD)
        .partition(|(_, it)| **it == allow);
    let by_bit = match allowed.iter().map(|(call, _)| 1 << (*call - first)).sum() {
        0 => otherwise.clone(),
        bits => step(
            X_TO_A,
            0,
            [branch(BPF_JSET, bits, allow, otherwise.clone())],
        ),
    };
    others.into_iter().fold(by_bit, |rest, (&call, decision)| {
        branch(BPF_JEQ, call as u32, decision.clone(), rest)
    })
}

/// Jumps go only forward, so a program is written from its end, and places are counted from there.
#[derive(Default)]
struct Assembler {
    backward: Vec<Instruction>,
    /// By the code, the operand and the places of what follows.
    places: BTreeMap<(u32, u32, [usize; 2]), usize>,
}

impl Assembler {
    fn place(&mut self, filter: &Filter) -> usize {
        let mut next = [0; 2];
        for (place, way) in next.iter_mut().zip(&*filter.next) {
            *place = self.place(way);
        }
        let key = (filter.code, filter.operand, next);
        if let Some(&place) = self.places.get(&key) {
            return place;
        }
        let skips = match filter.next.len() {
            0 => [0; 2],
            1 => [self.within(0, next[0]); 2].map(|it| self.skip_to(it) as u8),
            // The other way may put one more jump in between.
            _ => next
                .map(|it| self.within(usize::from(u8::MAX) - 1, it))
                .map(|it| self.skip_to(it) as u8),
        };
        let place = self.push(filter.code, filter.operand, skips);
        self.places.insert(key, place);
        place
    }

    /// The place, or a jump to it if it is further off than `reach`.
    fn within(&mut self, reach: usize, place: usize) -> usize {
        match self.skip_to(place) {
            skip if skip <= reach => place,
            skip => self.push(BPF_JMP | BPF_JA, skip as u32, [0; 2]),
        }
    }

    fn skip_to(&self, place: usize) -> usize {
        self.backward.len() - 1 - place
    }

    fn push(&mut self, code: u32, operand: u32, [skip_if_true, skip_if_false]: [u8; 2]) -> usize {
        self.backward.push(Instruction {
            code: code as u16,
            skip_if_true,
            skip_if_false,
            operand,
        });
        self.backward.len() - 1
    }
}

pub fn assemble(filter: &Filter) -> Vec<Instruction> {
    let mut assembler = Assembler::default();
    assembler.place(filter);
    assembler.backward.reverse();
    assembler.backward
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::fuzz::seeded;

    /// As the kernel would, for a call with one argument.
    fn answer_of(program: &[Instruction], architecture: u32, call: u32, argument: u32) -> u32 {
        let data = [call, architecture, 0, 0, argument];
        let (mut a, mut x, mut at) = (0_u32, 0, 0);
        loop {
            let (it, k) = (program[at], program[at].operand);
            let skip = |is_true| usize::from([it.skip_if_false, it.skip_if_true][is_true as usize]);
            at += 1;
            match it.code {
                0x00 => a = k,
                0x05 => at += k as usize,
                0x06 => return k,
                0x07 => x = a,
                0x15 => at += skip(a == k),
                0x20 => a = data[k as usize / 4],
                0x35 => at += skip(a >= k),
                0x45 => at += skip(a & k != 0),
                0x54 => a &= k,
                0x6c => a <<= x,
                0x87 => a = x,
                other => panic!("{other:x} is no instruction of ours"),
            }
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 50, ..seeded() })]

        #[test]
        fn a_filter_of_any_size_answers_each_call_as_it_was_listed(
            listed in prop::collection::btree_map(0..500 as c_long, -40..40, 0..400),
            argument in 1..40,
        ) {
            let decision = |kind: c_int| match kind {
                ..=0 => allow(),
                _ => Argument(0).is_one_of(&[kind, 7], allow(), fail(kind)),
            };
            let decisions = listed.iter().map(|(&call, &kind)| (call, decision(kind)));
            let program = assemble(&by_call(&decisions.collect(), &fail(99)));
            for call in (0..600).flat_map(|it| [it, it | 1 << 30, it | 1 << 31]) {
                let expected = match listed.get(&c_long::from(call)) {
                    None => fail(99),
                    Some(&kind) if kind <= 0 || [kind, 7].contains(&argument) => allow(),
                    Some(&kind) => fail(kind),
                };
                let answer = |architecture| answer_of(&program, architecture, call, argument as u32);
                prop_assert_eq!(answer(ARCHITECTURE), expected.operand);
                prop_assert_eq!(answer(0x4000_0003), fail(99).operand);
            }
        }
    }
}
