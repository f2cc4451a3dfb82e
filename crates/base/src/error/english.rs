//! Errors in words.

use crate::budget::{Activity, Progress};
use crate::error::*;
use crate::words::{count_of, quoted};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;

pub(super) const BASE_CASE: &str =
    "give it a case that every call comes to, as in `def f(n) = if n <= 0 then 0 else f(n - 1)`";

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut marked = None;
        let mut title = String::new();
        for each in self.places().iter().rev() {
            title += &format!("{}: ", place(each));
            if let Place::Text { excerpt: Some(excerpt), location, .. } = each {
                marked = Some((excerpt, location.line));
            }
        }
        title += &self.cause();
        match marked {
            Some((excerpt, line)) => f.write_str(&with_excerpt(title, excerpt, line))?,
            None => f.write_str(&title)?,
        }
        f.write_str(match self.shortfall() {
            Some(Shortfall::NoRule) => "\nNo rule was found that fits the small positions.",
            Some(Shortfall::OutOfReach) => {
                "\nNo rule was found, every way to seek one has been tried, and this is far beyond search."
            }
            Some(Shortfall::OnlyConjecture) => {
                "\nA rule fits the small positions but is not proved, and only exact answers may be given."
            }
            None => "",
        })
    }
}

impl Error {
    /// The message without its place.
    pub fn cause(&self) -> String {
        match self.reason() {
            Cause::Syntax(cause) => super::mistakes::syntax(cause),
            Cause::Meaning(cause) => super::mistakes::meaning(cause),
            Cause::Fault(cause) => fault(cause),
            Cause::Reading(cause) => reading(cause),
            Cause::Illegal(cause) => illegal(cause),
            Cause::Misuse(cause) => misuse(cause),
            Cause::Stored(cause) => stored(cause),
            Cause::Limit(cause) => limit(cause),
            Cause::Spent(resource, progress) => spent(*resource, *progress),
            Cause::EndOfTurn | Cause::CallPutOff => {
                "not settled within the work allowed for it".into()
            }
            Cause::Cancelled => "cancelled".into(),
            Cause::Io(_, message) => message.clone(),
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.activity {
            Activity::NothingYet => "results",
            Activity::SearchingPositions => "positions searched",
            Activity::ReachingPositions => "positions reached by search",
            Activity::CountingPositions => "positions counted",
            Activity::CheckingPositions => "positions checked",
            Activity::ComputingHeaps => "heaps computed",
            Activity::BuildingStates => "states in an automaton",
            Activity::BuildingTerms => "terms tried for a formula",
        };
        write!(f, "{} {what}", self.count)
    }
}

fn with_excerpt(title: String, excerpt: &Excerpt, line: usize) -> String {
    let mark = AnnotationKind::Primary.span(excerpt.mark.clone());
    let snippet = Snippet::source(&excerpt.text).line_start(line).annotation(mark);
    let group = Group::with_title(Level::ERROR.no_name().primary_title(title));
    Renderer::plain().render(&[group.element(snippet)])
}

fn argument(argument: Argument) -> &'static str {
    match argument {
        Argument::Claim => "the claim",
        Argument::Condition => "the condition",
        Argument::Sum => "the sum",
        Argument::Setting => "the setting",
        Argument::Limits => "the limits",
        Argument::Input => "the input format",
    }
}

fn place(place: &Place) -> String {
    match place {
        Place::Named(name) => name.clone(),
        Place::Line(line) => format!("line {line}"),
        Place::Case(number) => format!("case {number}"),
        Place::Item(name) => format!("reading {name}"),
        Place::Argument(which) => argument(*which).into(),
        Place::Setting(name) => format!("the setting of {}", quoted(name)),
        Place::Text { origin, location, has_lines, .. } => {
            let name = match origin {
                Origin::Rules(name) => name,
                Origin::Argument(which) => argument(*which),
            };
            if *has_lines { format!("{name}: line {}", location.line) } else { name.into() }
        }
        Place::State(state) => format!("at {state}"),
        Place::Move { call, state } => format!("in move {call} at {state}"),
        Place::Field(path) => format!("the certificate's {}", quoted(path)),
        Place::WritingCheckpoint => "writing the checkpoint".into(),
    }
}

fn spent(resource: Resource, progress: Progress) -> String {
    let limit = match resource {
        Resource::Time(time) => format!("{} s", time.as_secs_f64()),
        Resource::Work(steps) => format!("{steps} steps of work"),
        Resource::Memory { mebibytes } => format!("{mebibytes} MiB"),
    };
    if progress.activity == Activity::NothingYet {
        format!("not settled within {limit}")
    } else {
        format!("not settled within {limit}, with {progress}")
    }
}

fn fault(fault: &Fault) -> String {
    match fault {
        Fault::DivisionByZero => "division by zero".into(),
        Fault::IndexOutOfRange { index, length } => {
            let hint = if index.is_negative() {
                "; an index does not count from the end, so write `p[len(p) - 1]` for the last element"
            } else {
                ""
            };
            format!("index {} is out of range for an array of length {length}{hint}", index.brief())
        }
        Fault::Negative(quantity, value) => {
            let what = match quantity {
                Quantity::Shift => "the shift".into(),
                Quantity::Exponent => "the exponent".into(),
                Quantity::Copies => "the number of copies".into(),
                Quantity::ArgumentOf(function) => format!("the argument of `{function}`"),
            };
            format!("{what} is negative: {}", value.brief())
        }
        Fault::OfNothing(function) => {
            format!("`{function}` of nothing; to allow that, write `{function}(LIST, default = 0)`")
        }
        Fault::WrongLength { name, length, found } => {
            format!(
                "`{name}` has the fixed length {length}, not {found}; to let that vary, declare it as `{name}[]`"
            )
        }
        Fault::NotALetter { name, value, alphabet } => format!(
            "`{name}` cannot hold {}: the letters of {} are held as 0 to {}",
            value.brief(),
            quoted(alphabet),
            alphabet.chars().count() - 1
        ),
        Fault::EndlessCall(name) => format!(
            "`{name}` never ends, since it calls itself with arguments that it is still working on; {BASE_CASE}"
        ),
        Fault::AssignedTwice(name) => format!("`{name}` is assigned twice"),
        Fault::ChosenTwice(name) => format!("`{name}` is chosen twice"),
        Fault::NegativeIndex(name) => format!("`{name}` has a negative index"),
        Fault::NegativeStart(name) => format!("the starting value of `{name}` is negative"),
        Fault::Cycle { first, omitted, again } => {
            let mut path: Vec<_> = first.iter().map(|state| format!("({state})")).collect();
            if *omitted > 0 {
                path.push(format!("... {omitted} more ..."));
            }
            format!("the game has a cycle, so it may never end: {} -> ({again})", path.join(" -> "))
        }
    }
}

/// What is wrong with a field that should be a natural number, if it is a number of another sort.
fn other_number(field: &str) -> Option<&'static str> {
    match field.parse::<f64>() {
        Ok(_) if field.starts_with('-') => Some("is negative"),
        Ok(value) if value.fract() > 0.0 => Some("is fractional, not a whole number"),
        _ => None,
    }
}

fn reading(reading: &Reading) -> String {
    match reading {
        Reading::TextTooLong { most } => {
            format!("the text is longer than the limit of {most} bytes")
        }
        Reading::LineTooLong { most } => format!("the line is longer than {most} bytes"),
        Reading::Unclosed { open, close } => {
            format!("the list opens with `{open}` but does not end with `{close}`")
        }
        Reading::MissingBesideComma => "a number is missing beside a comma".into(),
        Reading::GroupedDigits(text) => format!(
            "{} may be one number or two: write numbers without grouping digits",
            quoted(text)
        ),
        Reading::NotNatural(field) => format!(
            "{} {}: write a natural number such as 1000000, 1_000_000, 1e6 or 10^6",
            quoted(field),
            other_number(field).unwrap_or("is not a number")
        ),
        Reading::NotPlainDigits(field) if field.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{} is too large: the most is {}", quoted(field), u64::MAX)
        }
        Reading::NotPlainDigits(field) => {
            let cause = other_number(field).unwrap_or("is not a whole number in plain digits");
            format!("{} {cause}", quoted(field))
        }
        Reading::DoesNotFit(kind) => format!("the number does not fit in {kind}"),
        Reading::NegativeNumber(number) => format!("{} is negative", number.brief()),
        Reading::LeadingZero(field) => format!(
            "{} starts with 0: put spaces between the elements, or to give them as one word, declare the array with `of \"01\"`",
            quoted(field)
        ),
        Reading::NoSuchLetter { letter: crate::input::UNDECODED, .. } => {
            super::mistakes::NOT_UTF8.into()
        }
        Reading::NoSuchLetter { letter, alphabet } => format!(
            "{} is not in the game's alphabet, {}: use one of those letters, or add it after `of`",
            quoted(&letter.to_string()),
            quoted(alphabet)
        ),
        Reading::AfterWord(field) => format!(
            "{} is one field too many: write a word without spaces, and join parts by ` + `",
            quoted(field)
        ),
        Reading::MissingVariable(name) => {
            format!("the position ends before all of `{name}` is given")
        }
        Reading::EndsBefore(name) => format!("the input ends where `{name}` should be"),
        Reading::TooFewCases { stated, found } => {
            format!(
                "the input says that it has {}, but ends after {found}",
                count_of(*stated as usize, "case")
            )
        }
        Reading::LeftOver { field, cases } => {
            format!(
                "{} is left over after the {} that the input should have",
                quoted(field),
                count_of(*cases as usize, "case")
            )
        }
        Reading::WordLength { name, stated, found } => {
            format!("`{name}` should have {}, but has {found}", count_of(*stated, "letter"))
        }
        Reading::PlusAfterPower => {
            "`+` after a power is ambiguous: write the number out in full, or for \
             a sum of games put the part in braces, as in `{10^18} + 1`"
                .into()
        }
        Reading::MissingPart => "a part is missing beside `+`".into(),
        Reading::NoParts => "a position has at least one part".into(),
        Reading::WrongCount { names, least, open_ended, found } => format!(
            "expected {}{} ({}), found {found}",
            if *open_ended { "at least " } else { "" },
            count_of(*least, "number"),
            names.join(", ")
        ),
        Reading::NoSuchPosition { rule, written } => {
            format!("no such position: the rules require {} ({})", quoted(rule), place(written))
        }
        Reading::WrongFields { expected, found } => {
            let expected = match expected {
                ContestLine::FivePiles => "5 piles",
                ContestLine::CaseCount => "1 number, the count of cases T",
                ContestLine::SandCase => "2 numbers, n and k",
            };
            let found = if *found == 0 { "nothing".into() } else { found.to_string() };
            format!("expected {expected}, found {found}")
        }
        Reading::MoreCases { stated } => format!("more cases than T = {stated}"),
        Reading::FewerCases { stated, found } => {
            format!("fewer cases than T = {stated}: the input ends after {found}")
        }
    }
}

fn illegal(illegal: &Illegal) -> String {
    match illegal {
        Illegal::NoSuchPart => "the position has no such part".into(),
        Illegal::NoName => "a move begins with its name".into(),
        Illegal::InNoPart(why) => format!("it is legal in no part; in the first, {why}"),
        Illegal::InSeveralParts(example) => format!("say in which part, as in `{example}`"),
        Illegal::Stopped(outcome) => format!("`{outcome} if` has stopped the game there"),
        Illegal::UnknownMove(name) => {
            format!("there is no move {}", super::mistakes::with_suggestion(name))
        }
        Illegal::Form(form) => format!("write it as `{form}`"),
        Illegal::OutsideDomain { choice, value, domain: Some(domain) } => {
            format!("{choice} is {}, but it must be in {domain}", value.brief())
        }
        Illegal::OutsideDomain { choice, value, domain: None } => {
            format!("{choice} is {}, but no value is allowed here", value.brief())
        }
        Illegal::Guard(rule) => format!("it breaks the condition `{rule}`"),
        Illegal::Negative(name) => format!("it would make {name} negative"),
        Illegal::Require(rule) => format!("its result breaks `require {rule}`"),
    }
}

fn declaration(why: NoValues) -> &'static str {
    match why {
        NoValues::Misere => "`ending misere`",
        NoValues::WinIf => "`win if`",
    }
}

fn misuse(misuse: &Misuse) -> String {
    match misuse {
        Misuse::GrundyWithout(why) => {
            let why = declaration(*why);
            return format!(
                "Grundy values need the normal ending and no `win if`, and this game has {why}"
            );
        }
        Misuse::SumWithWinIf => "a game with `win if` has no sums",
        Misuse::NoLength => {
            "the game has an array of any length, and this question needs to know which"
        }
        Misuse::NoInput => "the game does not say how a test file is laid out; add a line such as `input \"t: n / p[n]\"`",
        Misuse::ForeignPosition => "the position belongs to another game",
        Misuse::ForeignMove => "the move belongs to another position",
        Misuse::ForeignCase => "the case belongs to another game",
        Misuse::UnboundedRegion => "the region needs a largest number",
        Misuse::NoSuchPeriod => "a period is at least 1, and needs a game whose positions give one number",
        Misuse::NegativeBound => "the largest number of the region is negative",
        Misuse::NotAHeapGame => {
            "only octal games, subtraction games and Grundy's game have checkpoints"
        }
        Misuse::NothingToPlot => "the game has no given variable to plot",
        Misuse::EmptyPicture => "there is no position in the region",
        Misuse::TooManyAxes => "a picture has at most two free variables",
        Misuse::PictureTooLarge => "a picture's numbers are below 2^64",
    }
    .into()
}

fn stored(stored: &Stored) -> String {
    match stored {
        Stored::NotACertificate(why) => format!("not as in a certificate: {why}"),
        Stored::CertificateFormat { known, found } => {
            format!("this nimwit reads certificates of formats 1 to {known}, not {found}")
        }
        Stored::Digits => {
            "expected `Fibonacci`, `base-2` to `base-10`, or the like of `recurrence-2-1`".into()
        }
        Stored::TooManyTracks => "expected a smaller number".into(),
        Stored::Edge => "expected a state or a node, such as `s0` or `n3`".into(),
        Stored::Diagram => {
            "`states` and `nodes` are malformed: each `next` must lead to a state, or to \
             a node on a later track"
                .into()
        }
        Stored::NotACheckpoint => "this is not a nimwit checkpoint".into(),
        Stored::CheckpointFormat { known } => {
            format!("the checkpoint is damaged, or of a later format than {known}")
        }
        Stored::DamagedCheckpoint => {
            "the checkpoint is damaged: its checksum or its length is wrong".into()
        }
        Stored::ForeignCheckpoint => "the checkpoint belongs to another game".into(),
    }
}

fn construct(construct: Construct) -> &'static str {
    match construct {
        Construct::ChangingLength => {
            "an array that changes its length, or has it from a starting value"
        }
        Construct::SortedArray => "a `sorted` array",
        Construct::Word => "a word",
        Construct::MisereSplit => "a split under `ending misere`",
        Construct::PartsByLoop => "parts that are made by `for`",
        Construct::List => "a list, such as a slice, `[a, b]` or the `p` of `x in p`",
        Construct::Default => "`default =`",
        Construct::Def => {
            "a call of a `def`, unless that is short and its arguments are numbers that cannot fail"
        }
    }
}

fn limit(limit: &Limit) -> String {
    match limit {
        Limit::ProbablePrime(number) => {
            format!("{} is probably prime, but too large to be sure of", number.brief())
        }
        Limit::TooManyPositions => "too many positions to search".into(),
        Limit::CallsTooDeep { name, most } => {
            format!("`{name}` calls itself more than {most} deep, and may never end; {BASE_CASE}")
        }
        Limit::Unprovable(what) => format!("the prover cannot yet take {}", construct(*what)),
        Limit::TooManyTracks => "too many numbers at once for an automaton".into(),
        Limit::AutomatonTooLarge => "an automaton has grown too large".into(),
        Limit::LargeCoefficient => {
            "a coefficient is too large for digits that follow a recurrence".into()
        }
        Limit::NoRelation => "a relation has no form in these digits".into(),
        Limit::TooManyToList { most } => {
            format!("more than {most} numbers at once cannot be listed")
        }
        Limit::TooWideToProve { most } => {
            format!("a proof covers at most {most} numbers in a position")
        }
        Limit::TooIntricate => "the rules are too intricate to put into automata".into(),
        Limit::VaryingLoop => {
            "automata cannot express a loop that is long or whose length varies".into()
        }
        Limit::SplitsNeedValues => "a game with splits needs a rule for its Grundy values".into(),
        Limit::NoAutomatonForFormula => {
            "automata can only bound the formula, and the bounds are too loose".into()
        }
        Limit::UnboundedRegion => "the region has no bound".into(),
        Limit::OutOfScope => "the rule does not cover this position".into(),
        Limit::RuleHasNoValue => "the rule gives no value here".into(),
        Limit::TooManyMoves => "there are too many moves to try".into(),
        Limit::MovesNeedRule => {
            "the rule covers only starting positions, and none was found for those after a move"
                .into()
        }
        Limit::NoPositionToCheck => {
            "nothing was checked: no position of the region was found and solved".into()
        }
        Limit::TooFewChecked { checked } => format!(
            "only {} of the region could be solved, which is too few to call a test",
            count_of(*checked, "position")
        ),
        Limit::NoCertificate => "nothing was proved, so there is no certificate".into(),
        Limit::NoMonaProof => {
            "MONA can only confirm a proof by automata in base 2, and none was found".into()
        }
        Limit::NoRuleToWrite(report) => format!("there is no rule to write out: {report}"),
        Limit::NoProgram(reasons) => {
            let reasons =
                reasons.iter().map(|why| format!("\n- {}", why.to_string().replace('\n', "\n  ")));
            format!(
                "no program was written, since each way to one failed:{}",
                reasons.collect::<String>()
            )
        }
        Limit::SourceTooLong { bytes, most } => {
            format!("the source would have {bytes} bytes, and judges take {most}")
        }
        Limit::WrongWithinLimits(case) => format!("the rule that was guessed is wrong at {case}"),
        Limit::SearchTooSlow(None) => "search is likely to be far too slow for a whole file".into(),
        Limit::LimitsTooWide => "the limits hold too much to search for a table".into(),
        Limit::RuleTooSlow(rule) => {
            format!("the rule `{rule}` is likely to be far too slow at the limits")
        }
        Limit::NoRuleForSums => {
            "no rule is sought for sums of this game under the misère ending".into()
        }
        Limit::TooFewCases { won, lost } => {
            format!(
                "the cases that could be solved ({won} won, {lost} lost) are too few to call a test"
            )
        }
        Limit::SearchTooSlow(Some(case)) => {
            format!("search is likely to be far too slow, or to overflow, as at {case}")
        }
        Limit::NoLimits => {
            "search cannot be written out, since the limits do not bound every number and length"
                .into()
        }
        Limit::AllowsNegatives { limit, name } => format!(
            "the limit `{limit}` lets `{name}` be negative, and a position holds only natural numbers; \
             if it is never negative, add a limit that says so"
        ),
        Limit::UnclearBound { limit, name } => format!(
            "nothing plainly bounds `{name}`, and the limit `{limit}` is not understood as a bound; \
             add one that compares it, or its `max`, with a number"
        ),
        Limit::PlayTooLong(moves) => format!(
            "search could run out of memory, since nothing shows that play is shorter than {moves:.0e} moves"
        ),
        Limit::SearchTooLarge => "search is likely to need more memory than judges allow".into(),
        Limit::NoMoves => "no quick way to the winning moves was found".into(),
        Limit::NoCase => "no position within the limits was found".into(),
        Limit::TableTooLarge => "the rule is too large to write out as a table".into(),
        Limit::StartsNotExpressible => {
            "no automaton expresses the starting values, so the rule cannot be written out".into()
        }
        Limit::FormulaOverflows => "its numbers can pass 128 bits, which only Python holds".into(),
        Limit::NoCodeFor(what) => format!("`{what}` cannot be written out as code"),
    }
}
