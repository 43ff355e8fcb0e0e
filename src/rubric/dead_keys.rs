//! Refusing a key that can do nothing, since whoever wrote it counts on an effect.

use super::keys::RubricKeys;
use super::validate::Validator;
use super::{Check, Rubric};
use crate::error::{Result, bail};
use crate::model::{AttemptRule, Category, Cause, Hints, Points};

impl Validator {
    pub(super) fn ensure_keys_have_effect(&self, keys: &RubricKeys, rubric: &Rubric) -> Result<()> {
        let ceiling = rubric.ceiling();
        let caps = keys.findings.values().map(|it| &it.cap);
        let mut caps = caps.chain(keys.rules.iter().map(|it| &it.cap)).flatten();
        if let Some(at) = caps.find(|at| Points::decimal(***at) > ceiling) {
            let problem = format!("this is more than full marks, which are {ceiling}");
            return Err(self.file.fault(
                at,
                &problem,
                "give it in points, and not as a percentage",
            ));
        }
        for (name, finding) in &keys.findings {
            let fix = Cause::named(name).and_then(|cause| why_never_priced(cause, rubric));
            if let Some((at, fix)) = finding.price().zip(fix) {
                return Err(self
                    .file
                    .fault(at, "no program can lose marks by this", fix));
            }
        }
        if let Some(at) = keys
            .run
            .leaks
            .as_ref()
            .filter(|_| !rubric.run.checks.contains(&Check::Leaks))
        {
            let fix = "add `checks = [\"leaks\"]`, or a price under [findings.memory-leak]";
            return Err(self.file.fault(at, "this lab does not look for leaks", fix));
        }
        let mut races = keys.run.checks.iter().map(|at| (**at, at.span()));
        let mut priced = keys.priced_checks().map(|(check, at)| (check, at.span()));
        let is_races =
            |(check, _): &(Check, _)| *check == Check::Races && rubric.run.limits.processes == 1;
        if let Some((_, span)) = races.find(is_races).or_else(|| priced.find(is_races)) {
            let fix = "add `processes = 8`, or as many threads as the lab needs, under [run]";
            return Err(self
                .file
                .fault_at(span, "this lab's programs may not start threads", fix));
        }
        let has_rate = keys.late.points_per_day.is_some() || keys.late.percent_per_day.is_some();
        if let Some(at) = keys.late.max_percent.as_ref().filter(|_| !has_rate) {
            let fix = "add `points_per_day` or `percent_per_day`";
            return Err(self
                .file
                .fault(at, "there is no penalty by the day to limit", fix));
        }
        for (keys, part) in keys.parts.iter().zip(rubric.parts()) {
            let has_own_lateness = part.late != Default::default() && part.late != rubric.late;
            if has_own_lateness || ![AttemptRule::Last, rubric.attempts].contains(&part.attempts) {
                let problem =
                    "this part has its own [late] or `attempts`, which belong to the whole lab";
                return Err(self
                    .file
                    .fault(&keys.rubric, problem, "move them to this rubric"));
            }
        }
        Ok(())
    }
}

impl Rubric {
    /// Only for grading a class, when `--deadline` has had its say.
    pub fn ensure_lateness_can_count(&self) -> Result<()> {
        if self.late.has_price() && self.late.deadline.is_none() {
            bail!(
                "{}: [late] takes marks off, but there is no deadline. Add `deadline` there, or give --deadline.",
                self.path.display()
            );
        }
        Ok(())
    }
}

/// Gives the fix.
fn why_never_priced(cause: Cause, rubric: &Rubric) -> Option<&'static str> {
    let is_game = rubric.game().is_some();
    let fix = match (cause, cause.category()) {
        (Cause::ForbiddenFunction, _)
            if rubric.build.forbid.is_empty() && rubric.build.allow.is_none() =>
        {
            "add `forbid` under [build]"
        }
        (Cause::MissingFunction, _) if rubric.build.require.is_empty() => {
            "add `require` under [build]"
        }
        (Cause::RejectedByWerror, _) => {
            "such a program gets 0; drop -Werror and use `no_warnings` under [marks]"
        }
        (Cause::RefusedCall, _) => "such a program gets no mark; use `forbid` under [build]",
        (Cause::StartsThreads, _) if rubric.run.limits.processes > 1 => {
            "remove `processes` under [run]"
        }
        (_, Category::Play) if !is_game => "that finding is for games; remove it",
        (_, Category::Values | Category::Format | Category::Behaviour | Category::Remark)
            if is_game =>
        {
            "that finding is for labs with cases; remove it"
        }
        (Cause::MissingOutputFile, _) if rubric.run.writes.is_empty() => "add `writes` under [run]",
        (Cause::WrongExitStatus, _) if !rubric.sets().iter().any(|it| it.compare.exit_status) => {
            "add `exit_status = true` under [compare]"
        }
        (Cause::OneChangeAway, _) if rubric.hints == Hints::Off => "use hints = \"staff\"",
        _ => return None,
    };
    Some(fix)
}
