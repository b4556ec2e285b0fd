//! Each call that the page's explorer offers, as the library makes it. The book's tests hold the
//! explorer to this output.

use std::process::Command;

use minitorch::dispatch::{Key, KeySet, Value, excluding, trace};
use minitorch::{Device, Result, Tensor, dispatcher};

const SWITCH: &str = "MINITORCH_SHOW_DISPATCH_TRACE";

fn main() -> Result<()> {
    if std::env::var_os(SWITCH).is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        let output = again
            .env(SWITCH, "1")
            .env("MINITORCH_CUDA", "sim")
            .output()
            .unwrap();
        let shown = String::from_utf8_lossy(&output.stderr);
        print!("{}", &shown[shown.find("# ").unwrap()..]);
        return Ok(());
    }
    let composite = dispatcher().define("mine::composite(Tensor x) -> Tensor")?;
    composite.register(KeySet::COMPOSITE, |call| {
        Ok(vec![call.arg::<&Tensor>(0)?.transpose(0, 1)?].into())
    })?;
    let cpu_only = dispatcher().define("mine::cpu_only(Tensor x) -> Tensor")?;
    cpu_only.register(Key::Cpu, |call| {
        Ok(vec![call.arg::<&Tensor>(0)?.clone()].into())
    })?;

    let empty = |device: Device| Tensor::empty_with([2, 3], None, device, None);
    for x in [
        empty(Device::Cpu)?,
        empty(Device::Cuda(0))?,
        empty(Device::Meta)?,
    ] {
        let calls: [(&str, &dyn Fn() -> bool); 4] = [
            ("aten::transpose.int", &|| x.transpose(0, 1).is_ok()),
            ("aten::empty.memory_format", &|| empty(x.device()).is_ok()),
            ("mine::composite", &|| {
                composite.call(&[Value::Tensor(&x)]).is_ok()
            }),
            ("mine::cpu_only", &|| {
                cpu_only.call(&[Value::Tensor(&x)]).is_ok()
            }),
        ];
        for (name, call) in calls {
            let excluded = || excluding(Key::Autograd, call);
            let threads: [(&str, &dyn Fn() -> bool); 4] = [
                ("", call),
                (" traced", &|| trace(call).0),
                (" excluded", &excluded),
                (" traced excluded", &|| trace(excluded).0),
            ];
            for (thread, call) in threads {
                eprintln!("# {name} {:?}{thread}", Key::backend(x.device()));
                if !call() {
                    eprintln!("error");
                }
            }
        }
    }
    Ok(())
}
