/* Adds the two sections to the default script. NOLOAD keeps their bytes out of the image.
 * On a board, end each line with its region, as in "> SRAM". */
SECTIONS {
  .sram (NOLOAD) : { *(.sram) }
  .dram (NOLOAD) : { *(.dram) }
} INSERT AFTER .bss;
