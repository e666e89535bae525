PREFIX ?= /usr/local
# PROGRAM=build/portable/gpurec installs the portable binary instead.
PROGRAM ?= $(BUILD)/gpurec
TARBALL := $(BUILD)/gpurec-$(VERSION).tar.gz
# Passed as variables, so that they may hold spaces. Not every shell expands a ~ after =.
install uninstall: export INSTALL_PREFIX = $(patsubst ~/%,$(HOME)/%,$(PREFIX))
INSTALL_ROOT = "$$DESTDIR$$INSTALL_PREFIX"
INSTALLED_PROGRAM = $(INSTALL_ROOT)/bin/gpurec
INSTALLED_MANUAL = $(INSTALL_ROOT)/share/man/man1/gpurec.1
INSTALLED_BASH = $(INSTALL_ROOT)/share/bash-completion/completions/gpurec
INSTALLED_ZSH = $(INSTALL_ROOT)/share/zsh/site-functions/_gpurec
INSTALLED_DATA = $(INSTALL_ROOT)/share/gpurec
SHIPPED := docs schemas contrib/systemd contrib/github-actions

.PHONY: install uninstall dist

all test-programs: $(BUILD)/gpurec.1

$(BUILD)/gpurec.1: man/gpurec.1.in scripts/manual $(BUILD)/gpurec
	@scripts/manual $(BUILD)/gpurec <$< >$@

install: $(PROGRAM) $(BUILD)/gpurec.1 ## Install under PREFIX (default /usr/local) and DESTDIR
	@install -D -m 755 $(PROGRAM) $(INSTALLED_PROGRAM)
	@install -D -m 644 $(BUILD)/gpurec.1 $(INSTALLED_MANUAL)
	@install -D -m 644 contrib/completion/gpurec.bash $(INSTALLED_BASH)
	@install -D -m 644 contrib/completion/gpurec.zsh $(INSTALLED_ZSH)
	@for folder in $(SHIPPED); do \
		find $$folder -maxdepth 1 -type f \
			-exec install -D -m 644 -t $(INSTALLED_DATA)/$$folder {} + || exit; \
	done
	@echo "  INSTALL" $(INSTALLED_PROGRAM)

uninstall: ## Remove what `make install` put there
	@rm -f $(INSTALLED_PROGRAM) $(INSTALLED_MANUAL) $(INSTALLED_BASH) $(INSTALLED_ZSH)
	@for folder in $(SHIPPED); do rm -rf $(INSTALLED_DATA)/$$folder; done
	@rmdir $(INSTALLED_DATA)/contrib $(INSTALLED_DATA) 2>/dev/null || true

dist: ## Pack the latest commit as build/gpurec-VERSION.tar.gz
	@mkdir -p $(BUILD)
	@git diff --quiet HEAD || echo "note: changes that are not committed stay out of it"
	git archive --prefix=gpurec-$(VERSION)/ --output=$(TARBALL) HEAD
