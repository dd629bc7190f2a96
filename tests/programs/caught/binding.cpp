#include "prices.hpp"

#include <pybind11/pybind11.h>

PYBIND11_MODULE(shop, module)
{
    module.def("price_of", &price_of);
    module.def("stock_of", &stock_of, pybind11::call_guard<pybind11::gil_scoped_release>());
    module.def("count_or_default", &count_or_default);
    module.def("forgive", [](int number) {
        try {
            throw number;
        } catch (int) {
            return number;
        }
    });
    module.def("refuse", [](const std::string &text) {
        count_or_default(text);
        PyErr_SetString(PyExc_ValueError, "refused");
        return pybind11::handle();
    });
}
