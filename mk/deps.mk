# `make deps` installs the Debian or Ubuntu packages that are missing. It does so by remaking an
# included file, so make starts afresh and finds the new libraries for any goals that follow.

.PHONY: deps check-packages
deps:
	@:

# The README's commands use all cores.
ifeq ($(filter-out demo test,$(MAKECMDGOALS))$(filter -j%,$(MAKEFLAGS)),deps)
MAKEFLAGS += -j$(shell nproc)
endif

ifeq ($(filter deps,$(MAKECMDGOALS))$(MAKE_RESTARTS),deps)
AS_ROOT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive
MISSING_PACKAGES = $(filter-out \
	$(shell dpkg-query -Wf '$${db:Status-Status}:$${Package} ' 2>/dev/null), \
	$(addprefix installed:,$(sort $(PACKAGES) $(MORE_PACKAGES))))

-include build/packages.mk
build/packages.mk: check-packages
	$(if $(MISSING_PACKAGES),$(AS_ROOT) apt-get update -qq && $(AS_ROOT) apt-get install -y -qq \
		--no-install-recommends $(MISSING_PACKAGES:installed:%=%))
	@mkdir -p $(@D) && touch $@
deps: build/packages.mk
endif
