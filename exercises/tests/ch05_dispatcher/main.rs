//! Chapter 5: keys, kernels and fallbacks.

mod below;
mod call;
mod call_keys;
mod composite;
mod define;
mod dispatch;
mod excluding;
mod flatten;
mod highest;
mod including;
mod lookup;
mod own_composite;
mod own_kernels;
mod own_mode;
mod redispatch;
mod register;
mod together;
mod trace;
mod unbox;
mod view_kernels;

#[path = "../../../minitorch/examples/nan_hunt/mode.rs"]
mod mode;
#[path = "../../../minitorch/examples/nan_hunt/operators.rs"]
mod operators;
#[path = "../../../minitorch/examples/nan_hunt/reductions.rs"]
mod reductions;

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

fn local(included: &[Key], excluded: &[Key]) -> LocalKeys {
    LocalKeys {
        included: set(included),
        excluded: set(excluded),
    }
}

/// An operator whose only kernel, at `key`, writes down the key and the keys of each call.
struct Probe {
    operator: Arc<Operator>,
    seen: Arc<Mutex<Vec<(Key, KeySet)>>>,
}

impl Probe {
    fn new(key: Key) -> Self {
        let schema = "test::probe.mine(Tensor x) -> Tensor";
        let probe = Self {
            operator: Dispatcher::default().define(schema).unwrap(),
            seen: Arc::default(),
        };
        let seen = probe.seen.clone();
        let kernel = move |call: &Call| {
            seen.lock().unwrap().push((call.key, call.keys));
            Ok(call.tensors().cloned().collect())
        };
        probe.operator.register(key, kernel).unwrap();
        probe
    }

    fn take(&self) -> Vec<(Key, KeySet)> {
        std::mem::take(&mut *self.seen.lock().unwrap())
    }
}
