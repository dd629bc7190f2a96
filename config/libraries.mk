# The reporter's libraries. Their flags are asked for late, because `make deps` may have to install them first.
PKG_CONFIG ?= pkg-config
PACKAGES := libdw libelf libunwind-generic jansson inih zlib capstone

# Where `make deps` puts a package that it cannot install without removing another.
UNPACKED := .deps/usr
UNPACKED_LIBRARIES = $(wildcard $(UNPACKED)/lib/*-linux-gnu)
UNPACKED_HEADERS = $(wildcard $(UNPACKED)/include $(UNPACKED)/include/*-linux-gnu)
FIND_PACKAGES = PKG_CONFIG_PATH="$(PKG_CONFIG_PATH):$(UNPACKED_LIBRARIES)/pkgconfig" $(PKG_CONFIG)

# libiberty has no pkg-config file, and Debian keeps its headers in a folder of their own.
LIBRARY_FLAGS = $(patsubst -I%,-isystem %,$(shell $(FIND_PACKAGES) --cflags $(PACKAGES))) \
	$(addprefix -isystem ,$(UNPACKED_HEADERS)) -idirafter /usr/include/libiberty
# $(call libraries_link,PKG-CONFIG'S FLAGS)
libraries_link = $(addprefix -L,$(UNPACKED_LIBRARIES)) $(shell $(FIND_PACKAGES) $(1) --libs $(PACKAGES)) -liberty

# As a shared library, Capstone takes a millisecond to load.
CAPSTONE = $(or $(wildcard $(shell $(FIND_PACKAGES) --variable=libdir capstone)/libcapstone.a),-lcapstone)
CORE_LIBS = -Wl,--as-needed $(patsubst -lcapstone,$(CAPSTONE),$(call libraries_link)) -ldl
GLIBC_LIBS := -pthread -lpthread -ldl -lm
STATIC_LIBS = -Wl,--as-needed,-Bstatic $(filter-out $(GLIBC_LIBS),$(call libraries_link,--static)) -Wl,-Bdynamic -ldl -lpthread

.PHONY: libraries
libraries:
	@$(FIND_PACKAGES) --print-errors --short-errors --exists $(PACKAGES) || \
		{ echo '`make deps` installs what the build needs, or says what to install.' >&2; exit 1; }
