//! Expressions. The register that one is compiled into is written only by its last step.

use ruff_python_ast::{self as ast, BoolOp, Expr, Operator, UnaryOp};
use ruff_text_size::Ranged;

use super::Compiler;
use super::branch::comparison;
use super::emit::Home;
use crate::model::python::code::{Binary, Instruction, Operand, Register, Unary};
use crate::model::python::heap::Kind;
use crate::model::python::library::{self, Owner};
use crate::model::python::value::Value;

pub fn binary(op: Operator) -> Option<Binary> {
    Some(match op {
        Operator::Add => Binary::Add,
        Operator::Sub => Binary::Subtract,
        Operator::Mult => Binary::Multiply,
        Operator::Div => Binary::Divide,
        Operator::FloorDiv => Binary::FloorDivide,
        Operator::Mod => Binary::Modulo,
        Operator::Pow => Binary::Power,
        Operator::LShift => Binary::ShiftLeft,
        Operator::RShift => Binary::ShiftRight,
        Operator::BitOr => Binary::Or,
        Operator::BitXor => Binary::Xor,
        Operator::BitAnd => Binary::And,
        Operator::MatMult => return None,
    })
}

impl<'a> Compiler<'a, '_> {
    /// A constant, a variable's own register, or a spare one.
    pub fn value(&mut self, expression: &'a Expr) -> Operand {
        self.at(expression.range(), |compiler| {
            compiler.operand(expression).unwrap_or_else(|| {
                let to = compiler.spare();
                compiler.scoped(|compiler| compiler.compute(expression, to));
                Operand::Register(to)
            })
        })
    }

    pub fn value_into(&mut self, expression: &'a Expr, to: Register) {
        self.at(expression.range(), |compiler| match compiler.operand(expression) {
            Some(from) => _ = compiler.emit(Instruction::Move { to, from }),
            None => compiler.scoped(|compiler| compiler.compute(expression, to)),
        });
    }

    pub fn values(&mut self, expressions: impl IntoIterator<Item = &'a Expr>) -> Vec<Operand> {
        expressions.into_iter().map(|expression| self.value(expression)).collect()
    }

    /// If it takes no computing.
    fn operand(&mut self, expression: &'a Expr) -> Option<Operand> {
        if let Expr::Name(name) = expression
            && let Home::Register(register) = self.home(&name.id)
        {
            return (!self.unit.unsteady.contains(&*name.id)).then(|| self.checked(register));
        }
        self.literal(expression).map(|value| self.constant(value))
    }

    fn checked(&mut self, register: Register) -> Operand {
        if !self.unit.assigned.contains(&register) {
            self.emit(Instruction::Check(register));
        }
        Operand::Register(register)
    }

    fn compute(&mut self, expression: &'a Expr, to: Register) {
        let instruction = match expression {
            Expr::Name(name) => match self.home(&name.id) {
                Home::Register(register) => {
                    self.emit(Instruction::Check(register));
                    Instruction::Move { to, from: Operand::Register(register) }
                }
                Home::Cell(cell) => Instruction::LoadCell { to, cell },
                Home::Global => Instruction::LoadGlobal { to, global: self.global(&name.id) },
            },
            Expr::UnaryOp(unary) => {
                let op = match unary.op {
                    UnaryOp::Invert => Unary::Invert,
                    UnaryOp::Not => Unary::Not,
                    UnaryOp::UAdd => Unary::Plus,
                    UnaryOp::USub => Unary::Negate,
                };
                Instruction::Unary { op, to, from: self.value(&unary.operand) }
            }
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) if *op != Operator::MatMult => {
                Instruction::Binary {
                    op: binary(*op).expect("it is no `@`"),
                    in_place: false,
                    to,
                    left: self.value(left),
                    right: self.value(right),
                }
            }
            Expr::Compare(compare) if compare.ops.len() == 1 => {
                let (left, right) = (
                    self.value(&compare.left),
                    self.compared(compare.ops[0], &compare.comparators[0]),
                );
                Instruction::Compare { op: comparison(compare.ops[0]), to, left, right }
            }
            Expr::Compare(_) => {
                return self.either(expression, |compiler, truth| {
                    let from = compiler.constant(Value::Bool(truth));
                    compiler.emit(Instruction::Move { to, from });
                });
            }
            Expr::If(choice) => {
                return self.either(&choice.test, |compiler, truth| {
                    compiler.value_into(if truth { &choice.body } else { &choice.orelse }, to);
                });
            }
            Expr::Attribute(attribute) => Instruction::GetAttribute {
                to,
                object: self.value(&attribute.value),
                name: self.attribute(&attribute.attr),
            },
            Expr::Subscript(item) if !item.slice.is_slice_expr() => Instruction::GetItem {
                to,
                container: self.value(&item.value),
                key: self.value(&item.slice),
            },
            Expr::Call(call) => return self.call(call, to),
            Expr::List(list) => return self.display(Kind::List, &list.elts, to),
            Expr::Tuple(tuple) => return self.display(Kind::Tuple, &tuple.elts, to),
            Expr::Set(set) => return self.display(Kind::Set, &set.elts, to),
            _ => Instruction::Move { to, from: self.compute_apart(expression) },
        };
        self.emit(instruction);
    }

    /// Those that take several steps, in a register of their own.
    fn compute_apart(&mut self, expression: &'a Expr) -> Operand {
        match expression {
            Expr::BoolOp(logic) => {
                let (to, mut ends) = (self.spare(), Vec::new());
                for (index, part) in logic.values.iter().enumerate() {
                    ends.extend((index > 0).then(|| {
                        self.emit(Instruction::Branch {
                            test: Operand::Register(to),
                            when: logic.op == BoolOp::Or,
                            target: 0,
                        })
                    }));
                    self.value_into(part, to);
                }
                self.land(ends);
                Operand::Register(to)
            }
            Expr::Named(named) => {
                let value = self.value(&named.value);
                self.perhaps(|compiler| compiler.assign(&named.target, value));
                value
            }
            Expr::Subscript(item) => {
                let arguments = self.sliced(item);
                self.internal("_slice", &arguments)
            }
            Expr::Slice(ast::ExprSlice { lower: None, upper: None, step: None, .. }) => {
                self.constant(library::member(Owner::Internal, "_every").unwrap_or_default())
            }
            Expr::Dict(dict) => self.dict(dict),
            Expr::FString(text) => {
                let mut parts = Vec::new();
                for part in &text.value {
                    match part {
                        ast::FStringPart::Literal(literal) => parts.push(self.text(&literal.value)),
                        ast::FStringPart::FString(inner) => {
                            parts.extend(self.fields(&inner.elements))
                        }
                    }
                }
                self.internal("_concatenate", &parts)
            }
            Expr::Lambda(lambda) => self.lambda(lambda),
            Expr::Generator(generator) => self.generator(generator),
            Expr::ListComp(list) => self.collect(Kind::List, &list.generators, &list.elt),
            Expr::SetComp(set) => self.collect(Kind::Set, &set.generators, &set.elt),
            Expr::DictComp(ast::ExprDictComp { key: Some(key), value, generators, .. }) => {
                self.collect_dict(generators, key, value)
            }
            Expr::Yield(_) | Expr::YieldFrom(_) => self.yielding(expression),
            Expr::EllipsisLiteral(_) => self.unsupported("`...` is not supported"),
            Expr::NumberLiteral(_) => self.refuse("a number that is complex or so long"),
            _ => self.refuse("this kind of expression"),
        }
    }

    /// The container and the three bounds.
    pub fn sliced(&mut self, item: &'a ast::ExprSubscript) -> Vec<Operand> {
        let (container, none) = (self.value(&item.value), self.constant(Value::None));
        let bounds = item
            .slice
            .as_slice_expr()
            .into_iter()
            .flat_map(|slice| [&slice.lower, &slice.upper, &slice.step]);
        [container]
            .into_iter()
            .chain(bounds.map(|bound| bound.as_deref().map_or(none, |bound| self.value(bound))))
            .collect()
    }
}
