//! The inner loop: the products in one strip.
//!
//! It is assembly because six pairs need every register, which makes the compiler spill sums, and
//! because a load here also moves its pointer on.

use core::arch::asm;

use crate::arch::aarch64::Neon;
use crate::arch::shuffled::strip::{SumStrip, Sums, Walk};
use crate::mayo::kernels::vector::tables::Table;

impl SumStrip for Neon {
    #[inline(always)]
    unsafe fn add_rows<const MODE: u8, const PAIRS: usize>(
        self,
        sums: &mut Sums<Self>,
        walk: Walk,
    ) {
        // v24 and v25 have a row's low nibbles, and v26 and v27 its high ones.
        #[rustfmt::skip]
        macro_rules! pair {
            ($table:literal, $($nibbles:literal $sum:literal),*) => { concat!($(
                "tbl v30.16b, {{", $table, ".16b}}, ", $nibbles, ".16b\n",
                "eor ", $sum, ".16b, ", $sum, ".16b, v30.16b\n",
            )*) };
        }
        // The last load of a row goes on to the tables of the next.
        #[rustfmt::skip]
        macro_rules! two_pairs {
            ($first:literal, $a:literal $b:literal $c:literal $d:literal,
                $e:literal $f:literal $g:literal $h:literal) => { concat!(
                ".if {pairs} == ", $first, " + 1\n",
                "ld1 {{v28.16b}}, [{tables}], {to_next_tables}\n",
                ".elseif {pairs} == ", $first, " + 2\n",
                "ld1 {{v28.16b, v29.16b}}, [{tables}], {to_next_tables}\n",
                ".elseif {pairs} > ", $first, "\n",
                "ld1 {{v28.16b, v29.16b}}, [{tables}], #32\n",
                ".endif\n",
                ".if {pairs} > ", $first, "\n",
                pair!("v28", "v24" $a, "v25" $b, "v26" $c, "v27" $d),
                ".endif\n",
                ".if {pairs} > ", $first, " + 1\n",
                pair!("v29", "v24" $e, "v25" $f, "v26" $g, "v27" $h),
                ".endif\n",
            ) };
        }
        #[rustfmt::skip]
        macro_rules! row {
            () => { concat!(
                "ld1 {{v24.16b, v25.16b}}, [{data}], {step}\n",
                ".if {mode} == 0\n",
                "sub {step}, {step}, {indent}\n",
                ".else\n",
                "ld1 {{v26.16b, v27.16b}}, [{other}], {step}\n",
                "ld1 {{v28.16b, v29.16b}}, [{mask}]\n",
                "bit v24.16b, v26.16b, v28.16b\n",
                "bit v25.16b, v27.16b, v29.16b\n",
                ".endif\n",
                ".if {mode} == 2\n",
                "ld1 {{v26.16b, v27.16b}}, [{addend}], {addend_step}\n",
                "eor v24.16b, v24.16b, v26.16b\n",
                "eor v25.16b, v25.16b, v27.16b\n",
                ".endif\n",
                "ushr v26.16b, v24.16b, #4\n",
                "ushr v27.16b, v25.16b, #4\n",
                "and v24.16b, v24.16b, v31.16b\n",
                "and v25.16b, v25.16b, v31.16b\n",
                two_pairs!(0, "v0" "v1" "v2" "v3", "v4" "v5" "v6" "v7"),
                two_pairs!(2, "v8" "v9" "v10" "v11", "v12" "v13" "v14" "v15"),
                two_pairs!(4, "v16" "v17" "v18" "v19", "v20" "v21" "v22" "v23"),
            ) };
        }

        let [a, b, c, d, e, f] = sums;
        // SAFETY: the loop reads what the caller vouches for, and writes no memory.
        unsafe {
            asm!(
                "movi v31.16b, #15",
                "cbz {rows}, 4f",
                "tbz {rows}, #0, 2f",
                "add {rows}, {rows}, #1",
                "b 3f",
                "2:",
                row!(),
                "3:",
                row!(),
                "subs {rows}, {rows}, #2",
                "b.ne 2b",
                "4:",
                mode = const MODE,
                pairs = const PAIRS,
                rows = inout(reg) walk.rows => _,
                tables = inout(reg) walk.tables => _,
                to_next_tables = in(reg) walk.table_step - (PAIRS - 1) / 2 * size_of::<[Table; 2]>(),
                data = inout(reg) walk.data => _,
                step = inout(reg) walk.step => _,
                indent = in(reg) walk.indent,
                other = inout(reg) walk.other => _,
                mask = in(reg) walk.mask,
                addend = inout(reg) walk.addend => _,
                addend_step = in(reg) walk.addend_step,
                inout("v0") a[0].0[0], inout("v1") a[0].0[1], inout("v2") a[1].0[0], inout("v3") a[1].0[1],
                inout("v4") b[0].0[0], inout("v5") b[0].0[1], inout("v6") b[1].0[0], inout("v7") b[1].0[1],
                inout("v8") c[0].0[0], inout("v9") c[0].0[1], inout("v10") c[1].0[0], inout("v11") c[1].0[1],
                inout("v12") d[0].0[0], inout("v13") d[0].0[1], inout("v14") d[1].0[0], inout("v15") d[1].0[1],
                inout("v16") e[0].0[0], inout("v17") e[0].0[1], inout("v18") e[1].0[0], inout("v19") e[1].0[1],
                inout("v20") f[0].0[0], inout("v21") f[0].0[1], inout("v22") f[1].0[0], inout("v23") f[1].0[1],
                out("v24") _, out("v25") _, out("v26") _, out("v27") _,
                out("v28") _, out("v29") _, out("v30") _, out("v31") _,
                options(nostack, readonly),
            );
        }
    }
}
