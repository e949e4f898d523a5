/* The hottest code goes to RAM in the same copy as the statics, so it must lie as far from them in
   flash as it does in RAM, whatever its alignment. */
SECTIONS {
    .hot : AT(LOADADDR(.data) + ADDR(.hot) - ADDR(.data)) {
        INCLUDE hot.x
        . = ALIGN(4);
    } > RAM
} INSERT AFTER .data;

ASSERT(LOADADDR(.hot) - __sidata == ADDR(.hot) - __sdata, "the hot code would be copied askew");
ASSERT(_stack_start - _stack_end >= 20K, "under 20 KiB of stack is left: take something out of hot.x");
