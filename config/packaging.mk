# Archives and the Debian package, all written to $(BUILD)/dist.
NAME := faultline-$(VERSION)
DIST := $(abspath $(BUILD))/dist
MAINTAINER ?= Faultline maintainers <maintainers@faultline.invalid>
DEBIAN_ARCHITECTURE = $(shell dpkg --print-architecture)
TAR := tar --sort=name --owner=0 --group=0 --numeric-owner --mode=go+rX,go-w

.PHONY: dist standalone bindist deb

dist:
	mkdir -p $(DIST)
	$(TAR) -czf $(DIST)/$(NAME).tar.gz --transform 's,^,$(NAME)/,S' \
		Makefile README.md preload core config tests docs .ci .clang-format .clang-tidy .gitignore

manual_copy = rm -rf $(1)/share/doc/faultline/docs && install -D -m 644 -t $(1)/share/doc/faultline README.md && \
	install -D -m 644 -t $(1)/share/doc/faultline/docs docs/*.md && \
	install -D -m 644 -t $(1)/share/doc/faultline/docs/reference docs/reference/*.md

# The archive's tree. Its reporter needs only glibc, and has no libraries to load or addresses to relocate at a crash.
STANDALONE := $(BUILD)/standalone
STANDALONE_DOC := $(STANDALONE)/share/doc/faultline
STANDALONE_COPIES := $(addprefix $(STANDALONE)/,$(filter-out bin/faultline,$(PROGRAMS)) $(LIBRARIES) $(DATA))
STANDALONE_FLAGS = -no-pie -Wl,--gc-sections $(STATIC_LIBS)
# The same code with glibc in it too, for crashes alone. Those call no dlopen, which the linker warns of.
# Debian 11's libunwind has some of libgcc's names, so glibc must have got those from libgcc before.
# Before glibc 2.34, libdw's locks fail in a static program that has only a part of libpthread.
QUICK_FLAGS = -static -Wl,--gc-sections -Wl,--whole-archive -lpthread -Wl,--no-whole-archive \
	-Wl,--undefined=_Unwind_Resume -lgcc_eh $(call libraries_link,--static) -ldl

standalone: $(STANDALONE)/bin/faultline $(STANDALONE)/lib/faultline-reporter $(STANDALONE_COPIES)

$(STANDALONE_COPIES): $(STANDALONE)/%: $(BUILD)/%
	mkdir -p $(@D) && cp $< $@

# All of our own code, which the LGPL asks for so that users can link it with other versions of its libraries.
$(STANDALONE_DOC)/faultline.o: $(CORE_OBJECTS)
	mkdir -p $(@D) && $(CC) $(CFLAGS) -r -nostdlib -Wl,--strip-debug -o $@ $^

$(STANDALONE)/bin/faultline: $(STANDALONE_DOC)/faultline.o config/libraries.mk config/packaging.mk
	mkdir -p $(@D) && $(CC) $(LDFLAGS) -o $@ $< $(STANDALONE_FLAGS) -Wl,--trace >$(BUILD)/obj/standalone.trace

$(STANDALONE)/lib/faultline-reporter: $(STANDALONE_DOC)/faultline.o config/libraries.mk config/packaging.mk
	mkdir -p $(@D) && $(CC) $(LDFLAGS) -o $@ $< $(QUICK_FLAGS) -s -Wl,--trace >$(BUILD)/obj/quick.trace 2>$(BUILD)/obj/quick.log || \
		{ cat $(BUILD)/obj/quick.log >&2; exit 1; }

bindist: standalone
	$(call manual_copy,$(STANDALONE))
	cat $(BUILD)/obj/standalone.trace $(BUILD)/obj/quick.trace | \
		config/write-notices $(STANDALONE_DOC) '$(filter-out -L%,$(STANDALONE_FLAGS))' '$(filter-out -L%,$(QUICK_FLAGS))'
	mkdir -p $(DIST)
	$(TAR) -czf $(DIST)/$(NAME)-linux-$(PROCESSOR).tar.gz -C $(BUILD) --transform 's,^standalone,$(NAME),' standalone

# dpkg-shlibdeps works only beside a debian/control.
deb: all
	rm -rf $(DIST)/$@ && $(MAKE) install DESTDIR=$(DIST)/$@ PREFIX=/usr
	$(call manual_copy,$(DIST)/$@/usr)
	cd $(DIST)/$@ && strip --strip-unneeded usr/bin/* usr/lib/*.so && gzip -9n usr/share/man/*/* && \
		mv usr/share/zsh/site-functions usr/share/zsh/vendor-completions && \
		mkdir debian DEBIAN && touch debian/control && \
		depends=$$(dpkg-shlibdeps -O usr/bin/faultline usr/lib/libfaultline.so) && rm -r debian && \
		printf '%s\n' 'Package: faultline' 'Version: $(VERSION)' 'Architecture: $(DEBIAN_ARCHITECTURE)' 'Section: devel' \
			'Priority: optional' 'Maintainer: $(MAINTAINER)' "Depends: $${depends#*=}" 'Suggests: libdebuginfod1' \
			"Installed-Size: $$(du -sk usr | cut -f1)" 'Description: crash reports that lead with your own line' \
			' Preloaded into an unmodified program, Faultline turns a crash into a short' \
			' report that names the line to blame and says why.' >DEBIAN/control && chmod -R go+rX,go-w .
	dpkg-deb --root-owner-group -Zgzip --build $(DIST)/$@ $(DIST)/faultline_$(VERSION)_$(DEBIAN_ARCHITECTURE).deb
	rm -r $(DIST)/$@
