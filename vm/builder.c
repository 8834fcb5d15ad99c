/* A builder's life, and the passes that turn its notes and its scripts into a program. */
#include "vm/machine.h"
#include "vm/notes.h"
#include <string.h>

lull_builder *lull_builder_new(const lull_builder_options *options) {
    lull_builder_options stated = options ? *options : (lull_builder_options){0};
    lull_builder *builder = memory_zeroed(&stated.allocator, sizeof *builder);
    if (!builder) return NULL;
    builder->arena.allocator = builder->message.allocator = stated.allocator;
    if (!draft_init(&builder->draft, &stated.allocator, &stated.limits)) {
        lull_builder_free(builder);
        return NULL;
    }
    if (RESERVED_IS_USED(stated) || RESERVED_IS_USED(stated.limits))
        draft_problem(&builder->draft, (Location){0}, RESERVED_PROBLEM);
    return builder;
}

void lull_builder_free(lull_builder *builder) {
    if (!builder) return;
    lull_allocator allocator = builder->arena.allocator;
    draft_free(&builder->draft);
    for (uint32_t i = 0; i < builder->notes.count; i++) memory_free(&allocator, builder->notes.items[i]->steps.items);
    memory_free(&allocator, builder->notes.items);
    names_free(&builder->owners, &allocator);
    arena_free(&builder->arena);
    lull_text_free(&builder->message);
    memory_free(&allocator, builder);
}

Draft *builder_draft(lull_builder *builder) { return builder && builder->draft.program ? &builder->draft : NULL; }

bool builder_describe(const Draft *draft, Location location, lull_text *text) {
    const Note *note = note_at((const lull_builder *)draft, location);
    if (!note) return false;
    if (!location.line || location.line > note->steps.count) {
        text_printf(text, note->name ? "%s \"%.100s\"" : "%s", note->call, note->name);
        return true;
    }
    const Step *step = &note->steps.items[location.line - 1];
    const char *subject = step->label ? step->label : step->name;
    text_printf(text, "%.100s, statement %u (%s", note->name ? note->name : "?", (unsigned)location.line, step->call);
    if (subject) text_printf(text, " \"%.100s\"", subject);
    text_put(text, ")");
    return true;
}

static bool run_scripts(Draft *draft, Pass pass) {
    if (!draft_is_exhausted(draft) && draft->scripts.run) draft->scripts.run(draft->scripts.state, draft, pass);
    return !draft_is_exhausted(draft);
}

/* Scripts state these as they please, so a difference shows only afterwards. */
static void check_rate_and_version(lull_builder *builder) {
    const lull_program *program = builder->draft.program;
    for (uint32_t i = 0; i < builder->notes.count; i++) {
        const Note *note = builder->notes.items[i];
        int64_t final = note->kind == NOTE_RATE ? program->rate : program->version;
        if (note->kind <= NOTE_VERSION && note->index != NOT_FOUND && note->value.as.integer != final)
            draft_problem(&builder->draft, note->location, "another %s is stated elsewhere",
                          note->kind == NOTE_RATE ? "rate" : "version");
    }
}

/* Lull itself spawns `main` and `upgraded`, with that many ints. */
static void check_entry_point(Draft *draft, const char *name, uint32_t given, const char *mistake) {
    uint32_t index = program_find_kind(draft->program, SYMBOL_FUNCTION, name);
    const Function *function = index == NOT_FOUND ? NULL : &draft->program->functions.items[index];
    if (!function || function->location.file) return;
    bool fits = function->parameter_count >= given;
    for (uint32_t i = 0; i < function->parameter_count; i++)
        fits = fits && (i < given ? function->parameters[i].type == TYPE_INT : function->parameters[i].has_initial);
    if (!fits) draft_problem(draft, function->location, "%s", mistake);
}

static void run_passes(lull_builder *builder) {
    Draft *draft = &builder->draft;
    if (draft_is_exhausted(draft)) return;
    notes_declare_names(builder);
    if (!run_scripts(draft, PASS_NAMES)) return;
    notes_declare_types(builder);
    if (!run_scripts(draft, PASS_TYPES) || !types_check_nesting(draft)) return;
    notes_declare_values(builder);
    if (!run_scripts(draft, PASS_VALUES)) return;
    notes_declare_values(builder);
    draft_fill_defaults(draft);
    check_rate_and_version(builder);
    check_entry_point(draft, "main", 0, "it is started without arguments, so its parameters need defaults");
    check_entry_point(draft, "upgraded", 1, "it is started with the save's version, so it takes one int");
    if (!run_scripts(draft, PASS_BODIES)) return;
    notes_write_bodies(builder);
    if (!draft_is_exhausted(draft)) draft_link(draft);
}

static lull_status verdict(lull_builder *builder) {
    Draft *draft = &builder->draft;
    if (draft->program->store.heap.over_limit) {
        text_put(&builder->message, "error: the program's constants pass the limit on a world's memory");
        return LULL_LIMIT;
    }
    if (draft_is_exhausted(draft)) return LULL_NO_MEMORY;
    if (!draft->problem_count) return LULL_OK;
    problems_report(draft, &builder->message);
    return draft->past_limit ? LULL_LIMIT : LULL_BAD_PROGRAM;
}

lull_status lull_build(lull_builder *builder, lull_program **program) {
    if (program) *program = NULL;
    if (!builder) return LULL_NO_MEMORY;
    Draft *draft = &builder->draft;
    text_clear(&builder->message);
    if (!program || !draft->program) {
        text_put(&builder->message, program ? "a builder builds only once" : "the place for the program is null");
        return builder->status = LULL_BAD_ARGUMENT;
    }

    run_passes(builder);
    builder->status = verdict(builder);
    if (builder->message.failed) builder->status = LULL_NO_MEMORY;
    if (builder->status == LULL_OK) {
        program_fuse(draft->program);
        *program = program_retain(draft->program);
    }
    draft_free(draft);
    return builder->status;
}

const char *lull_builder_message(const lull_builder *builder) {
    if (!builder || builder->status == LULL_NO_MEMORY) return lull_status_text(LULL_NO_MEMORY);
    return text_string(&builder->message);
}
