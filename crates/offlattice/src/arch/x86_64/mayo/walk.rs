//! The inner loop, where more than half of all time is spent: the products in one strip.
//!
//! It is assembly because six pairs need every register, which makes the compiler spill sums, and
//! because the compiler would turn the multiplication into a shift, which competes with the
//! shuffles for their two ports. It does two rows a turn: on a core that another thread shares,
//! the count of instructions sets the pace, and addresses are part of that count.

use core::arch::asm;
use core::arch::x86_64::*;

use crate::arch::shuffled::strip::{PLAIN, SumStrip, Sums, Walk};
use crate::arch::x86_64::Avx2;

impl SumStrip for Avx2 {
    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: the token proves AVX2. A prefetch is only a hint, and any address will do.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }

    #[inline(always)]
    unsafe fn add_rows<const MODE: u8, const PAIRS: usize>(
        self,
        sums: &mut Sums<Self>,
        walk: Walk,
    ) {
        // SAFETY: the token proves AVX2, and the caller vouches for the walk.
        unsafe { add_rows::<MODE, PAIRS>(sums, walk) }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
unsafe fn add_rows<const MODE: u8, const PAIRS: usize>(sums: &mut Sums<Avx2>, walk: Walk) {
    /// The nibble mask, and the factor whose high product is a shift down by four bits.
    #[repr(align(64))]
    struct Constants(#[expect(dead_code, reason = "read by the assembly")] [[u16; 16]; 2]);
    static CONSTANTS: Constants = Constants([[0x0f0f; 16], [1 << 12; 16]]);

    #[rustfmt::skip]
    macro_rules! pair {
        ($tables:literal, $pair:literal, $low:literal, $high:literal) => { concat!(
            ".if {pairs} > ", $pair, "\n",
            "vbroadcasti128 ymm14, [", $tables, " + {offset} + 16 * ", $pair, "]\n",
            "vpshufb ymm15, ymm14, ymm12\n",
            "vpshufb ymm14, ymm14, ymm13\n",
            "vpxor ", $low, ", ", $low, ", ymm15\n",
            "vpxor ", $high, ", ", $high, ", ymm14\n",
            ".endif\n",
        ) };
    }
    #[rustfmt::skip]
    macro_rules! row {
        ($tables:literal, $data:literal, $other:literal, $addend:literal) => { concat!(
            ".if {mode} == 0\n",
            "prefetcht0 [", $data, " + 96]\n",
            ".endif\n",
            ".if {mode} == 0 && {pairs} < 6\n",
            "vpmulhuw ymm13, ymm11, [", $data, "]\n",
            "vpand ymm12, ymm10, [", $data, "]\n",
            "vpand ymm13, ymm13, ymm10\n",
            ".else\n",
            "vmovdqu ymm12, [", $data, "]\n",
            ".if {mode} > 0\n",
            "vmovdqu ymm13, [{mask}]\n",
            "vpblendvb ymm12, ymm12, [", $other, "], ymm13\n",
            ".endif\n",
            ".if {mode} == 2\n",
            "vpxor ymm12, ymm12, [", $addend, "]\n",
            ".endif\n",
            "vpmulhuw ymm13, ymm12, [rip + {constants} + 32]\n",
            "vpand ymm12, ymm12, [rip + {constants}]\n",
            "vpand ymm13, ymm13, [rip + {constants}]\n",
            ".endif\n",
            pair!($tables, 0, "ymm0", "ymm1"),
            pair!($tables, 1, "ymm2", "ymm3"),
            pair!($tables, 2, "ymm4", "ymm5"),
            pair!($tables, 3, "ymm6", "ymm7"),
            pair!($tables, 4, "ymm8", "ymm9"),
            pair!($tables, 5, "ymm10", "ymm11"),
        ) };
    }

    // The offset of a row's tables counts up to zero, where those of the last row are.
    let span = walk.rows * walk.table_step;
    let end = walk.tables.wrapping_byte_add(span);
    // SAFETY: the loop reads what the caller vouches for and `CONSTANTS`, and writes no memory.
    unsafe {
        asm!(
            ".if {mode} == 0 && {pairs} < 6",
            "vmovdqa ymm10, [rip + {constants}]",
            "vmovdqa ymm11, [rip + {constants} + 32]",
            ".endif",

            "test {next:e}, 1",
            "lea {next}, [{end} + {table_step}]",
            "jz 2f",
            row!("{end}", "{data}", "{other}", "{addend}"),
            "add {data}, {step}",
            ".if {mode} == 0",
            "sub {step}, {other}",
            ".else",
            "add {other}, {step}",
            "add {addend}, {addend_step}",
            ".endif",
            "add {offset}, {table_step}",
            "2:",
            "add {table_step}, {table_step}",
            ".if {mode} == 0",
            "lea {addend}, [{other} + {other}]",
            ".endif",
            "test {offset}, {offset}",
            "jz 4f",

            ".p2align 5",
            "3:",
            row!("{end}", "{data}", "{other}", "{addend}"),
            row!("{next}", "{data} + {step}", "{other} + {step}", "{addend} + {addend_step}"),
            "lea {data}, [{data} + 2 * {step}]",
            ".if {mode} == 0",
            "sub {data}, {other}",
            "sub {step}, {addend}",
            ".else",
            "lea {other}, [{other} + 2 * {step}]",
            ".endif",
            ".if {mode} == 2",
            "lea {addend}, [{addend} + 2 * {addend_step}]",
            ".endif",
            "add {offset}, {table_step}",
            "jnz 3b",
            "4:",
            mode = const MODE,
            pairs = const PAIRS,
            constants = sym CONSTANTS,
            next = inout(reg) walk.rows => _,
            end = in(reg) end,
            offset = inout(reg) span.wrapping_neg() => _,
            table_step = inout(reg) walk.table_step => _,
            data = inout(reg) walk.data => _,
            step = inout(reg) walk.step => _,
            // Without joins, these two registers hold the indent and its double.
            other = inout(reg) if MODE == PLAIN { walk.indent } else { walk.other.expose_provenance() } => _,
            addend = inout(reg) walk.addend => _,
            addend_step = in(reg) walk.addend_step,
            mask = in(reg) walk.mask,
            inout("ymm0") sums[0][0].0, inout("ymm1") sums[0][1].0,
            inout("ymm2") sums[1][0].0, inout("ymm3") sums[1][1].0,
            inout("ymm4") sums[2][0].0, inout("ymm5") sums[2][1].0,
            inout("ymm6") sums[3][0].0, inout("ymm7") sums[3][1].0,
            inout("ymm8") sums[4][0].0, inout("ymm9") sums[4][1].0,
            inout("ymm10") sums[5][0].0, inout("ymm11") sums[5][1].0,
            out("ymm12") _, out("ymm13") _, out("ymm14") _, out("ymm15") _,
            options(nostack, readonly),
        );
    }
}
