// Every result gets a storage of its own.
let mut outputs = Outputs::new();
for result in results {
    let storage = move_storage(&mut Vec::new(), result.storage(), device)?;
    let layout = result.layout().clone();
    outputs.push(Tensor::from_storage(storage, layout, result.dtype())?);
}
Ok(outputs)
