//! A TOML file that a TA writes by hand, and errors that point into it.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, Range};
use std::path::PathBuf;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer};

use crate::error::{Error, Result, nearest};

pub type TomlNumber = Option<At<f64>>;
pub type Paths = At<OneOrMany<String>>;

/// The newest version of the rubric's and the overrides file's formats.
const FORMAT: u32 = 1;

pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct RubricVersion {
            format: Option<At<u32>>,
        }
        // The version comes first: a newer file's keys would otherwise be reported as misspelt.
        let versioned: RubricVersion =
            toml::from_str(&self.text).map_err(|error| self.explain(&error))?;
        if let Some(format) = versioned
            .format
            .filter(|format| !(1..=FORMAT).contains(&**format))
        {
            let fix =
                format!("this labgrade reads format {FORMAT}; a later one may read this file");
            return Err(self.fault(&format, &format!("unknown format {}", *format), &fix));
        }
        toml::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    pub fn fault<T>(&self, at: &At<T>, problem: &str, fix: &str) -> Error {
        self.fault_at(at.span(), problem, fix)
    }

    pub fn fault_at(&self, span: Range<usize>, problem: &str, fix: &str) -> Error {
        Error::at(&self.path, &self.text, span, problem, fix)
    }

    /// A number that has to lie in `low..=high`.
    pub fn number(&self, at: &Option<At<f64>>, low: f64, high: f64) -> Result<Option<f64>> {
        match at {
            Some(at) if !(low..=high).contains(&**at) => Err(self.fault(
                at,
                "this number is out of range",
                &format!("use one from {low} to {high}"),
            )),
            _ => Ok(at.as_deref().copied()),
        }
    }

    fn explain(&self, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or(0..0);
        let message = error
            .message()
            .replace("field", "key")
            .replace("variant", "value");
        // Serde quotes the wrong name first, and then the right ones.
        let quoted: Vec<&str> = error.message().split('`').skip(1).step_by(2).collect();
        let line = self.text.lines().nth(
            self.text
                .get(..span.start)
                .map_or(0, |s| s.matches('\n').count()),
        );
        let fix = match quoted.split_first() {
            Some((wrong, right)) if message.starts_with("unknown") => choose_from(wrong, right),
            Some((key, _)) if message.starts_with("missing key") => {
                format!("add a line `{key} = ...`")
            }
            _ if line.is_some_and(|line| line.contains(['“', '”', '‘', '’'])) => {
                "use straight quotes (\"), not a word processor's curly ones".to_owned()
            }
            _ if line.is_some_and(|line| line.contains('\u{a0}')) => {
                "this line has a no-break space; type it again".to_owned()
            }
            _ if message.ends_with("expected a string") => "put the value in quotes".to_owned(),
            _ if message.ends_with("map, expected a sequence") => {
                "a heading that may repeat has double brackets, as in [[manual]]".to_owned()
            }
            _ if message.contains("escape") => {
                "write paths with /, or put the text in 'single quotes'".to_owned()
            }
            _ => String::new(),
        };
        let problem = match message.split_once(", expected") {
            Some((problem, _)) if message.starts_with("unknown") => problem,
            _ => &message,
        };
        let problem = problem
            .replace("expected f64", "expected a number")
            .replace("u32", "a whole number");
        self.fault_at(span, &problem, &fix)
    }
}

/// What to write in place of `wrong`.
pub fn choose_from(wrong: &str, right: &[&str]) -> String {
    match nearest(wrong, right.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of: {}", right.join(", ")),
    }
}

/// A value that remembers where it was written.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(transparent)]
pub struct At<T> {
    spanned: toml::Spanned<T>,
}

impl<T> At<T> {
    pub fn span(&self) -> Range<usize> {
        self.spanned.span()
    }
}

impl<T> Deref for At<T> {
    type Target = T;
    fn deref(&self) -> &T {
        self.spanned.get_ref()
    }
}

impl<T: JsonSchema> JsonSchema for At<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<T>()
    }
}

/// One value, or a list of them. An untagged enum would lose the spans and the precise errors.
#[derive(Debug, Clone)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a string or a table, or a list of them")
            }

            fn visit_str<E: de::Error>(self, one: &str) -> Result<Vec<T>, E> {
                T::deserialize(one.into_deserializer()).map(|one| vec![one])
            }

            fn visit_map<A: de::MapAccess<'de>>(self, one: A) -> Result<Vec<T>, A::Error> {
                T::deserialize(de::value::MapAccessDeserializer::new(one)).map(|one| vec![one])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, many: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(many))
            }
        }

        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("OneOrMany_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let one = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [one, { "type": "array", "items": one }] })
    }
}
