/* Playing the C builder's declarations into the program: their names, then their types, then their values. */
#include "vm/host_value.h"
#include "vm/notes.h"
#include <string.h>

static void declare_number(Draft *draft, Note *note) {
    int64_t number = note->value.as.integer;
    bool is_rate = note->kind == NOTE_RATE;
    long most = is_rate ? MOST_RATE : INT32_MAX;
    if (number < 1 || number > most) {
        draft_problem(draft, note->location, "the %s must be from 1 to %ld", is_rate ? "rate" : "version", most);
        return;
    }
    if (is_rate) draft->program->rate = (uint32_t)number;
    if (!is_rate) draft->program->version = number;
    note->index = 0;
}

static SymbolKind channel_kind(const Note *note) {
    if (note->kind == NOTE_GROUP) return SYMBOL_GROUP;
    return note->kind == NOTE_SIGNAL ? SYMBOL_SIGNAL : SYMBOL_QUEUE;
}

static uint32_t declare_name(Draft *draft, const Note *note) {
    Field named;
    if (!written_field(draft, note->name, note->location, &named)) return NOT_FOUND;
    const char *name = named.name, *was = named.was;
    switch (note->kind) {
    case NOTE_GLOBAL: return declare_global(draft, name, was, note->location);
    case NOTE_CONSTANT: return declare_constant(draft, name, note->location);
    case NOTE_ENUM: return declare_type(draft, LULL_ENUM, name, was, note->location);
    case NOTE_RECORD: return declare_type(draft, LULL_RECORD, name, was, note->location);
    case NOTE_ENTITY: return declare_type(draft, LULL_ENTITY, name, was, note->location);
    case NOTE_FUNCTION: return declare_function(draft, FUNCTION_PLAIN, name, was, note->location);
    case NOTE_ASK: return declare_function(draft, FUNCTION_ASK, name, was, note->location);
    case NOTE_COMMAND: return declare_function(draft, FUNCTION_COMMAND, name, was, note->location);
    default: return declare_channel(draft, channel_kind(note), TYPE_VOID, name, was, note->location);
    }
}

static bool is_member(const Note *note) {
    bool is_channel = note->kind == NOTE_SIGNAL || note->kind == NOTE_QUEUE;
    return note->kind == NOTE_FIELD || (is_channel && note->name && strchr(note->name, '.'));
}

static void declare_member(lull_builder *builder, Note *note) {
    Draft *draft = &builder->draft;
    WrittenName name;
    if (!written_name(draft, note->name, note->location, &name)) return;
    if (!name.owner) {
        draft_problem(draft, note->location, "a field is named with its record or entity, as in \"Sim.%s\"", name.name);
        return;
    }
    uint32_t found = names_get(&builder->owners, name.owner, strlen(name.owner));
    Note *owner = found == NOT_FOUND ? NULL : builder->notes.items[found];
    if (!owner || (note->kind != NOTE_FIELD && owner->kind != NOTE_ENTITY)) {
        draft_problem(draft, note->location, "no %s `%s` is declared in C",
                      note->kind == NOTE_FIELD ? "record or entity" : "entity", name.owner);
    } else if (note->kind == NOTE_FIELD) {
        note->owner = owner->index;
        note->preceding = owner->fields;
        note->index = note->preceding ? note->preceding->index + 1 : 0;
        owner->fields = note;
    } else {
        note->index = declare_channel(draft, channel_kind(note), owner->index, name.name, name.was, note->location);
    }
}

void notes_declare_names(lull_builder *builder) {
    Draft *draft = &builder->draft;
    for (uint32_t i = 0; i < builder->notes.count && !draft->exhausted; i++) {
        Note *note = builder->notes.items[i];
        if (note->kind <= NOTE_VERSION)
            declare_number(draft, note);
        else if (note->kind < NOTE_BOUND_EXTERN && !is_member(note))
            note->index = declare_name(draft, note);
        if (note->index == NOT_FOUND) continue;
        if (note->kind == NOTE_ENUM) written_members(draft, note->index, note->type, note->location);
        if (note->kind != NOTE_RECORD && note->kind != NOTE_ENTITY) continue;
        const char *name = program_type(draft->program, note->index)->name;
        draft_got(draft, names_set(&builder->owners, &draft->allocator, name, strlen(name), i));
    }
    for (uint32_t i = 0; i < builder->notes.count && !draft->exhausted; i++)
        if (is_member(builder->notes.items[i])) declare_member(builder, builder->notes.items[i]);
}

static void declare_fields_of(Draft *draft, const Note *owner) {
    if (!owner->fields) return;
    uint32_t count = owner->fields->index + 1;
    Field *fields = memory_zeroed(&draft->allocator, count * sizeof *fields);
    if (!draft_got(draft, fields != NULL)) return;
    for (const Note *note = owner->fields; note; note = note->preceding) {
        written_field(draft, strchr(note->name, '.') + 1, note->location, &fields[note->index]);
        fields[note->index].type = written_type(draft, note->type, note->location);
    }
    declare_fields(draft, owner->index, fields, count);
    memory_free(&draft->allocator, fields);
}

static void declare_signature_of(Draft *draft, const Note *note) {
    ARRAY(Field) parameters = {0};
    TypeId result = TYPE_VOID;
    for (uint32_t i = 0; i < note->steps.count; i++) {
        const Step *step = &note->steps.items[i];
        Location location = step_location(note, step);
        if (step->kind == STEP_RETURNS) {
            if (result) draft_problem(draft, location, "the result is already declared");
            result = written_type(draft, step->type, location);
        } else if (step->kind == STEP_PARAMETER) {
            Field parameter;
            written_field(draft, step->name, location, &parameter);
            parameter.type = written_type(draft, step->type, location);
            DRAFT_ADD(draft, parameters, parameter);
        }
    }
    declare_signature(draft, note->index, parameters.items, parameters.count, result);
    memory_free(&draft->allocator, parameters.items);
}

/* Where the value of a global, constant or field goes. */
static Field *field_of(const lull_program *program, const Note *note) {
    if (note->kind == NOTE_FIELD) return &program_type(program, note->owner)->fields[note->index];
    return note->kind == NOTE_GLOBAL ? &program->globals.items[note->index] : &program->constants.items[note->index];
}

static bool has_signature(const Note *note) { return note->kind >= NOTE_FUNCTION && note->kind <= NOTE_COMMAND; }

void notes_declare_types(lull_builder *builder) {
    Draft *draft = &builder->draft;
    for (uint32_t i = 0; i < builder->notes.count && !draft->exhausted; i++) {
        const Note *note = builder->notes.items[i];
        if (note->index == NOT_FOUND) continue;
        if (note->kind == NOTE_GLOBAL || note->kind == NOTE_CONSTANT)
            field_of(draft->program, note)->type = written_type(draft, note->type, note->location);
        if (note->kind == NOTE_SIGNAL && note->type)
            draft->program->signals.items[note->index].carries = written_type(draft, note->type, note->location);
        if (note->kind == NOTE_RECORD || note->kind == NOTE_ENTITY) declare_fields_of(draft, note);
        if (has_signature(note)) declare_signature_of(draft, note);
    }
}

bool draft_import(Draft *draft, TypeId type, lull_value value, Location location, Slot *result) {
    Store *store = &draft->program->store;
    *result = (Slot){0};
    if (type == TYPE_VOID || draft_is_exhausted(draft)) return false; /* the type was reported */
    lull_status status = value_import(store, type, value, result);
    if (status == LULL_OK) return true;
    if (draft_got(draft, !store->fault.failed)) draft_problem(draft, location, "%s", text_string(&store->fault));
    if (status == LULL_LIMIT) draft->past_limit = true;
    return false;
}

typedef enum Readiness { UNKNOWN, READY, WAITS_FOR_SCRIPTS } Readiness;

static bool make_ready(lull_builder *builder, TypeId type);

static bool give_value(lull_builder *builder, Field *field, lull_value value, Location location) {
    Draft *draft = &builder->draft;
    if (field->has_initial) return true;
    if (!make_ready(builder, field->type)) return false;
    if (value.kind == LULL_NONE || !draft_import(draft, field->type, value, location, &field->initial))
        field->initial = type_default(draft, field->type);
    field->has_initial = true;
    return true;
}

static bool make_record_ready(lull_builder *builder, const Type *record) {
    bool ready = true;
    if (!record->location.file) {
        for (const Note *note = note_at(builder, record->location)->fields; note; note = note->preceding)
            ready = give_value(builder, &record->fields[note->index], note->value, note->location) && ready;
        return ready;
    }
    for (uint32_t i = 0; builder->scripts_began && i < record->field_count; i++) {
        Field *field = &record->fields[i];
        make_ready(builder, field->type);
        if (!field->has_initial) field->initial = type_default(&builder->draft, field->type);
    }
    return builder->scripts_began;
}

/* A value can be made once every record inside its type has the initial values of its fields. */
static bool make_ready(lull_builder *builder, TypeId type) {
    const Type *described = program_type(builder->draft.program, type);
    if (described->kind == LULL_LIST || described->kind == LULL_MAP) return make_ready(builder, described->item);
    if (described->kind != LULL_RECORD) return true;
    uint8_t *readiness = &builder->readiness[type];
    if (*readiness == UNKNOWN || (*readiness == WAITS_FOR_SCRIPTS && builder->scripts_began))
        *readiness = make_record_ready(builder, described) ? READY : WAITS_FOR_SCRIPTS;
    return *readiness == READY;
}

void draft_settle(Draft *draft, Field *field) {
    lull_builder *builder = (lull_builder *)draft;
    const Note *note = note_at(builder, field->location);
    if (note && !field->location.line && builder->readiness) give_value(builder, field, note->value, note->location);
}

static void give_defaults(lull_builder *builder, const Note *note) {
    Field *parameter = builder->draft.program->functions.items[note->index].parameters;
    for (uint32_t i = 0; i < note->steps.count; i++) {
        const Step *step = &note->steps.items[i];
        if (step->kind != STEP_PARAMETER) continue;
        const Step *initial = step_detail(note, step, STEP_DEFAULT);
        if (initial) give_value(builder, parameter, initial->operand.value, step_location(note, initial));
        parameter++;
    }
}

void notes_declare_values(lull_builder *builder) {
    Draft *draft = &builder->draft;
    if (!builder->readiness) builder->readiness = arena_zeroed(&builder->arena, draft->program->types.count);
    if (!draft_got(draft, builder->readiness != NULL)) return;
    for (uint32_t i = 0; i < builder->notes.count && !draft->exhausted; i++) {
        const Note *note = builder->notes.items[i];
        if (note->index == NOT_FOUND) continue;
        if (note->kind == NOTE_GLOBAL || note->kind == NOTE_CONSTANT || note->kind == NOTE_FIELD)
            draft_settle(draft, field_of(draft->program, note));
        if (has_signature(note)) give_defaults(builder, note);
    }
    builder->scripts_began = true;
}
