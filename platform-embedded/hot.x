/* What every chip runs from RAM. Flash is read through a cache of 16 or 32 KiB, which a triangle's
   long path would keep emptying. The span kernels are too many for RAM, and each fits the cache. */
*(.text.*halation_firmware*sender*pump*)
*(.text.*halation_firmware*sender*copy*)
*(.text.*halation_core*post*narrow*shade_rows*)
*(.text.*halation_core*geometry*place_plainly*)
*(.text.*halation_core*raster*Setup*4draw17*)
*(.rodata.*halation_core*wide*ZEROS*)
*(.rodata.*halation_core*reciprocal*)
*(.rodata.*halation_core*post*extract*RAMP*)
