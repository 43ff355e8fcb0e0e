//! The reference players. Each is bounded by the size of the positions that it solves, never by a
//! clock, and breaks ties by a hash of its seed and the position. So games repeat.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::games::game::{Game, GameAim, MOST_ANALYSED, Player, pick};
use crate::games::replay::Pieces;
use crate::model::Digest;

/// The moves that a player likes best in a position.
type Strategy = fn(&dyn Game, Pieces) -> Vec<Pieces>;

const STRATEGIES: [(&str, Strategy); 5] = [
    ("random", |game, position| game.legal_moves(position)),
    ("greedy", greedy),
    ("sure-win", sure_win),
    ("minimax", minimax),
    ("hybrid", hybrid),
];
const LEARNER: &str = "learner";

/// The most coins from which `minimax` searches a board that is too large to solve at once.
const MINIMAX_REACH: usize = 18;
/// The most coins from which `hybrid` plays for points, and for the win.
const HYBRID_POINTS_REACH: usize = 10;
const HYBRID_WIN_REACH: usize = 16;

pub fn names() -> Vec<&'static str> {
    STRATEGIES
        .iter()
        .map(|&(name, _)| name)
        .chain([LEARNER])
        .collect()
}

pub fn by_name<'a>(
    game: &'a dyn Game,
    name: &str,
    seed: u64,
    memory: &[u8],
) -> Option<Box<dyn Player + 'a>> {
    if name == LEARNER {
        let losses = postcard::from_bytes(memory).unwrap_or_default();
        return Some(Box::new(Learner {
            game,
            seed,
            losses,
            seen: Vec::new(),
            last_guess: None,
        }));
    }
    let &(_, strategy) = STRATEGIES.iter().find(|&&(known, _)| known == name)?;
    Some(Box::new(Fixed {
        game,
        seed,
        strategy,
    }))
}

struct Fixed<'a> {
    game: &'a dyn Game,
    seed: u64,
    strategy: Strategy,
}

impl Player for Fixed<'_> {
    fn choose(&mut self, position: Pieces) -> Pieces {
        pick(
            &(self.strategy)(self.game, position),
            &(self.seed, position),
        )
    }
}

fn best_by<K: Ord>(moves: Vec<Pieces>, merit: impl Fn(Pieces) -> K) -> Vec<Pieces> {
    let merits: Vec<_> = moves.iter().map(|&taken| merit(taken)).collect();
    let best = merits.iter().max();
    moves
        .into_iter()
        .zip(&merits)
        .filter(|&(_, merit)| Some(merit) == best)
        .map(|(taken, _)| taken)
        .collect()
}

/// The most points now, or else the most coins. It sees only that the last coin loses.
fn greedy(game: &dyn Game, position: Pieces) -> Vec<Pieces> {
    let merit = |taken: Pieces| {
        (
            position.without(taken).len() == 1,
            taken != position,
            game.score(taken),
            taken.len(),
        )
    };
    best_by(game.legal_moves(position), merit)
}

/// A winning move, or else the one that leaves the opponent the smallest share of winning replies.
fn sure_win(game: &dyn Game, position: Pieces) -> Vec<Pieces> {
    let Some(analysis) = game.analyse(position, GameAim::Win) else {
        return steer(game, position, MOST_ANALYSED);
    };
    if analysis.worth() > 0 {
        return best_by(analysis.best_moves(), |taken| game.score(taken));
    }
    let risk = |taken| {
        let replies = game
            .analyse(position.without(taken), GameAim::Win)
            .map_or(Vec::new(), |next| next.moves);
        let winning = replies.iter().filter(|&&(_, worth)| worth > 0).count();
        (winning << 20)
            .checked_div(replies.len())
            .unwrap_or(usize::MAX)
    };
    best_by(analysis.best_moves(), |taken| Reverse(risk(taken)))
}

/// The most points of its own against the worst opponent, the bonus included.
fn minimax(game: &dyn Game, position: Pieces) -> Vec<Pieces> {
    let in_reach = position.len() <= MINIMAX_REACH || game.full_board().len() <= MOST_ANALYSED;
    match in_reach
        .then(|| game.analyse(position, GameAim::OwnPoints))
        .flatten()
    {
        Some(analysis) => analysis.best_moves(),
        None => greedy(game, position),
    }
}

fn hybrid(game: &dyn Game, position: Pieces) -> Vec<Pieces> {
    match position.len() {
        ..=HYBRID_POINTS_REACH => minimax(game, position),
        coins if coins <= HYBRID_WIN_REACH => sure_win(game, position),
        _ => steer(game, position, HYBRID_WIN_REACH),
    }
}

fn steer(game: &dyn Game, position: Pieces, reach: usize) -> Vec<Pieces> {
    best_by(game.legal_moves(position), |taken| {
        steering_merit(game, position, taken, reach)
    })
}

/// Points, while leaving more coins than an opponent of the same reach can solve.
fn steering_merit(game: &dyn Game, position: Pieces, taken: Pieces, reach: usize) -> (usize, i32) {
    (
        position.without(taken).len().min(reach + 1),
        game.score(taken),
    )
}

/// `hybrid`, but after a loss it changes the last move that it had to guess. It is not told who its
/// opponent is, so it files each loss under the moves that led up to that guess.
struct Learner<'a> {
    game: &'a dyn Game,
    seed: u64,
    /// By the hash of the positions seen up to a guess.
    losses: BTreeMap<u64, usize>,
    seen: Vec<Pieces>,
    last_guess: Option<u64>,
}

impl Player for Learner<'_> {
    fn choose(&mut self, position: Pieces) -> Pieces {
        if position.len() <= HYBRID_WIN_REACH {
            return pick(&hybrid(self.game, position), &(self.seed, position));
        }
        self.seen.push(position);
        let line = *self.last_guess.insert(Digest::of(&self.seen).as_seed());
        let mut moves = self.game.legal_moves(position);
        moves.sort_by_cached_key(|&taken| {
            let merit = steering_merit(self.game, position, taken, HYBRID_WIN_REACH);
            (Reverse(merit), Digest::of(&(self.seed, position, taken)))
        });
        moves[self.losses.get(&line).unwrap_or(&0) % moves.len()]
    }

    fn finish(&mut self, won: bool) -> Vec<u8> {
        if let Some(line) = self.last_guess.filter(|_| !won) {
            *self.losses.entry(line).or_default() += 1;
        }
        postcard::to_stdvec(&self.losses).expect("plain data always serialises")
    }
}
