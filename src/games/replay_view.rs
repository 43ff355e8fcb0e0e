//! A game in a report: each move on a drawn board, with those that gave something away.

use super::replay::{Blunder, Cost, Drawing, Pieces, Replay, Transcript};
use crate::report::safe::{self, Excerpt};
use crate::report::text_page::{TextPage, pad, widest};
use crate::text::plural;

const STDERR_LINES: usize = 10;

#[derive(Debug)]
pub struct ReplayView {
    pub board: Drawing,
    pub frames: Vec<Frame>,
    /// The frame that explains most, if anything went wrong.
    pub worst: Option<usize>,
    /// The frame that finally lost the game.
    pub losing: Option<usize>,
    /// Whether the player who gave something away went on to lose.
    pub has_losers_slip: bool,
    pub result: String,
    pub stderr: Option<Excerpt>,
}

/// One turn, on the board as it was before it.
#[derive(Debug)]
pub struct Frame {
    pub player: String,
    pub position: Pieces,
    /// Empty for a forfeit.
    pub taken: Pieces,
    /// The pieces and their points, or "forfeit".
    pub action: String,
    /// What was wrong with it.
    pub remark: Option<String>,
    pub better: Option<Pieces>,
}

impl ReplayView {
    pub fn new(replay: &Replay) -> Self {
        let players = replay.players.each_ref().map(|name| safe::name(name));
        Self {
            stderr: Excerpt::unless_empty("stderr", &replay.stderr, STDERR_LINES),
            ..Self::of(&replay.board, players, &replay.transcript, &replay.slips)
        }
    }

    /// `players` are safe to show.
    pub fn of(
        board: &Drawing,
        players: [String; 2],
        transcript: &Transcript,
        slips: &[Blunder],
    ) -> Self {
        let mut frames = frames(board, &players, transcript);
        for slip in slips {
            if let Some(frame) = frames.get_mut(slip.turn) {
                frame.remark = Some(remark(slip, slips, transcript));
                frame.better = Some(slip.better);
            }
        }
        let forfeit = transcript.forfeit.as_ref().map(|_| transcript.turns.len());
        let losing_slip = slips.iter().find(|slip| slip.lost_the_game);
        let losing = forfeit.or(losing_slip.map(|slip| slip.turn));
        let costliest = slips.iter().max_by_key(|slip| slip.cost);
        Self {
            board: board.clone(),
            frames,
            worst: losing.or(costliest.map(|slip| slip.turn)),
            losing,
            has_losers_slip: slips.iter().any(|slip| slip.turn % 2 != transcript.winner),
            result: result(board, &players, transcript, losing_slip),
            stderr: None,
        }
    }

    pub fn is_forfeit(&self) -> bool {
        self.frames
            .last()
            .is_some_and(|frame| frame.taken.is_empty())
    }

    /// A line for each move, or `briefly` one paragraph for all; and the board at the worst.
    pub fn write(&self, sheet: &mut TextPage, briefly: bool) {
        if let Some(first) = self
            .frames
            .first()
            .filter(|first| first.position.len() < self.board.places.len())
        {
            sheet.paragraph("  Start: ", &first.position.to_string());
        }
        let actions: Vec<_> = self
            .frames
            .iter()
            .map(|frame| frame.action.as_str())
            .collect();
        if briefly {
            sheet.paragraph("  Moves: ", &actions.join(" / "));
        }
        let listed = || {
            self.frames
                .iter()
                .enumerate()
                .filter(|(_, frame)| !briefly || frame.remark.is_some())
        };
        let players = widest(listed().map(|(_, frame)| &frame.player));
        let actions = widest(listed().map(|(_, frame)| &frame.action));
        for (turn, frame) in listed() {
            let lead = format!(
                "  {:>2}. {}  {}  ",
                turn + 1,
                pad(&frame.player, players),
                pad(&frame.action, actions)
            );
            sheet.paragraph(&lead, frame.remark.as_deref().unwrap_or_default());
            if self.worst == Some(turn) && (!briefly || frame.better.is_some()) {
                self.write_boards(sheet, frame);
            }
        }
        sheet.paragraph("  ", &self.result);
    }

    fn write_boards(&self, sheet: &mut TextPage, frame: &Frame) {
        let captioned = |caption: &str, marked| {
            [
                vec![caption.to_owned()],
                self.board.text(frame.position, marked),
            ]
            .concat()
        };
        let played = captioned(
            if frame.taken.is_empty() {
                "on the board"
            } else {
                "played"
            },
            frame.taken,
        );
        let better = frame
            .better
            .map_or(Vec::new(), |better| captioned("better", better));
        let width = widest(&played);
        for (row, left) in played.iter().enumerate() {
            sheet.line(format!(
                "      {left:width$}      {}",
                better.get(row).map_or("", String::as_str)
            ));
        }
    }
}

/// One for each move, and one for a forfeit.
fn frames(board: &Drawing, players: &[String; 2], transcript: &Transcript) -> Vec<Frame> {
    let mut frames = Vec::new();
    for (turn, position) in transcript.positions().into_iter().enumerate() {
        let mut frame = Frame {
            player: players[turn % 2].clone(),
            position,
            taken: Pieces::default(),
            action: "forfeit".to_owned(),
            remark: None,
            better: None,
        };
        match (transcript.turns.get(turn), &transcript.forfeit) {
            (Some(made), _) => {
                frame.taken = made.taken;
                frame.action = made.taken.to_string();
                if board.scored {
                    frame.action += &format!(" ({:+})", made.points);
                }
            }
            (None, Some(forfeit)) => {
                frame.remark = Some(format!("The reason: {}.", safe::prose(&forfeit.reason)));
            }
            (None, None) => break,
        }
        frames.push(frame);
    }
    frames
}

fn result(
    board: &Drawing,
    players: &[String; 2],
    transcript: &Transcript,
    losing: Option<&Blunder>,
) -> String {
    let mut result = format!("Winner: {}.", players[transcript.winner]);
    if let Some(slip) = losing {
        result += &format!(" Move {} finally lost the game.", slip.turn + 1);
    }
    if !board.scored {
        return result;
    }
    let totals = [0, 1].map(|seat| format!("{} {}", players[seat], transcript.totals[seat]));
    result += &format!(" Points: {}.", totals.join(", "));
    let bonuses: Vec<_> = (0..2)
        .filter(|&seat| transcript.bonus(seat) != 0)
        .map(|seat| format!("{} {:+}", players[seat], transcript.bonus(seat)))
        .collect();
    if !bonuses.is_empty() {
        result += &format!(
            " That includes the bonus at the end: {}.",
            bonuses.join(", ")
        );
    }
    result
}

fn remark(slip: &Blunder, all: &[Blunder], transcript: &Transcript) -> String {
    let better = slip.better;
    let advice = match slip.cost {
        Cost::Win => format!("This threw a won game away: taking {better} would have won."),
        Cost::Lead(points) => {
            let points = plural(points, "point");
            format!("This cost {points} of lead: taking {better} was best.")
        }
    };
    let had_another_chance =
        transcript.winner == slip.turn % 2 || all.iter().any(|later| later.turn > slip.turn);
    if slip.cost == Cost::Win && had_another_chance {
        advice + " The opponent gave the win back."
    } else {
        advice
    }
}

/// One game by itself, for the terminal.
pub fn replay_text(replay: &Replay, comment: &str) -> String {
    let mut sheet = TextPage::default();
    ReplayView::new(replay).write(&mut sheet, false);
    sheet.paragraph("  ", comment);
    sheet.finish()
}
