//! A game in a report: each move on a drawn board, with those that gave something away.

use super::safe::{self, Excerpt};
use super::sheet::{Sheet, pad, widest};
use crate::model::{Cost, Drawing, Pieces, Replay, Slip, Transcript};
use crate::text::plural;

const STDERR_LINES: usize = 10;

#[derive(Debug)]
pub struct ReplayView {
    pub board: Drawing,
    pub frames: Vec<Frame>,
    /// The frame that explains most, if anything went wrong.
    pub worst: Option<usize>,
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
        let mut view = Self::of(&replay.board, players, &replay.transcript);
        for slip in &replay.slips {
            let frame = &mut view.frames[slip.turn];
            (frame.remark, frame.better) = (Some(remark(slip)), Some(slip.better));
        }
        // Of the moves that threw the win away, the last is the one that was not given back.
        let worst = replay
            .slips
            .iter()
            .max_by_key(|slip| slip.cost)
            .map(|slip| slip.turn);
        let stderr = Excerpt::unless_empty("stderr", &replay.stderr, STDERR_LINES);
        Self {
            worst: view.worst.or(worst),
            stderr,
            ..view
        }
    }

    /// A game that nobody has reviewed. `players` are safe to show.
    pub fn of(board: &Drawing, players: [String; 2], transcript: &Transcript) -> Self {
        let frame = |(turn, position): (usize, Pieces)| {
            let (taken, action, remark) = match transcript.turns.get(turn) {
                Some(made) if board.scored => (
                    made.taken,
                    format!("{} ({:+})", made.taken, made.points),
                    None,
                ),
                Some(made) => (made.taken, made.taken.to_string(), None),
                None => {
                    let reason = safe::prose(&transcript.forfeit.as_ref()?.reason);
                    (
                        Pieces::default(),
                        "forfeit".to_owned(),
                        Some(format!("The reason: {reason}.")),
                    )
                }
            };
            Some(Frame {
                player: players[turn % 2].clone(),
                position,
                taken,
                action,
                remark,
                better: None,
            })
        };
        let Transcript { winner, totals, .. } = *transcript;
        let mut result = format!("Winner: {}.", players[winner]);
        if board.scored {
            result += &format!(
                " Points: {} {}, {} {}.",
                players[0], totals[0], players[1], totals[1]
            );
        }
        Self {
            board: board.clone(),
            frames: transcript
                .positions()
                .into_iter()
                .enumerate()
                .filter_map(frame)
                .collect(),
            worst: transcript.forfeit.as_ref().map(|_| transcript.turns.len()),
            result,
            stderr: None,
        }
    }

    pub fn is_forfeit(&self) -> bool {
        self.frames
            .last()
            .is_some_and(|frame| frame.taken.is_empty())
    }

    /// A line for each move, or `briefly` one paragraph for all; and the board at the worst.
    pub fn write(&self, sheet: &mut Sheet, briefly: bool) {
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

    fn write_boards(&self, sheet: &mut Sheet, frame: &Frame) {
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

fn remark(slip: &Slip) -> String {
    match slip.cost {
        Cost::Win => format!(
            "This threw a won game away: taking {} would have won.",
            slip.better
        ),
        Cost::Lead(points) => {
            format!(
                "This cost {} of lead: taking {} was best.",
                plural(points, "point"),
                slip.better
            )
        }
    }
}

/// One game by itself, for the terminal.
pub fn replay_text(replay: &Replay, comment: &str) -> String {
    let mut sheet = Sheet::default();
    ReplayView::new(replay).write(&mut sheet, false);
    sheet.paragraph("  ", comment);
    sheet.finish()
}
