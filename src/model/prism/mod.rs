//! A model in the PRISM language, and some properties of it.
//!
//! Its [`syntax`] is resolved in a [`scope`] to [`modules`] of [`term`]s, and those are explored into
//! a [`space`] of states.

mod modules;
pub(crate) mod property;
mod real;
mod scope;
pub(crate) mod space;
pub(crate) mod syntax;
pub(crate) mod term;

use crate::error::join;
use crate::text::source::{Source, Sources};
use crate::{Diagnostic, Error, Result};
use modules::Modules;
use property::{Property, Resolver};
use scope::{Meaning, Scope};
use syntax::{Expression, Type};
use term::{Checked, Fault, fault};

const MAX_SOURCE_BYTES: usize = 256 << 20;
const MODEL: u16 = 0;
const PROPERTIES: u16 = 1;

/// How to take a PRISM model.
#[derive(Clone, Debug, Default)]
pub struct PrismOptions {
    /// What messages call the model.
    pub name: String,
    /// What they call the properties.
    pub properties_name: String,
    /// Constants, each with an expression that gives it a value or replaces its own.
    pub settings: Vec<(String, String)>,
    /// A constant of a DTMC that stays unknown, so that the answers are formulas in it.
    pub symbol: Option<String>,
}

/// A DTMC or an MDP with its properties; see [`solve::prism`](crate::solve::prism()).
#[derive(Debug)]
pub struct PrismModel {
    sources: Sources,
    modules: Modules,
    /// Each with its name or its text.
    pub(crate) properties: Vec<(String, Property)>,
    pub(crate) options: PrismOptions,
}

impl PrismModel {
    /// Reads a model, and one property or a file of them. It takes time in step with their length.
    ///
    /// # Errors
    /// [`Error::InSource`] for bad syntax, an unsupported feature, a wrong type, or a constant that is
    /// needed and has no value.
    pub fn parse(model: &str, properties: &str, options: &PrismOptions) -> Result<Self> {
        if model.len().max(properties.len()) > MAX_SOURCE_BYTES || options.settings.len() > 1000 {
            return Err(Error::limit(
                "this model",
                format_args!("{} MiB and 1000 settings", MAX_SOURCE_BYTES >> 20),
            ));
        }
        let settings = options
            .settings
            .iter()
            .map(|(name, value)| Source::new("--set", &format!("{name}={value}")));
        let texts =
            [Source::new(&options.name, model), Source::new(&options.properties_name, properties)];
        let sources = Sources(texts.into_iter().chain(settings).collect());
        let (model, file) =
            (syntax::model(&sources, MODEL)?, syntax::properties(&sources, PROPERTIES)?);
        let values = (PROPERTIES + 1..sources.0.len() as u16)
            .map(|source| syntax::value(&sources, source))
            .collect::<Result<Vec<_>>>()?;
        let refusal =
            |fault: Box<Fault>| Error::from(sources.diagnostic(fault.span, fault.message));

        let (copies, mut scope) = (modules::copies(&model).map_err(refusal)?, Scope::default());
        [&model.declarations, &file.declarations]
            .into_iter()
            .try_for_each(|declared| scope.declare(declared))
            .map_err(refusal)?;
        set(&mut scope, &options.settings, &values).map_err(refusal)?;
        if let Some(name) = &options.symbol {
            match scope.meanings.get_mut(&**name) {
                _ if !model.is_dtmc => {
                    return Err(Error::Conflict(
                        "in an mdp, the best choices depend on the value of the symbol: give it one with --set",
                    ));
                }
                Some((meaning @ Meaning::Constant(Type::Double, _), _))
                    if options.settings.iter().all(|(set, _)| set != name) =>
                {
                    *meaning = Meaning::Symbol
                }
                _ => {
                    return Err(Error::invalid(
                        name,
                        "a symbol",
                        "it must be a `const double` that is not set",
                    ));
                }
            }
        }
        let modules = Modules {
            symbol: options.symbol.clone().unwrap_or_default(),
            ..Modules::new(&model, &copies, &mut scope).map_err(refusal)?
        };
        let mut resolver = Resolver::new(&model, &modules, &file).map_err(refusal)?;
        let mut properties = Vec::new();
        for (name, written) in &file.list {
            let text = || join(sources.text(written.span).lines().map(str::trim), " ");
            properties.push((
                name.as_ref().map_or_else(text, |name| name.text.clone()),
                resolver.property(&mut scope, written).map_err(refusal)?,
            ));
        }
        Ok(Self { sources, modules, properties, options: options.clone() })
    }

    pub(crate) fn refusal(&self, fault: &Fault) -> Diagnostic {
        self.sources.diagnostic(fault.span, &fault.message)
    }

    pub(crate) fn refusal_in(&self, fault: &Fault, state: &[u64]) -> Diagnostic {
        self.refusal(fault).note(format_args!("in the state {}", self.describe(state)))
    }

    pub(crate) fn source(&self) -> &str {
        &self.sources.0[MODEL as usize].text
    }

    pub(crate) fn is_dtmc(&self) -> bool {
        self.modules.is_dtmc
    }

    /// It is empty for a command that has none.
    pub(crate) fn action(&self, action: u32) -> &str {
        self.modules.actions.get_index(action as usize).map_or("", String::as_str)
    }

    /// Each property that has a name of its own, with its text.
    pub(crate) fn named_properties(&self) -> impl Iterator<Item = (&str, String)> {
        let text = |property: &Property| {
            join(self.sources.text(property.span).lines().map(str::trim), " ")
        };
        self.properties
            .iter()
            .map(move |(name, property)| (&**name, text(property)))
            .filter(|(name, text)| name != text)
    }

    pub(crate) fn describe(&self, state: &[u64]) -> String {
        self.modules.describe(state)
    }
}

fn set<'a>(
    scope: &mut Scope<'a>,
    settings: &[(String, String)],
    values: &'a [Expression],
) -> Checked<()> {
    for (index, ((name, _), value)) in settings.iter().zip(values).enumerate() {
        let refuse = |why: &str| {
            Err(fault(
                crate::text::source::Span { start: 0, end: name.len() as u32, ..value.span },
                format_args!("`{name}` {why}"),
            ))
        };
        match scope.meanings.get_mut(&**name) {
            _ if settings[..index].iter().any(|(earlier, _)| earlier == name) => {
                return refuse("is set twice");
            }
            Some((Meaning::Constant(_, own), _)) => *own = Some(value),
            _ => return refuse("is no constant of the model or its properties"),
        }
    }
    Ok(())
}
