//! Four C libraries' `rand()`, exactly. `src/toolchain/rand.c` is the twin that programs link.

use crate::lab::Rand;

/// A program that never calls `srand` behaves as if it had passed this.
pub const UNSEEDED: u32 = 1;

const MERSENNE_31: u32 = (1 << 31) - 1;

pub enum Generator {
    Congruential {
        state: u32,
        multiplier: u32,
        increment: u32,
    },
    MinimalStandard {
        state: u32,
    },
    /// Each word is the sum of those 3 and 31 before it. A ring of 32 makes the wrap a mask.
    Additive {
        ring: [u32; 32],
        at: usize,
    },
}

impl Generator {
    /// The state after `srand(seed)`.
    pub fn new(rand: Rand, seed: u32) -> Self {
        match rand {
            Rand::Solaris => Self::Congruential {
                state: seed,
                multiplier: 1_103_515_245,
                increment: 12_345,
            },
            Rand::Msvc => Self::Congruential {
                state: seed,
                multiplier: 214_013,
                increment: 2_531_011,
            },
            Rand::Bsd => Self::MinimalStandard { state: seed },
            Rand::Glibc => Self::additive(seed),
        }
    }

    fn additive(seed: u32) -> Self {
        let mut ring = [0; 32];
        let mut word = i64::from(seed.max(1).cast_signed());
        for slot in &mut ring[..31] {
            *slot = word as u32;
            word = (word * 16_807).rem_euclid(MERSENNE_31.into());
        }
        for at in 31..34 {
            ring[at % 32] = ring[at - 31];
        }
        let mut generator = Self::Additive { ring, at: 34 % 32 };
        for _ in 0..310 {
            generator.draw();
        }
        generator
    }

    /// One call of `rand()`.
    #[inline]
    pub fn draw(&mut self) -> u32 {
        match self {
            Self::Congruential {
                state,
                multiplier,
                increment,
            } => {
                *state = state.wrapping_mul(*multiplier).wrapping_add(*increment);
                (*state >> 16) & 32_767
            }
            Self::MinimalStandard { state } => {
                // Zero would stay zero for ever.
                let nonzero = if *state == 0 { 123_459_876 } else { *state };
                *state = (u64::from(nonzero) * 16_807 % u64::from(MERSENNE_31)) as u32;
                *state
            }
            Self::Additive { ring, at } => {
                let word = ring[(*at + 32 - 3) % 32].wrapping_add(ring[(*at + 32 - 31) % 32]);
                ring[*at % 32] = word;
                *at = (*at + 1) % 32;
                word >> 1
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_generator_starts_as_its_library_does() {
        for (rand, seed, first) in [
            (Rand::Solaris, UNSEEDED, [16_838, 5_758]),
            (Rand::Solaris, 0, [0, 21_468]),
            (Rand::Msvc, UNSEEDED, [41, 18_467]),
            (Rand::Msvc, 0, [38, 7_719]),
            (Rand::Bsd, UNSEEDED, [16_807, 282_475_249]),
            (Rand::Bsd, 0, [520_932_930, 28_925_691]),
            (Rand::Glibc, UNSEEDED, [1_804_289_383, 846_930_886]),
            (Rand::Glibc, 0, [1_804_289_383, 846_930_886]),
            (Rand::Glibc, u32::MAX, [254_925_627, 1_205_188_300]),
        ] {
            let mut generator = Generator::new(rand, seed);
            assert_eq!(
                [generator.draw(), generator.draw()],
                first,
                "{rand:?} from {seed}"
            );
        }
    }
}
