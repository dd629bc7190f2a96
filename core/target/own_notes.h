// The notes that Faultline adds to a core of its own. Users keep those files, so this is a released format.
//
// Such a core has no segment for memory that it leaves out, because a debugger would show zeros there. A segment with
// no bytes is as its file has it, or zeros if there is none.
#pragma once

#include <stdint.h>

// The first is the label, which core/report/cores.h describes.
enum own_note {
    OWN_NOTE_MAPS = 0x464c0002, // the text of /proc/PID/maps
    OWN_NOTE_THREAD_NAME,       // of the thread whose registers came last
    OWN_NOTE_DIRECTORY,         // the working one
    OWN_NOTE_PAGE_FAULT,        // one byte: 'r', 'w' or 'x'
};

#define PAGE_FAULT_LETTERS "?rwx"
