#include <string>
std::string registry_name = "a name that is too long to lie inside the string";
