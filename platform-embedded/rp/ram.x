/* The hottest code is copied to RAM with the statics. */
SECTIONS {
    .hot : ALIGN(4) {
        INCLUDE hot.x
        . = ALIGN(4);
    } > RAM AT > FLASH
} INSERT AFTER .data;

ASSERT(_stack_start - _stack_end >= 20K, "under 20 KiB of stack is left: take something out of hot.x");
