//! Tables that were made lately, shared by all games so that a class repeats little work.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::measure::Measure;
use super::rules::CoinRules;
use super::table::{Effort, ValueTable};
use crate::games::game::{MOST_ANALYSED, MoveAnalysis};
use crate::games::replay::Pieces;

const MOST_TABLES: usize = 128;
const MOST_BYTES: usize = 32 << 20;

/// The most recently used table is first.
pub struct TableCache<M: Measure>(Mutex<VecDeque<Arc<ValueTable<M>>>>);

impl<M: Measure> Default for TableCache<M> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<M: Measure> TableCache<M> {
    pub fn analyse(&self, rules: &CoinRules, position: Pieces) -> Option<MoveAnalysis> {
        if position.len() > MOST_ANALYSED {
            return None;
        }
        let table = self.find(position).or_else(|| self.make(rules, position))?;
        Some(table.analyse(rules, position))
    }

    fn find(&self, position: Pieces) -> Option<Arc<ValueTable<M>>> {
        let mut tables = self.0.lock();
        let found = tables.iter().position(|table| table.covers(position))?;
        let table = tables.remove(found)?;
        tables.push_front(table.clone());
        Some(table)
    }

    fn make(&self, rules: &CoinRules, position: Pieces) -> Option<Arc<ValueTable<M>>> {
        let full = rules.board.full();
        let coins = if full.len() <= MOST_ANALYSED {
            full
        } else {
            position
        };
        let table = Arc::new(ValueTable::new(rules, coins, Effort::ThisThread).ok()?);
        let mut tables = self.0.lock();
        let mut bytes = table.bytes();
        tables.truncate(MOST_TABLES - 1);
        tables.retain(|older| {
            bytes += older.bytes();
            bytes <= MOST_BYTES
        });
        tables.push_front(table.clone());
        Some(table)
    }
}
