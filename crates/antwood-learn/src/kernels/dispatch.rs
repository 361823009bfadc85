//! Run-time selection of the instruction set.

use fearless_simd::Level;

/// The instruction set that the kernels run on. Each kernel is a method of it.
#[derive(Clone, Copy, Debug)]
pub struct SimdDispatcher(Level);

impl SimdDispatcher {
    /// The widest instruction set that this processor supports.
    pub fn detect() -> Self {
        Self(Level::new())
    }

    #[inline(always)]
    pub fn level(self) -> Level {
        self.0
    }

    /// Every instruction set that this processor supports.
    #[cfg(test)]
    pub fn detect_all() -> Vec<Self> {
        let widest = Level::new();
        #[cfg(target_arch = "x86_64")]
        let intermediate = [widest.as_sse4_2().map(Level::Sse4_2), widest.as_avx2().map(Level::Avx2)];
        #[cfg(not(target_arch = "x86_64"))]
        let intermediate = [None];
        [Level::baseline(), widest].into_iter().chain(intermediate.into_iter().flatten()).map(Self).collect()
    }
}

/// Defines a method of [`SimdDispatcher`] whose body is compiled once per instruction set. The first
/// parameter names the SIMD token, whose type is `S`.
macro_rules! kernel {
    (
        $(#[$meta:meta])*
        $visibility:vis fn $name:ident($simd:ident, $($argument:ident: $type:ty),* $(,)?)
        $(-> $result:ty)? $body:block
    ) => {
        impl $crate::kernels::SimdDispatcher {
            $(#[$meta])*
            $visibility fn $name(self, $($argument: $type),*) $(-> $result)? {
                #[inline(always)]
                fn run<S: fearless_simd::Simd>($simd: S, $($argument: $type),*) $(-> $result)? $body
                fearless_simd::dispatch!(self.level(), simd => run(simd, $($argument),*))
            }
        }
    };
}
pub(crate) use kernel;
