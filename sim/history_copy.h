/* Copies of what the host did between ticks, each in one block that owes nothing to the host or the world. */
#ifndef SIM_HISTORY_COPY_H
#define SIM_HISTORY_COPY_H

#include "sim/inputs.h"

/* An input; or a change to the attachment `input.name`, which is not counted. */
typedef struct Happening {
    struct Happening *next;
    size_t size; /* of the block */
    int64_t tick;
    uint32_t inputs; /* that its tick had before it */
    bool attaches;
    lull_input input;
    const void *bytes;
    size_t byte_count;
} Happening;

/* Copies all that `original` points to. Null when memory has run out; free it with memory_free. */
Happening *happening_copy(const lull_allocator *allocator, const Happening *original);

#endif
