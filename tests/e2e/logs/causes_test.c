// A report from a log keeps the cause that the log itself gives, and takes none from another process.
#include "tests/e2e/logs/annotated.h"

SUITE(log_causes);

#define GDB "gdb -q -nx -batch -ex run -ex bt"

static const char *report_text(void)
{
    return must("sed -n '/^faultline: /,$p' out | grep -v '^ *[0-9]* |'");
}

static struct report *debugged(const char *source)
{
    write_file("app.cpp", source);
    must("g++ -g app.cpp -o app && " GDB " ./app >log 2>&1");
    return only_report("");
}

Test(log_causes, a_debuggers_null_this_and_null_arguments)
{
    debugged("struct pane { int width; int area() { return width; } };\nint main() { return ((pane *)0)->area(); }\n");
    assert_says(report_text(), "in pane::area: the log shows that this is NULL\n");
    debugged("#include <vector>\nint count(std::vector<int> *all) { return all->size(); }\nint main() { count(0); }\n");
    assert_says(report_text(), "in count: the log shows that this is NULL in std::vector::size\n");
    debugged("int get(int *cell, const char *text) { return *cell; }\nint main() { get(0, \"a, this=0x0, b\"); }\n");
    assert_says(report_text(), "it was given NULL for cell.\n");
    debugged("#include <cstdlib>\nstruct pane { void quit() { abort(); } };\nint main() { ((pane *)0)->quit(); }\n");
    assert_never_says(report_text(), "NULL");
}

Test(log_causes, a_null_this_is_no_cause_of_a_fault_far_from_it)
{
    write_file("app.cpp", "struct pane { int get(int *cell) { return *cell; } };\n"
                          "int main() { return ((pane *)0)->get((int *)0x7000000000); }\n");
    must("g++ -g app.cpp -o app");
    sh(LLDB "-o run -k bt -k quit -- ./app >log");
    cr_assert_str_eq(only_report("")->summary, "access at 0x7000000000, which the program may not touch");
}

Test(log_causes, an_exceptions_text_and_an_assertion)
{
    const char *throws = "#include <stdexcept>\nint main() { throw std::length_error(\"no room\"); }\n";
    struct report *report = debugged(throws);
    cr_assert(report->kind == KIND_UNCAUGHT_EXCEPTION && text_equal(report->exception_type, "std::length_error"));
    assert_says(report_text(), "what(): no room");
    must("./app 2>other; true");
    debugged("#include <cassert>\nint main(int count, char **) { assert(count > 5); }\n");
    assert_says(report_text(), "in main: assertion failed: count > 5");

    debugged("#include <cstdlib>\nint main() { abort(); }\n");
    must("cat other log >both && mv both log");
    cr_assert_null(only_report("")->exception_type);
    debugged(throws);
    must("sed 's/no room/no time/' other | cat - log >both && mv both log");
    cr_assert_null(only_report("")->message);
    report = debugged("#include <stdexcept>\n#include <sys/wait.h>\n#include <unistd.h>\n"
                      "int main() { if (!fork()) throw std::length_error(\"no room\");\n"
                      "wait(0); std::set_terminate([] { abort(); }); throw 1; }\n");
    cr_assert_null(report->exception_type);
    cr_assert_str_eq(report->summary, "uncaught exception");
}

Test(log_causes, the_local_that_address_sanitizer_names)
{
    write_file("app.c", "static int *volatile kept;\nstatic void keep(void) { int rounded = 1; kept = &rounded; }\n"
                        "int main(void) { keep(); return *kept; }\n");
    must("gcc -g -fsanitize=address app.c -o app && ! ASAN_OPTIONS=detect_stack_use_after_return=1 ./app 2>log");
    only_report("");
    assert_says(report_text(), "The access is inside rounded, a local variable of keep.");
}

Test(log_causes, rubys_signal_and_address)
{
    tool_require("ruby", "command -v ruby");
    write_file("plugin.c",
               "static int get(int *cell)\n{\n    return cell[4];\n}\nint call(void) { return get(0) + 1; }\n");
    must("gcc -g -shared -fPIC plugin.c -o plugin.so && "
         "! ruby -rfiddle -e 'Fiddle::Function.new(Fiddle.dlopen(\"#{Dir.pwd}/plugin.so\")[\"call\"], [], "
         "Fiddle::TYPE_INT).call' 2>log");
    struct report *report = only_report("");
    assert_says(report_text(), "crashed: null pointer access (SIGSEGV at 0x10)\nplugin.c:3:");
    cr_assert_str_eq(report_frames(report)->items[1].function, "call");
}
