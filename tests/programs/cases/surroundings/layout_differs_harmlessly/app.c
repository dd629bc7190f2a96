#include <stdlib.h>
struct port {
    const char *name;
#ifdef LIBRARY
    long private_state[4];
#endif
};
struct port *port_open(void);
#ifdef LIBRARY
struct port *port_open(void)
{
    return calloc(1, sizeof(struct port));
}
#else
int main(void)
{
    struct port *port = port_open();
    return port->name[0]; // CULPRIT
}
#endif
