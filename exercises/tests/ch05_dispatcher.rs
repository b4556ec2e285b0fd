//! Chapter 5: keys, kernels and fallbacks.

use std::sync::{Arc, Mutex};

use exercises::case;
use minitorch::dispatch::Key::{Autograd, Cpu, Cuda, Meta, Tracer};
use minitorch::dispatch::*;
use minitorch::layout::Layout;
use minitorch::{DType, Device, ErrorKind, Result, Tensor};

fn set(keys: &[Key]) -> KeySet {
    keys.iter().fold(KeySet::EMPTY, |set, &key| set.with(key))
}

/// Every list of keys, each from the lowest to the highest.
fn all_subsets() -> impl Iterator<Item = Vec<Key>> {
    let subset = |bits: u32| {
        Key::ALL
            .iter()
            .copied()
            .filter(move |&key| bits >> key as u32 & 1 == 1)
    };
    (0..1 << Key::ALL.len()).map(move |bits| subset(bits).collect())
}

fn tensor_on(device: Device) -> Tensor {
    Tensor::allocate(Layout::contiguous(&[2]).unwrap(), DType::F32, device).unwrap()
}

/// A dispatcher with one operator, whose kernels write down that they ran.
struct Bench {
    dispatcher: Dispatcher,
    operator: Arc<Operator>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Bench {
    fn new(kernels: &[Key], fallbacks: &[Key]) -> Self {
        let dispatcher = Dispatcher::default();
        let operator = dispatcher.define("test::op(Tensor x) -> ()").unwrap();
        let bench = Self {
            dispatcher,
            operator,
            log: Arc::default(),
        };
        for &key in kernels {
            bench
                .operator
                .register(key, bench.kernel("kernel"))
                .unwrap();
        }
        for &key in fallbacks {
            bench
                .dispatcher
                .register_fallback(key, bench.kernel("fallback"))
                .unwrap();
        }
        bench
    }

    /// A backend's kernel ends the call, and any other passes it on.
    fn kernel(&self, kind: &'static str) -> impl Fn(&Call) -> Result<Outputs> + use<> {
        let log = self.log.clone();
        move |call| {
            let mut log = log.lock().unwrap();
            log.push(format!("{:?} {kind}", call.key));
            minitorch::ensure!(
                log.len() < 20,
                Runtime,
                "the call goes round in circles: {log:?}"
            );
            drop(log);
            if call.key.is_backend() {
                Ok(Outputs::new())
            } else {
                call.redispatch()
            }
        }
    }

    fn run(&self, device: Device) -> Result<String> {
        self.operator.call(&[Value::Tensor(&tensor_on(device))])?;
        Ok(std::mem::take(&mut *self.log.lock().unwrap()).join(", "))
    }
}

mod highest {
    use super::*;

    #[test]
    fn is_the_key_of_the_highest_bit() {
        for keys in all_subsets() {
            case!("{keys:?}")
                .advice("Bit 0 is `Key::ALL[0]`. Which bit is the highest that is set?")
                .equal(keys.last().copied(), set(&keys).highest());
        }
    }
}

mod below {
    use super::*;

    #[test]
    fn drops_the_key_and_all_above_it() {
        for keys in all_subsets() {
            for &key in Key::ALL {
                let lower: Vec<_> = keys.iter().copied().filter(|&other| other < key).collect();
                case!("{keys:?} below {key:?}")
                    .advice("Which number has a 1 in every place under the key's bit?")
                    .equal(set(&lower), set(&keys).below(key));
            }
        }
    }
}

mod call_keys {
    use super::*;

    const NONE: LocalKeys = LocalKeys {
        included: KeySet::EMPTY,
        excluded: KeySet::EMPTY,
    };

    #[test]
    fn come_from_the_tensors_or_else_from_the_device() {
        let both = [tensor_on(Device::Cpu), tensor_on(Device::Meta)];
        let [cpu, meta] = both.each_ref().map(Value::Tensor);
        let cuda = Value::Device(Device::Cuda(1));
        for (what, args, expected) in [
            ("a CPU tensor", &[cpu][..], &[Cpu, Autograd][..]),
            (
                "a number and a meta tensor",
                &[Value::Int(3), meta],
                &[Meta, Autograd],
            ),
            (
                "a CPU and a meta tensor",
                &[cpu, meta],
                &[Cpu, Meta, Autograd],
            ),
            (
                "a list of a CPU and a meta tensor",
                &[Value::Tensors(&both)],
                &[Cpu, Meta, Autograd],
            ),
            ("sizes alone", &[Value::Ints(&[2, 3]), Value::None], &[Cpu]),
            (
                "sizes and device=cuda:1",
                &[Value::Ints(&[2, 3]), cuda],
                &[Cuda],
            ),
            (
                "a CPU tensor and device=cuda:1",
                &[cpu, cuda],
                &[Cpu, Autograd],
            ),
        ] {
            case!("{what}").equal(set(expected), call_keys(args, NONE));
        }
    }

    #[test]
    fn include_first_and_exclude_last() {
        let cpu = tensor_on(Device::Cpu);
        for (included, excluded, expected) in [
            (&[Tracer][..], &[][..], &[Cpu, Autograd, Tracer][..]),
            (&[], &[Autograd], &[Cpu]),
            (&[Tracer], &[Tracer], &[Cpu, Autograd]),
        ] {
            let local = LocalKeys {
                included: set(included),
                excluded: set(excluded),
            };
            case!("a CPU tensor and {local:?}")
                .equal(set(expected), call_keys(&[(&cpu).into()], local));
        }
        case!("no tensor, with Tracer included")
            .advice("Settle the backend before you add the thread's keys.")
            .equal(
                set(&[Cpu, Tracer]),
                call_keys(
                    &[],
                    LocalKeys {
                        included: Tracer.into(),
                        ..NONE
                    },
                ),
            );
    }
}

mod register {
    use super::*;

    fn idle() -> Kernel {
        Arc::new(|_| Ok(Outputs::new()))
    }

    fn filled(table: &Table) -> Vec<Key> {
        Key::ALL
            .iter()
            .copied()
            .filter(|&key| table.get(key).is_some())
            .collect()
    }

    #[test]
    fn fills_the_slot_of_each_key() {
        for keys in all_subsets() {
            let (case, table) = (case!("the slots filled for {keys:?}"), Table::default());
            case.ok(table.register(set(&keys), idle()));
            case.equal(keys, filled(&table));
        }
    }

    #[test]
    fn a_clash_changes_nothing() {
        let case = case!("Cuda, then Cpu, Cuda and Meta at once")
            .advice("Look at all the slots before you fill any.");
        let table = Table::default();
        case.ok(table.register(Cuda.into(), idle()));
        case.refused(table.register(KeySet::BACKENDS, idle()), &["Cuda"]);
        case.equal(vec![Cuda], filled(&table));
    }
}

mod lookup {
    use super::*;

    #[test]
    fn finds_the_highest_key_with_a_kernel_or_a_fallback() {
        let keys = set(&[Cpu, Autograd, Tracer]);
        for (kernels, fallbacks, expected) in [
            (&[Cpu][..], &[][..], Cpu),
            (&[Cpu, Autograd], &[], Autograd),
            (&[Cpu, Meta], &[], Cpu),
            (&[Cpu], &[Autograd], Autograd),
            (&[Cpu, Autograd], &[Tracer], Tracer),
            (&[], &[Cpu], Cpu),
        ] {
            let case = case!("{keys:?} with kernels at {kernels:?} and fallbacks at {fallbacks:?}");
            case.equal(
                expected,
                case.ok(Bench::new(kernels, fallbacks).operator.lookup(keys))
                    .0,
            );
        }
    }

    #[test]
    fn prefers_the_operator_s_own_kernel() {
        let case = case!("a kernel and a fallback, both at Cpu");
        case.equal(
            "Cpu kernel",
            &case.ok(Bench::new(&[Cpu], &[Cpu]).run(Device::Cpu)),
        );
    }

    #[test]
    fn does_not_fall_from_one_backend_to_another() {
        let operator = Bench::new(&[Cpu], &[]).operator;
        for (keys, words) in [
            (&[Cpu, Meta][..], "no Meta kernel"),
            (&[Autograd], "no key"),
            (&[], "no key"),
        ] {
            let case = case!("{keys:?} with a kernel at Cpu alone");
            let error = case.refused(operator.lookup(set(keys)).map(|(key, _)| key), &[words]);
            case.equal(ErrorKind::NotImplemented, error.kind());
        }
    }
}

mod redispatch {
    use super::*;

    #[test]
    fn goes_down_through_the_keys_once() {
        for (kernels, fallbacks, expected) in [
            (&[Cpu, Autograd][..], &[][..], "Autograd kernel, Cpu kernel"),
            (
                &[Cpu, Autograd],
                &[Tracer],
                "Tracer fallback, Autograd kernel, Cpu kernel",
            ),
            (&[Cpu], &[Tracer], "Tracer fallback, Cpu kernel"),
        ] {
            let case = case!("kernels at {kernels:?}, fallbacks at {fallbacks:?}, Tracer included")
                .advice("Take out this kernel's key and all above it, not just the highest.");
            let bench = Bench::new(kernels, fallbacks);
            case.equal(
                expected,
                &case.ok(including(Tracer, || bench.run(Device::Cpu))),
            );
        }
    }
}

mod trace {
    use super::*;

    #[test]
    fn shows_calls_inside_the_calls_that_made_them() -> Result<()> {
        let x = Tensor::empty_with([2, 3], None, Device::Meta, None)?;
        let (result, calls) = trace(|| x.t()?.unsqueeze(0));
        let case = case!("x.t().unsqueeze(0) on Meta")
            .advice("Push the entry before you redispatch, and raise DEPTH meanwhile.");
        case.equal(&[1, 3, 2][..], case.ok(result).sizes());
        let expected = "aten::t [Meta]\n  aten::transpose.int [Meta]\naten::unsqueeze [Meta]\n";
        case.equal(expected, &calls.to_string());
        Ok(())
    }

    #[test]
    fn names_the_highest_backend() {
        let bench = Bench::new(&[Meta], &[]);
        bench
            .dispatcher
            .register_fallback(Tracer, trace_call)
            .unwrap();
        let both = [tensor_on(Device::Meta), tensor_on(Device::Cpu)];
        let (_, calls) = trace(|| bench.operator.call(&[Value::Tensors(&both)]));
        case!("a call with a meta and a CPU tensor").equal("test::op [Meta]\n", &calls.to_string());
    }

    #[test]
    fn a_failed_call_leaves_the_depth_as_it_was() {
        let x = tensor_on(Device::Cpu);
        let (_, calls) = trace(|| (x.unsqueeze(9).is_err(), x.detach()));
        case!("the depths of a failing call and the next")
            .advice("A `?` leaves early. Chapter 1 had a tool for that.")
            .equal(vec![0, 0], calls.0.iter().map(|call| call.depth).collect());
    }
}

mod together {
    use super::*;

    #[test]
    fn views_are_operators_now() -> Result<()> {
        let x = Tensor::arange(0, 24)?.view([2, -1, 4])?;
        let corner = x.permute([2, 0, 1])?.select(2, -1)?.narrow(0, 1, 2)?;
        case!("arange(24).view(2, -1, 4).permute(2, 0, 1)[1:3, :, -1]")
            .equal(vec![9_i64, 21, 10, 22], corner.to_vec()?);
        case!("a view that takes a copy")
            .refused(corner.view([4]), &["view: ", "[2, 2]", "reshape"]);
        Ok(())
    }

    #[test]
    fn an_operator_of_your_own_joins_the_others() -> Result<()> {
        let first = minitorch::dispatcher().define("mine::first(Tensor x) -> Tensor")?;
        first.register(KeySet::COMPOSITE, |call| {
            Ok([call.arg::<&Tensor>(0)?.select(0, 0)?]
                .into_iter()
                .collect())
        })?;
        let x = Tensor::arange(7, 9)?;
        let (outputs, calls) = trace(|| first.call(&[Value::Tensor(&x)]));
        case!("mine::first").equal(7_i64, outputs?[0].item()?);
        case!("its trace").equal(
            "mine::first [Cpu]\n  aten::select.int [Cpu]\n",
            &calls.to_string(),
        );
        Ok(())
    }

    #[test]
    fn a_back_end_s_own_kernel_beats_a_composite_one() -> Result<()> {
        let pick = minitorch::dispatcher().define("mine::pick(Tensor x) -> Tensor")?;
        let element = |call: &Call, index: i64| -> Result<Outputs> {
            let picked = call.arg::<&Tensor>(0)?.select(0, index)?;
            Ok([picked].into_iter().collect())
        };
        pick.register_composite(KeySet::COMPOSITE, move |call| element(call, 0))?;
        let run = |end: i64| -> Result<i64> {
            pick.call(&[Value::Tensor(&Tensor::arange(7, end)?)])?[0].item()
        };
        case!("the composite kernel alone").equal(7, run(10)?);

        pick.register(Cpu, move |call| {
            if call.arg::<&Tensor>(0)?.numel() < 3 {
                return call.composite();
            }
            element(call, 2)
        })?;
        case!("a call that the CPU's kernel takes").equal(9, run(10)?);
        case!("a call that it passes on").equal(7, run(9)?);
        let on_meta = Tensor::empty_with([1], None, Device::Meta, None)?;
        case!("a call on Meta").ok(pick.call(&[Value::Tensor(&on_meta)]));
        case!("a second kernel for the CPU")
            .refused(pick.register(Cpu, |call| call.composite()), &["already"]);
        Ok(())
    }
}
