// Secrets are planted in real programs, and sought in all that Faultline writes. SECRET_ROUNDS=N makes more rounds.
#include "tests/e2e/crashes/python_cases.h"

#include <string.h>

SUITE(privacy);

enum { TELLING_BYTES = 6 };

// Each has a percent sign where its secret goes. The last needs no shape, as it is a variable's value.
static const char *const SHAPES[] = {
    "postgres://app:%@db.example.com/shop",
    "https://%@example.com/repo.git",
    "host=db password=% dbname=shop",
    "Server=db;Pwd=%;Database=shop",
    "GET /rows?page=2&api_key=%&sort=name",
    "Authorization: Bearer %",
    "{\"user\":\"ann\",\"password\":\"%\"}",
    "{'creds': '%'}",
    "<jwt>%</jwt>",
    "AWS_SECRET_ACCESS_KEY=%",
    "-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----",
    "mysql -u root -p% shop",
    "curl -u ann:% example.com",
    "server --db-pass % --verbose",
    "a line that is long enough for the cut to fall in redis://:%@cache",
    "%",
};

// Its digit keeps it from being a word.
static const char *random_text(uint64_t *seed)
{
    static const char letters[] = "BCDFGHJKLMNPQRSTVWXZbcdfghjkmnpqrstvwxz";
    char *text = arena_alloc(test_arena(), 32);
    for (uint64_t i = 0, length = 10 + random_below(seed, 20); i < length; i++)
        text[i] = (char)(i == 3 ? '7' : letters[random_below(seed, strlen(letters))]);
    return text;
}

static void assert_no_part(const char *output, const char *text, const char *context)
{
    for (const char *part = text; strlen(part) >= TELLING_BYTES; part++) {
        const char *found = memmem(output, strlen(output), part, TELLING_BYTES);
        cr_assert_null(found, "%s\nshows in: %.200s", context, found - output > 100 ? found - 100 : output);
    }
    assert_never_says(output, format("%d '%c', %d", text[0], text[0], text[1]));
    assert_never_says(output, format("%d, %d, %d", text[0], text[1], text[2]));
}

static void programs_build(void)
{
    must("cp $PROGRAMS/export/leaky.* . && g++ -std=c++17 -g leaky.cpp -o leaky");
    setenv("PYTHON", SYSTEM_PYTHON, 1);
}

// The programs' own output is theirs, and goes nowhere. Python's is a log for annotate.
static const char *programs_fail(const char *ways)
{
    return must(
        "rm -rf r out summary; export GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=$PWD/summary; for way in %s; do "
        "PLANT_IN=$way faultline run --errors --report-dir r sh -c 'exec \"$@\" 2>own' - ./leaky \"$(cat planted)\" "
        "2>&1; "
        "done; PLANT_IN=value faultline run --report-dir r $PYTHON leaky.py \"$(cat planted)\" 2>&1; cat summary",
        ways);
}

static const char *exports(const char *options)
{
    return must("for f in sentry otlp; do faultline export --format $f %s --output out r; done; cat out/*", options);
}

Test(privacy, a_secret_of_any_shape_is_in_no_format)
{
    programs_build();
    for (size_t round = 0; round < (size_t)variable_number("SECRET_ROUNDS", COUNT_OF(SHAPES)); round++) {
        uint64_t seed = round + 1;
        const char *secret = random_text(&seed), *shape = SHAPES[round % COUNT_OF(SHAPES)];
        const char *planted = text_replace(test_arena(), shape, "%", secret);
        write_file("planted", planted);
        setenv("DEPLOY_TOKEN", text_equal(shape, "%") ? secret : "", 1);
        const char *printed = programs_fail("value exception error");
        must("PLANT_IN=exception $PYTHON leaky.py 2>&1 | faultline annotate --report-dir r >log");
        cr_assert_eq(reports_in("r").count, 5, "%s", printed);
        assert_says(printed, "cannot use ");
        assert_no_part(printed, secret, planted);
        assert_no_part(must("cat r/*; for f in text json junit sarif github markdown html; do "
                            "faultline triage --frames all --format $f r; done; true"),
                       secret, planted);
        assert_no_part(exports("--program-text"), secret, planted);
    }
}

Test(privacy, by_default_an_export_has_none_of_the_program_s_text)
{
    programs_build();
    for (uint64_t round = 1; round <= 4; round++) {
        uint64_t seed = round;
        const char *text = random_text(&seed), *around[] = {"%", "it's \"%\" \\", "%'\"", "a\n%"};
        write_file("planted", text_replace(test_arena(), around[round - 1], "%", text));
        programs_fail("value");
        const char *plain = exports("");
        assert_no_part(plain, text, "by default");
        assert_says(plain, "attempts = 4711");
        assert_says(plain, format("text = <%zu characters>", strlen(read_file("planted"))));
        must("rm -r out");
        assert_says(exports("--program-text"), text);
    }
}

Test(privacy, an_export_has_no_path_that_only_our_own_sentence_quotes)
{
    write_file("app.c", "#include <stdio.h>\n#include <stdlib.h>\n"
                        "int main(void) { if (!fopen(getenv(\"WHERE\"), \"r\")) exit(1); }\n");
    must("gcc -g app.c -o app; WHERE='/of\"/customer-17' faultline run --errors --report-dir r ./app 2>&1 | grep -q "
         "mer-17");
    assert_never_says(exports(""), "customer");
    assert_says(exports(""), "fopen(<text>) failed with ENOENT");
}

Test(privacy, a_variable_that_the_program_has_removed_or_added_is_still_a_secret)
{
    write_file("app.c", "#include <stdlib.h>\n#include <string.h>\nint main(void) {\n"
                        "char *first = strdup(getenv(\"API_TOKEN\")), later[] = {'Z', 'z', '9', 'q', 'q', 0};\n"
                        "unsetenv(\"API_TOKEN\"); setenv(\"DB_PASSWORD\", later, 1);\nreturn *(volatile char *)0; }\n");
    must("gcc -g app.c -o app");
    setenv("API_TOKEN", "Yy8pp", 1);
    const char *outputs[] = {
        shimmed("./app").outcome.err,
        must("gdb -nx -q -batch -ex run -ex 'gcore core' ./app >gdb.log 2>&1; faultline core core")};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        assert_says(outputs[i], "later = <masked>");
        assert_never_says(outputs[i], "Yy8pp");
    }
}

Test(privacy, a_bare_key_is_shown_unless_it_is_text_from_outside)
{
    write_file("app.cpp", "#include <cstdlib>\n#include <string>\nstruct Token { int kind; const char *text; };\n"
                          "int find(const std::string &key, Token token, long keys, int pass, char *password) {\n"
                          "return *(volatile char *)0; }\nint main() { const char *word = getenv(\"WORD\");\n"
                          "return find(word ? word : \"colour\", {7, word ? word : \"+\"}, 123456, 2, nullptr); }\n");
    must("g++ -g app.cpp -o app");
    const char *own = shimmed("./app").outcome.err, *given = shimmed("WORD=hunter2 ./app").outcome.err;
    assert_says(
        own,
        "  key = \"colour\"\n  token = {kind = 7, text = \"+\"}\n  keys = 123456\n  pass = 2\n  password = NULL\n");
    assert_never_says(own, "masked");
    assert_says(given, "  key = <masked>\n  token = {kind = 7, text = <masked>}\n");
    cr_assert_str_eq(must("faultline show reports/*.json | grep -c FAULTLINE_SECRET=none"), "1\n");
    assert_says(shimmed("WORD=hunter2 FAULTLINE_SECRET=none ./app").outcome.err, "key = \"hunter2\"");
}

PYTHON_TEST(privacy, a_bare_key_is_shown_if_it_is_the_script_s_literal)
{
    const char *source = "import ctypes, os\ndef find(key, token, keys):\n    ctypes.string_at(0)\n"
                         "find('content-type', os.environ['HOME'] + '!', (123456, 'name'))\n";
    assert_says(script_run(source).outcome.err,
                "  key = 'content-type'\n  token = <masked>\n  keys = (123456, 'name')\n");
}
