# make install      the tool, its manual and its completions, under DESTDIR and PREFIX
# make uninstall
# make dist         build/trace-tool-VERSION.tar.gz: the sources, the same bytes each time
# make deb          build/trace-tool_VERSION_ARCH.deb, for the system that builds it
# make static       build/static/trace-tool: one file for any Linux of this architecture

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
BASH_COMPLETIONS ?= $(PREFIX)/share/bash-completion/completions
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions
FISH_COMPLETIONS ?= $(PREFIX)/share/fish/vendor_completions.d

# The date of the files in a package: the last commit's, which a tarball passes on in its files.
SOURCE_DATE_EPOCH ?= $(shell test -e .git && git log -1 --format=%ct || date -r Makefile +%s)

.PHONY: install uninstall dist deb static

MAN_PAGES = $(notdir $(wildcard man/*.[157]))
man_directory = $(MANDIR)/man$(subst .,,$(suffix $(1)))

# Each takes a source, a directory, a name and perhaps a mode. The blank line ends the command.
define install_file
install -d "$(DESTDIR)$(2)" && install -m $(4) $(1) "$(DESTDIR)$(2)/$(3)"

endef
define install_completions
install -d "$(DESTDIR)$(2)" && $(RUNNABLE_TOOL) completions $(1) >"$(DESTDIR)$(2)/$(3)"
chmod 644 "$(DESTDIR)$(2)/$(3)"

endef
define remove_file
rm -f "$(DESTDIR)$(2)/$(3)"

endef

# Applies one function to each file that is installed, and another to each shell's completions.
each_installed = \
    $(call $(1),$(TOOL),$(BINDIR),trace-tool,755) \
    $(foreach page,$(MAN_PAGES),$(call $(1),man/$(page),$(call man_directory,$(page)),$(page),644)) \
    $(call $(2),bash,$(BASH_COMPLETIONS),trace-tool) \
    $(call $(2),zsh,$(ZSH_COMPLETIONS),_trace-tool) \
    $(call $(2),fish,$(FISH_COMPLETIONS),trace-tool.fish)

install: $(RUNNABLE_TOOL)
	@$(call each_installed,install_file,install_completions)
	@echo 'Installed $(DESTDIR)$(BINDIR)/trace-tool, with its manual and completions.'

uninstall:
	@$(call each_installed,remove_file,remove_file)

dist:
	@SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) sh cli/dev/package/dist $(BUILD) trace-tool-$(VERSION)

debian_flags = $(1)='$(shell DEB_BUILD_MAINT_OPTIONS=hardening=+all dpkg-buildflags --get $(1)) $($(1))'

deb:
	@rm -rf $(BUILD)/deb/stage
	@$(MAKE) BUILD=$(BUILD)/deb $(foreach flags,CPPFLAGS CFLAGS LDFLAGS,$(call debian_flags,$(flags))) \
	    DESTDIR=$(BUILD)/deb/stage/root PREFIX=/usr ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions \
	    install
	@SOURCE_DATE_EPOCH=$(SOURCE_DATE_EPOCH) sh cli/dev/package/deb $(BUILD)/deb/stage $(BUILD) $(VERSION)

# Debian has no static ISA-L, so this inflates with zlib.
static:
	@test "$$(uname)" != Darwin || { echo 'macOS cannot link statically.' >&2; exit 1; }
	$(MAKE) BUILD=$(BUILD)/static ISAL= PKG_CONFIG='$(PKG_CONFIG) --static' \
	    LDFLAGS='$(LDFLAGS) -static-pie -s' all
	@echo 'Wrote $(BUILD)/static/trace-tool.'
