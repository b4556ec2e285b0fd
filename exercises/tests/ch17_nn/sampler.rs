use super::*;

fn loader(examples: i64, batch_size: usize) -> Result<DataLoader> {
    let rows = Tensor::arange(0, examples)?;
    DataLoader::new(&rows, &rows, batch_size)
}

#[test]
fn cuts_the_indices_into_minibatches() -> Result<()> {
    for (examples, drop_last, expected) in [
        (0, false, vec![]),
        (2, false, vec![vec![0, 1]]),
        (2, true, vec![]),
        (6, false, vec![vec![0, 1, 2], vec![3, 4, 5]]),
        (6, true, vec![vec![0, 1, 2], vec![3, 4, 5]]),
        (7, false, vec![vec![0, 1, 2], vec![3, 4, 5], vec![6]]),
        (7, true, vec![vec![0, 1, 2], vec![3, 4, 5]]),
    ] {
        let case = case!("{examples} examples in minibatches of 3, and drop_last {drop_last}");
        let loader = loader(examples, 3)?.drop_last(drop_last);
        case.equal(expected.len(), loader.batch_count());
        case.equal(expected, case.ok(loader.sample_indices()));
    }
    Ok(())
}

#[test]
fn each_epoch_draws_one_permutation() -> Result<()> {
    let _turn = seeded(7);
    for (drop_last, used) in [(false, 11), (true, 8)] {
        minitorch::manual_seed(7);
        let orders = [Tensor::randperm(11)?, Tensor::randperm(11)?];
        minitorch::manual_seed(7);
        let shuffled = loader(11, 4)?.shuffle(true).drop_last(drop_last);
        for (order, epoch) in orders.iter().zip(1..) {
            let case = case!(
                "epoch {epoch} of 11 shuffled examples after manual_seed(7), and drop_last {drop_last}"
            );
            // A loader that does not shuffle must leave the generator as it is.
            case.ok(loader(5, 2)?.sample_indices());
            let order: Vec<i64> = order.to_vec()?;
            let expected = order[..used].chunks(4).map(Vec::from).collect();
            case.equal::<Vec<_>>(expected, case.ok(shuffled.sample_indices()));
        }
    }
    Ok(())
}
