/* A draft's life, and the declarations that it collects. */
#include "vm/draft.h"
#include "vm/text.h"
#include <lull/builder.h>
#include <string.h>

static void add_built_ins(Draft *draft) {
    static const struct {
        lull_kind kind;
        const char *name;
    } types[FIRST_MADE_TYPE] = {{LULL_NONE, "nothing"}, {LULL_INT, "int"},       {LULL_FLOAT, "float"},
                                {LULL_BOOL, "bool"},    {LULL_STRING, "string"}, {LULL_ROUTINE, "routine"}};
    lull_program *program = draft->program;
    for (size_t i = 0; i < COUNT_OF(types); i++) type_add(draft, (Type){.kind = types[i].kind, .name = types[i].name});
    DRAFT_ADD(draft, program->groups, ((Channel){.name = "game"}));
    DRAFT_ADD(draft, program->scopes, ((Scope){.kind = SCOPE_VARIABLE}));

    /* Never run. It keeps a fiber's `next` above 0, so that there is always a command before that one. */
    DRAFT_ADD(draft, program->code, ((Command){.op = OP_FAIL}));
    DRAFT_ADD(draft, program->origins, ((Origin){.point = NOT_FOUND}));
}

bool draft_init(Draft *draft, const lull_allocator *allocator, const lull_limits *limits) {
    draft->allocator = *allocator;
    lull_program *program = memory_zeroed(allocator, sizeof *program);
    if (!program) return false;
    draft->program = program;
    shared_add(&program->holders, 1);
    program->arena.allocator = *allocator;
    program->limits = limits_with_defaults(limits);
    program->rate = 30;
    program->version = 1;
    if (!store_init(&program->store, program, allocator, &program->limits, NULL)) return false;

    draft->checks = memory_zeroed(allocator, sizeof(Checks));
    if (!draft->checks || !problems_init(draft)) return false;
    add_built_ins(draft);
    return !draft->exhausted;
}

void draft_free(Draft *draft) {
    if (draft->scripts.free) draft->scripts.free(draft->scripts.state);
    if (draft->checks) {
        memory_free(&draft->allocator, draft->checks->uses.items);
        memory_free(&draft->allocator, draft->checks->depths.items);
        names_free(&draft->checks->old_names, &draft->allocator);
        memory_free(&draft->allocator, draft->checks);
    }
    problems_free(draft);
    lull_program_free(draft->program);
    *draft = (Draft){.allocator = draft->allocator};
}

bool draft_is_exhausted(Draft *draft) {
    const lull_program *program = draft->program;
    return !draft_got(draft, !draft->exhausted && !program->arena.exhausted && !program->store.heap.exhausted);
}

const char *draft_text(Draft *draft, const char *bytes, size_t size) {
    if (!bytes) return NULL;
    const char *copy = arena_text(&draft->program->arena, bytes, size);
    return draft_got(draft, copy != NULL) ? copy : "";
}

void *draft_copy(Draft *draft, const void *items, size_t count, size_t item_size) {
    if (!count) return NULL;
    void *copy = arena_copy(&draft->program->arena, items, count * item_size);
    draft_got(draft, copy != NULL);
    return copy;
}

const char *draft_join(Draft *draft, const char *first, const char *second) {
    if (!first) return NULL;
    lull_text text = {.allocator = draft->allocator};
    text_printf(&text, "%s%s", first, second);
    const char *joined = draft_got(draft, !text.failed) ? draft_text(draft, text.bytes, text.size) : "";
    lull_text_free(&text);
    return joined;
}

static Location location_of(const lull_program *program, Symbol symbol) {
    switch (symbol.kind) {
    case SYMBOL_TYPE: return program->types.items[symbol.index].location;
    case SYMBOL_FUNCTION: return program->functions.items[symbol.index].location;
    case SYMBOL_GLOBAL: return program->globals.items[symbol.index].location;
    case SYMBOL_CONSTANT: return program->constants.items[symbol.index].location;
    case SYMBOL_SIGNAL: return program->signals.items[symbol.index].location;
    case SYMBOL_QUEUE: return program->queues.items[symbol.index].location;
    default: return program->groups.items[symbol.index].location;
    }
}

static void report_repeat(Draft *draft, const char *name, Location location, Location other) {
    /* The passes do not follow the text, but the report should. */
    bool swapped = location.file && location.file == other.file &&
                   (location.line < other.line || (location.line == other.line && location.column < other.column));
    draft_problem(draft, swapped ? other : location, "`%s` is already declared", name);
    draft_note(draft, swapped ? location : other, "the other `%s` is here", name);
}

static bool is_free(Draft *draft, const char *name, Location location) {
    if (draft->exhausted) return false;
    size_t size = strlen(name);
    if (names_get(&draft->program->symbols, name, size) == NOT_FOUND) return true;
    report_repeat(draft, name, location, location_of(draft->program, program_find(draft->program, name, size)));
    return false;
}

static uint32_t enter(Draft *draft, Names *names, const char *name, SymbolKind kind, uint32_t index) {
    bool entered = names_set(names, &draft->allocator, name, strlen(name), symbol_pack(kind, index));
    return draft_got(draft, entered) ? index : NOT_FOUND;
}

/* What a save holds under a name can go to only one heir. Names with a dot are Lull's own, and follow a function's. */
static void claim_old_name(Draft *draft, SymbolKind kind, TypeId owner, const char *was, Location location) {
    if (!was || strchr(was, '.')) return;
    Names *taken = &draft->checks->old_names;
    lull_text text = {.allocator = draft->allocator};
    text_printf(&text, "%d %u %s", (int)kind, (unsigned)owner, was);
    const char *key = draft_got(draft, !text.failed) ? draft_text(draft, text.bytes, text.size) : "";
    lull_text_free(&text);
    if (draft->exhausted) return;
    if (names_get(taken, key, strlen(key)) != NOT_FOUND)
        draft_problem(draft, location, "something else already says `was %s`", was);
    draft_got(draft, names_set(taken, &draft->allocator, key, strlen(key), 0));
}

TypeId declare_type(Draft *draft, lull_kind kind, const char *name, const char *was, Location location) {
    if (program_find_kind(draft->program, SYMBOL_TYPE, name) < FIRST_MADE_TYPE) {
        draft_problem(draft, location, "`%s` is a built-in type", name);
        return NOT_FOUND;
    }
    if (!is_free(draft, name, location)) return NOT_FOUND;
    claim_old_name(draft, SYMBOL_TYPE, TYPE_VOID, was, location);
    TypeId type = type_add(draft, (Type){.kind = kind, .name = name, .was = was, .location = location});
    return type == TYPE_VOID ? NOT_FOUND : enter(draft, &draft->program->symbols, name, SYMBOL_TYPE, type);
}

uint32_t declare_function(Draft *draft, FunctionKind kind, const char *name, const char *was, Location location) {
    lull_program *program = draft->program;
    Function function = {.name = name, .was = was, .kind = kind, .location = location};
    function.undo = function.undoes = function.cancel_site = NOT_FOUND;
    if (!is_free(draft, name, location) || !DRAFT_ADD(draft, program->functions, function)) return NOT_FOUND;
    claim_old_name(draft, SYMBOL_FUNCTION, TYPE_VOID, was, location);
    return enter(draft, &program->symbols, name, SYMBOL_FUNCTION, program->functions.count - 1);
}

uint32_t declare_global(Draft *draft, const char *name, const char *was, Location location) {
    lull_program *program = draft->program;
    Field global = {.name = name, .was = was, .location = location};
    if (!is_free(draft, name, location) || !DRAFT_ADD(draft, program->globals, global)) return NOT_FOUND;
    claim_old_name(draft, SYMBOL_GLOBAL, TYPE_VOID, was, location);
    return enter(draft, &program->symbols, name, SYMBOL_GLOBAL, program->globals.count - 1);
}

uint32_t declare_constant(Draft *draft, const char *name, Location location) {
    lull_program *program = draft->program;
    Field constant = {.name = name, .location = location};
    if (!is_free(draft, name, location) || !DRAFT_ADD(draft, program->constants, constant)) return NOT_FOUND;
    return enter(draft, &program->symbols, name, SYMBOL_CONSTANT, program->constants.count - 1);
}

static bool is_free_member(Draft *draft, TypeId type, const char *name, Location location) {
    const lull_program *program = draft->program;
    size_t size = strlen(name);
    uint32_t field = program_find_field(program, type, name, size);
    Symbol channel = program_find_channel(program, type, name, size);
    if (field != NOT_FOUND)
        report_repeat(draft, name, location, program_type(program, type)->fields[field].location);
    else if (channel.kind != SYMBOL_NONE)
        report_repeat(draft, name, location, location_of(program, channel));
    return field == NOT_FOUND && channel.kind == SYMBOL_NONE && !draft->exhausted;
}

static uint32_t declare_group(Draft *draft, Channel group) {
    lull_program *program = draft->program;
    if (strcmp(group.name, "game") == 0) return GROUP_GAME;
    if (program->groups.count == MOST_GROUPS) {
        draft_problem(draft, group.location, "a program may have at most %d groups", MOST_GROUPS);
        draft->past_limit = true;
        return NOT_FOUND;
    }
    if (!is_free(draft, group.name, group.location) || !DRAFT_ADD(draft, program->groups, group)) return NOT_FOUND;
    return enter(draft, &program->symbols, group.name, SYMBOL_GROUP, program->groups.count - 1);
}

uint32_t declare_channel(Draft *draft, SymbolKind kind, TypeId entity, const char *name, const char *was,
                         Location location) {
    lull_program *program = draft->program;
    Channel channel = {.name = name, .was = was, .entity = entity, .location = location};
    claim_old_name(draft, kind, entity, was, location);
    if (kind == SYMBOL_GROUP) return declare_group(draft, channel);
    if (!(entity ? is_free_member(draft, entity, name, location) : is_free(draft, name, location))) return NOT_FOUND;

    Type *owner = &program->types.items[entity];
    channel.cell = entity ? owner->cell_count++ : program->cell_count++;
    uint32_t index = kind == SYMBOL_SIGNAL ? program->signals.count : program->queues.count;
    bool added = kind == SYMBOL_SIGNAL ? DRAFT_ADD(draft, program->signals, channel)
                                       : DRAFT_ADD(draft, program->queues, channel);
    return added ? enter(draft, entity ? &owner->members : &program->symbols, name, kind, index) : NOT_FOUND;
}

void declare_fields(Draft *draft, TypeId type, const Field *fields, uint32_t count) {
    Type *owner = &draft->program->types.items[type];
    owner->fields = draft_copy(draft, fields, count, sizeof *fields);
    owner->field_count = owner->fields ? count : 0;
    for (uint32_t i = 0; i < owner->field_count; i++) {
        if (!is_free_member(draft, type, fields[i].name, fields[i].location)) continue;
        enter(draft, &owner->members, fields[i].name, SYMBOL_NONE, i);
        claim_old_name(draft, SYMBOL_NONE, type, fields[i].was, fields[i].location);
    }
}

static void report_repeated_parameters(Draft *draft, const Field *parameters, uint32_t count) {
    Names seen = {0};
    for (uint32_t i = 0; i < count; i++) {
        const char *name = parameters[i].name;
        uint32_t other = names_get(&seen, name, strlen(name));
        if (other != NOT_FOUND)
            report_repeat(draft, name, parameters[i].location, parameters[other].location);
        else
            draft_got(draft, names_set(&seen, &draft->allocator, name, strlen(name), i));
    }
    names_free(&seen, &draft->allocator);
}

void declare_signature(Draft *draft, uint32_t function, const Field *parameters, uint32_t count, TypeId result) {
    Function *declared = &draft->program->functions.items[function];
    declared->parameters = draft_copy(draft, parameters, count, sizeof *parameters);
    declared->parameter_count = declared->parameters ? count : 0;
    declared->result = result;
    report_repeated_parameters(draft, parameters, count);

    TypeId *types = memory_zeroed(&draft->allocator, ((size_t)count + 1) * sizeof *types);
    if (!draft_got(draft, types != NULL)) return;
    for (uint32_t i = 0; i < count; i++) types[i] = parameters[i].type;
    declared->type = type_function(draft, types, count, result);
    memory_free(&draft->allocator, types);
}

static void fill_defaults(Draft *draft, Field *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!fields[i].has_initial) fields[i].initial = type_default(draft, fields[i].type);
}

void draft_fill_defaults(Draft *draft) {
    lull_program *program = draft->program;
    for (TypeId id = FIRST_MADE_TYPE; id < program->types.count; id++) {
        Type *type = &program->types.items[id];
        if (type->kind == LULL_RECORD || type->kind == LULL_ENTITY)
            fill_defaults(draft, type->fields, type->field_count);
        type_default(draft, id);
    }
    fill_defaults(draft, program->globals.items, program->globals.count);
    fill_defaults(draft, program->constants.items, program->constants.count);
    for (uint32_t i = 0; i < program->functions.count; i++)
        fill_defaults(draft, program->functions.items[i].parameters, program->functions.items[i].parameter_count);
}
