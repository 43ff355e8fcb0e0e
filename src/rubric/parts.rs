//! Validating `[[part]]`: a lab of several programs, each with an ordinary rubric.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::IgnoredAny;

use super::keys::{PartKeys, RubricKeys};
use super::toml_file::At;
use super::validate::{BuiltInLabs, Validator};
use super::{FILE_NAME, Rubric};
use crate::error::Result;
use crate::model::{ManualRule, Points};

const MOST_PARTS: usize = 50;
/// What belongs to the whole hand-in. All else belongs in a part's own rubric.
const KEYS_OF_THE_WHOLE: [&str; 8] = [
    "format", "name", "title", "points", "part", "manual", "late", "attempts",
];

impl Validator {
    pub fn parts(&self, keys: &RubricKeys, catalogue: &BuiltInLabs) -> Result<Vec<Rubric>> {
        if keys.parts.is_empty() {
            return Ok(Vec::new());
        }
        if self.is_part {
            let fix = "list them in the rubric of the whole lab";
            return Err(self.fault_in_part(&keys.parts[0], "a part cannot have parts", fix));
        }
        if let Some(extra) = keys.parts.get(MOST_PARTS) {
            let fix = format!("use at most {MOST_PARTS}");
            return Err(self.fault_in_part(extra, "too many parts", &fix));
        }
        self.refuse_keys_of_a_part()?;
        let mut parts: Vec<Rubric> = Vec::new();
        for keys in &keys.parts {
            let part = self.part(keys, catalogue)?;
            if parts.iter().any(|earlier| earlier.name == part.name) {
                let problem = format!("two parts are called \"{}\"", part.name);
                let fix = "give each part's rubric a `name` of its own";
                return Err(self.fault_in_part(keys, &problem, fix));
            }
            parts.push(part);
        }
        Ok(parts)
    }

    /// The parts' points and the whole's hand marks add up. The whole may repeat the sum, and
    /// cannot change it.
    pub fn points_of_parts(&self, keys: &RubricKeys, parts: &[Rubric]) -> Result<Points> {
        let by_hand = ManualRule::total(&self.manual(&keys.manual)?);
        let sum = parts.iter().map(|part| part.points.clone()).sum::<Points>() + by_hand;
        match &keys.points {
            Some(at) if Points::decimal(**at) != sum => {
                let with = if keys.manual.is_empty() {
                    ""
                } else {
                    ", with [[manual]],"
                };
                let problem = format!("the parts' points{with} add up to {sum}");
                let fix = "remove this line, or change `points` in the parts' rubrics";
                Err(self.file.fault(at, &problem, fix))
            }
            _ => Ok(sum),
        }
    }

    fn part(&self, keys: &PartKeys, catalogue: &BuiltInLabs) -> Result<Rubric> {
        let mut path = Path::new(&*keys.rubric).to_owned();
        if path.extension().is_none_or(|ending| ending != "toml") {
            path.push(FILE_NAME);
        }
        if let Err(error) = self.folder.read(&path.to_string_lossy()) {
            let fix = "paths are relative to the rubric";
            return Err(self.fault_in_part(keys, &error.to_string(), fix));
        }
        let folder = self.folder.within(path.parent().unwrap_or(Path::new("")));
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let mut validator = Validator::open(folder, &name, self.reader)?;
        validator.is_part = true;
        let mut part = validator.validate(catalogue)?;
        part.manual = (part.manual.iter().map(|rule| rule.within(&part.name))).collect();
        Ok(part)
    }

    fn refuse_keys_of_a_part(&self) -> Result<()> {
        let written: BTreeMap<At<String>, IgnoredAny> = self.file.parse()?;
        let mut keys = written.keys();
        match keys.find(|key| !KEYS_OF_THE_WHOLE.contains(&key.as_str())) {
            Some(key) => Err(self.file.fault(
                key,
                "this has no meaning in a lab of parts",
                "move it to the rubric of each part that needs it",
            )),
            None => Ok(()),
        }
    }

    fn fault_in_part(&self, keys: &PartKeys, problem: &str, fix: &str) -> crate::error::Error {
        self.file.fault(&keys.rubric, problem, fix)
    }
}
