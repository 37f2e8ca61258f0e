//! Imports, of the library and of the files beside a script.

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Stmt};

use super::survey::Survey;
use super::usage::{Usage, imported_name};
use super::{Compiler, FILE, parse, unguarded};
use crate::model::python::Siblings;
use crate::model::python::code::{Instruction, Operand};
use crate::model::python::heap::Kind;
use crate::model::python::library::{self, Owner};
use crate::model::python::value::{Doubt, Value};
use crate::text::source::{Source, Sources, Span};
use crate::{Error, Result};

/// No file takes the place of these.
const BUILT_IN: [&str; 6] = ["builtins", "exact_explorer", "itertools", "math", "sys", "time"];
/// The global that has a file's function. No program can name it.
const LOADER: &str = "the import";
const MOST_SIBLINGS: usize = 100;

/// A file beside the script.
pub struct Sibling {
    pub name: String,
    source: u16,
    body: Vec<Stmt>,
}

impl Sibling {
    /// All that `statements` can come to import.
    pub fn load_all(
        statements: &[Stmt],
        siblings: &Siblings,
        sources: &mut Sources,
    ) -> Result<Vec<Self>> {
        let (mut wanted, mut found) = (Imports::default(), Vec::<Self>::new());
        wanted.visit_body(statements);
        while let Some(name) = wanted.0.pop() {
            let is_new = !BUILT_IN.contains(&&*name)
                && !name.contains('.')
                && found.iter().all(|known| known.name != name);
            let Some(text) = is_new.then(|| siblings.read(&name)).flatten().transpose()? else {
                continue;
            };
            if found.len() == MOST_SIBLINGS {
                return Err(Error::limit("the number of imported files", MOST_SIBLINGS));
            }
            sources.0.push(Source::new(&format!("{name}.py"), &text));
            let source = sources.0.len() as u16 - 1;
            let body = parse::module(sources, source)?;
            wanted.visit_body(&body);
            found.push(Self { name, source, body });
        }
        Ok(found)
    }

    pub fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.body.iter().flat_map(|statement| unguarded(statement, false))
    }

    /// Its top-level names, as far as `survey` knows what `import *` binds.
    pub fn names<'a>(&'a self, survey: &Survey<'a>) -> Vec<&'a str> {
        let usage = Usage::new(survey, |usage| {
            self.statements().for_each(|statement| usage.visit_stmt(statement))
        });
        usage.bound.into_keys().collect()
    }
}

#[derive(Default)]
struct Imports(Vec<String>);

impl StatementVisitor<'_> for Imports {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Import(import) => {
                self.0.extend(import.names.iter().map(|alias| alias.name.to_string()))
            }
            Stmt::ImportFrom(import) if import.level == 0 => {
                self.0.extend(import.module.iter().map(ToString::to_string))
            }
            _ => statement_visitor::walk_stmt(self, statement),
        }
    }
}

impl<'a> Compiler<'a, '_> {
    /// Each gets a function that runs the file and gives the module, and that from then on only gives it.
    pub fn define_siblings(&mut self) {
        for sibling in self.siblings {
            (self.span, self.namespace) =
                (Span { source: sibling.source, ..Span::default() }, sibling.source);
            let module = self.heap.alloc(Kind::Module, [Value::Int(sibling.source.into())]);
            let (module, loader) = (self.constant(module), self.global(LOADER));
            let done =
                self.loader(sibling, |compiler| _ = compiler.emit(Instruction::Return(module)));
            let first = self.loader(sibling, |compiler| {
                compiler.emit(Instruction::StoreGlobal { global: loader, from: done });
                sibling.statements().for_each(|statement| compiler.statement(statement));
                compiler.emit(Instruction::Return(module));
            });
            self.emit(Instruction::StoreGlobal { global: loader, from: first });
            for name in sibling.names(self.survey) {
                let (attribute, global) = (self.attribute(name), self.global(name));
                self.code.exported.insert((sibling.source, attribute), global);
            }
        }
        (self.span, self.namespace) = (Span { source: FILE, ..Span::default() }, FILE);
    }

    fn loader(&mut self, sibling: &Sibling, body: impl FnOnce(&mut Self)) -> Operand {
        let (function, outer) = self.begin_unit(&sibling.name, &Usage::new(self.survey, |_| ()));
        self.unit.is_module = true;
        body(self);
        self.end_unit(outer);
        self.constant(Value::Function(function))
    }

    pub fn import(&mut self, alias: &'a ast::Alias) {
        let value = self.imported(
            if alias.asname.is_some() { &alias.name } else { imported_name(alias) },
            None,
        );
        self.store(imported_name(alias), value);
    }

    pub fn import_from(&mut self, import: &'a ast::StmtImportFrom) {
        let module = format!(
            "{}{}",
            ".".repeat(import.level as usize),
            import.module.as_deref().unwrap_or_default()
        );
        for alias in &import.names {
            for name in self.survey.names_bound_by(import, alias) {
                self.scoped(|compiler| {
                    let value = compiler.imported(
                        &module,
                        Some(if alias.name.id == "*" { name } else { &alias.name }),
                    );
                    compiler.store(name, value);
                });
            }
        }
    }

    fn import_sibling(&mut self, sibling: &Sibling, name: Option<&str>) -> Operand {
        let (to, own) = (self.spare(), std::mem::replace(&mut self.namespace, sibling.source));
        let global = self.global(LOADER);
        self.namespace = own;
        self.emit(Instruction::LoadGlobal { to, global });
        let object = self.call_with(Operand::Register(to), &[]);
        let Some(name) = name.map(|name| self.attribute(name)) else { return object };
        self.emit(Instruction::GetAttribute { to, object, name });
        Operand::Register(to)
    }

    fn imported(&mut self, module: &str, name: Option<&'a str>) -> Operand {
        if let Some(sibling) = self.siblings.iter().find(|sibling| sibling.name == module) {
            return self.import_sibling(sibling, name);
        }

        match (Owner::module(module), name) {
            (Some(owner), None) => self.constant(Value::Module(owner)),
            (Some(owner), Some(name)) => match library::member(owner, name).or(library::unknown(
                owner,
                name,
                self.attribute(name),
            )
            .filter(|_| self.code.is_script))
            {
                Some(value) if library::is(value, "argv") => {
                    let callee = self.constant(value);
                    self.call_with(callee, &[])
                }
                Some(value) => self.constant(value),
                None => self.unsupported(library::not_supported(owner, name)),
            },
            (None, _) if self.code.is_script && library::is_ignored(module) => {
                self.constant(Value::Unknown(Doubt::Ignored))
            }
            (None, _) if self.code.is_script && library::only_computes(module) => {
                let name = self.hidden_name(module.to_owned());
                self.constant(Value::Unknown(Doubt::Foreign(name)))
            }
            (None, _) => self.unsupported(format_args!(
                "this needs the module `{module}`, which is not supported"
            )),
        }
    }
}
