#include <unordered_map>
#ifdef LIBRARY
struct Reader {
    std::unordered_map<int, long> tensors;
    void open();
};
void Reader::open()
{
    tensors[1] = 1; // CULPRIT
}
#else
struct Reader {
    long offsets[12] = {};
    void open()
    {
        offsets[0] = 1;
    }
};
int main()
{
    Reader reader;
    reader.open();
}
#endif
