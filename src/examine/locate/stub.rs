use crate::{error::Result, model::*, suite::Staff};
pub struct Inputs<'a>(&'a Staff<'a>);
impl<'a> Inputs<'a> {
    pub fn of(_: &'a Staff<'a>) -> Result<Option<Self>> {
        Ok(None)
    }
    pub fn fresh(&self, _: usize) -> Result<Vec<Case>> {
        Ok(vec![])
    }
    pub fn smallest_failing(
        &self,
        c: &Case,
        _: &mut dyn FnMut(&Case) -> Result<bool>,
    ) -> Result<Case> {
        Ok(c.clone())
    }
}
pub fn size(input: &Input) -> usize {
    input.stdin.len() + input.files.iter().map(|f| f.bytes.len()).sum::<usize>()
}
