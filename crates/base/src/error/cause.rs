//! What can go wrong. A `String` here is the user's own text or the game's notation, never English.

use super::{Error, ErrorKind};
use crate::budget::{Progress, Work};
use crate::{Int, Outcome};
use std::io;
use std::time::Duration;

#[derive(Clone, Debug)]
pub enum Cause {
    Syntax(Syntax),
    Meaning(Meaning),
    Fault(Fault),
    Reading(Reading),
    Illegal(Illegal),
    Misuse(Misuse),
    Stored(Stored),
    Limit(Limit),
    Spent(Resource, Progress),
    /// A part of the work has used its allowance. The meter catches this.
    EndOfTurn,
    /// A `def` has called itself too deeply for the machine's stack. Its outermost call catches this.
    CallPutOff,
    Cancelled,
    Io(io::ErrorKind, String),
}

impl Cause {
    pub(super) fn kind(&self) -> ErrorKind {
        match self {
            Cause::Limit(_) | Cause::Spent(..) | Cause::EndOfTurn | Cause::CallPutOff => {
                ErrorKind::Unsettled
            }
            Cause::Cancelled => ErrorKind::Cancelled,
            Cause::Io(kind, _) => ErrorKind::Io(*kind),
            _ => ErrorKind::Input,
        }
    }
}

macro_rules! errors_from {
    ($($Group:ident)*) => {$(
        impl From<$Group> for Error {
            #[cold]
            fn from(cause: $Group) -> Self {
                Cause::$Group(cause).into()
            }
        }
    )*};
}
errors_from!(Syntax Meaning Fault Reading Illegal Misuse Stored Limit);

#[derive(Clone, Copy, Debug)]
pub enum Resource {
    Time(Duration),
    Work(Work),
    Memory { mebibytes: usize },
}

/// Why no rule answered where search ran out.
#[derive(Clone, Copy, Debug)]
pub enum Shortfall {
    NoRule,
    /// Every method has given up, and the numbers are far beyond search.
    OutOfReach,
    OnlyConjecture,
}

/// A word that is not known, and the nearest one that is.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub typed: String,
    pub nearest: Option<String>,
}

/// Text that is not in the rules language.
#[derive(Clone, Debug)]
pub enum Syntax {
    Character(char),
    /// A symbol of another language.
    Foreign(&'static str),
    /// The name in `p.sort()`.
    Method(String),
    ColonInSlice,
    UnclosedQuote(char),
    NotOneLetter,
    /// A variable that is `sorted` or `of` some letters, and no array.
    NeedsBrackets(String),
    Unexpected {
        expected: Expected,
        found: Found,
    },
    UnknownEnding(Unknown),
    ArrayChoice,
    Domain,
    CaretAsPower,
    NotANumber(String),
    TooDeep {
        most: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    Symbol(&'static str),
    CommaOr(&'static str),
    Declaration,
    Expression,
    OperatorOrEnd,
    Ending,
    Result,
    Assignment,
    Text,
    Name(Named),
}

/// What a name is expected for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Parameter,
    Variable,
    Move,
    Choice,
    LoopVariable,
    Function,
    Argument,
    Target,
}

#[derive(Clone, Debug)]
pub enum Found {
    End,
    Reserved(&'static str),
    Symbol {
        text: &'static str,
        after_number: bool,
    },
    /// With the nearest reserved word.
    Name(Unknown),
    Literal(String),
}

/// Text that parses, but has no meaning.
#[derive(Clone, Debug)]
pub enum Meaning {
    UnknownName(Unknown),
    UnknownFunction(Unknown),
    UnknownGame(Unknown),
    UnknownMove(Unknown),
    UnknownSetting(Unknown),
    /// A name that is known, and what is wrong with this use of it.
    Misused(String, Misused),
    ExpectedCondition,
    ExpectedNumber,
    ExpectedList,
    ListAsNumber,
    ListAsCondition,
    ChainOfLists,
    /// A letter of the alphabet, without its quotes.
    BareLetter(char),
    NoAlphabet,
    SecondAlphabet,
    Alphabet {
        most: usize,
    },
    ArgumentCount {
        name: String,
        wanted: usize,
        found: usize,
    },
    TooManyDefs {
        most: usize,
    },
    NoState,
    EndingTwice,
    /// `input` or `output`.
    DeclaredTwice(&'static str),
    OutputLines,
    LimitOnStartingValue,
    Format(FormatMistake),

    FreeArrayNotLast,
    ArrayLength {
        most: usize,
    },
    TooWide {
        most: usize,
    },
    TooManyLocals {
        most: usize,
    },
    SplitWithWinIf,
    SettingIsGiven(String),
    ExpectedOneNumber,
    OctalCode(String),
    Amounts,
}

#[derive(Clone, Copy, Debug)]
pub enum Misused {
    DeclaredTwice,
    ChoiceNameTaken,
    NoValueYet,
    OwnIndex,
    SetAsNumber,
    ArrayAsNumber,
    NotAnArray,
    NotASet,
    NotAssignable,
    AssignedTwice,
    TakesOneNumber,
    TakesAList,
    TakesNoDefault,
    SliceAssigned,
    ArrayLowered,
    StateInDef,
    DefinedLater,
    AlwaysCallsItself,
    OtherTypes,
    TooManyTypes,
}

/// What is wrong with an `input`. A `String` is a name or a symbol in it.
#[derive(Clone, Debug)]
pub enum FormatMistake {
    /// `None` for its end.
    Unexpected(Option<String>),
    Head,
    Group,
    SecondSum,
    EmptyCase,
    NotGiven(String),
    Twice(String),
    Missing(String),
    NeedsLength(String),
    UnknownLength(String),
    TooLong {
        most: usize,
    },
}

/// Why a game has no Grundy values.
#[derive(Clone, Copy, Debug)]
pub enum NoValues {
    Misere,
    WinIf,
}

/// Rules or an expression that fail at some state.
#[derive(Clone, Debug)]
pub enum Fault {
    DivisionByZero,
    IndexOutOfRange {
        index: Int,
        length: usize,
    },
    Negative(Quantity, Int),
    /// `min` or `max`.
    OfNothing(&'static str),
    AssignedTwice(String),
    ChosenTwice(String),
    NegativeIndex(String),
    NegativeStart(String),
    /// A list for an array of another, fixed, length.
    WrongLength {
        name: String,
        length: usize,
        found: usize,
    },
    NotALetter {
        name: String,
        value: Int,
        alphabet: String,
    },
    /// A `def` that comes back to the arguments that it was called with.
    EndlessCall(String),
    /// The first states of a cycle, how many follow them, and the one that comes again.
    Cycle {
        first: Vec<String>,
        omitted: usize,
        again: String,
    },
}

/// A number that must not be negative.
#[derive(Clone, Copy, Debug)]
pub enum Quantity {
    Shift,
    Exponent,
    Copies,
    ArgumentOf(&'static str),
}

/// Numbers, positions and files that cannot be read.
#[derive(Clone, Debug)]
pub enum Reading {
    TextTooLong {
        most: usize,
    },
    LineTooLong {
        most: usize,
    },
    Unclosed {
        open: char,
        close: char,
    },
    MissingBesideComma,
    GroupedDigits(String),
    /// In a position, where powers are allowed.
    NotNatural(String),
    /// In a judge's input, where only digits are.
    NotPlainDigits(String),
    DoesNotFit(&'static str),
    NegativeNumber(Int),
    LeadingZero(String),
    NoSuchLetter {
        letter: char,
        alphabet: String,
    },
    /// A field after the last that a position with words has.
    AfterWord(String),
    MissingVariable(String),
    /// A test file ends where this variable or count should be.
    EndsBefore(String),
    TooFewCases {
        stated: u64,
        found: u64,
    },
    LeftOver {
        field: String,
        cases: u64,
    },
    WordLength {
        name: String,
        stated: usize,
        found: usize,
    },
    PlusAfterPower,
    MissingPart,
    NoParts,
    WrongCount {
        names: Vec<String>,
        least: usize,
        open_ended: bool,
        found: usize,
    },
    /// The `require` that a position breaks, and where that is written.
    NoSuchPosition {
        rule: String,
        written: Box<super::Place>,
    },
    WrongFields {
        expected: ContestLine,
        found: usize,
    },
    MoreCases {
        stated: u64,
    },
    FewerCases {
        stated: u64,
        found: u64,
    },
}

/// What a line of a contest's input holds.
#[derive(Clone, Copy, Debug)]
pub enum ContestLine {
    FivePiles,
    CaseCount,
    SandCase,
}

/// Why a move that someone names cannot be made.
#[derive(Clone, Debug)]
pub enum Illegal {
    NoSuchPart,
    NoName,
    /// Why it is illegal in the first part.
    InNoPart(Box<Error>),
    /// How it would be written for one of them.
    InSeveralParts(String),
    Stopped(Outcome),
    UnknownMove(Unknown),
    /// How the move is written.
    Form(String),
    /// With the domain as it would be written, unless it is empty.
    OutsideDomain {
        choice: String,
        value: Int,
        domain: Option<String>,
    },
    Guard(String),
    Negative(String),
    Require(String),
}

/// A question that cannot be asked of this game.
#[derive(Clone, Debug)]
pub enum Misuse {
    NoLength,
    NoInput,
    GrundyWithout(NoValues),
    SumWithWinIf,
    ForeignPosition,
    ForeignMove,
    ForeignCase,
    UnboundedRegion,
    NegativeBound,
    NoSuchPeriod,
    NotAHeapGame,
    NothingToPlot,
    EmptyPicture,
    TooManyAxes,
    PictureTooLarge,
}

/// A certificate or a checkpoint that cannot be read.
#[derive(Clone, Debug)]
pub enum Stored {
    /// With the JSON reader's own message.
    NotACertificate(String),
    CertificateFormat {
        known: u64,
        found: u64,
    },
    Digits,
    TooManyTracks,
    Edge,
    Diagram,
    NotACheckpoint,
    CheckpointFormat {
        known: &'static str,
    },
    DamagedCheckpoint,
    ForeignCheckpoint,
}

/// A part of the language that the prover cannot take.
#[derive(Clone, Copy, Debug)]
pub enum Construct {
    ChangingLength,
    SortedArray,
    Word,
    MisereSplit,
    PartsByLoop,
    List,
    Default,
    Def,
}

/// Something that a method cannot do, however long it is given.
#[derive(Clone, Debug)]
pub enum Limit {
    ProbablePrime(Int),
    TooManyPositions,
    CallsTooDeep {
        name: String,
        most: usize,
    },
    Unprovable(Construct),
    TooManyTracks,
    AutomatonTooLarge,
    LargeCoefficient,
    NoRelation,
    TooManyToList {
        most: usize,
    },
    TooWideToProve {
        most: usize,
    },
    TooIntricate,
    VaryingLoop,
    SplitsNeedValues,
    NoAutomatonForFormula,
    UnboundedRegion,
    /// A rule was asked about a state outside its scope.
    OutOfScope,
    RuleHasNoValue,
    TooManyMoves,
    MovesNeedRule,
    NoPositionToCheck,
    TooFewChecked {
        checked: usize,
    },
    NoCertificate,
    NoMonaProof,
    /// With the report of the attempt to find one.
    NoRuleToWrite(String),
    /// For a problem: why each way to a program has failed.
    NoProgram(Vec<Error>),
    SourceTooLong {
        bytes: usize,
        most: usize,
    },
    /// A case within the limits at which the formula is wrong.
    WrongWithinLimits(String),
    /// A case within the limits that a written-out search would not finish.
    SearchTooSlow(Option<String>),
    LimitsTooWide,
    NoRuleForSums,
    /// The rule, as it is written.
    RuleTooSlow(String),
    TooFewCases {
        won: usize,
        lost: usize,
    },
    NoLimits,
    /// A limit, and the variable that it lets be negative.
    AllowsNegatives {
        limit: String,
        name: String,
    },
    /// A limit that may hide a bound on a variable.
    UnclearBound {
        limit: String,
        name: String,
    },
    /// The longest play that the rules and the limits leave possible.
    PlayTooLong(f64),
    SearchTooLarge,
    NoMoves,
    NoCase,
    TableTooLarge,
    StartsNotExpressible,
    FormulaOverflows,
    /// A part of a formula that the code writer has no form for.
    NoCodeFor(&'static str),
}
