# Needs the packages of `make deps bench`. The soak takes minutes, and is run by itself.
.PHONY: bench
bench: all standalone
	for script in $$(find tests/bench -maxdepth 1 -type f -perm -u+x ! -name soak | sort); do \
		echo "== $$script"; $$script || exit; \
	done
