# The first instructions of the boot ROM, and of the firmware.
    .section .start, "ax"
    .global _start
_start:
    li   sp, 0x10010000  # the end of the RAM
    call main
    tail stop
