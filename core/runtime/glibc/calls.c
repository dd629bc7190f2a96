#include "core/runtime/glibc/calls.h"

#include "core/base/text.h"

const char *libc_call_demands(const char *function)
{
    static const struct {
        const char *demands, *functions;
    } calls[] = {
        {"p", "strlen strnlen strchr strrchr strdup strndup memchr memset atoi atol atoll atof strtol strtoul strtoll "
              "strtoull "
              "strtod strtof puts wcslen sscanf getenv readdir closedir localtime gmtime mktime pthread_mutex_lock "
              "pthread_mutex_unlock pthread_mutex_init pthread_mutex_destroy pthread_cond_signal sem_wait sem_post "
              "__dynamic_cast"},
        {"pp",
         "strcmp strncmp strcasecmp strncasecmp strcoll strcpy strncpy stpcpy strcat strncat strstr strcasestr strspn "
         "strcspn strpbrk memcpy memmove memcmp pthread_cond_wait"},
        {"F", "fclose fgetc getc feof ferror fileno fseek ftell rewind fprintf fscanf vfprintf setvbuf"},
        {".F", "fputc putc ungetc"},
        {"pF", "fputs"},
        {"p.F", "fgets"},
        {"ppF", "getline"},
        {"p..F", "fread fwrite"},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (text_among(function, calls[i].functions))
            return calls[i].demands;
    return NULL;
}
