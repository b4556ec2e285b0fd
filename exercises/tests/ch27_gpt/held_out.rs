use exercises::case;
use minitorch::Result;

use crate::numbers;
use crate::training::{five_texts, tiny_trainer, with_passes};

#[test]
fn every_row_counts_the_same() -> Result<()> {
    let texts = five_texts()?;
    let batches = [texts.narrow(0, 0, 4)?, texts.narrow(0, 4, 1)?];
    for micro_batch in [usize::MAX, 3] {
        let trainer = tiny_trainer(micro_batch)?;
        let expected = numbers(&trainer.loss(&texts)?);
        let case = case!("batches of 4 texts and of 1, and a `micro_batch` of {micro_batch}");
        let (got, passes) = with_passes(|| case.ok(trainer.mean_loss(&batches)));
        case.clone()
            .advice("Each loss is a mean over its own rows, and their numbers differ.")
            .close(&expected, &[got], 1e-4);
        for pass in passes {
            case.require(pass.rows <= micro_batch, "no larger pass", pass.rows);
            case.require(!pass.is_recorded, "passes inside `no_grad`", "one outside");
        }
    }
    Ok(())
}
