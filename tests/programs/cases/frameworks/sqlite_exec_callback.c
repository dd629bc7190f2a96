// what: An sqlite3_exec row callback passes a NULL column to strlen.
// flags: $(pkg-config --cflags --libs sqlite3)
// aarch64 expression: values[i] || none
// unnamed: on aarch64, the index may be in no register at the call
// ends: SIGSEGV
// reports: 1
// kind: null-dereference
// expression: values[i]
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

static int add_width(void *data, int count, char **values, char **names)
{
    size_t *width = data;
    for (int i = 0; i < count; i++)
        *width += strlen(values[i]); // CULPRIT
    return 0;
}

int main(void)
{
    sqlite3 *db;
    size_t width = 0;
    sqlite3_open(":memory:", &db);
    sqlite3_exec(db, "CREATE TABLE part(name, note);"
                     "INSERT INTO part VALUES('bolt', 'steel'), ('nut', NULL)",
                 NULL, NULL, NULL);
    sqlite3_exec(db, "SELECT * FROM part", add_width, &width, NULL);
    printf("%zu\n", width);
    return sqlite3_close(db);
}
