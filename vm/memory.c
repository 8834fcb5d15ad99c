/* Blocks, arrays and arenas from the host's allocator, and the small public calls that belong to no other part. */
#include "vm/memory.h"
#include <stdlib.h>
#include <string.h>

const char *lull_version(void) { return LULL_VERSION; }

const char *lull_status_text(lull_status status) {
#define STATUS_TEXT(name, text) text,
    static const char *const texts[] = {LULL_STATUSES(STATUS_TEXT)};
#undef STATUS_TEXT
    return (size_t)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}

void *memory_resize(const lull_allocator *allocator, void *block, size_t size) {
    return allocator->resize ? allocator->resize(block, size, allocator->user) : realloc(block, size);
}

void *memory_zeroed(const lull_allocator *allocator, size_t size) {
    void *block = memory_resize(allocator, NULL, size);
    return block ? memset(block, 0, size) : NULL;
}

void memory_free(const lull_allocator *allocator, void *block) {
    if (!allocator->resize)
        free(block);
    else if (block)
        allocator->resize(block, 0, allocator->user);
}

bool array_reserve(const lull_allocator *allocator, void *items_address, uint32_t *capacity, uint32_t wanted,
                   size_t item_size) {
    if (wanted <= *capacity) return true;
    uint64_t grown = *capacity ? (uint64_t)*capacity * 2 : 8;
    if (grown < wanted) grown = wanted;
    if (grown >= UINT32_MAX || grown > SIZE_MAX / item_size) return false;
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = memory_resize(allocator, items, (size_t)grown * item_size);
    if (!items) return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 1 << 20 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t used, capacity; /* in words */
    uint64_t words[];
} ArenaChunk;

static ArenaChunk *add_chunk(Arena *arena, size_t words) {
    size_t capacity = arena->newest ? arena->newest->capacity * 2 : FIRST_CHUNK / sizeof(uint64_t);
    if (capacity > LARGEST_CHUNK / sizeof(uint64_t)) capacity = LARGEST_CHUNK / sizeof(uint64_t);
    if (capacity < words) capacity = words;
    ArenaChunk *chunk = memory_resize(&arena->allocator, NULL, sizeof *chunk + capacity * sizeof(uint64_t));
    if (!chunk) return NULL;
    *chunk = (ArenaChunk){.older = arena->newest, .capacity = capacity};
    return arena->newest = chunk;
}

void *arena_zeroed(Arena *arena, size_t size) {
    size_t words = size / sizeof(uint64_t) + (size % sizeof(uint64_t) != 0);
    ArenaChunk *chunk = arena->newest;
    if (!chunk || words > chunk->capacity - chunk->used) chunk = size < SIZE_MAX / 2 ? add_chunk(arena, words) : NULL;
    if (!chunk) {
        arena->exhausted = true;
        return NULL;
    }
    uint64_t *block = chunk->words + chunk->used;
    chunk->used += words;
    return memset(block, 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_zeroed(arena, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_text(Arena *arena, const char *bytes, size_t size) {
    char *copy = arena_zeroed(arena, size + 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        ArenaChunk *chunk = arena->newest;
        arena->newest = chunk->older;
        memory_free(&arena->allocator, chunk);
    }
}

static uint64_t limit(uint64_t stated, uint64_t usual, uint64_t most) {
    if (!stated) return usual;
    return stated < most ? stated : most;
}

lull_limits limits_with_defaults(const lull_limits *limits) {
    const uint64_t mebibyte = 1 << 20;
    lull_limits stated = limits ? *limits : (lull_limits){0};
    const uint64_t usual_budget = 1000000, budget = limit(stated.budget, usual_budget, UINT32_MAX);
    return (lull_limits){
        .budget = stated.budget == LULL_UNLIMITED ? LULL_UNLIMITED : budget,
        .settle_steps =
            stated.budget == LULL_UNLIMITED
                ? INT64_MAX
                : limit(stated.settle_steps, (budget > usual_budget ? budget : usual_budget) * 1000, INT64_MAX),
        .stack_depth = limit(stated.stack_depth, 10000, INT32_MAX),
        .length = limit(stated.length, 1 << 24, 1 << 28),
        .world_bytes = limit(stated.world_bytes, 2048 * mebibyte, 4095 * mebibyte),
        .script_bytes = limit(stated.script_bytes, 64 * mebibyte, INT32_MAX),
        .save_bytes = limit(stated.save_bytes, 1024 * mebibyte, SIZE_MAX / 2),
        .log_bytes = limit(stated.log_bytes, 256 * mebibyte, SIZE_MAX / 2),
        .nesting = limit(stated.nesting, 200, 400),
    };
}
