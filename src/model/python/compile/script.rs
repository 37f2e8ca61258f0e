//! The idioms of whole scripts: narration and plots.

use ruff_python_ast::comparable::ComparableExpr;
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};

use super::Compiler;
use super::usage::{root_name, stored_names};
use crate::model::python::code::Instruction;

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
            Stmt::For(each) if self.only_plots(each) => {}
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

    fn only_plots(&self, each: &ast::StmtFor) -> bool {
        let plots = |statement: &Stmt| {
            let call = statement
                .as_expr_stmt()
                .filter(|call| self.is_plot(&call.value))
                .and_then(|call| call.value.as_call_expr());
            call.is_some_and(|call| {
                call.arguments
                    .args
                    .iter()
                    .chain(call.arguments.keywords.iter().map(|keyword| &keyword.value))
                    .all(|each| self.survey.is_pure(each))
            })
        };
        let stays_inside = |name| self.survey.is_only_read_in(name, each.range);
        each.body.iter().all(plots)
            && each.orelse.is_empty()
            && self.survey.is_pure(&each.iter)
            && stored_names(&each.target).into_iter().all(stays_inside)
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
}
