//! A tournament's standings, as a table, as pages and for the terminal.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use askama::Template;

use super::replay_view::ReplayView;
use super::results::{Entrant, Fixture, PlayedGame, Tournament};
use crate::model::{Digest, folder_name};
use crate::report::gradebook::{text_cell, to_csv};
use crate::report::page::render;
use crate::report::safe;
use crate::report::style::{CAUTION, STRONG, paint};
use crate::report::text_page::{TextPage, pad, widest};
use crate::report::words::provenance_facts;
use crate::text::plural;

/// The most players in the cross-table and in the terminal. A browser lays out its square slowly.
const LEADERS: usize = 40;

pub struct Standings<'a> {
    tournament: &'a Tournament,
    /// Best first.
    standings: Vec<Standing<'a>>,
}

struct Standing<'a> {
    /// An index into the tournament's players.
    player: usize,
    entrant: &'a Entrant,
    /// Safe to show.
    id: String,
    /// The name of its files, without an extension.
    page: String,
    /// Shared by players who are level on points and wins.
    rank: usize,
    points: i64,
    wins: usize,
    forfeits: usize,
    by_round: Vec<i64>,
    /// By opponent.
    games: BTreeMap<usize, Vec<&'a PlayedGame>>,
}

#[derive(Template)]
#[template(path = "tournament.html", config = "src/report/askama.toml")]
struct StandingsPage<'a> {
    table: &'a Standings<'a>,
}

#[derive(Template)]
#[template(path = "player.html", config = "src/report/askama.toml")]
struct PlayerPage<'a> {
    table: &'a Standings<'a>,
    standing: &'a Standing<'a>,
    /// The game that is open at first.
    opened: Option<Fixture>,
    /// As on the class page.
    nonce: Digest,
}

/// One player's games.
pub struct PlayerFiles {
    /// Without an extension.
    pub name: String,
    pub html: String,
    pub text: String,
}

impl<'a> Standings<'a> {
    pub fn new(tournament: &'a Tournament) -> Self {
        let blank = |(player, entrant): (usize, &'a Entrant)| Standing {
            player,
            entrant,
            id: safe::name(&entrant.id),
            page: folder_name(&entrant.id),
            rank: 0,
            points: 0,
            wins: 0,
            forfeits: 0,
            by_round: vec![0; tournament.rounds],
            games: BTreeMap::new(),
        };
        let mut standings: Vec<_> = tournament.players.iter().enumerate().map(blank).collect();
        for bout in &tournament.games {
            let fixture = bout.fixture;
            let transcript = &bout.transcript;
            for seat in 0..2 {
                let standing = &mut standings[fixture.seats[seat]];
                standing.points += i64::from(transcript.totals[seat]);
                standing.by_round[fixture.round] += i64::from(transcript.totals[seat]);
                standing.wins += usize::from(transcript.winner == seat);
                standing.forfeits += usize::from(transcript.forfeit_by(seat).is_some());
                standing
                    .games
                    .entry(fixture.seats[1 - seat])
                    .or_default()
                    .push(bout);
            }
        }
        let merit = |standing: &Standing| Reverse((standing.points, standing.wins));
        standings.sort_by_key(merit);
        let mut above = 0;
        for level in standings.chunk_by_mut(|a, b| merit(a) == merit(b)) {
            level
                .iter_mut()
                .for_each(|standing| standing.rank = above + 1);
            above += level.len();
        }
        Self {
            tournament,
            standings,
        }
    }

    pub fn csv(&self) -> Vec<u8> {
        let header = [
            "rank", "id", "points", "wins", "losses", "forfeits", "name", "change",
        ]
        .map(String::from);
        let rounds = (1..=self.tournament.rounds).map(|round| format!("round_{round}"));
        let rows = self.standings.iter().map(|standing| {
            let cells = [
                standing.rank.to_string(),
                text_cell(&standing.entrant.id),
                standing.points.to_string(),
                standing.wins.to_string(),
                standing.losses().to_string(),
                standing.forfeits.to_string(),
                text_cell(&standing.entrant.name),
                standing.change().to_string(),
            ];
            cells
                .into_iter()
                .chain(standing.by_round.iter().map(i64::to_string))
                .collect()
        });
        to_csv(
            csv::QuoteStyle::Necessary,
            [header.into_iter().chain(rounds).collect()]
                .into_iter()
                .chain(rows),
        )
    }

    pub fn index_page(&self) -> String {
        render(&StandingsPage { table: self })
    }

    /// `place` counts from 0, up to the number of players.
    pub fn player_files(&self, place: usize) -> PlayerFiles {
        let standing = &self.standings[place];
        let page = PlayerPage {
            table: self,
            standing,
            opened: self.most_telling_loss(standing),
            nonce: Digest::of(&self.tournament.provenance),
        };
        let mut sheet = TextPage::default();
        for bout in standing.games.values().flatten() {
            let [first, second] = self.names(bout);
            sheet.heading(format!(
                "Round {}: {first} against {second}",
                bout.fixture.round + 1
            ));
            self.replay(bout).write(&mut sheet, true);
        }
        PlayerFiles {
            name: standing.page.clone(),
            html: render(&page),
            text: sheet.finish(),
        }
    }

    /// Has colours, so print it through `anstream`.
    pub fn summary(&self) -> String {
        let mut sheet = TextPage::default();
        let ids = widest(
            self.leaders()
                .iter()
                .map(|standing| standing.id.as_str())
                .chain(["player"]),
        );
        let change = |cell: String| {
            if self.tournament.rounds > 1 {
                format!("{cell:>8}")
            } else {
                String::new()
            }
        };
        let header = format!(
            "rank  {}  points  wins  losses  forfeits{}",
            pad("player", ids),
            change("change".into())
        );
        sheet.line(paint(STRONG, header));
        for standing @ Standing {
            rank,
            id,
            points,
            wins,
            forfeits,
            ..
        } in self.leaders()
        {
            let (id, losses, change) = (
                pad(id, ids),
                standing.losses(),
                change(format!("{:+}", standing.change())),
            );
            sheet.line(format!(
                "{rank:>4}  {id}  {points:>6}  {wins:>4}  {losses:>6}  {forfeits:>8}{change}"
            ));
        }
        sheet.heading(format!(
            "{}, {}",
            plural(self.standings.len(), "player"),
            plural(self.tournament.games.len(), "game")
        ));
        for warning in &self.tournament.warnings {
            sheet.paragraph(&paint(CAUTION.bold(), "warning: "), &safe::prose(warning));
        }
        sheet.finish()
    }

    /// The first on the player's page, of those in which a move can be blamed if there are any.
    fn most_telling_loss(&self, player: &Standing<'a>) -> Option<Fixture> {
        let opponents = self.standings.iter();
        let games = opponents.flat_map(|opponent| player.games_against(opponent));
        let losses = games.filter(|bout| !player.has_won(bout));
        let telling = losses
            .min_by_key(|bout| bout.losing_move.is_none() && bout.transcript.forfeit.is_none());
        telling.map(|bout| bout.fixture)
    }

    fn title(&self) -> String {
        safe::name(&self.tournament.title)
    }

    fn leaders(&self) -> &[Standing<'a>] {
        &self.standings[..self.standings.len().min(LEADERS)]
    }

    fn names(&self, bout: &PlayedGame) -> [String; 2] {
        bout.fixture
            .seats
            .map(|player| safe::name(&self.tournament.players[player].id))
    }

    fn replay(&self, bout: &PlayedGame) -> ReplayView {
        let slips = bout.losing_move.as_slice();
        ReplayView::of(
            &self.tournament.board,
            self.names(bout),
            &bout.transcript,
            slips,
        )
    }
}

impl<'a> Standing<'a> {
    fn full_name(&self) -> String {
        crate::report::words::name_and_id(&self.entrant.name, &self.entrant.id)
    }

    fn losses(&self) -> usize {
        self.games.values().map(Vec::len).sum::<usize>() - self.wins
    }

    /// The last round's points less the first's.
    fn change(&self) -> i64 {
        self.by_round
            .last()
            .zip(self.by_round.first())
            .map_or(0, |(last, first)| last - first)
    }

    fn has_won(&self, bout: &PlayedGame) -> bool {
        bout.fixture.seats[bout.transcript.winner] == self.player
    }

    fn games_against(&self, opponent: &Self) -> &[&'a PlayedGame] {
        self.games.get(&opponent.player).map_or(&[], Vec::as_slice)
    }

    /// Wins and losses, if the two have met.
    fn record_against(&self, opponent: &Self) -> Option<(i64, i64)> {
        let games = self.games.get(&opponent.player)?;
        let wins = games.iter().filter(|bout| self.has_won(bout)).count();
        Some((wins as i64, (games.len() - wins) as i64))
    }
}

impl PlayerPage<'_> {
    fn is_opened(&self, bout: &PlayedGame) -> bool {
        self.opened == Some(bout.fixture)
    }

    /// "Round 2, moving first: 38 points to 12."
    fn describe(&self, bout: &PlayedGame) -> String {
        let fixture = bout.fixture;
        let transcript = &bout.transcript;
        let tournament = self.table.tournament;
        let seat = usize::from(fixture.seats[1] == self.standing.player);
        let mut words = vec![format!("moving {}", ["first", "second"][seat])];
        if tournament.rounds > 1 {
            words.insert(0, format!("round {}", fixture.round + 1));
        }
        if tournament.board.scored {
            words.push(format!(
                "{} points to {}",
                transcript.totals[seat],
                transcript.totals[1 - seat]
            ));
        }
        words.extend(
            transcript
                .forfeit
                .iter()
                .map(|forfeit| format!("by forfeit: {}", safe::prose(&forfeit.reason))),
        );
        words.join(", ")
    }
}

/// The class that colours a gain or a loss.
fn trend(change: i64) -> &'static str {
    match change.cmp(&0) {
        Ordering::Greater => "up",
        Ordering::Equal => "",
        Ordering::Less => "down",
    }
}
