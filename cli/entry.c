/* From the arguments of main() to an exit status. */
#include "cli/cli.h"
#include <string.h>

static int proceed(int count, char **arguments, const lull_cli_options *options) {
    Request request = {.host = options ? *options : (lull_cli_options){0}};
    if (!request.host.name) request.host.name = "lull";
    request.world.user = request.host.user;
    const lull_cli_options unset = {0};
    if (memcmp(request.host.reserved, unset.reserved, sizeof unset.reserved) != 0) {
        cli_complain(&request, "`reserved` is not zero; start lull_cli_options from {0}");
        return CANNOT_USE;
    }
    if (!cli_parse(&request, arguments ? count : 0, arguments)) return CANNOT_USE;
    int status = request.perform(&request);
    return cli_output_works(&request) ? status : CANNOT_USE;
}

int lull_cli_main(int argc, char **argv, const lull_cli_options *options) {
    return cli_with_utf8(argc, argv, options, proceed);
}
