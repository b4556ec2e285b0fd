//! Your FLOP counter. `interface.rs` says what it must do. The types and the structure are yours.

// exercise: allocator/flop-counter
use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::sync::Once;

use minitorch::dispatch::{Call, Key, Outputs, Value, including};
use minitorch::{Result, ScopeGuard, Tensor, dispatcher};

use super::interface::{Body, Cost, Estimate, FlopCounter, Formula, Machine};

/// Returns a counter that has counted nothing.
pub fn new_counter() -> Box<dyn FlopCounter> {
    // A key takes one fallback for the life of the process, so all the counters share it.
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let registered = dispatcher().register_fallback(Key::UserMode, count_call);
        registered.expect("no other mode has taken the key");
    });
    let mut state = State::default();
    for &(operator, formula) in FORMULAS {
        state.formulas.insert(operator.to_owned(), formula);
    }
    Box::new(Counter(Rc::new(RefCell::new(state))))
}

/// A handle to one counter. No borrow of its state lasts while an operator or a formula runs.
#[derive(Clone)]
struct Counter(Rc<RefCell<State>>);

#[derive(Default)]
struct State {
    formulas: HashMap<String, Formula>,
    /// The names of the open sections, outermost first.
    open: Vec<String>,
    /// For each path, the calls that were counted there.
    calls: BTreeMap<String, Vec<Cost>>,
    /// Whether an operator with a formula is running.
    is_inside_call: bool,
}

thread_local! {
    /// The counters that are counting on this thread, each once.
    static ACTIVE: RefCell<Vec<Counter>> = const { RefCell::new(Vec::new()) };
}

/// The fallback for `Key::UserMode`.
fn count_call(call: &Call) -> Result<Outputs> {
    let operator = call.operator.schema().name();
    let mut claims = Vec::new();
    for counter in ACTIVE.with_borrow(Vec::clone) {
        if let Some(formula) = counter.claim(operator) {
            claims.push((counter, formula));
        }
    }
    let _release = ScopeGuard::new(|| {
        for (counter, _) in &claims {
            counter.0.borrow_mut().is_inside_call = false;
        }
    });
    let outputs = call.redispatch()?;
    for (counter, formula) in &claims {
        let cost = Cost {
            operator: operator.to_owned(),
            flops: formula(call.args, &outputs),
            bytes: bytes_moved(call, &outputs),
        };
        counter.0.borrow_mut().add(&cost);
    }
    Ok(outputs)
}

fn bytes_moved(call: &Call, outputs: &[Tensor]) -> u64 {
    let mut inputs: Vec<&Tensor> = Vec::new();
    for x in call.tensors() {
        let is_same =
            |seen: &&Tensor| seen.storage().is(x.storage()) && seen.layout() == x.layout();
        if !inputs.iter().any(is_same) {
            inputs.push(x);
        }
    }
    inputs.into_iter().chain(outputs).map(distinct_bytes).sum()
}

/// Returns the bytes of `x`, without the repeats that `expand` makes.
fn distinct_bytes(x: &Tensor) -> u64 {
    let mut bytes = x.dtype().size() as u64;
    for (&size, &stride) in x.sizes().iter().zip(x.strides()) {
        let distinct = if stride == 0 { size.min(1) } else { size };
        bytes *= distinct as u64;
    }
    bytes
}

impl Counter {
    /// Returns the formula if this counter is to count the call. It then ignores the calls inside.
    fn claim(&self, operator: &str) -> Option<Formula> {
        let mut state = self.0.borrow_mut();
        if state.is_inside_call {
            return None;
        }
        let formula = *state.formulas.get(operator)?;
        state.is_inside_call = true;
        Some(formula)
    }

    fn is_active(&self) -> bool {
        ACTIVE.with_borrow(|active| active.iter().any(|other| Rc::ptr_eq(&other.0, &self.0)))
    }
}

impl State {
    /// Adds to the total, whose path is empty, and to every open section.
    fn add(&mut self, cost: &Cost) {
        for depth in 0..=self.open.len() {
            let path = self.open[..depth].join(".");
            self.calls.entry(path).or_default().push(cost.clone());
        }
    }
}

impl FlopCounter for Counter {
    fn count(&self, body: Body) -> Result<()> {
        if self.is_active() {
            return body();
        }
        ACTIVE.with_borrow_mut(|active| active.push(self.clone()));
        let _stop = ScopeGuard::new(|| _ = ACTIVE.with_borrow_mut(Vec::pop));
        including(Key::UserMode, body)
    }

    fn section(&self, name: &str, body: Body) -> Result<()> {
        self.0.borrow_mut().open.push(name.to_owned());
        let _close = ScopeGuard::new(|| _ = self.0.borrow_mut().open.pop());
        body()
    }

    fn set_formula(&self, operator: &str, formula: Formula) {
        let mut state = self.0.borrow_mut();
        state.formulas.insert(operator.to_owned(), formula);
    }

    fn by_operator(&self, path: &str) -> BTreeMap<String, u64> {
        let mut totals = BTreeMap::new();
        for cost in self.calls(path) {
            *totals.entry(cost.operator).or_default() += cost.flops;
        }
        totals
    }

    fn calls(&self, path: &str) -> Vec<Cost> {
        let state = self.0.borrow();
        state.calls.get(path).cloned().unwrap_or_default()
    }

    fn estimate(&self, path: &str, machine: Machine) -> Estimate {
        let mut estimate = Estimate::default();
        for cost in self.calls(path) {
            let computing = cost.flops as f64 / machine.flops_per_second;
            let moving = cost.bytes as f64 / machine.bytes_per_second;
            if computing >= moving {
                estimate.compute_bound += computing;
            } else {
                estimate.memory_bound += moving;
            }
        }
        estimate
    }

    fn table(&self) -> String {
        let everything = self.by_operator("");
        let mut rows = section_rows("total", &everything);
        for path in self.0.borrow().calls.keys() {
            if !path.is_empty() {
                rows.extend(section_rows(path, &self.by_operator(path)));
            }
        }
        format_rows(&rows, everything.values().sum())
    }
}

/// One line of the table.
struct Row {
    name: String,
    flops: u64,
}

/// Returns the row of a section, and then those of its operators.
fn section_rows(name: &str, operators: &BTreeMap<String, u64>) -> Vec<Row> {
    let mut rows = vec![Row {
        name: name.to_owned(),
        flops: operators.values().sum(),
    }];
    for (operator, &flops) in operators {
        let name = format!("  {operator}");
        rows.push(Row { name, flops });
    }
    // The sort is stable, so equal counts keep the map's alphabetical order.
    rows[1..].sort_by_key(|row| Reverse(row.flops));
    rows
}

fn format_rows(rows: &[Row], total: u64) -> String {
    let name_width = rows.iter().map(|row| row.name.len()).max().unwrap_or(0);
    let number_width = total.to_string().len();
    let mut text = String::new();
    for Row { name, flops } in rows {
        let percent = 100.0 * *flops as f64 / total.max(1) as f64;
        text += &format!("{name:name_width$}  {flops:number_width$}  {percent:5.1}%\n");
    }
    text
}

const FORMULAS: &[(&str, Formula)] = &[
    ("aten::mm", product),
    ("aten::bmm", product),
    ("aten::addmm", product_with_bias),
    ("aten::conv2d", convolution),
    ("aten::scaled_dot_product_attention", attention),
];

/// Each element of the result is a dot product along the last dimension of the first factor.
fn product(args: &[Value], outputs: &[Tensor]) -> u64 {
    let inner = size_from_end(tensor(args, 0), 1);
    2 * inner * elements(outputs[0].sizes())
}

fn product_with_bias(args: &[Value], outputs: &[Tensor]) -> u64 {
    product(&args[1..], outputs)
}

/// Each element of the result is a dot product with one filter. The result's sizes already allow for
/// the stride and the padding, and the filter's for the groups.
fn convolution(args: &[Value], outputs: &[Tensor]) -> u64 {
    let filter = elements(&tensor(args, 1).sizes()[1..]);
    2 * filter * elements(outputs[0].sizes())
}

/// Each query is multiplied by every key, and its attention weights by every value.
fn attention(args: &[Value], outputs: &[Tensor]) -> u64 {
    let key = tensor(args, 1);
    let result = &outputs[0];
    let queries = elements(&result.sizes()[..result.dim() - 1]);
    let keys = size_from_end(key, 2);
    let widths = size_from_end(key, 1) + size_from_end(result, 1);
    2 * queries * keys * widths
}

fn tensor<'a>(args: &[Value<'a>], position: usize) -> &'a Tensor {
    &args[position].tensors()[0]
}

fn size_from_end(x: &Tensor, back: usize) -> u64 {
    x.sizes()[x.dim() - back] as u64
}

fn elements(sizes: &[usize]) -> u64 {
    sizes.iter().map(|&size| size as u64).product()
}
// end exercise
