
/* What runs for each pixel is copied to RAM with the statics, as flash has only a 16 KiB cache. */
SECTIONS {
    .hot : ALIGN(4) {
        *(.text.*halation_firmware*sender*pump*)
        . = ALIGN(4);
    } > RAM AT > FLASH
} INSERT AFTER .data;

ASSERT(_stack_start - _stack_end >= 20K, "under 20 KiB of stack is left: take something out of hot.x");
