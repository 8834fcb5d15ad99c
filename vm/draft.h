/* The parts of a draft that only vm/ sees: its life, its report of problems, and what is left for linking. */
#ifndef VM_DRAFT_H
#define VM_DRAFT_H

#include "vm/declare.h"
#include "vm/text.h"

/* A command that linking must look at, as it may give its function an effect or have one where none is allowed. */
typedef struct Use {
    uint32_t command;
    bool stands_alone, in_condition;
    Location location;
} Use;

typedef struct Checks {
    ARRAY(Use) uses;
    ARRAY(uint32_t) depths; /* of each type's values; empty until PASS_TYPES has ended */
    Location location;      /* of what is being emitted */
    Names old_names;        /* every `was` of a declaration or member, with its kind and owner */
    Slot no_return;         /* the message of a function that ends without its result */
} Checks;

/* Appends to an array of the draft or its program, and is false once memory has run out. */
#define DRAFT_ADD(draft, array, item) draft_got(draft, ARRAY_ADD(&(draft)->allocator, array, item))

static inline bool draft_got(Draft *draft, bool memory) {
    if (!memory) draft->exhausted = true;
    return memory;
}

static inline uint32_t symbol_pack(SymbolKind kind, uint32_t index) { return index << 4 | (uint32_t)kind; }

/* declare.c. Call draft_free even if draft_init fails. */
bool draft_init(Draft *draft, const lull_allocator *allocator, const lull_limits *limits);
void draft_free(Draft *draft);
bool draft_is_exhausted(Draft *draft);
void *draft_copy(Draft *draft, const void *items, size_t count, size_t item_size); /* null if there are none */
const char *draft_join(Draft *draft, const char *first, const char *second);       /* null if `first` is */
void draft_fill_defaults(Draft *draft);

/* types.c */
TypeId type_add(Draft *draft, Type type);
bool types_check_nesting(Draft *draft);
void types_report_depth(Draft *draft, Location location);

/* problems.c */
bool problems_init(Draft *draft);
void problems_report(Draft *draft, lull_text *text);
void problems_free(Draft *draft);

/* link.c: works out what each function can do, and reports where that is not allowed. */
void draft_link(Draft *draft);

/* builder.c: says which call of the C builder a location without a file stands for. False if none. */
bool builder_describe(const Draft *draft, Location location, lull_text *text);

#endif
