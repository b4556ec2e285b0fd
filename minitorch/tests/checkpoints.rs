//! Files that are damaged, foreign or unfit, and what a model refuses to be asked.

use std::fmt::Debug;
use std::fs;

use minitorch::checkpoint::Checkpoint;
use minitorch::gpt::{Config, Gpt, Sampling};
use minitorch::nn::{Linear, Module};
use minitorch::optim::{Adam, Optimizer, Sgd};
use minitorch::{DType, Device, Result, Tensor};

#[track_caller]
fn assert_refused(result: Result<impl Debug>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
    assert!(message.contains('\n'), "it names no way out: {message}");
}

fn tiny() -> Result<Gpt> {
    Gpt::new(Config::new(11, 8, 6, 1, 2))
}

fn with_header(header: &str) -> Vec<u8> {
    [
        &(header.len() as u64).to_le_bytes(),
        header.as_bytes(),
        &[0; 4],
    ]
    .concat()
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cut");
    Checkpoint::of(&Linear::new(3, 2)?).save(&path)?;
    let whole = fs::read(&path).unwrap();
    for len in 0..whole.len() {
        fs::write(&path, &whole[..len]).unwrap();
        assert_refused(Checkpoint::load(&path), "truncated");
    }
    Ok(())
}

#[test]
fn a_foreign_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("foreign");
    assert_refused(Checkpoint::load(&path), "Check the path");
    let entry = |dtype: &str, shape: &str| {
        with_header(&format!(
            r#"{{"x":{{"dtype":"{dtype}","shape":{shape},"data_offsets":[0,4]}}}}"#
        ))
    };
    let later =
        r#"{"__metadata__":{"minitorch":"2"},"x":{"dtype":"U8","shape":[4],"data_offsets":[0,4]}}"#;
    for (bytes, words) in [
        (
            b"PK\x03\x04 as torch.save begins".to_vec(),
            "safetensors.torch.save_file",
        ),
        (
            b"version https://git-lfs.github.com/spec/v1\n".to_vec(),
            "git lfs pull",
        ),
        (with_header("{\"x\":"), "header is damaged"),
        (entry("F32", "[2]"), "header is damaged"),
        (entry("F32", "[4294967296,4294967296]"), "header is damaged"),
        (entry("U32", "[1]"), "x is U32"),
        (with_header(later), "a newer minitorch"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_refused(Checkpoint::load(&path), words);
    }
}

#[test]
fn a_save_that_fails_halfway_keeps_the_old_file_and_leaves_no_draft() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    let mut checkpoint = Checkpoint::of(&Linear::new(3, 2)?);
    checkpoint.save(&path)?;
    let old = fs::read(&path).unwrap();
    fs::write(
        folder.path().join("kept.1-0.partial"),
        "left by a killed run",
    )
    .unwrap();

    checkpoint.tensors.insert(
        "z".into(),
        Tensor::empty_with([2], None, Device::Meta, None)?,
    );
    assert_refused(checkpoint.save(&path), "cannot save");
    assert_eq!(fs::read(&path).unwrap(), old);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_refused(
        Checkpoint::default().save(path.join("below a file")),
        "the folder exists",
    );
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_save_keeps_a_link_and_a_private_files_mode() -> Result<()> {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [latest, file] = ["latest", "step-1"].map(|name| folder.path().join(name));
    symlink("step-1", &latest).unwrap();
    Checkpoint::default().save(&latest)?;
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();

    Checkpoint::of(&Linear::new(3, 2)?).save(&latest)?;
    assert!(latest.is_symlink());
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o600
    );
    assert_eq!(Checkpoint::load(&file)?.tensors.len(), 2);
    Ok(())
}

#[test]
fn the_state_of_another_optimiser_is_refused() -> Result<()> {
    let layer = Linear::new(3, 2)?;
    let mut adam = Optimizer::new(layer.parameters(), 0.1, Adam::default())?;
    layer.forward(&Tensor::ones([1, 3])?)?.sum()?.backward()?;
    adam.step()?;
    let saved = Checkpoint::of(&layer).with_optimizer(&adam)?;
    let mut sgd = Optimizer::new(layer.parameters(), 0.1, Sgd::default().momentum(0.9))?;
    assert_refused(saved.restore_optimizer(&mut sgd), "belong to no parameter");
    let mut other = Optimizer::new(Linear::new(4, 2)?.parameters(), 0.1, Adam::default())?;
    assert_refused(
        saved.restore_optimizer(&mut other),
        "0.exp_avg of sizes [2, 4]",
    );
    Ok(())
}

#[test]
fn missing_misshapen_and_spare_weights_are_named() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model.safetensors");
    let (model, name) = (tiny()?, "transformer.h.0.ln_2.bias");
    model.save(&folder)?;
    for (name, tensor, words) in [
        (name, None, "ln_2.bias is missing"),
        (
            name,
            Some(Tensor::zeros([5])?),
            "ln_2.bias has sizes [5], not [6]",
        ),
        (
            "transformer.h.1.ln_2.bias",
            Some(Tensor::zeros([6])?),
            "ln_2.bias is not a parameter",
        ),
    ] {
        let mut checkpoint = Checkpoint::of(&model);
        checkpoint.tensors.remove(name);
        checkpoint
            .tensors
            .extend(tensor.map(|tensor| (name.to_owned(), tensor)));
        checkpoint.save(&path)?;
        assert_refused(Gpt::load(&folder).map(drop), words);
    }
    Ok(())
}

#[test]
fn half_precision_weights_under_the_first_release_s_names_load() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (model, mut old) = (tiny()?, Checkpoint::default());
    model.save(&folder)?;
    for (name, parameter) in model.named_parameters() {
        old.tensors.insert(
            name.replace("transformer.", ""),
            parameter.to_dtype(DType::F16)?,
        );
    }
    old.tensors
        .insert("h.0.attn.bias".into(), Tensor::ones([1, 1, 8, 8])?);
    old.save(folder.path().join("model.safetensors"))?;
    for (loaded, saved) in Gpt::load(&folder)?
        .parameters()
        .iter()
        .zip(model.parameters())
    {
        let rounded = saved.to_dtype(DType::F16)?.to_dtype(DType::F32)?;
        assert_eq!(loaded.to_vec::<f32>()?, rounded.to_vec::<f32>()?);
    }
    Ok(())
}

#[test]
fn the_config_of_another_model_is_refused() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(
        Gpt::load(&folder).map(drop),
        "Expected a folder with config.json",
    );
    tiny()?.save(&folder)?;
    let path = folder.path().join("config.json");
    let text = fs::read_to_string(&path).unwrap();
    for (old, new, words) in [
        ("\"gpt2\"", "\"bert\"", "its model_type is \"bert\""),
        ("gelu_new", "relu", "its activation_function"),
        ("\"n_head\": 2", "\"n_head\": 0", "0 heads"),
        (
            "\"n_layer\": 1",
            "\"n_layer\": 9999999999",
            "1 to 1024 layers",
        ),
        ("\"n_embd\": 6", "\"n_embd\": 6000000", "has sizes [11, 6]"),
        ("}", "", "not JSON"),
    ] {
        fs::write(&path, text.replace(old, new)).unwrap();
        assert_refused(Gpt::load(&folder).map(drop), words);
    }
    Ok(())
}

#[test]
fn a_prompt_must_fit_the_context() -> Result<()> {
    let model = tiny()?;
    let write = |prompt: &[i64], count| -> Result<Vec<i64>> {
        model.generate(prompt, count, Sampling::GREEDY)?.collect()
    };
    assert_refused(write(&[], 1), "the prompt is empty");
    assert_refused(
        write(&[1; 9], 1),
        "9 tokens, and the model's context holds 8",
    );
    assert_refused(write(&[1; 5], usize::MAX), "at most 3");
    assert_refused(write(&[11], 1), "index 11 is out of range");
    assert_eq!(write(&[1; 5], 3)?.len(), 3);
    Ok(())
}

#[test]
fn writing_stops_after_the_end_token() -> Result<()> {
    let mut config = Config::new(1, 8, 6, 1, 2);
    config.end_token = Some(0);
    assert_eq!(
        Gpt::new(config)?
            .generate(&[0], 5, Sampling::GREEDY)?
            .count(),
        1
    );
    Ok(())
}

#[test]
fn the_top_few_of_a_vocabulary_are_those_of_a_whole_sort() -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(0);
    for (len, k, levels) in [
        (128, 1, 1000),
        (1031, 7, 5),
        (1031, 8, 1000),
        (5000, 39, 300),
    ] {
        let mut values: Vec<f32> = (0..2 * len).map(|_| rng.u32(..levels) as f32).collect();
        (values[len - 1], values[len + 40]) = (f32::INFINITY, f32::NAN);
        let columns = Tensor::from_slice(&values, &[2, len])?.t()?;
        let got = columns
            .topk_with(k, 0, true, true)?
            .1
            .t()?
            .to_vec::<i64>()?;
        let expected = values.chunks(len).flat_map(|row| {
            let mut order = Vec::from_iter(0..len as i64);
            order.sort_by(|&a, &b| row[b as usize].total_cmp(&row[a as usize]));
            order.into_iter().take(k)
        });
        assert_eq!(got, expected.collect::<Vec<_>>(), "the top {k} of {len}");
    }
    Ok(())
}
