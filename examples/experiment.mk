# Usage: make -f experiment.mk -j N SCENE=folder [OUT=folder] [VARIABLE=value...] [table|clouds]
#
# Reconstructs a scene once for each variant, with one target for each view and stage. `table`
# prints the ablation table of Schoenberger et al. (ECCV 2016) for a scene with truth; `clouds`
# makes only OUT/VARIANT/cloud.ply. After a crash, or a change of an option or of the scene, make
# does only what is left.

OUT ?= experiment
PRESET ?= paper
VARIANTS ?= normals priors temporal bilateral priors,temporal,bilateral geometric full
# More options for each tool: UNDISTORT, SELECT, PATCHMATCH, GEOMREFINE, FILTER and FUSE.
# The paper's fusion also tests normals, which would hold the variants to different standards.
FUSE ?= $(if $(filter paper,$(PRESET)),--preset default)
SHARE ?= --threads 1 --quiet

$(if $(SCENE),,$(error name a scene: SCENE=folder))
export SCENE_PATH = $(value SCENE)
SHELL := bash
.SHELLFLAGS := -o pipefail -c
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.PHONY: table clouds always

table: $(VARIANTS:%=$(OUT)/%/score.json)
	@echo '| Without | Depth, fine | Depth, coarse | F1, fine | F1, coarse |'
	@echo '|---|---|---|---|---|'
	@$(foreach variant,$(VARIANTS),LC_ALL=C printf '| %s | %.3f | %.3f | %.3f | %.3f |\n' \
		$(variant:full=nothing) $$(sed -E 's/.*"depth": .(.*), (.*)., "points".*"f1": .(.*), (.*).}/\1 \2 \3 \4/' \
		$(OUT)/$(variant)/score.json);)

clouds: $(VARIANTS:%=$(OUT)/%/cloud.ply)

# A stage depends on a note of its options, which is rewritten only when they change.
NOTES := $(foreach tool,SELECT PATCHMATCH GEOMREFINE FILTER FUSE,$(OUT)/$(tool).options)
$(NOTES): export NOTE = $($(basename $(@F)))
$(NOTES): always
	@mkdir -p $(@D); cmp -s $@ - <<<"$$NOTE" || cat >$@ <<<"$$NOTE"

# The scene is read each time, and counts as changed only if its stream differs.
$(OUT)/undistort.mvs: always
	@mkdir -p $(@D)
	@mvs-undistort -q --preset $(PRESET) $(UNDISTORT) -o $@.new -- "$$SCENE_PATH"
	@if cmp -s $@ $@.new; then rm $@.new; else mv $@.new $@; fi

$(OUT)/select.mvs: $(OUT)/undistort.mvs $(OUT)/SELECT.options
	mvs-select $(SELECT) -o $@ $<

# Views go by number, since make cannot spell every name. NEEDS_3 lists view 3 and its sources.
$(OUT)/views.mk: $(OUT)/select.mvs
	@mvs-pick --list $< | awk '{print "VIEWS += " $$1; print "NEEDS_" $$1 " := " $$0}' >$@.new
	@mv $@.new $@
include $(OUT)/views.mk

# $(1) is a variant and $(2) a view.
define view_rules
$(OUT)/$(1)/patchmatch-$(2).mvs: $(OUT)/select.mvs $(OUT)/PATCHMATCH.options
	@mkdir -p $$(@D)
	mvs-patchmatch $$(addprefix --without=,$$(filter-out full,$$(notdir $$(@D)))) $$(PATCHMATCH) $$(one_view)
$(OUT)/$(1)/geomrefine-$(2).mvs: $(NEEDS_$(2):%=$(OUT)/$(1)/patchmatch-%.mvs) $(OUT)/GEOMREFINE.options
	mvs-geomrefine $$(GEOMREFINE) $$(one_view)
$(OUT)/$(1)/filter-$(2).mvs: $(NEEDS_$(2):%=$(OUT)/$(1)/geomrefine-%.mvs) $(OUT)/FILTER.options
	mvs-filter $$(FILTER) $$(one_view)
endef
one_view = $(SHARE) --shard $(lastword $(subst -, ,$(basename $@)))/$(words $(VIEWS)) -o $@ \
	$(filter %.mvs,$^)
$(foreach variant,$(VARIANTS),$(foreach view,$(VIEWS),$(eval $(call view_rules,$(variant),$(view)))))

$(VARIANTS:%=$(OUT)/%/cloud.ply): %/cloud.ply: $(addprefix %/filter-,$(VIEWS:=.mvs)) $(OUT)/FUSE.options
	mvs-fuse $(FUSE) -o $@ $(filter %.mvs,$^)

# As in the paper, depths are scored before they are filtered.
$(VARIANTS:%=$(OUT)/%/score.json): %/score.json: %/cloud.ply $(addprefix %/geomrefine-,$(VIEWS:=.mvs))
	mvs-eval --cloud $< -o $@ -- "$$SCENE_PATH" $(filter %.mvs,$^)

# A file that something else has cut short or damaged is made again.
ifndef MAKE_RESTARTS
$(shell for file in $(OUT)/select.mvs $(OUT)/*/*.mvs; do \
	[[ $$(stereopipe-info --partial --names $$file 2>/dev/null) ]] || rm -f $$file; done)
endif
