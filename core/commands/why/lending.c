#include "core/commands/why/lending.h"

#include "core/base/file.h"
#include "core/base/vector.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 << 10 };
// No event says that a pipe has become empty, so it is looked at again, ever more rarely.
enum { FIRST_PAUSE_NS = 20000, LAST_PAUSE_NS = 10000000 };

static char block[BLOCK_BYTES];

bool loan_renew(struct loan *loan)
{
    ssize_t size = loan->is_socket ? recv(loan->from, block, sizeof block, MSG_PEEK | MSG_DONTWAIT)
                                   : tee(loan->from, loan->to, sizeof block, SPLICE_F_NONBLOCK);
    if (loan->is_socket && size > 0)
        size = write(loan->to, block, (size_t)size);
    loan->lent = size > 0 ? (int)size : 0;
    return size > 0 || (size < 0 && errno == EAGAIN);
}

static void loan_settle(struct loan *loan)
{
    int unread;
    if (ioctl(loan->to, FIONREAD, &unread) != 0 || unread >= loan->lent)
        return;
    struct iovec taken = {block, (size_t)(loan->lent - unread)};
    ssize_t size = loan->is_socket ? recv(loan->from, block, taken.iov_len, MSG_DONTWAIT)
                                   : vmsplice(loan->from, &taken, 1, SPLICE_F_NONBLOCK);
    loan->lent = unread;
    if (loan->record >= 0 && size > 0 && !descriptor_write(loan->record, block, (size_t)size))
        loan->record = -1; // the run that counts goes on; a later one will differ, and be refused
}

bool loan_serve(struct loan *loan, int stop)
{
    enum { SOURCE, READERS, STOP };
    for (long pause = FIRST_PAUSE_NS;; pause = pause < LAST_PAUSE_NS / 2 ? pause * 2 : LAST_PAUSE_NS) {
        struct pollfd watched[] = {[SOURCE] = {loan->lent ? -1 : loan->from, POLLIN, 0},
                                   [READERS] = {loan->to, 0, 0},
                                   [STOP] = {stop, POLLIN, 0}};
        ppoll(watched, COUNT_OF(watched), loan->lent ? &(struct timespec){0, pause} : NULL, NULL);
        loan_settle(loan);
        if (watched[READERS].revents || watched[STOP].revents)
            return !watched[READERS].revents;
        if (watched[SOURCE].revents) {
            if (!loan_renew(loan))
                return false;
            pause = FIRST_PAUSE_NS;
        }
    }
}
