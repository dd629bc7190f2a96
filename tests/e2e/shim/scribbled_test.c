// Findings of the wire fuzzer, as the crashes of real programs that have overwritten the shim's records.
#include "tests/support/harness.h"

SUITE(scribbled);

Test(scribbled, a_module_epoch_of_all_ones_still_gives_a_report)
{
    write_file("app.c", "#include \"preload/wire/records.h\"\n#include <dlfcn.h>\nint *volatile nowhere;\n"
                        "int main(void)\n{\n    struct wire_process *process = dlsym(0, WIRE_PROCESS_SYMBOL);\n"
                        "    process->modules_epoch = -1;\n    return *nowhere;\n}\n");
    must("gcc -g -I$ROOT app.c -o app");
    const struct report *report = shimmed("./app").report;
    cr_assert(report && report->culprit->line == 8);
}
