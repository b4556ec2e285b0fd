//! Chapter 27's milestone: GPT-2 writes text, through every layer that you have built.

#[path = "../support/cli.rs"]
mod cli;

use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::time::Instant;

use cli::{Outcome, value};
use minitorch::Device;
use minitorch::gpt::{Gpt, Sampling};
use minitorch::nn::Module;
use minitorch_hub::Tokenizer;

const USAGE: &str = "\
Continues a text with GPT-2.

  --prompt TEXT    the text to continue
  --model MODEL    a name on huggingface.co, or a folder with config.json, model.safetensors and
                   tokenizer.json (default: distilbert/distilgpt2, a download of 350 MB)
  --tokens N       how many tokens to add (default: 40)
  --greedy         always take the likeliest token
  --temperature T  below 1 is safer, above 1 bolder (default: 0.8)
  --top-k N        choose among the N likeliest tokens (default: 40)
  --top-p P        of those, keep the fewest whose probabilities add up to P (default: 1)
  --seed N         the seed of those choices (default: 0)
  --device DEVICE  cpu, cuda or cuda:N (default: cpu)";

const TOKENIZER: &str = "tokenizer.json";

struct Options {
    model: String,
    prompt: String,
    tokens: usize,
    sampling: Sampling,
    seed: u64,
    device: Device,
}

fn main() -> ExitCode {
    cli::main(USAGE, parse, write)
}

fn parse(args: &mut pico_args::Arguments) -> Outcome<Options> {
    let prompt: String = value(args, "--prompt")?.unwrap_or_default();
    if prompt.is_empty() {
        return Err("the prompt is empty. Give some text to continue, as in --prompt Hello".into());
    }
    let temperature = value(args, "--temperature")?.unwrap_or(0.8);
    let random = Sampling::new(temperature, value(args, "--top-k")?.unwrap_or(40))?;
    let random = random.top_p(value(args, "--top-p")?.unwrap_or(1.0))?;
    Ok(Options {
        prompt,
        model: value(args, "--model")?.unwrap_or("distilbert/distilgpt2".to_owned()),
        tokens: value(args, "--tokens")?.unwrap_or(40),
        sampling: if args.contains("--greedy") {
            Sampling::GREEDY
        } else {
            random
        },
        seed: value(args, "--seed")?.unwrap_or(0),
        device: value(args, "--device")?.unwrap_or_default(),
    })
}

fn write(options: &Options) -> Outcome {
    let device = cli::describe(options.device)?;
    let files = [&Gpt::FILES[..], &[TOKENIZER]].concat();
    let folder = minitorch_hub::folder(&options.model, &files)?;
    let path = folder.join(TOKENIZER);
    let tokenizer = Tokenizer::from_file(&path).map_err(|error| {
        format!(
            "{}: {error}.\nExpected a folder with whole copies of {files:?}.",
            path.display()
        )
    })?;
    let mut model = Gpt::load(&folder)?;
    model.to_device(options.device)?;

    minitorch::manual_seed(options.seed);
    let prompt = tokenizer.encode(options.prompt.as_str(), false)?;
    let prompt: Vec<i64> = prompt.get_ids().iter().map(|&id| id.into()).collect();
    let tokens = model.generate(&prompt, options.tokens, options.sampling)?;

    // One character may take several tokens, so the decoder holds back a part of one.
    let (mut decoder, mut out) = (tokenizer.decode_stream(true), std::io::stdout());
    let (start, mut count) = (Instant::now(), 0);
    write!(out, "{}", options.prompt)?;
    for token in tokens {
        let piece = decoder.step(token?.try_into()?)?.unwrap_or_default();
        write!(
            out,
            "{}",
            if out.is_terminal() {
                cli::printable(&piece)
            } else {
                piece
            }
        )?;
        out.flush()?;
        count += 1;
    }
    writeln!(out)?;
    let rate = f64::from(count) / start.elapsed().as_secs_f64();
    eprintln!("\n{count} tokens, {rate:.1} a second, on {device}");
    Ok(())
}
