//! The idioms of dicts of counts, in which a missing key is as good as a count of 0.

use super::Compiler;
use super::script::{increment, is_int, same};
use super::survey::identifier;
use super::usage::any_expression;
use crate::model::python::code::{Binary, Instruction, Operand};
use crate::model::python::value::Value;
use ruff_python_ast::{self as ast, CmpOp, Expr, Operator, Stmt};

/// The test for the key, the item, and the count that a new key gets.
fn tested_count(statement: &Stmt) -> Option<(&ast::ExprCompare, &Expr, i64)> {
    fn sets(statement: &Stmt) -> Option<(&Expr, &Expr)> {
        statement
            .as_assign_stmt()
            .filter(|assign| assign.targets.len() == 1)
            .map(|assign| (&assign.targets[0], &*assign.value))
    }
    /// The arm for a key that is there comes first.
    fn arms<T>(test: &Expr, then: T, otherwise: T) -> Option<(&ast::ExprCompare, T, T)> {
        let test = test.as_compare_expr()?;
        match *test.ops {
            [CmpOp::In] => Some((test, then, otherwise)),
            [CmpOp::NotIn] => Some((test, otherwise, then)),
            _ => None,
        }
    }
    if let Some((target, Expr::If(choice))) = sets(statement) {
        let (test, old, new) = arms(&choice.test, &choice.body, &choice.orelse)?;
        let sum = old.as_bin_op_expr().filter(|sum| sum.op == Operator::Add)?;
        return (same(&sum.left, target) && is_int(&sum.right, 1) && is_int(new, 1))
            .then_some((test, target, 1));
    }
    let choice = statement.as_if_stmt()?;
    let otherwise = match &choice.elif_else_clauses[..] {
        [] => &[][..],
        [clause] if clause.test.is_none() => &clause.body,
        _ => return None,
    };
    let (test, old, [new]) = arms(&choice.test, &choice.body[..], otherwise)? else { return None };
    match (old, sets(new)?) {
        ([], (target, value)) if is_int(value, 0) => Some((test, target, 0)),
        ([old], (target, value)) if is_int(value, 1) => {
            let (changed, true, amount) = increment(old)? else { return None };
            (same(changed, target) && is_int(amount, 1)).then_some((test, target, 1))
        }
        _ => None,
    }
}

/// Whether it is 0 wherever `count` is.
pub fn vanishes(expression: &Expr, count: &Expr) -> bool {
    match expression {
        _ if same(expression, count) => true,
        Expr::BinOp(ast::ExprBinOp { left, op: Operator::Mult, right, .. }) => {
            vanishes(left, count) || vanishes(right, count)
        }
        Expr::BinOp(ast::ExprBinOp { left, op: Operator::Div, right, .. }) => {
            vanishes(left, count) && !any_expression(right, |part| same(part, count))
        }
        Expr::Call(call) => {
            matches!(identifier(&call.func), Some("round" | "float"))
                && call.arguments.args.first().is_some_and(|inner| vanishes(inner, count))
        }
        _ => false,
    }
}

/// `counts` in `counts.items()`, for this `view`.
fn viewed<'a>(expression: &'a Expr, view: &str) -> Option<&'a Expr> {
    let method = expression
        .as_call_expr()
        .filter(|call| call.arguments.is_empty())?
        .func
        .as_attribute_expr()?;
    (method.attr.id == view).then_some(&*method.value)
}

impl<'a> Compiler<'a, '_> {
    /// In a script, this view of a dict, with all the keys that a tally can have. Also gives the dict.
    pub fn listed_view(&mut self, expression: &'a Expr, view: &str) -> Option<(Operand, Operand)> {
        let tally = viewed(expression, view)
            .filter(|_| self.code.is_script)
            .map(|tally| self.value(tally))?;
        let (listing, to, name) =
            (self.internal("_listing", &[tally]), self.spare(), self.attribute(view));
        let arguments = self.operands(&[listing]);
        self.emit(Instruction::CallMethod { to, name, arguments, shape: 0 });
        Some((Operand::Register(to), tally))
    }

    /// The same for `for key, count in counts.items()`, if `term` is nothing for a count of 0.
    pub fn listed_items(
        &mut self,
        generators: &'a [ast::Comprehension],
        term: &'a Expr,
    ) -> Option<(Operand, Operand)> {
        let [only] = generators else { return None };
        let [_, count @ Expr::Name(_)] = &only.target.as_tuple_expr()?.elts[..] else {
            return None;
        };
        let is_pure = only.ifs.iter().chain([term]).all(|part| self.survey.is_pure(part));
        (is_pure && vanishes(term, count)).then(|| self.listed_view(&only.iter, "items"))?
    }

    /// Any way to write `counts[key] = counts.get(key, 0) + 1` with a test. Gives the statements after it.
    pub fn tally(&mut self, statements: &'a [Stmt]) -> Option<&'a [Stmt]> {
        let (test, target, first) =
            tested_count(statements.first().filter(|_| self.code.is_script)?)?;
        let adds_one = |(changed, adds, amount)| adds && same(changed, target) && is_int(amount, 1);
        (first == 1 || statements.get(1).and_then(increment).is_some_and(adds_one)).then_some(())?;
        let item = target.as_subscript_expr().filter(|item| {
            let holder = match &test.comparators[0] {
                Expr::Call(call) if call.arguments.is_empty() => call
                    .func
                    .as_attribute_expr()
                    .filter(|keys| keys.attr.id == "keys")
                    .map(|keys| &*keys.value),
                holder => Some(holder),
            };
            holder.is_some_and(|holder| same(&item.value, holder))
                && same(&item.slice, &test.left)
                && self.survey.is_pure(target)
        })?;
        let [zero, right] = [0, 1].map(|int| self.constant(Value::Int(int)));
        let (container, key, to, name) =
            (self.value(&item.value), self.value(&item.slice), self.spare(), self.attribute("get"));
        let (arguments, count) = (self.operands(&[container, key, zero]), Operand::Register(to));
        self.emit(Instruction::CallMethod { to, name, arguments, shape: 0 });
        self.emit(Instruction::Binary { op: Binary::Add, in_place: false, to, left: count, right });
        self.emit(Instruction::SetItem { container, key, from: count, accumulates: true });
        Some(&statements[if first == 1 { 1 } else { 2 }..])
    }
}
