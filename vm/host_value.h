/* Carrying values between the host's form, lull_value, and a store's. */
#ifndef VM_HOST_VALUE_H
#define VM_HOST_VALUE_H

#include "vm/program.h"

/* A view of a value, which it borrows. */
lull_value value_export(Store *store, TypeId type, Slot value);

/* Checks the host's value against the type and makes it, for the caller to own. On failure nothing is left behind, and
 * `fault` says what was wrong and where inside the value. */
lull_status value_import(Store *store, TypeId type, lull_value value, Slot *result);

/* Imports the arguments of a call, with defaults for those left out, into one slot for each parameter. */
lull_status arguments_import(Store *store, const Function *function, const lull_value *arguments, uint32_t count,
                             Slot *slots);

#endif
