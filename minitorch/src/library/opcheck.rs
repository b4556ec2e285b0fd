//! Testing that an operator keeps its promises: our `torch.library.opcheck`.

use super::overload::Overload;
use crate::dispatch::Value;
use crate::storage::fake_mode;
use crate::{Result, Tensor, ensure};

impl Overload {
    /// Makes one call for real, and again with fake tensors.
    ///
    /// It is an error if the real call writes to an argument that has no `!`, or if the two calls'
    /// results differ in their sizes, strides, dtype or device.
    pub fn opcheck(&self, positional: &[Value], keywords: &[(&str, Value)]) -> Result<()> {
        let bound = self.schema().bind(positional, keywords)?;
        let args = bound.values();
        let check = || compare(&self.call_for_real(&args)?, &self.call_on_fakes(&args)?);
        check().map_err(|error| error.in_operator(&self.schema().name))
    }

    fn call_for_real(&self, args: &[Value]) -> Result<Vec<Tensor>> {
        let before: Vec<_> = args.iter().map(versions).collect();
        let outputs = self.operator().call(args)?;
        for ((argument, value), before) in self.schema().arguments.iter().zip(args).zip(before) {
            ensure!(
                argument.kind.is_write() || versions(value) == before,
                Runtime,
                "the kernel wrote to `{}`.\nWrite to a copy, or mark it `Tensor(a!)` in the schema.",
                argument.name
            );
        }
        Ok(outputs.into_vec())
    }

    /// Calls `self.operator()` with the [`to_fake`](Tensor::to_fake) of every tensor among `args`,
    /// those in lists too, and returns its outputs.
    ///
    /// The other arguments stay as they are. The call runs in [`fake_mode`], so that an operator
    /// with no tensor arguments reaches its Meta kernel as well.
    fn call_on_fakes(&self, args: &[Value]) -> Result<Vec<Tensor>> {
        // exercise: schemas/opcheck
        let mut fakes = Vec::new();
        for value in args {
            let tensors = value.tensors().iter().map(Tensor::to_fake);
            fakes.push(tensors.collect::<Result<Vec<_>>>()?);
        }
        let mut fake_args = Vec::new();
        for (&value, fakes) in args.iter().zip(&fakes) {
            fake_args.push(match value {
                Value::Tensor(_) => Value::Tensor(&fakes[0]),
                Value::Tensors(_) => Value::Tensors(fakes),
                other => other,
            });
        }
        let outputs = fake_mode(|| self.operator().call(&fake_args))?;
        Ok(outputs.into_vec())
        // end exercise
    }
}

/// Returns how often each tensor of an argument has been written to.
fn versions(value: &Value) -> Vec<u64> {
    let version = |tensor: &Tensor| tensor.storage().version();
    value.tensors().iter().map(version).collect()
}

fn compare(real: &[Tensor], fake: &[Tensor]) -> Result<()> {
    let real = describe(real);
    let fake = describe(fake);
    ensure!(
        real == fake,
        Runtime,
        "the real kernel returned {real}, but the Meta kernel {fake}.\n\
         Expected the same from both: let them share the code that makes the result."
    );
    Ok(())
}

fn describe(tensors: &[Tensor]) -> String {
    let each = tensors.iter().map(|x| {
        format!(
            "{} {:?} with strides {:?} on {}",
            x.dtype(),
            x.sizes(),
            x.strides(),
            x.device()
        )
    });
    format!("({})", each.collect::<Vec<_>>().join("; "))
}
