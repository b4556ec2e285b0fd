//! A graph, made ready to run: fused kernels and ordinary calls, in order.

use minitorch_kernels::cuda::FusedKernel;
use smallvec::SmallVec;

use super::argument::with_tensors;
use super::launch::launch;
use super::program::program;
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
    /// Lowers the graph, removes its dead code, and fuses what it can.
    pub fn new(mut graph: Graph) -> Result<Self> {
        graph.lower();
        graph.remove_dead_code();
        let mut stages = Vec::new();
        for nodes in graph.groups() {
            stages.push(Stage::new(&graph, nodes)?);
        }
        mark_last_uses(&graph, &mut stages);
        Ok(Self { graph, stages })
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

    /// Runs the stages on inputs that the guards have admitted.
    pub(super) fn run(&self, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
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
                None => (&node.results, self.call(node, &tensors)?),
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
    }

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

    fn call(&self, node: &Node, tensors: &[Option<Tensor>]) -> Result<Outputs> {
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

impl Stage {
    fn new(graph: &Graph, nodes: Vec<usize>) -> Result<Self> {
        let boundary = graph.boundary(&nodes);
        let first = &graph.nodes[nodes[0]];
        // An operator alone runs its own kernel, unless lowering has removed its write in place.
        let is_functionalized = first.is_elementwise() && first.operator.schema().is_mutating();
        let kernel = if nodes.len() > 1 || is_functionalized {
            Some(FusedKernel::new(program(graph, &nodes, &boundary)?)?)
        } else {
            None
        };
        Ok(Self {
            nodes,
            boundary,
            kernel,
            last_uses: Vec::new(),
        })
    }
}

/// Going backwards, the first stage that uses a value is the last to need it. This is liveness
/// analysis.
fn mark_last_uses(graph: &Graph, stages: &mut [Stage]) {
    let mut is_live = vec![false; graph.values.len()];
    for &value in &graph.outputs {
        is_live[value] = true;
    }
    for stage in stages.iter_mut().rev() {
        let results = stage
            .nodes
            .iter()
            .flat_map(|&index| &graph.nodes[index].results);
        for &value in stage.boundary.loads.iter().chain(results) {
            if !is_live[value] {
                is_live[value] = true;
                stage.last_uses.push(value);
            }
        }
    }
}

fn fetch(tensors: &[Option<Tensor>], value: ValueId) -> Result<Tensor> {
    tensors[value].clone().ok_or_else(|| {
        let message = format!(
            "compile: %{value} is needed, but is not in memory.\n\
             Check `remove_dead_code`, `levels` and `boundary`."
        );
        Error::new(ErrorKind::Runtime, message)
    })
}
