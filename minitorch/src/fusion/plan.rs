//! A graph, made ready to run: fused kernels and ordinary calls, in order.

use minitorch_kernels::cuda::FusedKernel;
use smallvec::SmallVec;

use super::argument::with_tensors;
use super::{Boundary, Graph, Node, Spec, ValueId, group};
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
            let (boundary, first) = (graph.boundary(&nodes), &graph.nodes[nodes[0]]);
            // Alone, an operator is best left to its own kernel, unless it may no longer write.
            let is_rewritten = first.is_elementwise() && first.operator.schema().is_mutating();
            let kernel = (nodes.len() > 1 || is_rewritten)
                .then(|| FusedKernel::new(group::program(&graph, &nodes, &boundary)?));
            stages.push(Stage {
                nodes,
                boundary,
                kernel: kernel.transpose()?,
                last_uses: vec![],
            });
        }
        let mut is_needed = vec![false; graph.values.len()];
        graph
            .outputs
            .iter()
            .for_each(|&value| is_needed[value] = true);
        for stage in stages.iter_mut().rev() {
            let results = stage
                .nodes
                .iter()
                .flat_map(|&index| &graph.nodes[index].results);
            let used = stage.boundary.loads.iter().chain(results).copied();
            stage.last_uses = used
                .filter(|&it| !std::mem::replace(&mut is_needed[it], true))
                .collect();
        }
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
        let moved = |Boundary { loads, stores }: &Boundary| {
            let sizes = loads
                .iter()
                .chain(stores)
                .map(|&value| graph.values[value].nbytes());
            sizes.sum::<usize>()
        };
        let mut traffic = Traffic::default();
        for Stage {
            nodes, boundary, ..
        } in &self.stages
        {
            if graph.nodes[nodes[0]].is_elementwise() {
                traffic.fused += moved(boundary);
                traffic.unfused += nodes
                    .iter()
                    .map(|&n| moved(&graph.boundary(&[n])))
                    .sum::<usize>();
            }
        }
        traffic
    }

    /// Runs the stages on inputs that the guards have admitted.
    pub(super) fn run(&self, inputs: &[&Tensor]) -> Result<Vec<Tensor>> {
        let graph = &self.graph;
        let mut tensors: Vec<_> = inputs.iter().map(|&input| Some(input.clone())).collect();
        tensors.resize(graph.values.len(), None);
        graph
            .captured
            .iter()
            .for_each(|(value, tensor)| tensors[*value] = Some(tensor.clone()));
        for Stage {
            nodes,
            boundary,
            kernel,
            last_uses,
        } in &self.stages
        {
            let (values, results) = match (kernel, &graph.nodes[nodes[0]]) {
                (Some(kernel), _) => (&boundary.stores, self.launch(kernel, boundary, &tensors)?),
                (None, node) => (&node.results, self.call(node, &tensors)?),
            };
            values
                .iter()
                .zip(results)
                .for_each(|(&value, result)| tensors[value] = Some(result));
            last_uses.iter().for_each(|&value| tensors[value] = None);
        }
        graph
            .outputs
            .iter()
            .map(|&value| fetch(&tensors, value))
            .collect()
    }

    fn launch(
        &self,
        kernel: &FusedKernel,
        edge: &Boundary,
        at: &[Option<Tensor>],
    ) -> Result<Outputs> {
        let inputs = edge.loads.iter().map(|&value| fetch(at, value));
        let inputs = inputs.collect::<Result<SmallVec<[_; 4]>>>()?;
        let allocate = |spec: &Spec| Tensor::allocate(spec.layout.clone(), spec.dtype, spec.device);
        let outputs = edge
            .stores
            .iter()
            .map(|&value| allocate(&self.graph.values[value]));
        let outputs = outputs.collect::<Result<Outputs>>()?;
        group::launch(kernel, &inputs, &outputs).map(|()| outputs)
    }

    fn call(&self, node: &Node, tensors: &[Option<Tensor>]) -> Result<Outputs> {
        let tensor = |value| fetch(tensors, value);
        let outputs = with_tensors(&node.arguments, tensor, |args| {
            node.mode.apply(|| node.operator.call(args))
        })?;
        // Later kernels have the traced strides written into them.
        let traced = || node.results.iter().map(|&value| &self.graph.values[value]);
        ensure!(
            outputs.len() == traced().len() && traced().zip(&outputs).all(|(it, x)| it.locates(x)),
            Runtime,
            "compile: {} returned {:?}, but for fake tensors {:?}.\n\
             Its Meta kernel must give the same sizes, strides and dtypes: see `opcheck`.",
            node.name(),
            outputs
                .iter()
                .map(|x| Spec::of(x).to_string())
                .collect::<Vec<_>>(),
            traced().map(Spec::to_string).collect::<Vec<_>>()
        );
        Ok(outputs)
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
