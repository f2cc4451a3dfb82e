//! Three-address code on machine words. A list is a word too: its handle in the heap.

use rules::operator::{Binary, Unary};
use rules::view::View;
use std::sync::Arc;

/// Counted from the start of a function's frame.
pub(crate) type Register = u32;
/// The index of an instruction.
pub(crate) type Label = u32;

/// A register, or if it is negative the constant with the index `!operand`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Operand(pub(crate) i32);

/// How many bytes an element of a list has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Width {
    One = 1,
    Four = 4,
    Eight = 8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Move(Register, Operand),
    Binary(Binary, Register, Operand, Operand),
    Unary(Unary, Register, Operand),
    Min(Register, Operand, Operand),
    Max(Register, Operand, Operand),
    /// It jumps if a comparison holds.
    Branch(Binary, Operand, Operand, Label),
    Jump(Label),
    /// A list and an index.
    Load(Width, Register, Operand, Operand),
    Store(Width, Operand, Operand, Operand),
    Length(Register, Operand),
    /// It pays for so many steps, of which a printed program takes about two in a nanosecond.
    Tick(u32),
    /// The callee's frame starts at this register, with its arguments, and leaves its result there.
    Call(Label, Register),
    Return(Operand),
    /// With its index among the program's.
    Library(u32),
    Fail,
}

#[derive(Clone, Debug)]
pub(crate) struct LibraryCall {
    pub(crate) function: Library,
    /// A list that it makes belongs to this register, and lasts until that makes another.
    pub(crate) to: Register,
    pub(crate) arguments: Vec<Operand>,
}

/// `children` has a bit for each word that is a handle, and the last bit stands for all the rest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Library {
    Make {
        children: u64,
    },
    Repeated {
        children: u64,
        width: Width,
    },
    Push {
        children: u64,
    },
    Pop {
        children: u64,
    },
    Copy,
    /// A list that is there already, and its new value.
    Assign,
    Sort,
    Slice,
    Join,
    Sorted,
    Reversed,
    Distinct,
    View(View),
    Divisors,
    Product,
    Equal,
    Contains,
    IsNatural,
    Exceeds,
    Mex,
    Gcd,
    NewMap,
    /// A map and a key, which may be a list. The first gives 1 if it is there, and the value in the next register.
    Find {
        has_list: bool,
    },
    Insert {
        has_list: bool,
    },
    MapLength,
    /// A function of the printers' libraries.
    Named(Named),
    /// For the caller of the machine, with whether each argument is a list.
    Request(Arc<str>, Arc<[bool]>),
}

macro_rules! named {
    ($($Variant:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Named { $($Variant,)* }

        impl Named {
            pub(crate) fn of(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$Variant),)* _ => None }
            }
        }
    };
}

named! {
    Across "across", Adjacency "adjacency", BestSince "best_since", Children "children", Clear "clear",
    Decimal "decimal", Depths "depths", Distance "distance_between", FromDigits "from_digits",
    FromDigitRows "from_digit_rows", HasRowBeyond "has_row_beyond", Incidence "incidence",
    IsBeyond "is_beyond", LeastUnstamped "least_unstamped", MakeRoom "make_room", Members "members", NewQueues "new_queues",
    NumbersBetween "numbers_between", OneMoveLater "one_move_later", Packed "packed", Parents "parents",
    PrefixSums "prefix_sums", Slide "slide", Subtree "subtree", ToDigits "to_digits",
    ToDigitRows "to_digit_rows", WithoutLowest "without_lowest",
}

/// It starts at its first instruction.
#[derive(Debug, Default)]
pub struct Program {
    pub(crate) code: Vec<Instruction>,
    pub(crate) calls: Vec<LibraryCall>,
    pub(crate) constants: Vec<i64>,
    /// The constant lists, whose handles are their indices here.
    pub(crate) lists: Vec<Vec<i64>>,
    /// The most registers in a frame.
    pub(crate) frame: usize,
}
