//! Python to instructions. This is the only module that names ruff.

mod assign;
mod branch;
mod call;
mod class;
mod comprehension;
mod counting;
mod emit;
mod exceptions;
mod expression;
mod filling;
mod flows;
mod function;
mod imports;
mod listings;
mod literal;
mod parse;
mod problem;
mod purity;
mod relevance;
mod script;
mod settings;
mod statement;
mod survey;
mod tallies;
mod usage;

use std::collections::HashMap;
use std::sync::Arc;

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, CmpOp, Expr, Stmt};
use ruff_text_size::{Ranged, TextRange};

use super::ProgramOptions;
use super::code::PRELUDE;
use super::code::{Code, Instruction};
use super::code::{FILE, QUESTION};
use super::heap::Heap;
use super::library::{self, Owner};
use super::liveness::Liveness;
use super::value::Value;
use crate::text::source::{Source, Sources, Span};
use crate::{Diagnostic, Result};
use emit::Unit;
use imports::Sibling;
pub use problem::problem;
use settings::Settings;
use survey::Survey;
use usage::{Names, Usage};

/// A top-level statement, and the source that it is in.
type Sourced<'a> = (u16, &'a Stmt);

struct Compiler<'a, 's> {
    code: Code,
    /// Holds the constants.
    heap: Heap,
    survey: &'s Survey<'a>,
    /// The names that the file's own top-level assignments leave alone.
    fixed: Names<'a>,
    siblings: &'a [Sibling],
    /// The file whose globals are meant.
    namespace: u16,
    globals: HashMap<(u16, &'a str), u32>,
    constants: HashMap<Value, u32>,
    /// The function that is being compiled.
    unit: Unit<'a>,
    /// Of the node that is being compiled.
    span: Span,
    /// Whether it is in a statement that narration skips.
    is_unless_narrating: bool,
    /// The first thing that Python itself would not compile.
    failure: Option<Diagnostic>,
}

fn span_of(source: u16, range: TextRange) -> Span {
    Span { source, start: range.start().into(), end: range.end().into() }
}

/// The code, and the text of the question and of each of its items if it is a tuple.
pub fn compile(
    text: &str,
    question: Option<&str>,
    options: &ProgramOptions,
    is_audited: bool,
) -> Result<(Code, Vec<String>)> {
    let named = [
        ("the library", library::PRELUDE),
        (&options.name, text),
        ("the question", question.unwrap_or("None").trim()),
    ];
    let is_script = question.is_none();
    let mut sources = Sources(named.map(|(name, text)| Source::new(name, text)).into());
    let file = parse::module(&sources, FILE)?;
    let question = parse::expression(&sources, QUESTION)?;
    let siblings = if is_script {
        Sibling::load_all(&file, &options.siblings, &mut sources)?
    } else {
        Vec::new()
    };
    if sources.0.iter().skip(1).any(|source| source.text.contains("numpy")) {
        sources.0[PRELUDE as usize] = Source::new(named[0].0, library::PRELUDE_WITH_NUMPY);
    }
    let prelude = parse::module(&sources, PRELUDE)?;
    let file: Vec<_> = file.iter().flat_map(|statement| unguarded(statement, is_script)).collect();
    let survey = Survey::with_siblings(&file, &siblings);
    let settings = Settings::parse(&mut sources, options, &survey)?;

    let statements = settings.place(&file, &survey, &sources)?;
    let asked = Usage::new(&survey, |usage| usage.visit_expr(&question));
    let bare: Vec<_> = statements.iter().map(|&(_, statement)| statement).collect();
    let relevant = if is_script {
        vec![true; bare.len()]
    } else {
        relevance::relevant(&bare, asked.free(), &survey)
    };
    let statements: Vec<_> = statements
        .into_iter()
        .zip(relevant)
        .filter_map(|(statement, runs)| runs.then_some(statement))
        .collect();
    let usage = Usage::new(&survey, |usage| {
        statements.iter().for_each(|(_, statement)| usage.visit_stmt(statement));
        usage.visit_expr(&question);
    });
    settings.check_read(&usage, &survey)?;

    let is_called = question.as_name_expr().is_some_and(|name| {
        file.iter().any(|statement| {
            statement.as_function_def_stmt().is_some_and(|function| function.name.id == name.id)
        })
    });
    let text_of = |part: &Expr| sources.text(span_of(QUESTION, part.range())).to_owned();
    let whole = format!("{}{}", text_of(&question), if is_called { "()" } else { "" });
    let items = question.as_tuple_expr().into_iter().flatten().map(text_of);
    let labels = [whole].into_iter().chain(items).collect();

    let asked = survey::identifier(question.as_call_expr().map_or(&question, |call| &call.func));
    let returned = survey.returned.iter().filter(|&&(function, ..)| Some(function) == asked);
    let code = Code {
        returned: returned.map(|&(_, term, item)| (term.to_owned(), item)).collect(),
        sources,
        is_script,
        is_partial: options.partial,
        is_audited,
        command: [&options.name].into_iter().chain(&options.arguments).cloned().collect(),
        symbol: options.symbol.clone().unwrap_or_default(),
        shapes: vec![Vec::new()],
        ..Code::default()
    };
    let library = Survey::new(&prelude);
    let mut compiler = Compiler::new(code, &library, settings.names());
    compiler.prelude(&prelude);
    (compiler.survey, compiler.siblings) = (&survey, &siblings);
    compiler.main(&usage, |compiler| {
        compiler.define_siblings();
        for &(source, statement) in &statements {
            compiler.span.source = source;
            compiler.statement(statement);
        }
        compiler.span = span_of(QUESTION, question.range());
        let asked =
            if is_script { compiler.internal("_output", &[]) } else { compiler.value(&question) };
        let result = if is_called { compiler.call_with(asked, &[]) } else { asked };
        compiler.emit(Instruction::Return(result));
    });
    Ok((compiler.finish()?, labels))
}

/// The branch of `if __name__ == "__main__"` that runs.
fn unguarded(statement: &Stmt, is_script: bool) -> Vec<&Stmt> {
    let is_guard = |test: &Expr| {
        test.as_compare_expr().is_some_and(|compare| {
            match (&*compare.ops, &*compare.left, &compare.comparators[0]) {
                ([CmpOp::Eq], Expr::Name(name), Expr::StringLiteral(main))
                | ([CmpOp::Eq], Expr::StringLiteral(main), Expr::Name(name)) => {
                    name.id == "__name__" && main.value == *"__main__"
                }
                _ => false,
            }
        })
    };
    match statement {
        Stmt::If(ast::StmtIf { test, body, .. }) if is_script && is_guard(test) => {
            body.iter().collect()
        }
        Stmt::If(ast::StmtIf { test, elif_else_clauses: rest, .. })
            if is_guard(test) && rest.iter().all(|clause| clause.test.is_none()) =>
        {
            rest.iter().flat_map(|clause| &clause.body).collect()
        }
        _ => vec![statement],
    }
}

impl<'a, 's> Compiler<'a, 's> {
    fn new(code: Code, survey: &'s Survey<'a>, fixed: Names<'a>) -> Self {
        let mut compiler = Self {
            heap: Heap::new(Arc::default()),
            code,
            survey,
            fixed,

            siblings: &[],
            namespace: FILE,
            globals: HashMap::new(),
            constants: HashMap::new(),
            unit: Unit::default(),
            span: Span::default(),
            is_unless_narrating: false,
            failure: None,
        };
        for hidden in ["the lines read", "the recursion limit", "the output"] {
            let name = compiler.hidden_name(hidden.to_owned());
            compiler.code.globals.push(name);
        }
        compiler
    }

    /// Its functions have no defaults and no cells, so each is a constant.
    fn prelude(&mut self, statements: &'a [Stmt]) {
        let functions = statements.iter().filter_map(Stmt::as_function_def_stmt);
        self.code.prelude = functions
            .clone()
            .zip(0..)
            .map(|(function, index)| (function.name.to_string(), index))
            .collect();
        functions.for_each(|function| _ = self.define(function));
        let rest = self.code.functions[self.code.prelude["_rest"] as usize].entry;
        let is_call =
            |&pc: &u32| matches!(self.code.instructions[pc as usize], Instruction::Call { .. });
        self.code.prelude_rest = (rest..).find(is_call).expect("it makes a call");
    }

    /// The names that no function uses are registers, whose liveness is known exactly.
    fn main(&mut self, usage: &Usage<'a, '_>, body: impl FnOnce(&mut Self)) {
        let is_global = |name: &str| {
            usage.captured.contains(name) || library::member(Owner::Builtins, name).is_some()
        };
        self.span.source = FILE;
        self.code.main = self.begin_unit("the file", usage).0;
        self.unit.is_module = true;
        usage.bound.keys().filter(|name| !is_global(name)).for_each(|name| _ = self.declare(name));
        body(self);
        self.end_unit(Unit::default());
    }

    fn finish(mut self) -> Result<Code> {
        if let Some(failure) = self.failure {
            return Err(failure.into());
        }
        self.code.frozen = Arc::new(self.heap.to_frozen());
        self.code.liveness = Liveness::new(&self.code);
        Ok(self.code)
    }
}
