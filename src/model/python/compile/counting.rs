//! `while` loops that count trials.

use super::Compiler;
use super::emit::Home;
use super::script::{increment, is_int, jumps, same};
use super::usage::Usage;
use crate::model::python::code::{Instruction, Operand};
use crate::model::python::value::Value;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};

/// How often some statements step a variable, where that is the same on every way through them.
#[derive(Default)]
struct Steps {
    /// If play can come to their end.
    after: Option<usize>,
    /// If it can come to a `break`.
    at_break: Option<usize>,
    /// How many of them are steps.
    written: usize,
}

impl Steps {
    fn of(body: &[Stmt], is_step: &dyn Fn(&Stmt) -> bool) -> Option<Self> {
        let agree = |ours: Option<usize>, theirs: Option<usize>| {
            (ours.is_none() || theirs.is_none() || ours == theirs).then_some(ours.or(theirs))
        };
        let mut all = Self { after: Some(0), ..Self::default() };
        for statement in body {
            let own = match statement {
                _ if is_step(statement) => Self { after: Some(1), at_break: None, written: 1 },
                Stmt::Break(_) => Self { at_break: Some(0), ..Self::default() },
                Stmt::If(choice) => {
                    let has_else =
                        choice.elif_else_clauses.last().is_some_and(|last| last.test.is_none());
                    let mut arms = choice
                        .elif_else_clauses
                        .iter()
                        .map(|clause| &clause.body)
                        .chain([&choice.body]);
                    arms.try_fold(
                        Self { after: (!has_else).then_some(0), ..Self::default() },
                        |sum, arm| {
                            let arm = Self::of(arm, is_step)?;
                            Some(Self {
                                after: agree(sum.after, arm.after)?,
                                at_break: agree(sum.at_break, arm.at_break)?,
                                written: sum.written + arm.written,
                            })
                        },
                    )?
                }
                Stmt::While(endless) if is_plainly_endless(endless) => {
                    let inner = Self::of(&endless.body, is_step)
                        .filter(|inner| inner.after.unwrap_or(0) == 0)?;
                    Self { after: inner.at_break, at_break: None, ..inner }
                }
                // Steps in any other statement are not counted, so the variable has more assignments than `written`.
                _ => Self { after: Some(0), ..Self::default() },
            };
            let later = |count: Option<usize>| Some(all.after? + count?);
            all = Self {
                after: later(own.after),
                at_break: agree(all.at_break, later(own.at_break))?,
                written: all.written + own.written,
            };
        }
        Some(all)
    }
}

/// `while True`, with no jump in it but a `break` among its `if`s.
fn is_plainly_endless(repeat: &ast::StmtWhile) -> bool {
    fn is_plain(body: &[Stmt]) -> bool {
        body.iter().all(|statement| match statement {
            Stmt::If(choice) => {
                is_plain(&choice.body)
                    && choice.elif_else_clauses.iter().all(|clause| is_plain(&clause.body))
            }
            _ => statement.is_break_stmt() || !jumps(std::slice::from_ref(statement)),
        })
    }
    repeat.test.as_boolean_literal_expr().is_some_and(|test| test.value) && is_plain(&repeat.body)
}

impl<'a> Compiler<'a, '_> {
    /// `while i < n` with one `i += 1` on every way through is a loop over a range.
    pub fn counted_loop(&mut self, repeat: &'a ast::StmtWhile) -> Option<()> {
        let test = repeat.test.as_compare_expr().filter(|test| test.ops.len() == 1)?;
        let (variable, bound, register) =
            (test.left.as_name_expr()?, &test.comparators[0], self.own_register(&test.left)?);
        let (rises, is_inclusive) = match test.ops[0] {
            op @ (CmpOp::Lt | CmpOp::LtE) => (true, op == CmpOp::LtE),
            op @ (CmpOp::Gt | CmpOp::GtE) => (false, op == CmpOp::GtE),
            _ => return None,
        };
        let bound_in = Usage::new(self.survey, |usage| usage.visit_body(&repeat.body)).bound;
        let steps = |statement: &Stmt| {
            increment(statement).is_some_and(|(target, adds, amount)| {
                same(target, &test.left) && adds == rises && is_int(amount, 1)
            })
        };
        let is_fixed = match bound {
            Expr::Name(name) => {
                !bound_in.contains_key(&*name.id)
                    && (matches!(self.home(&name.id), Home::Register(_))
                        || !self.survey.is_shared(&name.id))
            }
            _ => bound.is_number_literal_expr(),
        };
        (is_fixed
            && Steps::of(&repeat.body, &steps).is_some_and(|found| {
                found.after == Some(1) && bound_in.get(&*variable.id) == Some(&found.written)
            })
            && !jumps(&repeat.body)
            && repeat.orelse.is_empty())
        .then_some(())?;

        let [step, is_inclusive] =
            [Value::Int(if rises { 1 } else { -1 }), Value::Bool(is_inclusive)]
                .map(|value| self.constant(value));
        let arguments = [self.value(&test.left), self.value(bound), step, is_inclusive];
        let (from, iterator, last) = (
            self.internal("_counted", &arguments),
            self.declare_hidden("loop", false),
            self.spare(),
        );
        let to = self.operands(&[iterator, last].map(Operand::Register));
        self.emit(Instruction::Unpack { from, to, star: None });
        self.emit(Instruction::Iterate {
            to: iterator,
            from: Operand::Register(iterator),
            any_order: false,
        });
        let exit = self.perhaps(|compiler| {
            let exit = compiler.begin_passes(iterator, &test.left, true);
            compiler.block(&repeat.body);
            exit
        });
        self.end_loop();
        self.land([exit]);
        self.emit(Instruction::Move { to: register, from: Operand::Register(last) });
        Some(())
    }
}
