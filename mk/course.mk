# Recording this repository's own course. On a node with no development packages, name a portable
# binary: `make test-gpu GPUREC=build/portable/gpurec`.
GPUREC ?= $(BUILD)/gpurec
BUNDLES := $(wildcard db/bundles/*.jsonl)
DEVICE ?= auto

.PHONY: compare record import-bundles report docs-check test-gpu bench-night bench-course bench-outputs bench-overhead bench-growth soak

import-bundles: $(GPUREC)
	@$(if $(BUNDLES),$(GPUREC) import $(BUNDLES))

compare: $(GPUREC) ## Run the course, on the GPU or else on the host, and compare; records nothing
	@$(GPUREC) run --check --device $(DEVICE)

# The report is written even where the night needs a person; that is what it is for.
record: import-bundles ## Record the course, on the GPU or else on the host, and write the report
	@$(GPUREC) run --device $(DEVICE); night=$$?; \
		$(GPUREC) report --out reports/out; exit $$night

report: import-bundles ## Write reports/out/index.html from what has been recorded
	@$(GPUREC) report --out reports/out

docs-check: $(GPUREC) ## Hold stamps, pages and the gate against the baseline files and the bundles
	@rm -f $(BUILD)/shipped.db
	@$(GPUREC) gate --db $(BUILD)/shipped.db # none yet, as in a fresh clone
	@$(GPUREC) import --no-transcripts --db $(BUILD)/shipped.db $(BUNDLES)
	@$(GPUREC) docs --check --db $(BUILD)/shipped.db
	@$(GPUREC) gate --db $(BUILD)/shipped.db

test-gpu: $(GPUREC) ## Test the tracer and the recorder on a real GPU
	@GPUREC=$(abspath $(GPUREC)) tests/gpu/run

bench-night: $(GPUREC) ## Time a quiet night of days 02 to 05 beside a shell loop (needs a GPU)
	@python3 bench/night.py $(GPUREC) gpu

bench-course: $(GPUREC) ## Time and change the course in COURSE=DIR, in a copy at WORK=DIR (needs a GPU)
	@python3 bench/course_cost.py $(GPUREC) "$(COURSE)" "$(WORK)"
	@python3 bench/course_changes.py $(GPUREC) "$(WORK)"

bench-outputs: $(GPUREC) ## Count the wrong verdicts on 200 made-up programs' outputs
	@python3 bench/outputs.py $(GPUREC) bench/outputs/*.json

bench-overhead: $(GPUREC) ## Time a quiet night of 100 trivial lessons beside cram
	@python3 bench/night.py $(GPUREC) host

bench-growth: $(GPUREC) ## Measure time and memory at the limits of output and trace, under a cap
	@python3 bench/growth.py $(GPUREC)

soak: $(GPUREC) ## Kill 1,000 nights at random moments, and check that nothing is lost
	@tests/soak $(GPUREC) 1000
