//! The compact form of a program: instructions on the registers of a frame.

use std::collections::HashMap;
use std::sync::Arc;

use super::heap::Frozen;
pub use super::instruction::{Binary, Comparison, Instruction, Operand, Operands, Passing, Unary};
use super::library::Members;
use super::liveness::Liveness;
use super::value::Value;
use crate::text::source::{Sources, Span};

/// The name of a register that holds no variable.
pub const PENDING: &str = "a pending value";

/// The library's own functions come first among the sources.
pub const PRELUDE: u16 = 0;
pub const FILE: u16 = 1;
pub const QUESTION: u16 = 2;

/// The place of an instruction in the whole program.
pub type Pc = u32;
pub type Register = u16;
/// An attribute or a keyword, or one variable.
pub type Name = u32;

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    pub by_position: bool,
    pub by_name: bool,
    /// Where a closure keeps its default.
    pub default: Option<usize>,
}

/// Its registers begin with the parameters, the rest of the arguments, the cells that it shares with
/// outer functions, and its own generator, as far as it has those.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub entry: Pc,
    pub registers: usize,
    pub parameters: Vec<Parameter>,
    pub takes_rest: bool,
    pub takes_keywords: bool,
    pub cells: usize,
    pub is_generator: bool,
    /// The variable in each of the first registers.
    pub variables: Vec<Name>,
    /// Stands for the variable of any other register.
    pub scratch: Name,
}

impl Function {
    pub fn generator_register(&self) -> usize {
        self.parameters.len()
            + usize::from(self.takes_rest)
            + usize::from(self.takes_keywords)
            + self.cells
    }
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub span: Span,
    pub outer: Option<u32>,
    /// It is no comprehension.
    pub is_statement: bool,
    /// It goes on while a test holds, and not through items or a fixed count.
    pub is_while: bool,
}

/// Where an instruction stands.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub span: Span,
    pub function: u32,
    pub innermost_loop: Option<u32>,
    pub innermost_try: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Try {
    pub outer: Option<u32>,
    /// The classes of each `except`, and its distance from the start of its function.
    pub clauses: Vec<(Vec<String>, Pc)>,
}

#[derive(Clone, Debug, Default)]
pub struct NameInfo {
    pub text: String,
    /// What the library has under this name.
    pub members: Members,
    /// Its next value may come from adding to its last, so it is worth trying as a counter.
    pub accumulates: bool,
    /// It gets new values during play, so an old one may be dead.
    pub is_reassigned: bool,
    /// It is ours, for a loop's progress or an unfinished result, and its text describes it.
    pub is_hidden: bool,
}

#[derive(Debug, Default)]
pub struct Code {
    pub sources: Sources,
    /// It has no question, and its results are what it prints.
    pub is_script: bool,
    /// A printed number that has no exact mean is left out, and not refused.
    pub is_partial: bool,
    /// Its floats will be rounded, and then a `sum` is more than its additions.
    pub is_audited: bool,
    /// `sys.argv`.
    pub command: Vec<String>,
    pub instructions: Vec<Instruction>,
    pub sites: Vec<Site>,
    pub liveness: Liveness,
    pub operands: Vec<Operand>,
    pub constants: Vec<Value>,
    /// What the constants refer to.
    pub frozen: Arc<Frozen>,
    /// The first is for any number of positional arguments.
    pub shapes: Vec<Vec<Passing>>,
    pub functions: Vec<Function>,
    /// The top-level statements, and then the question.
    pub main: u32,
    pub prelude: HashMap<String, u32>,
    /// The call in the prelude's `_rest`.
    pub prelude_rest: Pc,
    pub loops: Vec<Loop>,
    pub tries: Vec<Try>,
    /// By source and attribute, the globals of the files beside a script.
    pub exported: HashMap<(u16, Name), u32>,
    pub names: Vec<NameInfo>,
    /// Also the names of keywords.
    pub attributes: HashMap<String, Name>,
    pub globals: Vec<Name>,
    /// What the `return`s of the question's function add up, each with its item of the result.
    pub returned: Vec<(String, usize)>,
    /// The name of the symbol, if there is one.
    pub symbol: String,
    /// Why each of the things that are not supported is refused.
    pub refusals: Vec<String>,
}

impl Code {
    /// The hidden global that counts the lines of input that were read.
    pub const LINES_READ: u32 = 0;
    /// The hidden global with the depth at which calls raise.
    pub const RECURSION_LIMIT: u32 = 1;
    /// The hidden global with the lines that a script has printed.
    pub const OUTPUT: u32 = 2;

    pub fn operands(&self, Operands { start, count }: Operands) -> &[Operand] {
        &self.operands[start as usize..][..count as usize]
    }

    pub fn function_at(&self, pc: Pc) -> &Function {
        &self.functions[self.sites[pc as usize].function as usize]
    }

    pub fn name(&self, name: Name) -> &str {
        &self.names[name as usize].text
    }

    pub fn span(&self, pc: Pc) -> Span {
        self.sites[pc as usize].span
    }

    pub fn is_prelude(&self, pc: Pc) -> bool {
        self.span(pc).source == PRELUDE
    }

    /// The handlers around an instruction in its function, in the order in which they are tried.
    pub fn clauses_at(&self, pc: Pc) -> impl Iterator<Item = (&[String], Pc)> {
        let (entry, outer) =
            (self.function_at(pc).entry, |&inner: &u32| self.tries[inner as usize].outer);
        std::iter::successors(self.sites[pc as usize].innermost_try, outer)
            .flat_map(|index| &self.tries[index as usize].clauses)
            .map(move |(classes, offset)| (&classes[..], entry + offset))
    }

    /// The loops around an instruction in its function, from the inside out.
    pub fn loops_at(&self, pc: Pc) -> impl Iterator<Item = u32> {
        let outer = |&inner: &u32| self.loops[inner as usize].outer;
        std::iter::successors(self.sites[pc as usize].innermost_loop, outer)
    }
}
