//! Spending students' slip days on one lab, and telling its folder.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::{Result, bail};
use crate::mark::{hand::standing, mark};
use crate::model::{Decision, SlipDays, Status, folder_name};
use crate::store::{Records, State, log_command};

/// A term's file, as a lab's log names it.
pub struct Spender {
    name: String,
    /// Whether it may replace what another file has given.
    takes_over: bool,
}

impl Spender {
    pub fn new(file: &Path, takes_over: bool) -> Self {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        Self {
            name: format!("term {}", folder_name(&stem)),
            takes_over,
        }
    }
}

/// Each late student spends the fewest days that save the most. `left` has, by id, how many each
/// one has; it is `None` in a term without slip days.
pub fn spend(
    spender: &Spender,
    folder: &Path,
    state: &State,
    left: Option<&BTreeMap<&str, u32>>,
) -> Result<BTreeMap<String, SlipDays>> {
    let all = state.current_entries(folder)?;
    let mut entries = state.fold(&all);
    let before = entries.slip_days.take();
    let mut spent = BTreeMap::new();
    for (id, &name) in state.index.iter().filter(|_| left.is_some()) {
        let record = Records::of(folder).read(name)?;
        let mut with = |days| {
            entries.slip_days = Some(BTreeMap::from([(
                id.clone(),
                SlipDays {
                    late: u32::MAX,
                    spent: days,
                },
            )]));
            let result = mark(&record, &state.scheme, &entries).result;
            (
                result.score.or(result.score_so_far),
                result.late_days,
                result.status,
            )
        };
        let most = left
            .and_then(|left| left.get(id.as_str()))
            .copied()
            .unwrap_or(0);
        let (best, late, status) = with(most);
        let days = match best {
            _ if late == 0 => continue,
            // Until the work has a mark, the days are kept for it.
            None if status != Status::Excused => most.min(late),
            _ => (0..most.min(late))
                .find(|&days| with(days).0 >= best)
                .unwrap_or(most.min(late)),
        };
        spent.insert(
            id.clone(),
            SlipDays {
                late: with(days).1,
                spent: days,
            },
        );
    }
    let now = left.map(|_| spent.clone());
    if now != before {
        let earlier = standing(&all)
            .into_iter()
            .filter(|it| matches!(it.says, Decision::SlipDays(_)))
            .collect::<Vec<_>>();
        let other = earlier.iter().find(|it| it.by != spender.name);
        if let Some(other) = other.filter(|_| !spender.takes_over) {
            bail!(
                "this would change the marks in {}, whose slip days are from another file ({}). If \
                 this file replaces that one, add --take-over. To try it out, use copies of the folders.",
                folder.display(),
                other.by
            );
        }
        let says = now.map_or(Decision::Remove, Decision::SlipDays);
        log_command(
            folder,
            &state.scheme.name,
            &spender.name,
            says,
            earlier.into_iter().map(|it| it.id).collect(),
        )?;
    }
    Ok(spent)
}
