// The README and the guide say what the commands really print.
#include "tests/support/harness.h"

#include <stdlib.h>

SUITE(manual);

static void page_check(const char *page)
{
    must("check-page $ROOT/%s", page);
}

Test(manual, the_readme_and_the_first_steps)
{
    watchpoints_require();
    must("for page in README.md docs/setup.md docs/reading.md; do "
         "(mkdir page && cd page && check-page $ROOT/$page) && rm -r page || exit; done");
}

Test(manual, finding_the_cause)
{
    watchpoints_require();
    page_check("docs/causes.md");
}

Test(manual, ci)
{
    tool_require("tox", "test -x /usr/bin/tox");
    machine_require("ctest that has --test-dir", "ctest --help | grep -q -e --test-dir");
    page_check("docs/ci.md");
}

Test(manual, services)
{
    page_check("docs/services.md");
}

Test(manual, python)
{
    page_check("docs/python.md");
}

Test(manual, editors_and_debuggers)
{
    page_check("docs/editors.md");
}

Test(manual, a_page_that_is_wrong_fails_the_check)
{
    static const char *const blocks[] = {"console\n$ faultline ./shop\nshop.c:22:23: in price_for: price is NULL",
                                         "sh\nfaultline run --no-such-flag ./shop", "sh\nmake no-such-goal",
                                         "ini\n# faultline.conf\n[options]\nno-such-key = 1"};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        write_file(format("%zu/page.md", i), format("```%s\n```\n", blocks[i]));
        cr_assert_eq(sh("cd %zu && check-page $PWD/page.md", i).status, 1, "%s", blocks[i]);
    }
}

Test(manual, the_guide_is_short_and_has_no_other_page)
{
    cr_assert_str_eq(
        must("cd $ROOT/docs && echo *.md"),
        "causes.md changelog.md ci.md editors.md languages.md python.md reading.md services.md setup.md\n");
    cr_assert_lt(strtol(must("cat $(ls $ROOT/docs/*.md | grep -v changelog) | wc -w"), NULL, 10), 7000);
    page_check("docs/languages.md");
}

Test(manual, every_link_leads_somewhere)
{
    cr_assert_str_empty(must("check-links $ROOT/README.md $ROOT/docs/*.md $ROOT/docs/reference/*.md"));
    write_file("page.md", "# One `part`\n[a](#one-part) [b](#other) [c](gone.md)\n");
    cr_assert_str_eq(must("check-links page.md"), "page.md: #other\npage.md: gone.md\n");
}
