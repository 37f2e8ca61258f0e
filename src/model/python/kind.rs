//! The kinds of object.

use super::value::Doubt;

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident = $name:literal,)*) => {
        /// What an object is, and so what its items mean.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($(#[$doc])* $kind,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn type_name(self) -> &'static str {
                [$($name),*][self as usize]
            }
        }
    };
}

kinds! {
    Tuple = "tuple",
    List = "list",
    Set = "set",
    FrozenSet = "frozenset",
    /// Keys and values in turn.
    Dict = "dict",
    Counter = "Counter",
    /// The factory and a spare, and then as a dict.
    DefaultDict = "defaultdict",
    /// A dict, and which of keys, values and items.
    View = "dict view",
    /// Start, stop and step.
    Range = "range",

    /// A sequence, an index and a step.
    Cursor = "iterator",
    /// The next number, the stop or `None`, and the step.
    Counting = "iterator",
    /// A view, its keys as they were, and an index.
    Walk = "iterator",
    /// Iterators that nothing else refers to.
    Zip = "iterator",
    /// Where it goes on, and its registers. It has only `None` while it runs, and nothing once it ends.
    Generator = "generator",

    /// A variable's name and value.
    Cell = "cell",
    /// A function, its defaults and its cells.
    Closure = "function",
    /// A function and its first argument.
    Method = "method",
    /// The decorator `staticmethod`, `classmethod` or `property`, and its function.
    Decorated = "function",
    /// Its name, its base, its fields and whether they are frozen, and then names and values in turn.
    Class = "type",
    /// Its class and a spare, and then names and values in turn.
    Instance = "object",

    /// The two ends between which a `random()` is known to lie.
    Interval = "float",
    /// An interval, a scale and a shift.
    Uniform = "float",
    /// The values of some cards, in no order.
    Pile = "list",
    /// The values that some draws can have, each with its weight. Its order names a tape's treatment.
    Urn = "list",
    /// In place of a list, for one pass of the loop that fills it. It can only be appended to.
    Sink = "list",
    /// numpy's: a list, the type of its items, the array of which it is a slice, and its recipe. Those
    /// two may be `None`.
    Array = "ndarray",
    /// The arguments that `argparse` has been told of.
    Parser = "ArgumentParser",
    /// A file beside the script, by the number of its source.
    Module = "module",
    /// A summary of a list's early items, and its last ones.
    History = "list",
    /// The same for a string.
    TextHistory = "str",

    /// In a script, a string as the instruction that made it, and then its texts and its numbers.
    Phrase = "str",
    /// Likewise the instruction that has rounded a number, and that number.
    Rounded = "float",
    /// A line of output, as a phrase.
    Printed = "str",
    /// A dict of counts, whose missing keys are not told from those that count 0. It has whether
    /// reading a missing key gives 0, a spare, and then keys and counts in turn.
    Tally = "dict",
    /// In place of a trial loop's iterator: its number, whether its pass has begun, and its item.
    OnePass = "iterator",
    /// In place of the iterator over a list of results, its history.
    Scan = "iterator",
}

impl Kind {
    pub fn is_dict(self) -> bool {
        matches!(self, Self::Dict | Self::Counter | Self::DefaultDict)
    }

    pub fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::FrozenSet)
    }

    /// Whether the rules for any object, on truth, equality, type and copies, would be wrong for it.
    pub fn is_stand_in(self) -> bool {
        matches!(self, Self::Phrase | Self::Rounded | Self::Tally | Self::Sink | Self::Array)
    }

    pub fn is_iterator(self) -> bool {
        matches!(
            self,
            Self::Cursor
                | Self::Counting
                | Self::Walk
                | Self::Zip
                | Self::Generator
                | Self::OnePass
        )
    }

    /// How many items come before the entries of a table, and how many each entry has.
    pub fn layout(self) -> (usize, usize) {
        match self {
            Self::Dict | Self::Counter | Self::Urn => (0, 2),
            Self::DefaultDict | Self::Tally | Self::Instance => (2, 2),
            Self::Class => (4, 2),
            _ => (0, 1),
        }
    }
}

/// Whether the items are in the order that CPython has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Known,
    OfSet,
    /// By the treatment with this number.
    Forgotten(u32),
}

impl Order {
    pub fn doubt(self) -> Option<Doubt> {
        match self {
            Self::Known => None,
            Self::OfSet => Some(Doubt::SetOrder),
            Self::Forgotten(treatment) => Some(Doubt::Treatment(treatment)),
        }
    }

    /// That of items from two sources.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        if self == Self::Known { other } else { self }
    }
}
