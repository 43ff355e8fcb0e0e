//! What an edit changes, and the words for it.

macro_rules! kinds {
    ($($variant:ident $gist:literal $advice:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum EditKind { $($variant),* }

        impl EditKind {
            /// For the TA, who sees like changes together.
            pub fn gist(self) -> &'static str {
                match self { $(Self::$variant => $gist),* }
            }

            /// For a student. It says where to look, and not what to write.
            pub fn advice(self) -> &'static str {
                match self { $(Self::$variant => $advice),* }
            }
        }
    };
}

impl EditKind {
    /// Whether its new text may come from an expected output.
    pub fn quotes_a_case(self) -> bool {
        matches!(self, Self::Phrase | Self::Figure | Self::SpecialCase)
    }
}

kinds! {
    Comparison "a comparison"
        "Look at the comparisons on this line."
    Condition "a condition"
        "Look at the condition on this line, and how its parts are joined."
    Arithmetic "the arithmetic"
        "Look at the arithmetic on this line."
    OffByOne "off by one"
        "Look for a value on this line that is one too large or too small."
    Constant "a constant"
        "Look at the constants on this line."
    Figure "a constant"
        "Look at the constants on this line."
    Variable "the wrong variable"
        "Look at which variables this line uses."
    Order "values in the wrong order"
        "Look at the order of the values on this line."
    Direction "a loop that runs the wrong way"
        "Look at the order in which this loop goes through its values."
    Conversion "a missing conversion"
        "Look at the types in which this line does its arithmetic."
    Call "a call"
        "Look at the function that this line calls, and what becomes of its result."
    Reading "how the input is read"
        "Look at how this line reads its input."
    Printing "what is printed"
        "Look at what this line prints."
    Unlabelled "the text around the values"
        "Look at what this line prints around its values."
    Phrase "the wrong words"
        "Look at the words that this line prints."
    StartValue "a start value"
        "Look at what the variables on this line start as."
    NoStartValue "a variable with no start value"
        "Look at what the variables on this line start as."
    Type "a type that is too small"
        "Look at the types on this line, and whether they can hold every value."
    Size "an array that is too small"
        "Look at the size on this line, and whether there is room for every input."
    Semicolon "a stray semicolon"
        "Look at the semicolons on this line."
    Branching "an else, a break or the like"
        "Look at when this line runs, and what runs after it."
    Placement "a statement in the wrong place"
        "Look at where this line stands among the statements and braces."
    ExtraStatement "a statement too many"
        "Look at whether all of this line should be there."
    SpecialCase "a missing special case"
        "Look for a case that is not handled at this line, and needs code of its own."
    MissingBefore "a missing statement"
        "Look for a step that is missing just before this line."
    MissingAfter "a missing statement"
        "Look for a step that is missing just after this line."
}
