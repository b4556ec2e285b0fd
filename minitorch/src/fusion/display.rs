//! Graphs and plans as text.

use std::fmt::{Debug, Display, Formatter, Result};

use super::argument::Argument;
use super::{Graph, Node, Plan, Spec, ValueId};
use crate::dispatch::Value;

fn names(values: &[ValueId]) -> String {
    let names: Vec<String> = values.iter().map(|value| format!("%{value}")).collect();
    names.join(", ")
}

impl Display for Spec {
    fn fmt(&self, f: &mut Formatter) -> Result {
        write!(f, "{}{:?}", self.dtype, self.layout.sizes())?;
        if !self.layout.is_contiguous() {
            write!(f, " with strides {:?}", self.layout.strides())?;
        }
        Ok(())
    }
}

impl Display for Argument {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Self::Tensor(value) => write!(f, "%{value}"),
            Self::Tensors(values) => write!(f, "[{}]", names(values)),
            Self::Number(number) => write!(f, "{}", number.get(&[]).map_err(|_| std::fmt::Error)?),
            Self::Ints(list) => write!(f, "{list:?}"),
            Self::Floats(list) => write!(f, "{list:?}"),
            Self::Bools(list) => write!(f, "{list:?}"),
            Self::Str(text) => write!(f, "{text:?}"),
            Self::Plain(Value::Scalar(value)) => write!(f, "{value}"),
            Self::Plain(Value::Int(value)) => write!(f, "{value}"),
            Self::Plain(Value::Float(value)) => write!(f, "{value:?}"),
            Self::Plain(Value::Bool(value)) => write!(f, "{value}"),
            Self::Plain(Value::DType(value)) => write!(f, "{value}"),
            Self::Plain(Value::Device(value)) => write!(f, "{value}"),
            Self::Plain(Value::MemoryFormat(value)) => write!(f, "{value:?}"),
            Self::Plain(other) => write!(f, "{other:?}"),
        }
    }
}

/// Such as `%3 = mul(%2, 0.5)`.
impl Display for Node {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let arguments: Vec<String> = self.arguments.iter().map(Argument::to_string).collect();
        if !self.results.is_empty() {
            write!(f, "{} = ", names(&self.results))?;
        }
        let name = self.operator.schema().short_name();
        write!(f, "{name}({})", arguments.join(", "))
    }
}

impl Graph {
    /// Writes the inputs and captured tensors, then `body`, then the outputs.
    fn frame(&self, f: &mut Formatter, body: impl Fn(&mut Formatter) -> Result) -> Result {
        for (value, spec) in self.values[..self.input_count].iter().enumerate() {
            writeln!(f, "%{value} = input {spec}")?;
        }
        for &(value, _) in &self.captured {
            writeln!(f, "%{value} = captured {}", self.values[value])?;
        }
        body(f)?;
        write!(f, "return {}", names(&self.outputs))
    }
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.frame(f, |f| {
            self.nodes.iter().try_for_each(|node| writeln!(f, "{node}"))
        })
    }
}

impl Display for Plan {
    fn fmt(&self, f: &mut Formatter) -> Result {
        self.graph.frame(f, |f| {
            for stage in &self.stages {
                let mut indent = "";
                if stage.kernel.is_some() {
                    let stores = names(&stage.boundary.stores);
                    let loads = names(&stage.boundary.loads);
                    writeln!(f, "{stores} = fused({loads}):")?;
                    indent = "    ";
                }
                for &index in &stage.nodes {
                    writeln!(f, "{indent}{}", self.graph.nodes[index])?;
                }
            }
            Ok(())
        })
    }
}

impl Debug for Node {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Display::fmt(self, f)
    }
}

impl Debug for Graph {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Display::fmt(self, f)
    }
}

impl Debug for Plan {
    fn fmt(&self, f: &mut Formatter) -> Result {
        Display::fmt(self, f)
    }
}
