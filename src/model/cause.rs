//! The findings that need no knowledge of the lab.

use super::Finding;

macro_rules! causes {
    ($($variant:ident $name:literal $advice:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Cause { $($variant),* }

        impl Cause {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub fn advice(self) -> &'static str {
                match self { $(Self::$variant => $advice),* }
            }
        }
    };
}

// The order is that of a report, and the first that applies names a student's group.
causes! {
    RejectedByWerror "rejected-by-werror"
        "The compiler found only warnings, but this lab's flags turn every warning into an error. Compile with the same flags, and fix each message."
    ForbiddenFunction "forbidden-function" "Your program uses a library function that this lab forbids."
    MissingFunction "missing-function" "Your program does not use a library function that this lab requires."
    StartsThreads "starts-threads"
        "Your program starts a thread or a process. This lab allows only one of each, so that call fails."
    MemoryError "memory-error" "Your program uses memory that is not its own."
    UndefinedBehaviour "undefined-behaviour" "Your program does something that C gives no meaning to."
    UninitialisedMemory "uninitialised-memory"
        "Your output depends on a variable or an array element that was never given a value. It held zero here, and may hold anything elsewhere. Set each one before you read it."
    Crashes "crashes" "Your program crashes before it finishes. Check array indexes, pointers, and the & in calls of scanf."
    DoesNotFinish "does-not-finish"
        "Your program does not finish in time. Check that every loop can end, also when the input runs out, and take out any call of sleep."
    EndlessOutput "endless-output"
        "Your program prints, or writes to files, far more than is asked for. Take out debugging output, and check that every loop that prints can end."
    TooMuchMemory "too-much-memory" "Your program needs more memory than the lab allows. Look for a huge array, or an allocation in a loop."
    MalformedMove "malformed-move"
        "Your program answers with something that is not a move. Print one line a turn, with only the move's numbers and spaces between them. Debugging text goes to stderr."
    NoMove "no-move"
        "Your program ends or waits when it should answer. Read one line at a time, answer each turn at once with a line that ends in \\n, and go on until the game is over."
    IllegalMove "illegal-move" "Your program makes a move that the rules forbid. Take each move from the position that the last line of input gives."
    ThrowsWonGames "throws-won-games"
        "Your program loses games that it could have been sure to win. Try the marked position with `labgrade solve`, and see why your search misses the move."
    GivesPointsAway "gives-points-away"
        "Your program ends with fewer points than it could have been sure of. Count the opponent's best replies, and the bonus at the end."
    MissingOutputFile "missing-output-file" "Your program does not write the file that the lab asks for. Check its name, letter by letter."
    CannotOpenFile "cannot-open-file" "Your program tries to open a file that is not there. Use the name that the lab gives, with no folder before it."
    ReadsKeyboard "reads-keyboard" "Your program reads standard input, where nothing is typed. This lab's input is in a file."
    NoOutput "no-output" "Where it fails, your program prints nothing. Check that it finds its input, and that every path leads to a printf."
    EchoesInput "echoes-input" "Your program prints its input back unchanged."
    IgnoresInput "ignores-input" "Your program prints the same thing whatever the input is. Check how it reads the input."
    StopsEarly "stops-early" "What your program prints is right, but some of the answer is missing. Check that each part is printed, and where any loops start and end."
    ExtraValues "extra-values" "Your program prints the right values, and also some that do not belong. Check where its loops start and end."
    WrongShape "wrong-shape" "Your picture has a different shape from the lab's. Compare them row by row, and count the spaces too."
    RunTogether "run-together" "Your values run into each other, so they cannot be told apart. Print a space or a newline between them, as the lab shows."
    WrongOrder "wrong-order" "Your program prints the right values in the wrong order."
    Rounding "rounding"
        "Your numbers are close, but lose their fraction or differ in the last digit. Look for a division of integers, or a type that is too small."
    StuckAtZero "stuck-at-zero" "Every wrong number in your output is 0. Check what your result starts as, and whether it is always updated."
    OffByOne "off-by-one" "Every wrong number in your output is wrong by exactly one. Check where your loops and counters start and end."
    WrongExitStatus "wrong-exit-status" "Your program ends with the wrong exit status. Check what main returns, on every path."
    StrayBytes "stray-bytes"
        "Your output holds bytes that are not text. A loop may be printing a string's closing '\\0', or EOF, as a character. Colour codes count too."
    ExtraText "extra-text" "Your program prints text that was not asked for, such as a prompt or a debugging line. Print only what the lab shows."
    Wording "wording" "The words around your values differ from the lab's. Copy them exactly."
    LineOrder "line-order" "Your lines are right, but not in the order that the lab shows."
    MisspeltWord "misspelt-word" "A word in your output is spelt differently from the lab's."
    LetterCase "letter-case" "Your output has capital letters where the lab has small ones, or the reverse."
    Decimals "decimals" "Your numbers have more or fewer decimal places than the lab asks for. Check the precision in your printf format."
    NumberFormat "number-format" "Your numbers are written differently from the lab's, for example with other leading zeros. Check your printf format."
    Punctuation "punctuation" "The punctuation in your output differs from the lab's."
    LineBreaks "line-breaks" "Your output starts a new line where the lab does not, or the reverse. Check each \\n."
    BlankLines "blank-lines" "Your output has more or fewer empty lines than the lab's. Check each \\n."
    Spacing "spacing" "The spaces within your lines differ from the lab's."
    TrailingSpaces "trailing-spaces" "Some of your lines end with a space or another invisible character."
    MissingLastNewline "missing-last-newline" "Your last line does not end with a newline. End it with \\n, like the others."
    ExtraLastNewline "extra-last-newline" "Your output ends with a newline, and the lab's does not."
}

impl Cause {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|cause| cause.name() == name)
    }

    /// Whether it is a kind of wrong answer.
    pub fn describes_values(self) -> bool {
        (Self::CannotOpenFile..=Self::OffByOne).contains(&self)
    }

    /// Whether the values can be right in spite of it.
    pub fn is_format(self) -> bool {
        self >= Self::StrayBytes
    }
}

impl From<Cause> for Finding {
    fn from(cause: Cause) -> Self {
        Self {
            name: cause.name().to_owned(),
            advice: cause.advice().to_owned(),
            location: None,
        }
    }
}
