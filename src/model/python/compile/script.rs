//! The idioms of whole scripts: narration, plots, and counted `while` loops.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt};

use super::Compiler;
use super::emit::Home;
use super::usage::{Usage, root_name};
use crate::model::python::code::{Instruction, Operand};
use crate::model::python::value::Value;

pub fn same(a: &Expr, b: &Expr) -> bool {
    ComparableExpr::from(a) == ComparableExpr::from(b)
}

/// What `x += 1` or `x = x - 1` changes, whether it adds, and how much.
pub fn increment(statement: &Stmt) -> Option<(&Expr, bool, &Expr)> {
    let (target, op, amount) = match statement {
        Stmt::AugAssign(assign) => (&*assign.target, assign.op, &*assign.value),
        Stmt::Assign(assign) if assign.targets.len() == 1 => {
            let sum =
                assign.value.as_bin_op_expr().filter(|sum| same(&sum.left, &assign.targets[0]))?;
            (&assign.targets[0], sum.op, &*sum.right)
        }
        _ => return None,
    };
    matches!(op, Operator::Add | Operator::Sub).then_some((target, op == Operator::Add, amount))
}

pub fn is_int(expression: &Expr, value: u8) -> bool {
    expression.as_number_literal_expr().is_some_and(
        |number| matches!(&number.value, ast::Number::Int(int) if int.as_u8() == Some(value)),
    )
}

/// Whether it is text with no value in it.
fn is_words(expression: &Expr) -> bool {
    match expression {
        Expr::FString(text) => text.value.elements().all(|element| element.is_literal()),
        _ => expression.is_string_literal_expr(),
    }
}

/// Whether any of these leaves the loop that they are in, or its pass.
pub fn jumps(body: &[Stmt]) -> bool {
    body.iter().any(|statement| match statement {
        Stmt::If(choice) => {
            jumps(&choice.body) || choice.elif_else_clauses.iter().any(|clause| jumps(&clause.body))
        }
        Stmt::For(ast::StmtFor { orelse, .. }) | Stmt::While(ast::StmtWhile { orelse, .. }) => {
            jumps(orelse)
        }
        _ => matches!(
            statement,
            Stmt::Break(_) | Stmt::Continue(_) | Stmt::Try(_) | Stmt::With(_) | Stmt::Match(_)
        ),
    })
}

impl<'a> Compiler<'a, '_> {
    /// Whether it is one of the idioms, and has been compiled as that.
    pub fn idiom(&mut self, statement: &'a Stmt) -> bool {
        match statement {
            Stmt::Expr(call) if self.is_plot(&call.value) => self.argument_effects(&call.value),
            Stmt::While(repeat) => return self.counted_loop(repeat).is_some(),
            // Whichever way it goes, it gives no result.
            Stmt::If(_) if self.only_prints_with(std::slice::from_ref(statement), is_words) => {}
            Stmt::Assign(_) => return self.fill(statement).is_some(),
            _ if !self.is_unless_narrating && self.only_prints(std::slice::from_ref(statement)) => {
                let test = self.internal("_narrating", &[]);
                let skip = self.emit(Instruction::Branch { test, when: true, target: 0 });
                self.is_unless_narrating = true;
                self.perhaps(|compiler| compiler.statement(statement));
                self.is_unless_narrating = false;
                self.land([skip]);
            }
            _ => return false,
        }
        true
    }

    fn is_plot(&self, expression: &Expr) -> bool {
        expression
            .as_call_expr()
            .and_then(|call| root_name(&call.func))
            .is_some_and(|name| self.survey.is_for_show(name))
    }

    fn argument_effects(&mut self, call: &'a Expr) {
        let arguments = call.as_call_expr().map(|call| &call.arguments).into_iter();
        arguments
            .flat_map(|all| {
                all.args.iter().chain(all.keywords.iter().map(|keyword| &keyword.value))
            })
            .for_each(|argument| self.effects(argument));
    }

    pub fn only_prints(&self, body: &[Stmt]) -> bool {
        self.only_prints_with(body, |_| true)
    }

    fn only_prints_with(&self, body: &[Stmt], may_print: fn(&Expr) -> bool) -> bool {
        body.iter().all(|statement| match statement {
            Stmt::Expr(statement) => statement.value.as_call_expr().is_some_and(|call| {
                self.survey.is_builtin(&call.func, &["print"])
                    && call
                        .arguments
                        .args
                        .iter()
                        .all(|argument| self.survey.is_pure(argument) && may_print(argument))
            }),
            Stmt::If(choice) => {
                let clauses = choice
                    .elif_else_clauses
                    .iter()
                    .map(|clause| (clause.test.as_ref(), &clause.body));
                let mut clauses = clauses.chain([(Some(&*choice.test), &choice.body)]);
                clauses.all(|(test, body)| {
                    test.is_none_or(|test| self.survey.is_pure(test))
                        && self.only_prints_with(body, may_print)
                })
            }
            _ => false,
        })
    }

    /// `while i < n` with one `i += 1` is a loop over a range.
    fn counted_loop(&mut self, repeat: &'a ast::StmtWhile) -> Option<()> {
        let test = repeat.test.as_compare_expr().filter(|test| test.ops.len() == 1)?;
        let (variable, bound, register) =
            (test.left.as_name_expr()?, &test.comparators[0], self.own_register(&test.left)?);
        let (rises, is_inclusive) = match test.ops[0] {
            op @ (CmpOp::Lt | CmpOp::LtE) => (true, op == CmpOp::LtE),
            op @ (CmpOp::Gt | CmpOp::GtE) => (false, op == CmpOp::GtE),
            _ => return None,
        };
        let bound_in = Usage::new(self.survey, |usage| usage.visit_body(&repeat.body)).bound;
        let steps = |statement| {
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
            && repeat.body.iter().any(steps)
            && bound_in.get(&*variable.id) == Some(&1)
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
