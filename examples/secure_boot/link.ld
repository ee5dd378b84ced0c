/* One block at BASE. Neither program has variables outside its stack, and nor has the driver. */
SECTIONS {
    . = BASE;
    .text : { KEEP(*(.start)) *(.text .text.* .rodata .rodata.* .srodata .srodata.*) }
    .data : { *(.data .data.* .sdata .sdata.* .bss .bss.* .sbss .sbss.*) }
    /DISCARD/ : { *(.eh_frame .comment .riscv.attributes) }
}
ASSERT(SIZEOF(.data) == 0, "nothing here sets up static variables")
