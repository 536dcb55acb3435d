# Usage: make -f video-tables.mk -j N CLIPS=folder [OUT=folder] [VARIABLE=value...] [tables|model]
#
# Rebuilds Tables 1 and 2 of "Towards Segmenting Consumer Stereo Videos". CLIPS has a
# folder for each clip, which holds gt/ and either left/ and right/ or one video. The clips' names
# must suit make: no spaces or punctuation but . - _. `model` trains OUT/model.json on them all.

OUT ?= experiment
FOLDS ?= 3
# More options for the tools: POOL and LEARN. NOTE goes into the model.

$(if $(CLIPS),,$(error name a folder of clips: CLIPS=folder))
export NOTE
SHELL := bash
.SHELLFLAGS := -o pipefail -c
MAKEFLAGS += --no-builtin-rules
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: tables model always

NAMES := $(sort $(patsubst $(CLIPS)/%/gt,%,$(wildcard $(CLIPS)/*/gt)))
$(if $(NAMES),,$(error $(CLIPS) holds no clip with a gt folder))
video_of = $(or $(wildcard $(1)/left $(1)/right),$(wildcard $(addprefix $(1)/*.,mp4 mkv mov avi webm y4m)), \
	$(error $(1) holds no video))
pools = $(NAMES:%=$(OUT)/$(1)/%.vseg)
pairs = $(foreach name,$(NAMES),$(CLIPS)/$(name)/gt $(OUT)/$(1)/$(name).vseg)
# The mean scores of method $(2) in OUT/$(1).txt, under the title $(3) or the method's own name.
row = awk -v title='$(3)' '$$1 == "mean" && $$2 ~ /^$(2)$$/ \
	{ print "|", title ? title : $$2, "|", $$3, "|", $$4, "|", $$5, "|", $$6, "|" }' $(OUT)/$(1).txt
heading = printf '\n| %s | BPR | VPR | AM | HM |\n|---|---|---|---|---|\n' '$(1)'

tables: $(patsubst %,$(OUT)/%.txt,members both alpha beta no-depth)
	@$(call heading,Table 1)
	@$(call row,members,.*)
	@$(call row,both,equal,equal weights)
	@$(call row,both,(learned|oracle))
	@$(call heading,Table 2)
	@$(call row,no-depth,learned,no depth)
	@$(call row,beta,learned,fixed alpha)
	@$(call row,alpha,learned,fixed beta)
	@$(call row,both,fixed,both fixed)
	@$(call row,both,learned)

model: $(OUT)/model.json

# A step depends on a note of its options, which is rewritten only when they change.
$(OUT)/POOL.options: export OPTIONS = $(POOL)
$(OUT)/LEARN.options: export OPTIONS = $(LEARN) $(FOLDS) $(NOTE)
$(OUT)/POOL.options $(OUT)/LEARN.options: always
	@mkdir -p $(@D); cmp -s $@ - <<<"$$OPTIONS" || cat >$@ <<<"$$OPTIONS"

$(call pools,stereo) $(call pools,no-depth): $$(call video_of,$(CLIPS)/$$(basename $$(@F))) \
		$(OUT)/POOL.options
	@mkdir -p $(@D)
	vseg-pool $(POOL) $(if $(filter %/no-depth,$(@D)),--no-depth) -o $@ $(filter-out %.options,$^)

TRUTH := $(wildcard $(CLIPS)/*/gt/*)
$(OUT)/members.txt: $(call pools,stereo) $(TRUTH)
	@vseg-eval --members $(call pairs,stereo) >$@.new && mv $@.new $@

$(OUT)/both.txt $(OUT)/alpha.txt $(OUT)/beta.txt: $(OUT)/%.txt: $(call pools,stereo) $(TRUTH) \
		$(OUT)/LEARN.options
	@vseg-learn --folds $(FOLDS) --adapt $* $(if $(filter both,$*),--oracle) $(LEARN) \
		$(call pairs,stereo) >$@.new && mv $@.new $@

$(OUT)/no-depth.txt: $(call pools,no-depth) $(TRUTH) $(OUT)/LEARN.options
	@vseg-learn --folds $(FOLDS) $(LEARN) $(call pairs,no-depth) >$@.new && mv $@.new $@

$(OUT)/model.json: $(call pools,stereo) $(TRUTH) $(OUT)/LEARN.options
	@vseg-learn --note "$$NOTE" $(LEARN) -o $@ $(call pairs,stereo)
