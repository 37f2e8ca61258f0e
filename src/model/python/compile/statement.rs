//! Statements.

use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::Ranged;

use super::Compiler;
use super::emit::Home;
use super::usage::{any_expression, mentions, root_name, stored_names};
use crate::model::python::code::PRELUDE;
use crate::model::python::code::{Instruction, Operand, Pc, Register};
use crate::model::python::value::Value;

impl<'a> Compiler<'a, '_> {
    pub fn block(&mut self, mut statements: &'a [Stmt]) {
        while let [first, rest @ ..] = statements {
            let after_tally = self.at(first.range(), |compiler| {
                compiler.scoped(|compiler| compiler.tally(statements))
            });
            statements = after_tally.unwrap_or_else(|| {
                self.statement(first);
                rest
            });
        }
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        self.at(statement.range(), |compiler| {
            compiler.scoped(|compiler| compiler.statement_here(statement))
        });
    }

    fn statement_here(&mut self, statement: &'a Stmt) {
        if self.code.is_script && self.span.source != PRELUDE && self.idiom(statement) {
            return;
        }
        match statement {
            Stmt::Expr(ast::StmtExpr { value, .. }) if value.is_literal_expr() => {}
            Stmt::Expr(ast::StmtExpr { value, .. }) => {
                let bindings = self.unit.bindings.len();
                self.code.is_script.then(|| self.list_printed(value));
                self.value(value);
                self.unit.bindings.truncate(bindings);
            }
            Stmt::Assign(assign) => self.assignment(&assign.targets, &assign.value),
            Stmt::AnnAssign(assign) => assign
                .value
                .iter()
                .for_each(|value| self.assignment(std::slice::from_ref(&assign.target), value)),
            Stmt::AugAssign(assign) => self.augment(assign, None),
            Stmt::Delete(delete) => delete.targets.iter().for_each(|target| self.delete(target)),
            Stmt::If(choice) => self.conditional(choice, &mut Self::block),
            Stmt::While(repeat) => self.while_loop(repeat),
            Stmt::For(each) if !each.is_async => {
                let bindings = self.unit.bindings.len();
                let changed = self.code.is_script.then(|| self.list_looped(each)).flatten();
                self.for_loop(each);
                changed.map(|both| self.internal("_take_listing", &both));
                self.unit.bindings.truncate(bindings);
            }
            Stmt::Break(_) | Stmt::Continue(_) => {
                match self.unit.loops.last().map(|open| open.head) {
                    Some(head) => {
                        let jump = self.emit(Instruction::Jump(head));
                        self.unit
                            .loops
                            .iter_mut()
                            .last()
                            .filter(|_| statement.is_break_stmt())
                            .into_iter()
                            .for_each(|open| open.breaks.push(jump));
                    }
                    None => self.fail("this is outside any loop"),
                }
            }
            Stmt::Return(_) if self.unit.is_module => self.fail("this is outside any function"),
            Stmt::Return(ast::StmtReturn { value, .. }) => {
                let none = self.constant(Value::None);
                let value = value.as_deref().map_or(none, |value| self.value(value));
                self.emit(Instruction::Return(value));
            }
            Stmt::Assert(assert) => {
                let holds = self.branch(&assert.test, true);
                self.raise("AssertionError", assert.msg.as_deref());
                self.land(holds);
            }
            Stmt::Raise(raise) => self.raise_statement(raise),
            Stmt::FunctionDef(function) => {
                let value = self.define(function);
                self.store(&function.name, value);
            }
            Stmt::ClassDef(class) => {
                let value = self.class(class);
                self.store(&class.name, value);
            }
            Stmt::Import(import) => import.names.iter().for_each(|alias| self.import(alias)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Pass(_) | Stmt::Global(_) | Stmt::TypeAlias(_) => {}
            Stmt::Nonlocal(nonlocal) => {
                if let Some(name) =
                    nonlocal.names.iter().find(|name| !matches!(self.home(name), Home::Cell(_)))
                {
                    self.fail(format_args!("no function around this one has a variable `{name}`"));
                }
            }
            Stmt::Try(attempt) if attempt.finalbody.is_empty() && !attempt.is_star => {
                self.attempt(attempt)
            }
            Stmt::Try(_) => _ = self.refuse("`finally`"),
            Stmt::With(with) if !with.is_async => {
                for item in &with.items {
                    let manager = self.value(&item.context_expr);
                    let entered = self.internal("_enter", &[manager]);
                    item.optional_vars.iter().for_each(|target| self.assign(target, entered));
                }
                self.block(&with.body);
            }
            Stmt::Match(_) => _ = self.refuse("`match`"),
            _ => _ = self.refuse("this kind of statement"),
        }
    }

    fn conditional(
        &mut self,
        choice: &'a ast::StmtIf,
        block: &mut dyn FnMut(&mut Self, &'a [Stmt]),
    ) {
        let clauses =
            choice.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body));
        let (mut clauses, mut ends) = (
            [(Some(&*choice.test), &choice.body)].into_iter().chain(clauses).peekable(),
            Vec::new(),
        );
        while let Some((test, body)) = clauses.next() {
            let fails = test.map(|test| self.branch(test, false)).unwrap_or_default();
            self.perhaps(|compiler| block(compiler, body));
            ends.extend(clauses.peek().map(|_| self.emit(Instruction::Jump(0))));
            self.land(fails);
        }
        self.land(ends);
    }

    /// A pass begins once the test is passed, so that play goes on from each state. If the test may
    /// draw, it is part of the pass.
    fn while_loop(&mut self, repeat: &'a ast::StmtWhile) {
        let (index, draws) = (self.begin_loop(true), self.survey.may_draw(&repeat.test));
        self.code.loops[index as usize].is_while = true;
        if draws {
            self.emit(Instruction::Pass(index));
        }
        let exits = self.branch(&repeat.test, false);
        if !draws {
            self.emit(Instruction::Pass(index));
        }
        self.perhaps(|compiler| compiler.block(&repeat.body));
        self.end_with_else(exits, &repeat.orelse);
    }

    fn for_loop(&mut self, each: &'a ast::StmtFor) {
        let (iterator, any_order) = (self.declare_hidden("loop", false), self.commutes(each));
        let from = self.value(&each.iter);
        self.begin_filling(each, from);
        self.at(each.iter.range(), |compiler| {
            compiler.emit(Instruction::Iterate { to: iterator, from, any_order })
        });
        let exit = self.perhaps(|compiler| {
            let exit = compiler.begin_passes(iterator, &each.target, true);
            if any_order {
                compiler.sums(&each.body, Operand::Register(iterator))
            } else {
                compiler.block(&each.body)
            }
            exit
        });
        self.end_with_else(vec![exit], &each.orelse);
    }

    /// Gives the jump for when the items run out.
    pub fn begin_passes(&mut self, iterator: Register, target: &'a Expr, is_statement: bool) -> Pc {
        let (index, own) = (self.begin_loop(is_statement), self.own_register(target));
        let to = own.unwrap_or_else(|| self.spare());
        let exit = self.emit(Instruction::Next { to, iterator, exit: 0 });
        match own {
            Some(own) => self.unit.assigned.push(own),
            None => self.assign(target, Operand::Register(to)),
        }
        self.emit(Instruction::Pass(index));
        exit
    }

    fn end_with_else(&mut self, exits: Vec<Pc>, otherwise: &'a [Stmt]) {
        let breaks = self.end_loop();
        self.land(exits);
        self.perhaps(|compiler| compiler.block(otherwise));
        self.land(breaks);
    }

    /// Whether the loop only adds to sums that it does not read, so that its order cannot matter.
    fn commutes(&self, each: &'a ast::StmtFor) -> bool {
        let (mut sums, mut read, mut pending) =
            (Vec::new(), Vec::new(), each.body.iter().collect::<Vec<_>>());
        let mut has_items = false;
        while let Some(statement) = pending.pop() {
            match statement {
                Stmt::If(choice) => {
                    read.extend(
                        [&*choice.test]
                            .into_iter()
                            .chain(choice.elif_else_clauses.iter().flat_map(|clause| &clause.test)),
                    );
                    pending.extend(
                        choice
                            .body
                            .iter()
                            .chain(choice.elif_else_clauses.iter().flat_map(|clause| &clause.body)),
                    );
                }
                Stmt::AugAssign(ast::StmtAugAssign {
                    target,
                    op: Operator::Add | Operator::Sub,
                    value,
                    ..
                }) => {
                    match &**target {
                        Expr::Subscript(item)
                            if item.value.is_name_expr() && !item.slice.is_slice_expr() =>
                        {
                            read.push(&item.slice)
                        }
                        Expr::Name(_) => {}
                        _ => return false,
                    }
                    has_items |= target.is_subscript_expr();
                    sums.extend(root_name(target));
                    read.push(value);
                }
                _ => return false,
            }
        }
        // Another name could read the container that is added to.
        let looks_inside = |inner: &Expr| match inner {
            Expr::Compare(compare) => {
                compare.ops.iter().any(|op| matches!(op, ast::CmpOp::In | ast::CmpOp::NotIn))
            }
            _ => matches!(inner, Expr::Subscript(_) | Expr::Call(_) | Expr::Attribute(_)),
        };
        let is_steady = |part: &&Expr| {
            self.survey.is_pure(part)
                && !sums.iter().any(|sum| mentions(part, sum))
                && !(has_items && any_expression(part, looks_inside))
        };
        let stays_inside = |name: &&str| {
            matches!(self.home(name), Home::Register(_)) && !self.unit.outlive_loops.contains(name)
        };
        let targets = stored_names(&each.target);
        read.iter().all(is_steady)
            && targets.iter().all(stays_inside)
            && !any_expression(&each.target, |part| {
                matches!(part, Expr::Subscript(_) | Expr::Attribute(_))
            })
    }

    /// The body of a loop that [`commutes`](Self::commutes), if what it adds turns out to be numbers.
    fn sums(&mut self, body: &'a [Stmt], iterator: Operand) {
        for statement in body {
            self.at(statement.range(), |compiler| match statement {
                Stmt::AugAssign(assign) => {
                    compiler.scoped(|compiler| compiler.augment(assign, Some(iterator)))
                }
                Stmt::If(choice) => compiler
                    .conditional(choice, &mut |compiler, body| compiler.sums(body, iterator)),
                _ => unreachable!("it has no other statements"),
            });
        }
    }
}
