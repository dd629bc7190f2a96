#include "core/commands/why/blind_spots.h"

#include "core/base/text.h"

static bool is_blind_spot(const struct cause *cause)
{
    return cause->example->kind == KIND_UNREPORTED && !cause->known;
}

bool blind_spots_exist(const struct intake *intake)
{
    FOR_EACH (cause, &intake->causes->list)
        if (is_blind_spot(*cause))
            return true;
    return intake->has_hidden_failure;
}

static const char *signal_of(const struct report *report)
{
    return report->signal ? report->signal->name : NULL;
}

// A script, a link or a wrapper has another name than the program that crashes.
static const struct cause *blind_spot_for(const struct cause_list *spots, const struct report *report)
{
    const struct cause *likeliest = NULL;
    FOR_EACH (spot, spots) {
        const struct report *unreported = (*spot)->example;
        if (text_equal(report_executable_name(unreported), report_executable_name(report)))
            return *spot;
        if (!likeliest && text_equal(signal_of(unreported), signal_of(report)))
            likeliest = *spot;
    }
    return likeliest;
}

void blind_spots_fill(struct intake *intake, const struct report_list *caught, const char *reason)
{
    SCOPED_ARENA(arena);
    struct causes *causes = intake->causes;
    struct cause_list spots = {0};
    struct report_list fresh = {0};
    FOR_EACH (cause, &causes->list)
        if ((*cause)->example->kind == KIND_UNREPORTED)
            VECTOR_PUSH(arena, &spots, *cause);
    FOR_EACH (report, caught)
        if (!(*report)->expected && !causes_find(causes, (*report)->fingerprint))
            VECTOR_PUSH(arena, &fresh, *report);
    FOR_EACH (report, &fresh) {
        const struct cause *spot = blind_spot_for(&spots, *report);
        if (spot)
            causes_drop(causes, spot);
        report_note(*report, "The shim could not report this, so the report is of a second run, which was traced.");
        intake_add(intake, *report, false);
    }
    FOR_EACH (spot, &spots) {
        (*spot)->example->why = NULL;
        report_note((*spot)->example, "Tracing gave no report of it either: %s.", reason);
    }
}
