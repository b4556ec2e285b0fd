//! A graph, made ready to run: fused kernels and ordinary calls, in order.

use minitorch_kernels::cuda::FusedKernel;
use smallvec::SmallVec;

use super::argument::with_tensors;
use super::launch::launch;
use super::{Boundary, Graph, Node, Spec, ValueId};
use crate::dispatch::Outputs;
use crate::{Error, ErrorKind, Result, Tensor, ensure};

/// What a compiled function runs for one kind of input. It prints as its stages.
pub struct Plan {
    pub(super) graph: Graph,
    pub(super) stages: Vec<Stage>,
}

/// One fused kernel, or one ordinary call.
pub(super) struct Stage {
    /// The group: indices into the graph's nodes. Without a kernel, there is just one.
    pub nodes: Vec<usize>,
    pub boundary: Boundary,
    pub kernel: Option<FusedKernel>,
    /// The values that no later stage needs. Their memory can serve the next one.
    last_uses: Vec<ValueId>,
}

/// The bytes that a plan's elementwise operators read and write, if each tensor is moved once by
/// each kernel that uses it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// With a kernel for each operator.
    pub unfused: usize,
    /// With the plan's kernels.
    pub fused: usize,
}

impl Plan {
    /// Compiles a graph: lowers it, removes its dead code, and makes a `Stage` of each of its
    /// [groups](Graph::groups), with that group's boundary and [last uses](Graph::last_uses).
    ///
    /// A stage of several nodes has a kernel, which [`FusedKernel::new`] makes from the group's
    /// [program](Graph::program). A node alone has none, and runs as an ordinary call, with one
    /// exception. An elementwise node whose schema is mutating has been functionalized. Its operator
    /// would still write in place, so it needs a kernel even when it is alone.
    pub fn new(mut graph: Graph) -> Result<Self> {
        // exercise: fusion/plan
        graph.lower();
        graph.remove_dead_code();
        let groups = graph.groups();
        let last_uses = graph.last_uses(&groups);
        let mut stages = Vec::new();
        for (nodes, last_uses) in groups.into_iter().zip(last_uses) {
            let boundary = graph.boundary(&nodes);
            let first = &graph.nodes[nodes[0]];
            let is_functionalized = first.is_elementwise() && first.operator.schema().is_mutating();
            let kernel = if nodes.len() > 1 || is_functionalized {
                Some(FusedKernel::new(graph.program(&nodes, &boundary)?)?)
            } else {
                None
            };
            stages.push(Stage {
                nodes,
                boundary,
                kernel,
                last_uses,
            });
        }
        Ok(Self { graph, stages })
        // end exercise
    }

    /// Returns the graph, lowered and without its dead code.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// Returns the fused kernels, in the order of running. Each can show its program and its CUDA
    /// source, whichever device the plan is for.
    pub fn kernels(&self) -> impl Iterator<Item = &FusedKernel> {
        self.stages.iter().filter_map(|stage| stage.kernel.as_ref())
    }

    /// Counts the bytes that fusing saves.
    pub fn traffic(&self) -> Traffic {
        let graph = &self.graph;
        let moved = |boundary: &Boundary| -> usize {
            let values = boundary.loads.iter().chain(&boundary.stores);
            values.map(|&value| graph.values[value].nbytes()).sum()
        };
        let mut traffic = Traffic::default();
        for stage in &self.stages {
            if !graph.nodes[stage.nodes[0]].is_elementwise() {
                continue;
            }
            traffic.fused += moved(&stage.boundary);
            for &index in &stage.nodes {
                traffic.unfused += moved(&graph.boundary(&[index]));
            }
        }
        traffic
    }

    /// Runs the plan on inputs with the sizes, strides, dtypes and devices that were traced.
    ///
    /// It checks only the inputs. [`compile`](super::compile) also checks what else the trace assumed,
    /// such as the grad mode.
    pub fn call(&self, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        let traced = &self.graph.values[..self.graph.input_count];
        let fits = |(spec, x): (&Spec, &&Tensor)| {
            spec.locates(x) && spec.math_bits == x.math_bits() && !x.would_be_recorded()
        };
        let described = |x: &&Tensor| Spec::of(x).to_string();
        ensure!(
            inputs.len() == traced.len() && traced.iter().zip(inputs).all(fits),
            Value,
            "the plan cannot run on {:?}.\n\
             Expected {:?}, needing no gradient. `compile` traces again for other inputs.",
            inputs.iter().map(described).collect::<Vec<_>>(),
            traced.iter().map(Spec::to_string).collect::<Vec<_>>()
        );
        self.run(inputs)
    }

    /// Runs the stages in order, on inputs that have been checked, and returns the graph's outputs.
    ///
    /// Keep an `Option<Tensor>` for each value of the graph. At first only the inputs and the
    /// [captured](Graph::captured) tensors are there. For a stage with a kernel, `self.launch` returns
    /// a tensor for each of the boundary's stores. For any other, `self.call_node` returns one for
    /// each result of its node. After each stage, drop the tensors of its `last_uses`. `fetch` reads
    /// one tensor from the list.
    pub(super) fn run(&self, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        // exercise: fusion/run
        let graph = &self.graph;
        let mut tensors: Vec<_> = inputs.iter().map(|&input| Some(input.clone())).collect();
        tensors.resize(graph.values.len(), None);
        for (value, tensor) in &graph.captured {
            tensors[*value] = Some(tensor.clone());
        }
        for stage in &self.stages {
            let node = &graph.nodes[stage.nodes[0]];
            let boundary = &stage.boundary;
            let (values, results) = match &stage.kernel {
                Some(kernel) => (&boundary.stores, self.launch(kernel, boundary, &tensors)?),
                None => (&node.results, self.call_node(node, &tensors)?),
            };
            for (&value, result) in values.iter().zip(results) {
                tensors[value] = Some(result);
            }
            for &value in &stage.last_uses {
                tensors[value] = None;
            }
        }
        let outputs = graph.outputs.iter().map(|&value| fetch(&tensors, value));
        outputs.collect()
        // end exercise
    }

    /// Allocates a tensor for each store, and runs the kernel that fills them.
    fn launch(
        &self,
        kernel: &FusedKernel,
        boundary: &Boundary,
        tensors: &[Option<Tensor>],
    ) -> Result<Outputs> {
        let mut inputs = SmallVec::<[_; 4]>::new();
        for &value in &boundary.loads {
            inputs.push(fetch(tensors, value)?);
        }
        let mut outputs = Outputs::new();
        for &value in &boundary.stores {
            let spec = &self.graph.values[value];
            outputs.push(Tensor::allocate(
                spec.layout.clone(),
                spec.dtype,
                spec.device,
            )?);
        }
        launch(kernel, &inputs, &outputs)?;
        Ok(outputs)
    }

    /// Calls a node's operator, as the function did.
    fn call_node(&self, node: &Node, tensors: &[Option<Tensor>]) -> Result<Outputs> {
        let tensor = |value| fetch(tensors, value);
        let outputs = with_tensors(&node.arguments, tensor, |args| {
            node.mode.apply(|| node.operator.call(args))
        })?;
        // Later kernels have the traced strides written into them.
        let traced = || node.results.iter().map(|&value| &self.graph.values[value]);
        let described = |x: &Tensor| Spec::of(x).to_string();
        ensure!(
            outputs.len() == traced().len()
                && traced().zip(&outputs).all(|(spec, x)| spec.locates(x)),
            Runtime,
            "compile: {} returned {:?}, but for fake tensors {:?}.\n\
             Its Meta kernel must give the same sizes, strides and dtypes: see `opcheck`.",
            node.name(),
            outputs.iter().map(described).collect::<Vec<_>>(),
            traced().map(Spec::to_string).collect::<Vec<_>>()
        );
        Ok(outputs)
    }
}

/// Returns the tensor of a value, which must be in the list.
fn fetch(tensors: &[Option<Tensor>], value: ValueId) -> Result<Tensor> {
    tensors[value].clone().ok_or_else(|| {
        let message = format!(
            "compile: %{value} is needed, but is not in memory.\n\
             Check `Plan::run`, and then `remove_dead_code`, `levels`, `boundary` and `last_uses`."
        );
        Error::new(ErrorKind::Runtime, message)
    })
}
