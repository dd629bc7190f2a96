void outer(void);
int main(void)
{
    outer();
}
