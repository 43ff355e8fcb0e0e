//! Looking for copies in a class, from reading it to publishing the pages.

use std::path::{Path, PathBuf};

use super::authors::{Authors, DownloadOptions, state_of};
use super::link;
use super::model::{LeftOut, Names, SourceText};
use super::pages::Survey;
use super::search::Search;
use crate::console::tell;
use crate::error::{Result, bail};
use crate::grade::inputs::{self, is_same_folder};
use crate::rubric::{Rubric, RubricReader};
use crate::store::{OutputFolder, State};
use crate::{catalogue, intake};

const JOB: &str = "a search for similar work";
const ANY_SOURCE: &str = "*.{c,cpp,cc,cxx}";

/// The arguments of `labgrade similar`.
pub struct SimilarRequest {
    pub source: PathBuf,
    pub out: Option<PathBuf>,
    pub starters: Vec<PathBuf>,
    pub earlier: Vec<PathBuf>,
    pub rubric: Option<PathBuf>,
    pub roster: Option<PathBuf>,
    pub teams: Option<PathBuf>,
    pub names: Names,
    pub most_pages: usize,
}

impl SimilarRequest {
    /// Gives what to tell the TA.
    pub fn run(&self) -> Result<String> {
        let state = state_of(&self.source)?;
        let out = self.out(state.is_some())?;
        let rubric = self.rubric(state.as_ref())?;
        let mut authors = self.authors(state.as_ref(), rubric.as_ref(), &out)?;
        let starter = self.starter(rubric.as_ref(), &mut authors)?;
        tracing::debug!("read {} students", authors.all.len());

        let output = OutputFolder::open(&out, JOB)?;
        let search = Search::new(&authors.all, &starter);
        let ranking = search.ranking();
        tracing::debug!("ranked {} pairs", ranking.pairs.len());
        for author in ranking
            .without_code
            .iter()
            .map(|&author| &authors.all[author])
        {
            let reason = match author.files.is_empty() {
                true => "there is no C or C++ source to compare",
                false => "there is no code, or only the starter's",
            };
            authors.left_out.push(LeftOut {
                what: author.label(),
                reason: reason.to_owned(),
            });
        }
        let title = state
            .as_ref()
            .map_or_else(|| name_of(&self.source), |it| it.scheme.title.clone());
        let survey = Survey::new(
            title,
            &authors.all,
            &ranking,
            &authors.left_out,
            self.most_pages,
        );
        for pair in survey.shown_pairs() {
            let page = survey.pair_page(pair, &search.evidence(pair, self.names), self.names);
            output.stage(&survey.pair_path(pair), page.as_bytes())?;
        }
        output.stage("similarity.csv", &survey.csv())?;
        output.stage("index.html", survey.index_page().as_bytes())?;
        output.commit()?;
        tracing::debug!("published");

        let graded = state
            .as_ref()
            .map(|_| self.source.as_path())
            .or(link::folder_around(&out));
        if let Some(graded) = graded {
            link::add(graded, &out, survey.date, state.as_ref())?;
        }
        Ok(survey.summary(&out))
    }

    fn out(&self, is_graded: bool) -> Result<PathBuf> {
        let beside = if is_graded {
            self.source.as_path()
        } else {
            Path::new("")
        };
        let out = self.out.clone().unwrap_or_else(|| beside.join("similar"));
        let mut read = [&self.source]
            .into_iter()
            .chain(&self.earlier)
            .chain(&self.starters);
        if let Some(path) = read.find(|path| is_same_folder(path, &out)) {
            bail!(
                "--out is {}, which is being read. Give a folder of its own, such as {}.",
                path.display(),
                beside.join("similar").display()
            );
        }
        link::ensure_not_for_students(&out)?;
        Ok(out)
    }

    fn rubric(&self, state: Option<&State>) -> Result<Option<Rubric>> {
        if let Some(rubric) = &self.rubric {
            return catalogue::load(rubric, RubricReader::Ta).map(Some);
        }
        let remembered =
            state.map(|state| catalogue::load(&state.options.rubric, RubricReader::Ta));
        remembered.transpose().or_else(|error| {
            tell(format_args!(
                "The lab's provided files are not set aside, since its rubric cannot be read. \
                 Give --rubric or --starter. {}",
                crate::text::escape_lines(error.to_string())
            ));
            Ok(None)
        })
    }

    fn authors(
        &self,
        state: Option<&State>,
        rubric: Option<&Rubric>,
        out: &Path,
    ) -> Result<Authors> {
        let skip = [&self.starters[..], &self.earlier, &[out.to_owned()]].concat();
        let download = DownloadOptions {
            parts: &rubric.map_or_else(any_source, inputs::parts),
            roster: self.roster.as_deref(),
            teams: self.teams.as_deref(),
            skip: &skip,
        };
        let mut authors = match state {
            Some(_) if self.roster.is_some() || self.teams.is_some() => {
                bail!(
                    "an output folder has its own roster and teams. To change them, give the flag \
                     to `labgrade regrade {}`.",
                    self.source.display()
                );
            }
            Some(state) => Authors::of_records(&self.source, state)?,
            None => Authors::of_download(&self.source, &download)?,
        };
        let unlisted = DownloadOptions {
            roster: None,
            teams: None,
            ..download
        };
        for path in &self.earlier {
            if is_same_folder(path, &self.source) {
                bail!("--earlier is this class itself. Give an earlier one.");
            }
            let class = match state_of(path)? {
                Some(state) => Authors::of_records(path, &state)?,
                None => Authors::of_download(path, &unlisted)?,
            };
            let namesakes = self
                .earlier
                .iter()
                .filter(|other| name_of(other) == name_of(path));
            let name = if namesakes.count() > 1 {
                path.display().to_string()
            } else {
                name_of(path)
            };
            authors.add_earlier(class, &name);
        }
        Ok(authors)
    }

    fn starter(&self, rubric: Option<&Rubric>, authors: &mut Authors) -> Result<Vec<SourceText>> {
        let mut starter = Vec::new();
        for path in &self.starters {
            let code = intake::read_own(std::slice::from_ref(path), &any_source())?.code;
            let listings = authors.listings(&code)?;
            if listings.is_empty() {
                let shown = path.display();
                bail!(
                    "{shown} holds no C or C++ source. --starter takes what was handed out: a \
                     file, a folder or an archive."
                );
            }
            starter.extend(listings);
        }
        let programs = rubric.into_iter().flat_map(Rubric::programs);
        let provided = programs.flat_map(|program| &program.build.provided);
        // A provided file may be data of any size, of which the TA needs no account.
        starter.extend(provided.filter_map(|file| Authors::default().listing(file, "")));
        Ok(starter)
    }
}

fn any_source() -> Vec<intake::WantedPart> {
    vec![intake::WantedPart {
        name: String::new(),
        wanted: vec![ANY_SOURCE.to_owned()],
        ..Default::default()
    }]
}

fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let name = if whole.is_file() {
        whole.file_stem()
    } else {
        whole.file_name()
    };
    name.unwrap_or_default().to_string_lossy().into_owned()
}
