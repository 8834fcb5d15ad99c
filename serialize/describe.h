/* What a save says of its program: all that a tool, or a load into other code, needs to know of it. */
#ifndef SERIALIZE_DESCRIBE_H
#define SERIALIZE_DESCRIBE_H

#include "sim/walk.h"

/* In the order of FunctionKind, PointKind and CaseKind. Ticks and seconds are both "timer". */
#define FUNCTION_WORDS \
    { "plain", "undo", "ask", "extern", "command", NULL }
#define POINT_WORDS \
    { "timer", "until", "await", "select", "claim", "call", "call_value", "ask", "command", NULL }
#define CASE_WORDS \
    { "signal", "routine", "condition", "timer", NULL }

static inline CaseKind saved_case_kind(const Case *awaited) {
    return awaited->kind == CASE_SECONDS ? CASE_TICKS : awaited->kind;
}

/* Tells "types", "functions" and "declarations". It outlines the functions that are `wanted`, or all if that is null.
 * The arena is `exhausted` if memory ran out. */
void describe_program(const lull_program *program, const bool *wanted, Sink *sink, Arena *arena);

#endif
