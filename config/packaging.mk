# Archives and the Debian package, all written to $(BUILD)/dist.
NAME := faultline-$(VERSION)
DIST := $(abspath $(BUILD))/dist
MAINTAINER ?= Faultline maintainers <maintainers@faultline.invalid>
TAR := tar --sort=name --owner=0 --group=0 --numeric-owner --mode=go+rX,go-w

.PHONY: dist bindist deb

dist:
	mkdir -p $(DIST)
	$(TAR) -czf $(DIST)/$(NAME).tar.gz --transform 's,^,$(NAME)/,S' \
		Makefile README.md preload core config tests docs .ci .clang-format .clang-tidy .gitignore

# $(call stage,PREFIX) installs under $(DIST)/$@, with the manual.
stage = rm -rf $(DIST)/$@ && $(MAKE) install DESTDIR=$(DIST)/$@ PREFIX=$(1) && \
	install -D -m 644 -t $(DIST)/$@$(1)/share/doc/faultline README.md && \
	install -D -m 644 -t $(DIST)/$@$(1)/share/doc/faultline/docs docs/*.md

bindist: all
	$(call stage,/$(NAME))
	$(TAR) -czf $(DIST)/$(NAME)-linux-x86_64.tar.gz -C $(DIST)/$@ $(NAME)
	rm -r $(DIST)/$@

# dpkg-shlibdeps works only beside a debian/control.
deb: all
	$(call stage,/usr)
	cd $(DIST)/$@ && strip --strip-unneeded usr/bin/faultline usr/lib/*.so && gzip -9n usr/share/man/*/* && \
		mv usr/share/zsh/site-functions usr/share/zsh/vendor-completions && \
		mkdir debian DEBIAN && touch debian/control && \
		depends=$$(dpkg-shlibdeps -O usr/bin/faultline usr/lib/libfaultline.so) && rm -r debian && \
		printf '%s\n' 'Package: faultline' 'Version: $(VERSION)' 'Architecture: amd64' 'Section: devel' \
			'Priority: optional' 'Maintainer: $(MAINTAINER)' "Depends: $${depends#*=}" 'Suggests: libdebuginfod1' \
			"Installed-Size: $$(du -sk usr | cut -f1)" 'Description: crash reports that lead with your own line' \
			' Preloaded into an unmodified program, Faultline turns a crash into a short' \
			' report that names the line to blame and says why.' >DEBIAN/control && chmod -R go+rX,go-w .
	dpkg-deb --root-owner-group -Zgzip --build $(DIST)/$@ $(DIST)/faultline_$(VERSION)_amd64.deb
	rm -r $(DIST)/$@
