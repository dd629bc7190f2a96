void log_count(void);
void plugin_start(void)
{
    log_count();
}
