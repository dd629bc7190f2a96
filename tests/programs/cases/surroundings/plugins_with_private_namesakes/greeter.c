static char *volatile state;
int plugin_run(void)
{
    return state[0]; // CULPRIT
}
