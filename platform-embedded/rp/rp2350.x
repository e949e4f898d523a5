MEMORY {
    FLASH : ORIGIN = 0x10000000, LENGTH = _flash_bytes
    RAM : ORIGIN = 0x20000000, LENGTH = 520K
}

/* The boot ROM looks for this block in flash's first 4 KiB. */
SECTIONS {
    .start_block : ALIGN(4) { KEEP(*(.start_block)); } > FLASH
} INSERT AFTER .vector_table;

_stext = ALIGN(ADDR(.start_block) + SIZEOF(.start_block), 8);
