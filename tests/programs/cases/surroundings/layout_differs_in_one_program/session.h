struct session {
#ifdef WITH_TRACING
    void *trace;
#endif
    const char *user;
};
struct session *session_open(const char *user);
