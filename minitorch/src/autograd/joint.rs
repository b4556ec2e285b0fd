//! One derivative for several results, as a Python `autograd.Function` has.
//!
//! A node stands for one tensor. So each result gets a *port*: a node that notes its gradient, and
//! sends a mere token on to the *hub*. The engine runs the hub once every port in the pass has.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::saved::SavedTensor;
use super::{Node, is_grad_enabled};
use crate::{Device, Result, ScopeGuard, Tensor, ensure};

thread_local! {
    /// The gradients that ports have noted in this thread's pass, by hub and result.
    static ARRIVALS: RefCell<BTreeMap<(*const Node, usize), Tensor>> =
        const { RefCell::new(BTreeMap::new()) };
}

/// Gives a pass arrivals of its own until the guard is dropped: it may fail, or run inside another.
pub(super) fn set_arrivals_aside() -> impl Sized {
    let outer = ARRIVALS.take();
    ScopeGuard::new(move || drop(ARRIVALS.replace(outer)))
}

/// Returns `results`, which were computed from `inputs` unrecorded, with one derivative for them all.
///
/// `backward` takes the gradient of each result, if it has one, and the `saved` tensors. It returns
/// a gradient for every input; `None` stands for zeros. A result that views an input is copied.
pub fn record_jointly(
    name: &str,
    inputs: &[Tensor],
    results: &[Tensor],
    saved: &[Tensor],
    backward: impl Fn(Vec<Option<Tensor>>, Vec<Tensor>) -> Result<Vec<Option<Tensor>>>
    + Send
    + Sync
    + 'static,
) -> Result<Vec<Tensor>> {
    let next: Vec<_> = inputs.iter().filter_map(Tensor::gradient_node).collect();
    if next.is_empty() || !is_grad_enabled() {
        return results.iter().map(Tensor::without_history).collect();
    }
    let token = Tensor::empty_with((), None, Device::Meta, None)?;
    let has_edge: Vec<bool> = inputs.iter().map(Tensor::requires_grad).collect();
    let is_input = |x: &Tensor| inputs.iter().any(|input| input.is(x));
    let as_result = |x| {
        results
            .iter()
            .position(|result| result.is(x) && !is_input(x))
    };
    let saved_results: Vec<_> = saved.iter().map(as_result).collect();
    let saved = saved
        .iter()
        .map(|tensor| Ok(SavedTensor::new(tensor, &token)?.sealed()));
    let (saved, count) = (saved.collect::<Result<Vec<_>>>()?, results.len());

    let hub = Node::operator(name.to_owned(), &token, next, move |hub, _, _| {
        let mut saved = SavedTensor::unpack_all(&saved, hub)?;
        for (tensor, place) in saved.iter_mut().zip(&saved_results) {
            if let Some(place) = place.filter(|_| is_grad_enabled()) {
                *tensor = with_port(tensor, hub, place)?;
            }
        }
        let take = |place| ARRIVALS.with_borrow_mut(|all| all.remove(&(Arc::as_ptr(hub), place)));
        let gradients = backward((0..count).map(take).collect(), saved)?;
        ensure!(
            gradients.len() == has_edge.len(),
            Runtime,
            "{} returned {} gradients.\nExpected {}: one for each input.",
            hub.name(),
            gradients.len(),
            has_edge.len()
        );
        let mut has_edge = has_edge.iter();
        Ok(gradients
            .into_iter()
            .filter(|_| has_edge.next() == Some(&true))
            .collect())
    });
    let attach = |(place, result): (usize, &Tensor)| {
        // A write to the result would otherwise change that input, unrecorded.
        if inputs
            .iter()
            .any(|input| input.storage().is(result.storage()))
        {
            return with_port(&result.without_history()?.deep_clone()?, &hub, place);
        }
        with_port(result, &hub, place)
    };
    results.iter().enumerate().map(attach).collect()
}

/// Returns a view of result number `place`, whose gradient goes to `hub`.
fn with_port(result: &Tensor, hub: &Arc<Node>, place: usize) -> Result<Tensor> {
    let note = move |port: &Arc<Node>, gradient: &Tensor, _: &[bool]| {
        let key = (Arc::as_ptr(&port.next()[0]), place);
        // In a pass through a recorded pass, a saved result has a second port.
        let total = match ARRIVALS.with_borrow_mut(|all| all.remove(&key)) {
            Some(earlier) => earlier.add(gradient)?,
            None => gradient.clone(),
        };
        ARRIVALS.with_borrow_mut(|all| all.insert(key, total));
        Ok(vec![None])
    };
    result.with_history(Node::operator(
        hub.name().to_owned(),
        result,
        vec![hub.clone()],
        note,
    ))
}
