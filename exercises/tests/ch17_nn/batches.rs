use super::*;

/// Five examples. Example `i` has the input `[[i, i + 5]]` and the target `10 * i`.
fn five() -> Result<DataLoader> {
    let inputs = Tensor::arange(0, 10)?.view([2, 1, 5])?.permute([2, 1, 0])?;
    DataLoader::new(&inputs, &(Tensor::arange(0, 5)? * 10)?, 2)
}

#[test]
fn each_input_stays_with_its_target() -> Result<()> {
    let _turn = seeded(1);
    for shuffle in [false, true] {
        let loader = five()?.shuffle(shuffle);
        minitorch::manual_seed(1);
        let plan = loader.sample_indices()?;
        minitorch::manual_seed(1);
        let mut batches = loader.batches()?;
        for indices in plan {
            let case = case!(
                "the examples {indices:?}, where example i is [[i, i + 5]] with the target 10 * i"
            );
            let Some(batch) = batches.next() else {
                case.fail("a minibatch", "None")
            };
            let Batch { inputs, targets } = case.ok(batch);
            case.equal(&[indices.len(), 1, 2][..], inputs.sizes());
            let expected: Vec<_> = indices.iter().flat_map(|&i| [i, i + 5]).collect();
            case.equal(expected, inputs.to_vec()?);
            let expected: Vec<_> = indices.iter().map(|i| 10 * i).collect();
            case.equal(expected, targets.to_vec()?);
        }
        case!("the end of the epoch").require(batches.next().is_none(), "None", "a minibatch");
    }
    Ok(())
}

#[test]
fn both_tensors_go_to_the_device() -> Result<()> {
    let case = case!("the devices of the inputs and the targets, from a loader for Meta");
    let batch = case.ok(five()?.device(Device::Meta).batches()?.next().unwrap());
    case.equal(
        [Device::Meta; 2],
        [batch.inputs.device(), batch.targets.device()],
    );
    Ok(())
}

#[test]
fn a_loader_refuses_what_it_cannot_serve() -> Result<()> {
    let three = Tensor::zeros([3, 2])?;
    let uneven = DataLoader::new(&three, &Tensor::zeros([2])?, 1);
    case!("3 inputs and 2 targets").refused(uneven, &["[3, 2]", "[2]"]);
    case!("a batch size of 0").refused(DataLoader::new(&three, &three, 0), &["batch size"]);
    Ok(())
}
