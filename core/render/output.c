#include "core/render/output.h"

#include "core/base/file.h"
#include "core/base/path.h"
#include "core/base/text.h"
#include "core/report/json.h"
#include "core/report/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *repository_root(const struct settings *settings)
{
    const char *workspace = getenv("GITHUB_WORKSPACE"), *folder = settings->start_directory;
    if (text_starts(workspace, "/"))
        return path_normalise(settings->arena, workspace);
    for (; folder && !text_equal(folder, "/"); folder = path_folder(settings->arena, folder))
        if (access(path_join(settings->arena, folder, ".git"), F_OK) == 0)
            return folder;
    return settings->start_directory;
}

struct causes causes_start(const struct settings *settings)
{
    return (struct causes){.arena = settings->arena, .root = repository_root(settings)};
}

struct text_style text_style_for(const struct settings *settings, int descriptor)
{
    return (struct text_style){settings_want_color(settings, isatty(descriptor)), settings->frames == FRAMES_ALL,
                               settings->tries > 1 || settings->schedule};
}

bool output_write(const struct settings *settings, const struct buffer *text)
{
    int descriptor =
        settings->output ? open(settings->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : STDOUT_FILENO;
    bool succeeded = descriptor >= 0 && descriptor_write(descriptor, text->text, text->length);
    if (!succeeded)
        complain("%s: %s", settings->output ? settings->output : "standard output", strerror(errno));
    if (settings->output)
        descriptor_defer_close(settings->arena, descriptor);
    return succeeded;
}

static void causes_render(const struct settings *settings, const struct causes *causes, struct buffer *text)
{
    static void (*const renderers[])(const struct causes *, struct buffer *) = {
        [FORMAT_JSON] = render_causes_json, [FORMAT_JUNIT] = render_junit,       [FORMAT_SARIF] = render_sarif,
        [FORMAT_GITHUB] = render_github,    [FORMAT_MARKDOWN] = render_markdown, [FORMAT_HTML] = render_html,
    };
    if (settings->format == FORMAT_TEXT)
        render_causes_text(causes, text_style_for(settings, settings->output ? -1 : STDOUT_FILENO), text);
    else
        renderers[settings->format](causes, text);
}

bool output_causes(const struct settings *settings, const struct causes *causes)
{
    struct buffer text = buffer_in(settings->arena);
    causes_render(settings, causes, &text);
    return output_write(settings, &text);
}

void output_render_report(const struct settings *settings, struct report *report, struct buffer *text)
{
    if (settings->format == FORMAT_TEXT) {
        render_text(report, text_style_for(settings, settings->output ? -1 : STDOUT_FILENO), text);
    } else if (settings->format == FORMAT_JSON) {
        json_finish(report_to_json(report), JSON_FOR_PEOPLE, text);
    } else {
        struct causes causes = causes_start(settings);
        causes_add(&causes, report, 0);
        causes_render(settings, &causes, text);
    }
}

bool output_save(const struct settings *settings, const struct report *report)
{
    struct error error;
    if (!settings->report_dir || store_save(report, settings->report_dir, settings->max_reports, &error))
        return true;
    complain("the report could not be saved: %s", error.message);
    return false;
}
