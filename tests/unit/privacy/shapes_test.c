#include "core/privacy/mask.h"
#include "tests/support/harness.h"

#include <string.h>

SUITE(shapes);

static void words_mask(struct report *report)
{
    struct strings words = strings_split(test_arena(), "password secret key token auth authorization cookie", ' ');
    report_mask(report, &(struct secrets){test_arena(), .words = &words});
}

// Words are separated by '|'.
static const char *masked(const char *words)
{
    struct report *report = report_create(test_arena());
    report->process.argv = strings_split(test_arena(), format("app|%s", words), '|');
    words_mask(report);
    cr_assert_eq(report->process.argv_masked,
                 text_contains(strings_join(test_arena(), &report->process.argv, ""), MASK));
    return text_replace(test_arena(), strings_join(test_arena(), &report->process.argv, "|") + strlen("app|"), MASK,
                        "#");
}

Test(shapes, secrets_go_in_each_of_their_forms)
{
    static const char *const cases[][2] = {
        {"--password|a b|--port|80", "--password|#|--port|80"},
        {"--api-key=a b&c|x", "--api-key=#|x"},
        {"-storepass|-dash|--pwd=a|--requirepass|b", "-storepass|#|--pwd=#|--requirepass|#"},
        {"DB_PASSWORD=a|-Dssl.keyStorePassword=b|--set|db.password=c|--opt=token=d",
         "DB_PASSWORD=#|-Dssl.keyStorePassword=#|--set|db.password=#|--opt=token=#"},
        {"redis://:a@h|https://me:p@ss/w@h/x|--url=ftp://me:12@h", "redis://:#@h|https://me:#@h/x|--url=ftp://me:#@h"},
        {"https://ghp_0123456789abcdefghij@h/r", "https://#@h/r"},
        {"http://h/p?a=1&token=abc&b=2", "http://h/p?a=1&token=#&b=2"},
        {"host=h password='a b' dbname=d|host=h password=a&b x=1",
         "host=h password='#' dbname=d|host=h password=# x=1"},
        {"-c|exec srv --password \"a \\\" b\" --port 1", "-c|exec srv --password \"#\" --port 1"},
        {"{\"tokens\":[\"a\",\"b\"]}|{'password' : 'a', 'b': 1}", "{\"tokens\":#}|{'password' : '#', 'b': 1}"},
        {"Server=db;Password=a b;Database=x|db[password]=a|host=h password = a b=1",
         "Server=db;Password=#;Database=x|db[password]=#|host=h password = # b=1"},
        {"pg://me@corp.com:a'b@db/x|me:a@tcp(db:3306)/x", "pg://me@corp.com:#@db/x|me:#@tcp(db:3306)/x"},
        {"Authorization:Bearer a|--password:a|set|password|a", "Authorization:Bearer #|--password:#|set|password|#"},
        {"--api-key|7/ab+c=|--token=42:abc|--key=5;x|-c|srv --token 12$ab",
         "--api-key|#|--token=#|--key=#|-c|srv --token #"},
        {"-H|Authorization: Bearer abc", "-H|Authorization: Bearer #"},
        {"curl|-sSu|me:a|-c|curl -fsSLu me:12 h", "curl|-sSu|me:#|-c|curl -fsSLu me:# h"},
        {"pg://app:1234#a@db/x|Server=x; Password=a b; Uid=a", "pg://app:#@db/x|Server=x; Password=#; Uid=a"},
        {"mysql|-uroot|-pa b|shop|-p|other", "mysql|-uroot|-p#|shop|-p|other"},
        {"curl|-u|me:a b|-ume:12|--user=k3y:|-u|me", "curl|-u|me:#|-ume:#|--user=#:|-u|me"},
        {"https://t0k@h/r|https://t0k:@h|pg://me:123/x@db/y", "https://#@h/r|https://#:@h|pg://me:#@db/y"},
        {"{\"user\":\"u\",\"password\": \"a,b\"}", "{\"user\":\"u\",\"password\": \"#\"}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(masked(cases[i][0]), cases[i][1], "%s", masked(cases[i][0]));
}

Test(shapes, other_words_stay)
{
    const char *cases[] = {"--monkey|see|--author=me|--bypass|x",
                           "--key|3|--token=12|http://h/?key=3&a=b|srv --key 3 -v",
                           "--no-auth|--verbose|--password",
                           "key|list|test_auth.py::test_login|http://h:80#a@b",
                           "http://h:8080/a@b|ssh://git@h/r|http://[::1]:80/@",
                           "-p8080|-pthread|-u|1000:1000|--pass|2|pg://app@db:5432/x?u=a@b|--no-auth|file",
                           "--gtest_filter=Auth.Token|tests/test_auth.py::test_key"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(masked(cases[i]), cases[i], "%s", masked(cases[i]));
}

Test(shapes, a_secret_goes_whatever_stands_around_it_and_masking_twice_changes_nothing)
{
    const char *forms[] = {"--password|S3CRET", "--password=S3CRET", "x://u:S3CRET@h", "a=1 token=S3CRET b=2"};
    const char *pieces[] = {"a", "-", "--", "=", ":", "/", "@", "\"", "'", "\\", " ", "key", "://", "?", "\xff", "|"};
    for (uint64_t round = 1; round <= 3000; round++) {
        uint64_t seed = round;
        const char *noise[] = {"", ""};
        for (size_t i = 0; i < 16; i++)
            noise[i % 2] = format("%s%s", noise[i % 2], pieces[random_below(&seed, COUNT_OF(pieces))]);
        const char *words = format("%s|%s|%s", noise[0], forms[round % COUNT_OF(forms)], noise[1]),
                   *once = masked(words);
        cr_assert_null(strstr(once, "S3CRET"), "%s", words);
        cr_assert_str_eq(masked(once), once, "%s", words);
    }
}

static const char *masked_message(const char *message)
{
    struct report *report = report_create(test_arena());
    report->message = message;
    words_mask(report);
    return text_replace(test_arena(), report->message, MASK, "#");
}

Test(shapes, a_message_loses_only_the_secret)
{
    static const char *const cases[][2] = {
        {"GET / HTTP/1.1\r\nCookie: a=1; b=2\r\nHost: h", "GET / HTTP/1.1\r\nCookie: #\r\nHost: h"},
        {"sent Bearer a1b2, got 401", "sent Bearer #, got 401"},
        {"bad token: a1b2c3 from ann", "bad token: # from ann"},
        {"db:\n  password: correct horse\n  port: 5432", "db:\n  password: #\n  port: 5432"},
        {"Command '['mysql', '-pa1b2', '--token', 'c3d4']' failed",
         "Command '['mysql', '-p#', '--token', '#']' failed"},
        {"body \"{\\\"password\\\":\\\"a b\\\"}\" refused", "body \"{\\\"password\\\":\\\"#\\\"}\" refused"},
        {"{\"password\":\t\"a b\"} db_password\t= c3 password = d4(1",
         "{\"password\":\t\"#\"} db_password\t= # password = #"},
        {"user: ann\ndb_password: correct horse", "user: ann\ndb_password: #"},
        {"sent Bearer kQzWxPfLmNb", "sent Bearer #"},
        {"[('Authorization', 'Basic a1'), ('password', 'b2')] auth=('ann', 'c3')",
         "[('Authorization', '#'), ('password', '#')] auth=#"},
        {"connect(password=a1b2, user=ann)", "connect(password=#, user=ann)"},
        {"<password>a b</password> ghp_0123456789abcdefghij.", "<password>#</password> #"},
        {"KEY=-----BEGIN EC PRIVATE KEY-----\nMIIB\nAQAB\n-----END EC PRIVATE KEY-----",
         "KEY=#\n#\n-----END EC PRIVATE KEY-----"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(masked_message(cases[i][0]), cases[i][1], "%s", masked_message(cases[i][0]));
}

Test(shapes, a_message_that_only_speaks_of_secrets_stays)
{
    const char *cases[] = {"auth: auth.c:12: check_password: Assertion `key == 3 && token != NULL' failed.",
                           "assertion failed: (token = next_token(lexer)) != NULL",
                           "KeyError: 'port2'",
                           "parse_token: unexpected end of input",
                           "/etc/ssl/server.key: Permission denied",
                           "password: No such file or directory",
                           "unexpected token: '}'; duplicate key: colour",
                           "missing key: db_host; unexpected token: foo_bar at line 3",
                           "max_tokens=4096 exceeds limit 2048",
                           "pass=2 of 3 failed",
                           "--key must be a power of two; option --token requires an argument",
                           "secrets: cannot open /etc/app/x.conf",
                           "bad cookie: expected 4 got 5",
                           "login failed: use -p to give a port",
                           "Bearer token missing; use_auth=true password=%s",
                           "std::vector<Token> in Key::parse",
                           "-----BEGIN CERTIFICATE-----\nMIIB"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(masked_message(cases[i]), cases[i], "%s", masked_message(cases[i]));
}
