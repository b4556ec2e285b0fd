//! The driver that runs kernels on the CPU, checking every step. `minitorch_sim` does the work;
//! this file gives its streams, events and kernels numbers.
//!
//! It has no cuBLAS and no cuRAND: matrix products and random numbers come from our own kernels.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use minitorch_sim::{self as sim, Profile};

use super::{DevicePointer, Driver, EventId, FunctionId, GraphId, Properties, Source, StreamId};
use crate::cuda::{Grid, lock};
use crate::{Error, ErrorKind, Result};

/// Starts the simulator.
pub fn open() -> Result<Box<dyn Driver>> {
    sim::Compiler::host().map_err(convert)?;
    // Few multiprocessors, so that a grid sized for the device stays small.
    let device = Properties {
        name: "minitorch simulator".to_owned(),
        capability: (7, 5),
        multiprocessors: 2,
        memory: sim::DEVICE_BYTES,
    };
    Ok(Box::new(Simulator {
        devices: vec![device; sim::DEVICES],
        ..Simulator::default()
    }))
}

/// Runs `work`, and returns the simulator's counts for each kernel that it launches on this thread.
///
/// A real GPU gives no counts, so there the list is empty.
pub fn count_launches(work: impl FnOnce() -> Result<()>) -> Result<Vec<Profile>> {
    let (result, profiles) = sim::profile(work).map_err(convert)?;
    result.map(|()| profiles)
}

fn convert(error: sim::Error) -> Error {
    let out_of_memory = matches!(error, sim::Error::OutOfMemory(_));
    let kind = if out_of_memory {
        ErrorKind::OutOfMemory
    } else {
        ErrorKind::Runtime
    };
    Error::new(kind, error.to_string())
}

/// Things that the caller knows by number.
struct Handles<T>(Mutex<(u64, HashMap<u64, T>)>);

impl<T> Default for Handles<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Handles<T> {
    fn add(&self, value: T) -> u64 {
        let (last, values) = &mut *lock(&self.0);
        *last += 1;
        values.insert(*last, value);
        *last
    }

    fn get(&self, number: u64) -> T {
        lock(&self.0).1[&number].clone()
    }

    fn remove(&self, number: u64) {
        lock(&self.0).1.remove(&number);
    }
}

/// A launch that has been captured: the kernel, its grid and the bytes of its arguments.
type Captured = (FunctionId, Grid, Vec<Vec<u8>>);

#[derive(Default)]
struct Simulator {
    devices: Vec<Properties>,
    streams: Handles<sim::Stream>,
    events: Handles<sim::Event>,
    kernels: Handles<sim::Kernel>,
    graphs: Handles<Arc<[Captured]>>,
    /// The launches so far on each stream that is being captured.
    captures: Mutex<HashMap<StreamId, Vec<Captured>>>,
}

impl Driver for Simulator {
    fn devices(&self) -> &[Properties] {
        &self.devices
    }

    fn allocate(&self, stream: StreamId, nbytes: usize) -> Result<DevicePointer> {
        self.streams
            .get(stream.raw)
            .allocate(nbytes)
            .map_err(convert)
    }

    unsafe fn free(&self, stream: StreamId, pointer: DevicePointer) -> Result<()> {
        self.streams.get(stream.raw).free(pointer).map_err(convert)
    }

    unsafe fn copy_to_device(
        &self,
        stream: StreamId,
        from: &[u8],
        to: DevicePointer,
    ) -> Result<()> {
        self.streams
            .get(stream.raw)
            .upload(from, to)
            .map_err(convert)
    }

    unsafe fn copy_to_host(
        &self,
        stream: StreamId,
        from: DevicePointer,
        to: &mut [u8],
    ) -> Result<()> {
        self.streams
            .get(stream.raw)
            .download(from, to)
            .map_err(convert)
    }

    fn create_stream(&self, device: usize) -> Result<StreamId> {
        let stream = sim::Stream::new(device).map_err(convert)?;
        Ok(StreamId {
            device,
            raw: self.streams.add(stream),
        })
    }

    fn synchronize_stream(&self, stream: StreamId) -> Result<()> {
        self.streams.get(stream.raw).synchronize().map_err(convert)
    }

    fn synchronize_device(&self, device: usize) -> Result<()> {
        sim::synchronize(device).map_err(convert)
    }

    fn record_event(&self, stream: StreamId) -> Result<EventId> {
        let event = self.streams.get(stream.raw).record();
        Ok(EventId {
            device: stream.device,
            raw: self.events.add(event),
        })
    }

    fn wait_event(&self, stream: StreamId, event: EventId) -> Result<()> {
        self.streams
            .get(stream.raw)
            .wait(&self.events.get(event.raw));
        Ok(())
    }

    fn synchronize_event(&self, event: EventId) -> Result<()> {
        self.events.get(event.raw).synchronize().map_err(convert)
    }

    fn synchronize_event_keeping_fault(&self, event: EventId) -> Result<()> {
        self.events
            .get(event.raw)
            .synchronize_keeping_fault()
            .map_err(convert)
    }

    fn elapsed(&self, start: EventId, end: EventId) -> Result<Duration> {
        match [start, end].map(|event| self.events.get(event.raw).time()) {
            [Some(start), Some(end)] => Ok(end.saturating_duration_since(start)),
            _ => {
                crate::bail!(
                    Runtime,
                    "an event has not happened yet.\nSynchronize on both first."
                )
            }
        }
    }

    fn destroy_event(&self, event: EventId) {
        self.events.remove(event.raw);
    }

    fn compile(&self, _device: usize, source: &Source, entry: &str) -> Result<FunctionId> {
        let mut files = sim::Source::new(source.path, source.text);
        for header in source.headers {
            files = files.header(header.name, header.text);
        }
        let kernel = sim::Kernel::compile(&files, entry).map_err(convert)?;
        Ok(FunctionId(self.kernels.add(kernel)))
    }

    unsafe fn launch(
        &self,
        stream: StreamId,
        function: FunctionId,
        grid: Grid,
        arguments: &[&[u8]],
    ) -> Result<()> {
        if let Some(captured) = lock(&self.captures).get_mut(&stream) {
            captured.push((
                function,
                grid,
                arguments.iter().map(|bytes| bytes.to_vec()).collect(),
            ));
            return Ok(());
        }
        let launch = sim::Launch::new(grid.blocks, grid.threads).shared(grid.shared_bytes as usize);
        let kernel = self.kernels.get(function.0);
        self.streams
            .get(stream.raw)
            .launch(&kernel, launch, arguments)
            .map_err(convert)
    }

    fn checks_memory(&self) -> bool {
        true
    }

    fn begin_capture(&self, stream: StreamId) -> Result<()> {
        lock(&self.captures).insert(stream, Vec::new());
        Ok(())
    }

    fn end_capture(&self, stream: StreamId) -> Result<GraphId> {
        let captured = lock(&self.captures).remove(&stream).unwrap_or_default();
        Ok(GraphId {
            device: stream.device,
            raw: self.graphs.add(captured.into()),
        })
    }

    unsafe fn launch_graph(&self, stream: StreamId, graph: GraphId) -> Result<()> {
        for (function, grid, arguments) in self.graphs.get(graph.raw).iter() {
            let arguments: Vec<_> = arguments.iter().map(Vec::as_slice).collect();
            // SAFETY: the launch was sound when it was captured, and its memory is still live.
            unsafe { self.launch(stream, *function, *grid, &arguments)? };
        }
        Ok(())
    }

    fn destroy_graph(&self, graph: GraphId) {
        self.graphs.remove(graph.raw);
    }
}
