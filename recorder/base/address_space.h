/* Keeping the address space close to the memory in use, since `ulimit -v` caps the former. */
#ifndef GPUREC_BASE_ADDRESS_SPACE_H
#define GPUREC_BASE_ADDRESS_SPACE_H

/* Call it before any thread starts. Programs that gpurec runs are not affected. */
void address_space_conserve(void);

#endif
