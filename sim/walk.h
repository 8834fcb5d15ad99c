/* The one walk of a world, which feeds both its hash and its save.
 *
 * It tells a sink a tree of names and values, in the shape that docs/format.md describes. It meets only what scripts
 * could observe, in an order that they could work out, so equal worlds give equal trees whatever their history. */
#ifndef SIM_WALK_H
#define SIM_WALK_H

#include "sim/world.h"

typedef enum Piece {
    PIECE_OBJECT,
    PIECE_ARRAY,
    PIECE_CLOSE,
    PIECE_NULL,
    PIECE_BOOL,
    PIECE_INT,
    PIECE_FLOAT,
    PIECE_TEXT
} Piece;

/* A record is small enough to be held whole. The other two may be endless, so their members go on one by one. */
typedef enum Spread { SPREAD_RECORD, SPREAD_FLOW, SPREAD_LINES } Spread;

typedef union Datum {
    Spread spread;
    int64_t integer; /* also a bool */
    double number;
    const char *text;
} Datum;

/* `key` is null inside an array. Keys and texts last until the record that they are in has closed. */
typedef struct Sink {
    void (*take)(struct Sink *sink, Piece piece, const char *key, Datum datum);
    bool stopped; /* it wants no more */
} Sink;

static inline void sink_object(Sink *sink, const char *key, Spread spread) {
    sink->take(sink, PIECE_OBJECT, key, (Datum){.spread = spread});
}
static inline void sink_array(Sink *sink, const char *key, Spread spread) {
    sink->take(sink, PIECE_ARRAY, key, (Datum){.spread = spread});
}
static inline void sink_close(Sink *sink) { sink->take(sink, PIECE_CLOSE, NULL, (Datum){.integer = 0}); }
static inline void sink_bool(Sink *sink, const char *key, bool value) {
    sink->take(sink, PIECE_BOOL, key, (Datum){.integer = value});
}
static inline void sink_int(Sink *sink, const char *key, int64_t value) {
    sink->take(sink, PIECE_INT, key, (Datum){.integer = value});
}
static inline void sink_float(Sink *sink, const char *key, double value) {
    sink->take(sink, PIECE_FLOAT, key, (Datum){.number = value});
}
static inline void sink_text(Sink *sink, const char *key, const char *text) { /* null is JSON's null */
    sink->take(sink, text ? PIECE_TEXT : PIECE_NULL, key, (Datum){.text = text});
}

/* A sink that digests all that it is told. */
typedef struct Digest {
    Sink sink;
    uint64_t value;
    uint64_t salt; /* for texts: see hash_salted */
} Digest;

Digest digest_start(void);

/* The sets of words in the format. Each lists its words in the order of the enum that it names, and ends in null. */
#define PHASE_WORDS \
    { "queued", "ready", "waiting", NULL }
#define WOKEN_WORDS \
    { "timer", "case", "answer", "claim", "fault", NULL }
#define ROLE_WORDS \
    { "action", "undo", "redo", NULL }
#define OUTCOME_WORDS \
    { "queued", "running", "done", "cancelled", "failed", NULL }
#define EXIT_WORDS \
    { "end", "break", "continue", "return", "unwind", NULL }
#define BLOCK_WORDS \
    { "variable", "range", "list", "map", "claim", "shield", "deferred", "cleanup", NULL }

/* A hash table from keys that are not 0 to numbers. */
typedef struct Memo {
    struct MemoEntry *entries;
    uint32_t count, capacity;
} Memo;

typedef struct SharedValue {
    TypeId type;
    Slot value;
} SharedValue;

typedef struct Walk {
    lull_world *world;
    Sink *sink;
    bool *functions_met; /* by function: whether it has a frame or a history entry */
    bool exhausted;
    ARRAY(SharedValue) shared;
    Memo shared_by_object, shared_by_digest;
    Memo ended_met;
    ARRAY(Frame) frames;
    ARRAY(uint32_t) scopes;
    Arena arena;
    const char **signal_names, **queue_names; /* as a save has them, such as "Sim.greeted" */
} Walk;

/* Call walk_free whatever happens. When memory runs out, `exhausted` is set and the rest tells nothing of use. */
Walk walk_start(lull_world *world, Sink *sink);
void walk_free(Walk *walk);

/* Tells the members of a save from "random" to "ended". */
void walk_world(Walk *walk);

/* "owner.name", or just the name if `owner` is null. Null when memory has run out. */
const char *qualified_name(Arena *arena, const char *owner, const char *name);
void print_hex_word(uint64_t bits, char text[17]);

/* ---- Between the parts of the walk ---- */

static inline bool walk_goes_on(const Walk *walk) { return !walk->exhausted && !walk->sink->stopped; }
void walk_value(Walk *walk, const char *key, TypeId type, Slot value);
void walk_fields(Walk *walk, const char *key, Spread spread, const Field *fields, uint32_t count, const Slot *values);
void walk_shared(Walk *walk);
bool walk_has_met_ended(const Walk *walk, Ref routine);
void walk_routine(Walk *walk, Ref ref);

/* How many of a function's kept variables can be seen from that scope. They are always its first ones. */
uint32_t scope_count_kept(const lull_program *program, uint32_t scope, const Function *function);

/* The entity that a routine which stands at a claim asked for. */
Ticket routine_claim_subject(lull_world *world, Ref routine);

#endif
