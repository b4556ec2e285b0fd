//! Small kernels that call one of your `__device__` functions directly.

/// The kernel `$name` in this chapter's `$file`. That file includes `common.cuh` and `$own`, a
/// header in `kernels/src/cuda/$folder`. The other headers are those that `$own` includes.
macro_rules! test_kernel {
    (
        $chapter:literal / $file:literal $name:ident,
        $folder:literal / $own:literal $(, $header:literal)*
    ) => {{
        use minitorch_kernels::cuda::{Header, Kernel, Source};
        const SOURCE: Source = Source {
            path: concat!("exercises/tests/", $chapter, "/", $file),
            text: include_str!($file),
            headers: &[
                Header {
                    name: "../../../kernels/src/cuda/common.cuh",
                    text: include_str!("../../../kernels/src/cuda/common.cuh"),
                },
                Header {
                    name: concat!("../../../kernels/src/cuda/", $folder, "/", $own),
                    text: include_str!(concat!("../../../kernels/src/cuda/", $folder, "/", $own)),
                },
                $(Header {
                    name: $header,
                    text: include_str!(
                        concat!("../../../kernels/src/cuda/", $folder, "/", $header)
                    ),
                },)*
            ],
        };
        Kernel::new(SOURCE, stringify!($name))
    }};
}
