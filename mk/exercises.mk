# The course's exercises, on the host back end. lessons/README.md explains them.
EVERY_DAY = $(shell printf '%s\n' lessons/day*/ | sed 's/^lessons.day\([0-9]*\).*/\1/')

.PHONY: exercises answers

exercises: $(GPUREC) ## Check your answers to one day's exercises, as in DAY=04 (no GPU needed)
	@GPUREC=$(GPUREC) exercises/check $(DAY)

answers: $(GPUREC) ## Check the answers that the lessons' pages show, for DAY or for every day
	@GPUREC=$(GPUREC) exercises/check --answers $(or $(DAY),$(EVERY_DAY))
