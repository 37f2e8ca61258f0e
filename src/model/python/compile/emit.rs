//! The function that is being compiled: its variables, its spare registers and its instructions.

use std::fmt::Display;

use ruff_text_size::TextRange;

use super::usage::{Names, Usage};
use super::{Compiler, span_of};
use crate::model::python::code::{
    Function, Instruction, Loop, Name, NameInfo, Operand, Operands, PENDING, Pc, Register, Site,
};
use crate::model::python::library::{self, Members, Owner};
use crate::model::python::value::{Doubt, Value};

/// Liveness takes a bit for each register at each instruction.
const MAX_REGISTERS: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Register(Register),
    /// The register holds a cell.
    Cell(Register),
    Global,
}

#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub name: &'a str,
    pub home: Home,
    /// Functions inside the class do not see it.
    pub is_of_class: bool,
}

/// A loop that has been begun, and the jumps that wait for its end.
pub struct OpenLoop {
    pub index: u32,
    pub head: Pc,
    pub breaks: Vec<Pc>,
}

#[derive(Default)]
pub struct Unit<'a> {
    pub index: u32,
    pub function: Function,
    pub is_module: bool,
    instructions: Vec<(Instruction, Site)>,
    /// The innermost is last.
    pub bindings: Vec<Binding<'a>>,
    /// The first spare register that is free.
    pub top: usize,
    /// The variables that have a value for certain.
    pub assigned: Vec<Register>,
    pub unsteady: Names<'a>,
    pub outlive_loops: Names<'a>,
    pub loops: Vec<OpenLoop>,
    pub innermost_try: Option<u32>,
    /// The statements that may append in place of setting an item, each with the register that says so.
    pub fillings: Vec<(TextRange, Register)>,
    /// In a class or its method, what the class is based on.
    pub base: Option<&'a ruff_python_ast::Expr>,
}

impl<'a> Compiler<'a, '_> {
    /// The new function's number, and the unit to go back to.
    pub fn begin_unit(&mut self, name: &str, usage: &Usage<'a, '_>) -> (u32, Unit<'a>) {
        let (index, scratch) =
            (self.code.functions.len() as u32, self.hidden_name(PENDING.to_owned()));
        self.code.functions.push(Function::default());
        let top = MAX_REGISTERS;
        let function =
            Function { name: name.to_owned(), registers: top, scratch, ..Function::default() };
        let (unsteady, outlive_loops) = (usage.unsteady.clone(), usage.outlive_loops.clone());
        let outer = std::mem::replace(
            &mut self.unit,
            Unit { index, function, top, unsteady, outlive_loops, ..Unit::default() },
        );
        (index, outer)
    }

    pub fn end_unit(&mut self, outer: Unit<'a>) {
        let none = self.constant(Value::None);
        self.emit(Instruction::Return(none));
        let (mut unit, entry) =
            (std::mem::replace(&mut self.unit, outer), self.code.instructions.len() as Pc);
        // The spare registers were numbered from the limit up, and now move down to the variables.
        if unit.function.variables.len() + unit.function.registers > 2 * MAX_REGISTERS {
            return self.fail(format_args!(
                "this is past the limit of {MAX_REGISTERS} variables and pending values"
            ));
        }
        let gap = MAX_REGISTERS - unit.function.variables.len();
        let lower = |register: &mut Register| {
            *register -= if *register as usize >= MAX_REGISTERS { gap as Register } else { 0 }
        };
        for (mut instruction, site) in unit.instructions {
            instruction.target().into_iter().for_each(|target| *target += entry);
            instruction.registers_mut(&mut self.code.operands, lower);
            self.code.instructions.push(instruction);
            self.code.sites.push(site);
        }
        unit.function.registers -= gap;
        self.code.functions[unit.index as usize] = Function { entry, ..unit.function };
    }

    pub fn here(&self) -> Pc {
        self.unit.instructions.len() as Pc
    }

    pub fn emit(&mut self, instruction: Instruction) -> Pc {
        let site = Site {
            span: self.span,
            function: self.unit.index,
            innermost_loop: self.unit.loops.last().map(|open| open.index),
            innermost_try: self.unit.innermost_try,
        };
        self.unit.instructions.push((instruction, site));
        self.here() - 1
    }

    /// Makes these jumps lead to the next instruction.
    pub fn land(&mut self, jumps: impl IntoIterator<Item = Pc>) {
        let here = self.here();
        for jump in jumps {
            *self.unit.instructions[jump as usize].0.target().expect("it is a jump") = here;
        }
    }

    /// Does `work` on behalf of the node with this range.
    pub fn at<T>(&mut self, range: TextRange, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.span;
        self.span = span_of(outer.source, range);
        let result = work(self);
        self.span = outer;
        result
    }

    /// The spare registers that `work` takes are free again after it.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let top = self.unit.top;
        let result = work(self);
        self.unit.top = top;
        result
    }

    /// For code that may not run.
    pub fn perhaps<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let assigned = self.unit.assigned.len();
        let result = work(self);
        self.unit.assigned.truncate(assigned);
        result
    }

    pub fn spare(&mut self) -> Register {
        self.unit.top += 1;
        self.unit.function.registers = self.unit.function.registers.max(self.unit.top);
        (self.unit.top - 1) as Register
    }

    pub fn begin_loop(&mut self, is_statement: bool) -> u32 {
        let index = self.code.loops.len() as u32;
        self.code.loops.push(Loop {
            span: self.span,
            outer: self.unit.loops.last().map(|open| open.index),
            is_statement,
            is_while: false,
        });
        self.unit.loops.push(OpenLoop { index, head: self.here(), breaks: Vec::new() });
        index
    }

    /// Goes back to its head, and gives the jumps that break out of it.
    pub fn end_loop(&mut self) -> Vec<Pc> {
        self.emit(Instruction::Jump(self.unit.loops.last().map_or(0, |open| open.head)));
        self.unit.loops.pop().map(|open| open.breaks).unwrap_or_default()
    }

    fn new_name(&mut self, info: NameInfo) -> Name {
        self.code.names.push(info);
        self.code.names.len() as Name - 1
    }

    pub fn hidden_name(&mut self, text: String) -> Name {
        self.new_name(NameInfo { text, is_hidden: true, ..NameInfo::default() })
    }

    fn variable_name(&mut self, text: &str) -> Name {
        let accumulates = self.survey.accumulators.contains(text);
        self.new_name(NameInfo {
            text: text.to_owned(),
            accumulates,
            is_reassigned: true,
            ..NameInfo::default()
        })
    }

    /// Also that of a keyword.
    pub fn attribute(&mut self, text: &str) -> Name {
        let name = self.code.attributes.get(text).copied().unwrap_or_else(|| {
            let name = self.new_name(NameInfo {
                text: text.to_owned(),
                members: Members::named(text),
                ..NameInfo::default()
            });
            self.code.attributes.insert(text.to_owned(), name);
            name
        });
        let info = &mut self.code.names[name as usize];
        info.is_reassigned |= self.survey.reassigned.contains(text);
        info.accumulates |= info.is_reassigned && self.survey.accumulators.contains(text);
        name
    }

    pub fn global(&mut self, text: &'a str) -> u32 {
        self.globals.get(&(self.namespace, text)).copied().unwrap_or_else(|| {
            let (name, global) = (self.variable_name(text), self.code.globals.len() as u32);
            self.code.globals.push(name);
            self.globals.insert((self.namespace, text), global);
            global
        })
    }

    fn register_for(&mut self, name: Name) -> Register {
        self.unit.function.variables.push(name);
        self.unit.function.variables.len() as Register - 1
    }

    pub fn declare(&mut self, name: &'a str) -> Register {
        let register = self.variable_name(name);
        let register = self.register_for(register);
        self.unit.bindings.push(Binding {
            name,
            home: Home::Register(register),
            is_of_class: false,
        });
        register
    }

    /// A variable of ours, which messages call `what` on this line.
    pub fn declare_hidden(&mut self, what: &str, accumulates: bool) -> Register {
        let name =
            self.hidden_name(format!("the {what} on line {}", self.code.sources.line(self.span)));
        self.code.names[name as usize].accumulates = accumulates;
        self.register_for(name)
    }

    /// Puts the variable that was declared last under this name in a cell.
    pub fn make_cell(&mut self, name: &str) {
        if let Some(binding) = self.unit.bindings.iter_mut().rfind(|binding| binding.name == name)
            && let Home::Register(register) = binding.home
        {
            binding.home = Home::Cell(register);
            self.emit(Instruction::NewCell(register));
        }
    }

    pub fn home(&self, name: &str) -> Home {
        self.unit
            .bindings
            .iter()
            .rfind(|binding| binding.name == name)
            .map_or(Home::Global, |binding| binding.home)
    }

    pub fn constant(&mut self, value: Value) -> Operand {
        let next = self.code.constants.len() as u32;
        let index = *self.constants.entry(value).or_insert(next);
        self.code.constants.extend((index == next).then_some(value));
        Operand::Constant(index)
    }

    pub fn text(&mut self, text: &str) -> Operand {
        let text = self.heap.new_text(text);
        self.constant(text)
    }

    pub fn operands(&mut self, operands: &[Operand]) -> Operands {
        self.code.operands.extend(operands);
        Operands {
            start: (self.code.operands.len() - operands.len()) as u32,
            count: operands.len() as u32,
        }
    }

    pub fn call_with(&mut self, callee: Operand, arguments: &[Operand]) -> Operand {
        let (to, arguments) = (self.spare(), self.operands(arguments));
        self.emit(Instruction::Call { to, callee, arguments, shape: 0 });
        Operand::Register(to)
    }

    pub fn internal(&mut self, name: &str, arguments: &[Operand]) -> Operand {
        let callee =
            library::member(Owner::Internal, name).or(library::member(Owner::Builtins, name));
        let callee = self.constant(callee.expect("the library has it"));
        self.call_with(callee, arguments)
    }

    /// A value that is refused with this message once anything depends on it.
    pub fn unsupported(&mut self, message: impl Display) -> Operand {
        self.code.refusals.push(message.to_string());
        self.constant(Value::Unknown(Doubt::Unsupported(self.code.refusals.len() as u32 - 1)))
    }

    /// Refuses play that gets here.
    pub fn refuse(&mut self, what: &str) -> Operand {
        let unsupported = self.unsupported(format_args!("{what} is not supported"));
        self.internal("_refuse", &[unsupported])
    }

    pub fn fail(&mut self, message: impl Display) {
        if self.failure.is_none() {
            self.failure = Some(self.code.sources.diagnostic(self.span, message));
        }
    }
}
