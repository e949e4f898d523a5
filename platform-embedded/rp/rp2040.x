MEMORY {
    BOOT2 : ORIGIN = 0x10000000, LENGTH = 256
    FLASH : ORIGIN = 0x10000100, LENGTH = _flash_bytes - 256
    RAM : ORIGIN = 0x20000000, LENGTH = 264K
}

SECTIONS {
    .boot2 ORIGIN(BOOT2) : { KEEP(*(.boot2)); } > BOOT2
} INSERT BEFORE .vector_table;

/* Divide with the chip's divider. embassy-rp's `intrinsics` feature would do this, but it also sends
   memcpy to the boot ROM, which the emulator does not have. */
__aeabi_uidiv = _erphal_unsigned_divmod;
__aeabi_uidivmod = _erphal_unsigned_divmod;
__aeabi_idiv = _erphal_signed_divmod;
__aeabi_idivmod = _erphal_signed_divmod;
