//! The findings that need no knowledge of the lab.

use serde::{Deserialize, Serialize};

/// What sort of thing a finding is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Category {
    /// Why the program does not build.
    Build,
    /// It breaks a rule of the lab, whatever it prints.
    Rule,
    /// It does something that makes its output unreliable.
    Fault,
    /// It does not reach its end.
    Ending,
    /// How it plays a game.
    Play,
    /// It leaves out something that is not printed, such as a file.
    Behaviour,
    /// A kind of wrong answer.
    Values,
    /// The values can be right in spite of it.
    Format,
    /// One of the lab's own mistakes.
    Mistake,
    /// Something learnt about a failure, which is not its cause and names no group.
    Remark,
}

macro_rules! causes {
    ($($variant:ident $name:literal $category:ident $advice:literal)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        pub enum Cause { $(#[serde(rename = $name)] $variant),* }

        impl Cause {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub fn category(self) -> Category {
                match self { $(Self::$variant => Category::$category),* }
            }

            pub fn advice(self) -> &'static str {
                match self { $(Self::$variant => $advice),* }
            }
        }
    };
}

// The order is that of a report, and the first that applies names a student's group.
// Records hold these names, so a row is never removed or renamed.
causes! {
    RejectedByWerror "rejected-by-werror" Build
        "The compiler found only warnings, but this lab's flags turn every warning into an \
         error. Compile with the same flags, and fix each message."
    ForbiddenFunction "forbidden-function" Rule
        "Your program uses a library function that this lab forbids."
    MissingFunction "missing-function" Rule
        "Your program does not use a library function that this lab requires."
    RefusedCall "refused-call" Fault
        "Your program asks the system for something that the grader does not allow. \
         That may be no fault of yours, so a TA will look at it."
    StartsThreads "starts-threads" Fault
        "Your program starts a thread or a process. This lab allows only one of each, so that \
         call fails."
    MemoryError "memory-error" Fault
        "Your program uses memory that is not its own."
    UndefinedBehaviour "undefined-behaviour" Fault
        "Your program does something that C gives no meaning to."
    UninitialisedMemory "uninitialised-memory" Fault
        "Your output depends on a variable or an array element that was never given a value. It \
         may hold anything. Set each one before you read it."
    DataRace "data-race" Fault
        "Two threads use the same memory at once, and at least one of them changes it. Hold the \
         same lock in both places."
    MemoryLeak "memory-leak" Fault
        "Your program does not free all the memory that it allocates, or leaves a file open."
    Crashes "crashes" Ending
        "Your program crashes before it finishes."
    DoesNotFinish "does-not-finish" Ending
        "Your program does not finish in time."
    EndlessOutput "endless-output" Ending
        "Your program prints, or writes to files, far more than is asked for."
    TooMuchMemory "too-much-memory" Ending
        "Your program needs more memory than the lab allows."
    MalformedMove "malformed-move" Play
        "Your program answers with something that is not a move. Print one line a turn, with \
         only the move's numbers and spaces between them. Debugging text goes to stderr."
    NoMove "no-move" Play
        "Your program ends or waits when it should answer. Read one line at a time, answer each \
         turn at once with a line that ends in \\n, and go on until the game is over."
    IllegalMove "illegal-move" Play
        "Your program makes a move that the rules forbid. Take each move from the position that \
         the last line of input gives."
    ThrowsWonGames "throws-won-games" Play
        "Your program loses games that it could have been sure to win. Try the marked position \
         with \"labgrade solve\", and see why your search misses the move."
    GivesPointsAway "gives-points-away" Play
        "Your program ends with fewer points than it could have been sure of. Count the \
         opponent's best replies, and the bonus at the end."
    MissingOutputFile "missing-output-file" Behaviour
        "Your program does not write the file that the lab asks for. Check its name, letter by \
         letter."
    CannotOpenFile "cannot-open-file" Values
        "Your program tries to open a file that is not there. Use the name that the lab gives, \
         with no folder before it."
    ReadsKeyboard "reads-keyboard" Values
        "Your program reads standard input, where nothing is typed. This lab's input is in a \
         file."
    NoOutput "no-output" Values
        "Where it fails, your program prints nothing."
    EchoesInput "echoes-input" Values
        "Your program prints its input back unchanged."
    IgnoresInput "ignores-input" Values
        "Your program prints the same thing on every case."
    StopsEarly "stops-early" Values
        "What your program prints is right, but some of the answer is missing."
    ExtraValues "extra-values" Values
        "Your program prints the right values, and also some that do not belong."
    WrongShape "wrong-shape" Values
        "Your picture differs from the lab's. Compare them row by row: the symbols, and the \
         spaces too."
    RunTogether "run-together" Values
        "Your values run into each other, so they cannot be told apart. Print a space or a \
         newline between them, as the lab shows."
    WrongOrder "wrong-order" Values
        "Your program prints the right values in the wrong order."
    Rounding "rounding" Values
        "Your wrong numbers are close, but lose their fraction or differ in the last digit."
    StuckAtZero "stuck-at-zero" Values
        "Every wrong number in your output is 0."
    OffByOne "off-by-one" Values
        "Every wrong number in your output is wrong by exactly one."
    WrongExitStatus "wrong-exit-status" Behaviour
        "Your program ends with the wrong exit status."
    StrayBytes "stray-bytes" Format
        "Your output holds bytes that are not text, such as '\\0' or a colour code."
    ExtraText "extra-text" Format
        "Your program prints text that was not asked for. Print only what the lab shows."
    Wording "wording" Format
        "The words around your values differ from the lab's. Copy them exactly."
    LineOrder "line-order" Format
        "Your lines are right, but not in the order that the lab shows."
    MisspeltWord "misspelt-word" Format
        "A word in your output is spelt differently from the lab's."
    LetterCase "letter-case" Format
        "Your output has capital letters where the lab has small ones, or the reverse."
    Decimals "decimals" Format
        "Your numbers have more or fewer decimal places than the lab asks for. Check the \
         precision in your printf format."
    NumberFormat "number-format" Format
        "Your numbers are written differently from the lab's, for example with other leading \
         zeros. Check your printf format."
    Punctuation "punctuation" Format
        "The punctuation in your output differs from the lab's."
    LineBreaks "line-breaks" Format
        "Your output starts a new line where the lab does not, or the reverse. Check each \\n."
    BlankLines "blank-lines" Format
        "Your output has more or fewer empty lines than the lab's. Check each \\n."
    Spacing "spacing" Format
        "The spaces within your lines differ from the lab's."
    TrailingSpaces "trailing-spaces" Format
        "Some of your lines end with a space or another invisible character."
    MissingLastNewline "missing-last-newline" Format
        "Your last line does not end with a newline. End it with \\n."
    ExtraLastNewline "extra-last-newline" Format
        "Your output ends with a newline, and the lab's does not."
    OneChangeAway "one-change-away" Remark
        "One small change to your program gets every value right."
}

impl Cause {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|cause| cause.name() == name)
    }

    pub fn describes_values(self) -> bool {
        self.category() == Category::Values
    }

    pub fn is_format(self) -> bool {
        self.category() == Category::Format
    }
}
