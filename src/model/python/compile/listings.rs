//! Loops that only print a tally, or scale its counts. They go through each key that can have come up.

use ruff_python_ast::{self as ast, Expr, Operator, Stmt};

use super::Compiler;
use super::script::same;
use super::tallies::vanishes;
use super::usage::{any_expression, has_expression, mentions, stored_names};
use crate::model::python::code::{Instruction, Operand};

/// The comprehension that `print` is given, alone or joined.
fn printed_comprehension(argument: &Expr) -> Option<&[ast::Comprehension]> {
    match argument {
        Expr::ListComp(list) => Some(&list.generators),
        Expr::DictComp(dict) => Some(&dict.generators),
        Expr::Call(call) if call.func.as_attribute_expr()?.attr.id == "join" => {
            match &*call.arguments.args {
                [Expr::Generator(items)] => Some(&items.generators),
                [items] => printed_comprehension(items),
                _ => None,
            }
        }
        _ => None,
    }
}

/// Whether it hands all of the dict to a function, which could count its keys.
fn measures(expression: &Expr, dict: &ast::ExprName) -> bool {
    let is_dict = |argument: &Expr| argument.as_name_expr().is_some_and(|own| own.id == dict.id);
    expression.as_call_expr().is_some_and(|call| call.arguments.args.iter().any(is_dict))
}

impl<'a> Compiler<'a, '_> {
    /// `counts` in the likes of `sorted(counts.items())`.
    fn listed_name(&self, mut source: &'a Expr) -> Option<&'a Expr> {
        while let Expr::Call(call) = source {
            let is_plain = |keyword: &ast::Keyword| {
                keyword.value.is_lambda_expr() || keyword.value.is_literal_expr()
            };
            source = match (&*call.func, &*call.arguments.args) {
                _ if !call.arguments.keywords.iter().all(is_plain) => return None,
                (Expr::Attribute(method), []) if matches!(&*method.attr, "keys" | "items") => {
                    &method.value
                }
                (callee, [only]) if self.survey.is_builtin(callee, &["sorted", "list", "dict"]) => {
                    only
                }
                _ => return None,
            };
        }
        source.is_name_expr().then_some(source)
    }

    /// Gives the dict a new variable of its name, which lists it if it is a tally.
    fn list_under_its_name(&mut self, source: &'a Expr) -> Option<[Operand; 2]> {
        let (name, value) = (&source.as_name_expr()?.id, self.value(source));
        let tally = self.declare_hidden("dict", false);
        self.emit(Instruction::Move { to: tally, from: value });
        let (from, to) = (self.internal("_listing", &[value]), self.declare(name));
        self.emit(Instruction::Move { to, from });
        Some([tally, to].map(Operand::Register))
    }

    /// Before a statement that prints the entries of one dict at once.
    pub fn list_printed(&mut self, statement: &'a Expr) -> Option<[Operand; 2]> {
        let call = statement
            .as_call_expr()
            .filter(|call| self.survey.is_builtin(&call.func, &["print"]))?;
        let listed = |argument: &'a Expr| match printed_comprehension(argument) {
            Some([only]) => self.listed_name(&only.iter),
            _ => self.listed_name(argument).filter(|_| argument.is_call_expr()),
        };
        let source = call.arguments.args.iter().find_map(listed)?;
        let dict = source.as_name_expr()?;
        let is_plain =
            |argument: &'a Expr| match (printed_comprehension(argument), listed(argument)) {
                (_, None) => !mentions(argument, &dict.id),
                (None, _) => true,
                (Some(_), _) => !any_expression(argument, |inner| {
                    measures(inner, dict) && self.listed_name(inner).is_none()
                }),
            };
        let is_plain =
            call.arguments.args.iter().all(|each| self.survey.is_pure(each) && is_plain(each));
        is_plain.then(|| self.list_under_its_name(source))?
    }

    /// Before a loop over the entries of a dict. If that changes counts, gives the dict and its listing.
    pub fn list_looped(&mut self, each: &'a ast::StmtFor) -> Option<[Operand; 2]> {
        let source = self.listed_name(&each.iter)?;
        let dict = source.as_name_expr()?;
        let stays_inside =
            |name: &str| name != dict.id && self.survey.is_only_read_in(name, each.range);
        let scales = |statement: &Stmt| self.scales_count(statement, each, source) == Some(true);
        let is_plain = |statement: &Stmt| match statement {
            _ if scales(statement) => true,
            Stmt::Assign(assign) => {
                let is_own = |target: &Expr| {
                    let names = stored_names(target);
                    (target.is_name_expr()
                        || target
                            .as_tuple_expr()
                            .is_some_and(|all| all.iter().all(Expr::is_name_expr)))
                        && names
                            .iter()
                            .all(|name| stays_inside(name) && !mentions(&assign.value, name))
                };
                assign.targets.iter().all(is_own) && self.survey.is_pure(&assign.value)
            }
            _ => self.only_prints(std::slice::from_ref(statement)),
        };
        let is_plain = |statement| {
            is_plain(statement) && !has_expression(statement, |inner| measures(inner, dict))
        };
        let changes = each.body.iter().any(scales);
        (each.body.iter().all(is_plain) && each.orelse.is_empty()).then_some(())?;
        self.list_under_its_name(source).filter(|_| changes)
    }

    /// Whether it gives the loop's key a count that is 0 wherever the old one is.
    fn scales_count(&self, statement: &Stmt, each: &ast::StmtFor, dict: &Expr) -> Option<bool> {
        let (key, count) = match each.target.as_tuple_expr().map(|pair| &pair.elts[..]) {
            Some([key, count]) => (key, Some(count)),
            _ => (&*each.target, None),
        };
        let is_item = |target: &Expr| {
            target
                .as_subscript_expr()
                .is_some_and(|item| same(&item.value, dict) && same(&item.slice, key))
        };
        let (target, value, scales) = match statement {
            Stmt::AugAssign(assign) => (
                &*assign.target,
                &assign.value,
                matches!(assign.op, Operator::Mult | Operator::Div),
            ),
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) if targets.len() == 1 => (
                &targets[0],
                value,
                count.into_iter().chain(targets).any(|old| vanishes(value, old)),
            ),
            _ => return None,
        };
        // With another key's count in it, the order would matter.
        let name = &dict.as_name_expr()?.id;
        let reads_others = |inner: &Expr| {
            !is_item(inner)
                && !inner.is_name_expr()
                && (inner.is_subscript_expr() || inner.is_attribute_expr())
                && mentions(inner, name)
        };
        Some(
            scales
                && is_item(target)
                && self.survey.is_pure(value)
                && !any_expression(value, reads_others),
        )
    }
}
