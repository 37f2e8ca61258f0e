//! Attributes, methods and classes.

use super::{Arguments, Awaits, Machine, remembered};
use crate::model::python::code::Name;
use crate::model::python::heap::Kind;
use crate::model::python::library::{self, Owner};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, NumberKind, Ref, Value, Values};

/// What a name means on an object.
enum Attribute {
    Plain(Value),
    /// A function, and its first argument.
    Method(Value, Value),
    /// The same, to be called at once.
    Property(Value, Value),
}

impl Machine<'_> {
    pub fn type_name(&self, value: Value) -> String {
        let name = match (value, self.heap.kind_of(value)) {
            (_, Some((Kind::Instance, instance))) => {
                return self.class_name(self.class_of(instance));
            }
            (_, Some((kind, _))) => kind.type_name(),
            (Value::Bool(_), _) => "bool",
            (Value::Text(_) | Value::LongText(_), _) => "str",
            (Value::Function(_) | Value::Native(_), _) => "function",
            (Value::Module(_), _) => "module",
            (Value::Infinity { .. }, _) => "float",
            _ => match self.heap.number(value).map(|number| number.kind) {
                Some(NumberKind::Int) => "int",
                Some(NumberKind::Fraction) => "Fraction",
                Some(_) => "float",
                None => "None",
            },
        };
        name.to_owned()
    }

    pub fn class_of(&self, instance: Ref) -> Ref {
        self.heap.items(instance)[0].reference()
    }

    pub(super) fn class_name(&self, class: Ref) -> String {
        self.heap.text(&self.heap.items(class)[0]).unwrap_or_default().to_owned()
    }

    /// The class, and then each base in turn.
    pub fn lineage(&self, class: Ref) -> impl Iterator<Item = Ref> {
        std::iter::successors(Some(class), |&class| {
            self.heap.kind_of(self.heap.items(class)[1]).map(|(_, base)| base)
        })
    }

    /// Where among the items of an instance or a class the attribute's value is.
    #[inline]
    fn slot(&self, object: Ref, name: Name) -> Option<usize> {
        let (skipped, key) = (self.heap.kind(object).layout().0, Value::Int(name.into()));
        self.entries(object).position(|entry| entry[0] == key).map(|entry| skipped + 2 * entry + 1)
    }

    #[inline]
    fn own_attribute(&self, object: Ref, name: Name) -> Step<Option<Value>> {
        self.slot(object, name).map(|slot| remembered(self.heap.items(object)[slot])).transpose()
    }

    fn attribute(&self, object: Value, name: Name) -> Step<Attribute> {
        let (info, kind) = (&self.world.code.names[name as usize], self.heap.kind_of(object));
        let owner = match (object, kind) {
            (_, Some((Kind::Instance | Kind::Class, own))) => {
                return self.class_attribute(own, name);
            }
            (Value::Module(Owner::Sys), _) if info.text == "argv" => {
                return Ok(Attribute::Property(
                    info.members.of(Owner::Sys).unwrap_or_default(),
                    object,
                ));
            }
            (Value::Module(module), _) => {
                let missing = || Stop::refuse(library::not_supported(module, &info.text));
                let unknown = || {
                    library::unknown(module, &info.text, name).filter(|_| self.world.code.is_script)
                };
                return info
                    .members
                    .of(module)
                    .or_else(unknown)
                    .map(Attribute::Plain)
                    .ok_or_else(missing);
            }
            (_, Some((Kind::List | Kind::History, _))) => Owner::List,
            (_, Some((Kind::Sink, _))) if info.text == "append" => Owner::List,
            (Value::Function(_), _) | (_, Some((Kind::Closure, _))) if info.text == "__name__" => {
                return Ok(Attribute::Plain(Value::Unknown(Doubt::Wording)));
            }
            (_, Some((Kind::Array, _))) => Owner::Array,
            (_, Some((Kind::Parser, _))) => Owner::Parser,
            (_, Some((Kind::Module, module))) => {
                return self
                    .module_global(module, name)
                    .and_then(|global| self.global(global))
                    .and_then(|value| match value {
                        Value::Unbound => Err(Stop::raise(
                            "AttributeError",
                            format_args!("`{}` has no value yet", info.text),
                        )),
                        _ => Ok(Attribute::Plain(value)),
                    });
            }
            (_, Some((Kind::Tuple | Kind::Range, _))) => Owner::Tuple,
            (_, Some((Kind::Set | Kind::FrozenSet, _))) => Owner::Set,
            (_, Some((Kind::Counter, _))) if info.members.of(Owner::Counter).is_some() => {
                Owner::Counter
            }
            (_, Some((Kind::Tally, _))) => Owner::Tally,
            (_, Some((Kind::Phrase, _))) => Owner::Phrase,
            (_, Some((kind, _))) if kind.is_dict() => Owner::Dict,
            (Value::Text(_) | Value::LongText(_), _) | (_, Some((Kind::TextHistory, _))) => {
                Owner::Text
            }
            (Value::Native(_), _) if library::is(object, "dict") && info.text == "fromkeys" => {
                Owner::Dict
            }
            _ if object.is_number() => Owner::Number,
            _ => Owner::Internal,
        };
        match info.members.of(owner).filter(|_| owner != Owner::Internal) {
            Some(native)
                if matches!(&*info.text, "numerator" | "denominator" | "size" | "shape") =>
            {
                Ok(Attribute::Property(native, object))
            }
            Some(native) => Ok(Attribute::Method(native, object)),
            None => Err(self.reject(&[object], format_args!("`.{}`", info.text))),
        }
    }

    fn module_global(&self, module: Ref, name: Name) -> Step<u32> {
        let (code, source) = (self.world.code, self.heap.items(module)[0].index() as u16);
        let missing = || Stop::refuse(format_args!("this module defines no `{}`", code.name(name)));
        code.exported.get(&(source, name)).copied().ok_or_else(missing)
    }

    fn class_attribute(&self, object: Ref, name: Name) -> Step<Attribute> {
        let is_instance = self.heap.kind(object) == Kind::Instance;
        if is_instance && let Some(value) = self.own_attribute(object, name)? {
            return Ok(Attribute::Plain(value));
        }
        let class = if is_instance { self.class_of(object) } else { object };
        let mut found =
            self.lineage(class).filter_map(|class| self.own_attribute(class, name).transpose());
        let missing = || {
            let (class, name) = (self.class_name(class), self.world.code.name(name));
            Stop::raise("AttributeError", format_args!("this {class} has no `{name}`"))
        };
        let value = found.next().ok_or_else(missing)??;
        Ok(match (value, self.heap.kind_of(value)) {
            (Value::Function(_), _) | (_, Some((Kind::Closure, _))) if is_instance => {
                Attribute::Method(value, Value::Object(object))
            }
            (_, Some((Kind::Decorated, decorated))) => match self.heap.fields(decorated) {
                [decorator, function] if library::is(decorator, "classmethod") => {
                    Attribute::Method(function, Value::Object(class))
                }
                [decorator, function] if library::is(decorator, "staticmethod") => {
                    Attribute::Plain(function)
                }
                [_, function] if is_instance => {
                    Attribute::Property(function, Value::Object(object))
                }
                _ => Attribute::Plain(value),
            },
            _ => Attribute::Plain(value),
        })
    }

    /// Finishes the present instruction with it, or enters a function that will.
    pub(super) fn load_attribute(&mut self, object: Value, name: Name) -> Step<()> {
        let value = match self.attribute(object, name)? {
            Attribute::Plain(value) => value,
            Attribute::Method(function, receiver) => {
                self.heap.alloc(Kind::Method, [function, receiver])
            }
            Attribute::Property(function, receiver) => {
                return self.call(function, &mut [receiver][..].into());
            }
        };
        self.finish_call(value);
        Ok(())
    }

    pub(super) fn call_method(&mut self, name: Name, arguments: &mut Arguments) -> Step<()> {
        match self.attribute(arguments.positional[0], name)? {
            Attribute::Plain(callee) => {
                arguments.positional.remove(0);
                self.call(callee, arguments)
            }
            Attribute::Method(function, receiver) => {
                arguments.positional[0] = receiver;
                self.call(function, arguments)
            }
            Attribute::Property(..) => Err(Stop::refuse(
                "calling a property is not supported: give its value a name first",
            )),
        }
    }

    pub(super) fn set_attribute(&mut self, object: Value, name: Name, value: Value) -> Step<()> {
        let (kind, own) = match self.heap.kind_of(object) {
            Some(found @ (Kind::Instance | Kind::Class, _)) => found,
            _ if self.type_name(object) == "function"
                && self.world.code.name(name) == "__name__" =>
            {
                return Ok(());
            }
            Some((Kind::Module, module)) => {
                return self.set_global(self.module_global(module, name)?, value);
            }
            _ => return Err(self.reject(&[object], "assigning to an attribute")),
        };
        let slot = self.slot(own, name);
        if kind == Kind::Instance {
            let is_frozen = self.heap.items(self.class_of(own))[3] == Value::Bool(true);
            let is_property =
                || matches!(self.class_attribute(own, name), Ok(Attribute::Property(..)));
            if (is_frozen && self.world.code.function_at(self.pc).name != "__init__")
                || (slot.is_none() && is_property())
            {
                return Err(Stop::raise("AttributeError", "this attribute cannot be assigned"));
            }
        }
        self.own(own)?;
        match slot {
            Some(slot) => self.heap.items_mut(own)[slot] = value,
            None => self.heap.extend(own, &[Value::Int(name.into()), value]),
        }
        Ok(())
    }

    pub fn delete_attribute(&mut self, object: Value, name: Name) -> Step<()> {
        let Some((Kind::Instance, own)) = self.heap.kind_of(object) else {
            return Err(self.reject(&[object], "deleting an attribute"));
        };
        let slot = self
            .slot(own, name)
            .ok_or_else(|| Stop::raise("AttributeError", self.world.code.name(name)))?;
        self.own(own).map(|()| self.heap.splice(own, slot - 1..slot + 1, &[]))
    }

    pub(super) fn construct(&mut self, class: Ref, arguments: &mut Arguments) -> Step<()> {
        let instance = self.heap.alloc(Kind::Instance, [Value::Object(class), Value::None]);
        let Some(initializer) = self.special(instance, "__init__") else {
            self.bind(arguments, [], 0)?;
            self.finish_call(instance);
            return Ok(());
        };
        arguments.positional.insert(0, instance);
        let (pc, base) = (self.pc, self.base);
        self.enter(initializer, arguments, Awaits::Return)?;
        self.store_result(pc, base, instance);
        Ok(())
    }

    /// The method of an instance that Python itself would call.
    pub fn special(&self, value: Value, name: &str) -> Option<Value> {
        let (Kind::Instance, instance) = self.heap.kind_of(value)? else { return None };
        let mut entries =
            self.lineage(self.class_of(instance)).flat_map(|class| self.entries(class));
        entries
            .find(|entry| self.world.code.name(entry[0].index() as Name) == name)
            .map(|entry| entry[1])
    }

    pub fn delegate_special(&mut self, name: &str, arguments: &[Value]) -> Step<Value> {
        let method = self
            .special(arguments[0], name)
            .ok_or_else(|| self.reject(&arguments[..1], format_args!("`{name}`")))?;
        Stop::delegate("_call", &[method, self.heap.alloc(Kind::Tuple, arguments.iter().copied())])
    }

    pub(super) fn refuse_special(&self, value: Value, names: &[&str]) -> Step<()> {
        match names.iter().find(|name| self.special(value, name).is_some()) {
            Some(name) => Err(Stop::refuse(format_args!(
                "this would call `{name}`, which is not supported: call a plain method"
            ))),
            None => Ok(()),
        }
    }

    /// The names and values of a dataclass.
    pub(super) fn fields_of(&self, instance: Ref) -> Step<Option<Vec<(Name, Value)>>> {
        let Value::Object(names) = self.heap.items(self.class_of(instance))[2] else {
            return Ok(None);
        };
        let field = |name: &Value| match self.class_attribute(instance, name.index() as Name)? {
            Attribute::Plain(value) => Ok((name.index() as Name, value)),
            _ => Err(Stop::refuse("a field that is a method is not supported")),
        };
        self.heap.items(names).iter().map(field).collect::<Step<_>>().map(Some)
    }

    /// `None` if it is hashed by identity.
    pub(super) fn hashed_fields(&self, instance: Ref) -> Step<Option<Values>> {
        self.refuse_special(Value::Object(instance), &["__eq__", "__hash__"])?;
        let fields = self.fields_of(instance)?;
        if fields.is_some() && self.heap.items(self.class_of(instance))[3] != Value::Bool(true) {
            return Err(Stop::raise("TypeError", "a dataclass that is not frozen cannot be a key"));
        }
        Ok(fields.map(|fields| fields.into_iter().map(|(_, value)| value).collect()))
    }

    /// Where at least one is an instance.
    pub(super) fn equal_instances(&self, left: Value, right: Value, depth: usize) -> Step<bool> {
        [left, right]
            .into_iter()
            .try_for_each(|value| self.refuse_special(value, &["__eq__", "__ne__"]))?;
        let (Some((Kind::Instance, a)), Some((Kind::Instance, b))) =
            (self.heap.kind_of(left), self.heap.kind_of(right))
        else {
            return Ok(false);
        };
        if a == b || self.class_of(a) != self.class_of(b) {
            return Ok(a == b);
        }
        let Some((ours, theirs)) = self.fields_of(a)?.zip(self.fields_of(b)?) else {
            return Ok(false);
        };
        for ((_, ours), (_, theirs)) in ours.into_iter().zip(theirs) {
            if !self.equal_within(ours, theirs, depth)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
