//! Aliases. Each mention of one becomes a mention of what it names.

use rustc_hash::FxHashMap;

use super::{DEEPEST_NESTING, Reader};
use crate::{Definition, Error, Function, Initializer, Op, Result, Symbol, Type, Value, Variable};

impl Reader<'_> {
    /// Reads what follows `alias`, and gives the type of its address.
    pub(super) fn alias(&mut self, alias: Symbol, is_replaceable: bool) -> Result<Type> {
        if is_replaceable {
            return Err(self.error_here("an alias that another module may replace is not supported"));
        }
        self.ty()?;
        self.cursor.expect(b',')?;
        let refusal = self.cursor.error("an alias of anything but a whole function or variable is not supported");
        let pointer = self.sized_type().ok().filter(|_| self.cursor.peek() == b'@');
        let Some(super::types::Ty::Plain(pointer)) = pointer else { return Err(refusal) };
        let named = self.symbol()?;
        self.use_symbol(named, pointer)?;
        self.symbols.aliases.insert(alias, named);
        Ok(pointer)
    }

    pub(super) fn resolve_aliases(&mut self) -> Result<()> {
        let (aliases, mut ends) = (&self.symbols.aliases, FxHashMap::default());
        if aliases.is_empty() {
            return Ok(());
        }
        for &alias in aliases.keys() {
            let chain = std::iter::successors(Some(alias), |symbol| aliases.get(symbol).copied());
            let end = chain.take(DEEPEST_NESTING as usize).find(|symbol| !aliases.contains_key(symbol));
            let global = &self.module[alias];
            let endless = || Error::new(global.source, format!("the alias @{} leads only to aliases", global.name));
            ends.insert(alias, end.ok_or_else(endless)?);
        }
        for global in &mut self.module.globals {
            match &mut global.definition {
                Definition::Function(_, Some(body)) => redirect(body, &ends),
                Definition::Variable(Variable { initializer: Initializer::Data(_, relocations), .. }) => {
                    relocations.iter_mut().for_each(|it| it.symbol = *ends.get(&it.symbol).unwrap_or(&it.symbol));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn redirect(function: &mut Function, ends: &FxHashMap<Symbol, Symbol>) {
    let mut forward = vec![Value::NONE; function.value_count()];
    for (index, replacement) in forward.iter_mut().enumerate() {
        let inst = function[Value(index as u32)];
        if let Some(end) = (inst.op == Op::GLOBAL_ADDRESS).then(|| ends.get(&inst.symbol())).flatten() {
            *replacement = function.leaf(inst.op, inst.ty, end.0.into());
        }
    }
    function.forward_operands(&mut forward);
}
