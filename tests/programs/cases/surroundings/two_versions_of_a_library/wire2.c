struct wire {
    char *bytes;
    long size;
};
int wire_tag(const struct wire *wire)
{
    return wire->bytes[0]; // CULPRIT
}
