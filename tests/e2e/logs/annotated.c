#include "tests/e2e/logs/annotated.h"

struct reports annotated(const char *options)
{
    must("rm -rf found && faultline annotate --report-dir found %s log >out", options);
    return reports_in("found");
}

struct report *only_report(const char *options)
{
    struct reports reports = annotated(options);
    cr_assert_eq(reports.count, 1, "%s", read_file("out"));
    return reports.items[0];
}
