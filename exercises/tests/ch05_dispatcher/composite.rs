use super::*;

/// Returns which kernel serves `keys`, at which key, and what the thread excludes meanwhile. The
/// operator has a composite kernel, and one of its own for the CPU.
fn served(keys: &[Key]) -> Result<Vec<(&'static str, Key, KeySet)>> {
    let log = Arc::new(Mutex::new(Vec::new()));
    let kernel = |name: &'static str| {
        let log = log.clone();
        move |call: &Call| {
            log.lock()
                .unwrap()
                .push((name, call.key, local_keys().excluded));
            Ok(Outputs::new())
        }
    };
    let operator = Dispatcher::default().define("test::op() -> ()")?;
    operator.register_composite(KeySet::COMPOSITE, kernel("composite"))?;
    operator.register(Cpu, kernel("own"))?;
    operator.dispatch(set(keys), &[])?;
    Ok(log.lock().unwrap().clone())
}

#[test]
fn runs_where_the_backend_has_no_kernel_of_its_own() {
    for keys in [&[Meta][..], &[Meta, Autograd], &[Cpu, Meta]] {
        let case = case!("{keys:?}: which kernel runs, its key, and the excluded keys");
        let expected = ("composite", keys[keys.len() - 1], KeySet::EMPTY);
        case.equal(vec![expected], case.ok(served(keys)));
    }
}

#[test]
fn makes_way_for_a_backend_s_own_kernel() {
    let case = case!("[Cpu, Autograd]: which kernel runs, its key, and the excluded keys");
    let got = case.ok(served(&[Cpu, Autograd]));
    let advice = if got == [("own", Cpu, KeySet::EMPTY)] {
        "The right kernel ran, but the thread must exclude Autograd meanwhile."
    } else {
        ""
    };
    case.advice(advice)
        .equal(vec![("own", Cpu, set(&[Autograd]))], got);
}

#[test]
fn takes_a_call_that_the_backend_s_kernel_hands_back() -> Result<()> {
    let operator = Dispatcher::default().define("test::op() -> ()")?;
    operator.register_composite(KeySet::COMPOSITE, |_| Ok(Outputs::new()))?;
    operator.register(Cpu, |call| call.composite())?;
    case!("a kernel at Cpu that calls `call.composite()`")
        .advice("Only a call at the key Autograd is redispatched.")
        .ok(operator.dispatch(Cpu.into(), &[]));
    Ok(())
}
