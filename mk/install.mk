# make install|uninstall [PREFIX=/usr/local] [DESTDIR=]; `make dist` and `make deb` write to build/.

PREFIX ?= /usr/local
PACKAGE_FOLDER ?= build
.PHONY: install uninstall dist deb

ROOT = $(DESTDIR)$(PREFIX)
MANUAL = $(ROOT)/share/doc/stereopipe
COMPLETIONS = $(ROOT)/share/bash-completion/completions
DOCUMENTS := $(sort $(wildcard README.md CHANGELOG.md) $(shell find $(wildcard docs formats examples) \
	-type f -not -name '*.pyc'))
PAGES := $(wildcard man/*.[1-8])
page_path = $(ROOT)/share/man/man$(subst .,,$(suffix $(1)))/$(notdir $(1))

install: all
	install -d "$(ROOT)/bin"
	install -m 755 $(TOOLS) "$(ROOT)/bin"
	@$(foreach page,$(PAGES),install -D -m 644 $(page) "$(call page_path,$(page))" &&) true
	@for file in $(DOCUMENTS); do \
		install -D -m $$([ -x $$file ] && echo 755 || echo 644) $$file "$(MANUAL)/$$file" || exit; done
	@for tool in $(notdir $(TOOLS)); do \
		install -D -m 644 packaging/completion.bash "$(COMPLETIONS)/$$tool" || exit; done

uninstall:
	@rm -fv $(foreach tool,$(notdir $(TOOLS)),"$(ROOT)/bin/$(tool)" "$(COMPLETIONS)/$(tool)") \
		$(foreach page,$(PAGES),"$(call page_path,$(page))") \
		$(foreach file,$(DOCUMENTS),"$(MANUAL)/$(file)")
	@if [ -d "$(MANUAL)" ]; then find "$(MANUAL)" -type d -empty -delete; fi

dist:
	@mkdir -p $(PACKAGE_FOLDER)
	git archive --prefix=stereopipe-$(VERSION)/ -o $(PACKAGE_FOLDER)/stereopipe-$(VERSION).tar.gz HEAD

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) -o all install PREFIX=/usr DESTDIR=$(abspath $(BUILD))/deb/debian/stereopipe
	packaging/make-deb $(BUILD)/deb $(VERSION) $(abspath $(PACKAGE_FOLDER))
