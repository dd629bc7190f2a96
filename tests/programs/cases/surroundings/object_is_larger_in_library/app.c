#include <string.h>
struct codec {
    long level;
#ifdef LIBRARY
    char window[32];
#endif
};
void codec_init(struct codec *codec);
#ifdef LIBRARY
void codec_init(struct codec *codec)
{
    memset(codec, 1, sizeof *codec);
}
#else
int main(void)
{
    struct codec codec;
    codec_init(&codec);
    return 0;
}
#endif
