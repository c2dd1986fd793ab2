//! Which instructions this processor has, and the way into code compiled for them.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A set of instructions that this processor is known to have.
///
/// No value names a back end that the processor lacks, which is what makes dispatch safe.
///
/// ```
/// use lastmove::bits::Backend;
///
/// let portable: Backend = "portable".parse()?;
/// assert!(Backend::available().any(|backend| backend == portable));
/// # Ok::<(), lastmove::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Backend(Level);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Portable,
    /// AVX2, with BMI1, BMI2, LZCNT and POPCNT.
    Avx2,
    /// All of the above, with AVX-512 F, BW, DQ, VL, CD, VBMI and VPOPCNTDQ.
    Avx512,
    /// The vectors of 64-bit ARM, which every such processor has.
    Neon,
}

impl Level {
    const ALL: [Self; 4] = [Self::Portable, Self::Avx2, Self::Avx512, Self::Neon];

    fn is_present(self) -> bool {
        #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
        {
            macro_rules! has {
                ($($feature:tt),*) => { $(std::arch::is_x86_feature_detected!($feature))&&* };
            }
            match self {
                Self::Portable => true,
                Self::Avx2 => has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
                Self::Avx512 => {
                    Self::Avx2.is_present()
                        && has!("avx512f", "avx512bw", "avx512dq", "avx512vl")
                        && has!("avx512cd", "avx512vbmi", "avx512vpopcntdq")
                }
                Self::Neon => false,
            }
        }
        #[cfg(not(all(target_arch = "x86_64", not(lastmove_portable))))]
        {
            self == Self::Portable
                || (self == Self::Neon
                    && cfg!(all(target_arch = "aarch64", not(lastmove_portable))))
        }
    }
}

impl Backend {
    /// Plain Rust, which runs anywhere.
    pub const PORTABLE: Self = Self(Level::Portable);

    /// The back ends that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Level::ALL.into_iter().filter(|level| level.is_present()).map(Self)
    }

    /// The fastest back end that this processor has.
    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self::PORTABLE)
    }

    #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(lastmove_portable)))]
    pub(super) fn level(self) -> Level {
        self.0
    }

    /// `portable`, `avx2`, `avx512` or `neon`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            Level::Avx2 => "avx2",
            Level::Avx512 => "avx512",
            Level::Neon => "neon",
        }
    }

    /// Runs `task` compiled for AVX2 and the bit instructions, if this back end has them.
    ///
    /// Only code inlined into `task` gains, so mark the closure and its callees
    /// `#[inline(always)]`, and call this once for each task, not for each kernel.
    #[inline(always)]
    pub fn dispatch<R>(self, task: impl FnOnce() -> R) -> R {
        #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
        if self.0 != Level::Portable {
            // SAFETY: a `Backend` is made only from a level that is present, and every level
            // above the portable one has the features that `with_avx2` enables.
            return unsafe { with_avx2(task) };
        }
        task()
    }

    /// Like [`dispatch`](Self::dispatch), but compiled for AVX-512 where this back end has it. That
    /// is a third copy of `task`, which pays only for long loops that the compiler vectorises.
    #[inline(always)]
    pub(crate) fn dispatch_widest<R>(self, task: impl FnOnce() -> R) -> R {
        #[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
        if self.0 == Level::Avx512 {
            // SAFETY: a `Backend` is made only from a level that is present, and this level has
            // the features that `with_avx512` enables.
            return unsafe { with_avx512(task) };
        }
        self.dispatch(task)
    }
}

#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn with_avx2<R>(task: impl FnOnce() -> R) -> R {
    task()
}

#[cfg(all(target_arch = "x86_64", not(lastmove_portable)))]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
#[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512cd,avx512vbmi,avx512vpopcntdq")]
pub(super) fn with_avx512<R>(task: impl FnOnce() -> R) -> R {
    task()
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match Level::ALL.into_iter().find(|&level| Self(level).name().eq_ignore_ascii_case(name)) {
            Some(level) if level.is_present() => Ok(Self(level)),
            Some(_) => Err(Error::input(format!("this processor has no {name} back end"))),
            None => Err(Error::input(format!("`{name}` is not portable, avx2, avx512 or neon"))),
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
