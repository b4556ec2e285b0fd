//! Loading a data set laid out as MNIST is.

use std::path::Path;

use minitorch::{DType, Result, Tensor, bail, ensure, mnist};

use crate::data::Labelled;

/// Returns the images for training, and those for testing.
pub fn load(folder: &Path) -> Result<[Labelled; 2]> {
    let [train, test] = [labelled(folder, "train")?, labelled(folder, "t10k")?];
    let (sizes, test_sizes) = (&train.images.sizes()[1..], &test.images.sizes()[1..]);
    ensure!(
        sizes == test_sizes,
        Value,
        "the training images have sizes {sizes:?}, but the test images {test_sizes:?}.\n\
         Are the files in {} from one data set?",
        folder.display()
    );
    Ok([train, test])
}

fn labelled(folder: &Path, part: &str) -> Result<Labelled> {
    let images = read(folder, &format!("{part}-images"), "idx3-ubyte")?;
    let labels = read(folder, &format!("{part}-labels"), "idx1-ubyte")?;
    ensure!(
        images.dim() == 3 && images.numel() > 0 && labels.sizes() == &images.sizes()[..1],
        Value,
        "the {part} images have sizes {:?}, and their labels {:?}.\n\
         Expected [n, height, width] and [n], with no size 0.",
        images.sizes(),
        labels.sizes()
    );
    Ok(Labelled {
        images: images.div(255)?,
        labels: labels.to_dtype(DType::I64)?,
    })
}

fn read(folder: &Path, stem: &str, ending: &str) -> Result<Tensor> {
    // Some unpackers restore MNIST's files under their inner names, which have a dot.
    let names = [
        format!("{stem}-{ending}"),
        format!("{stem}-{ending}.gz"),
        format!("{stem}.{ending}"),
    ];
    match names
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.is_file())
    {
        Some(path) => mnist::read(path),
        None => bail!(
            Io,
            "{} holds neither {} nor {}.\nPass the folder with the four files of MNIST or Fashion-MNIST.",
            folder.display(),
            names[0],
            names[1]
        ),
    }
}
